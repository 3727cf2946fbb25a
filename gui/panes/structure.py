"""The left table: a reading's elementary predications, or the siblings of its clauses."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from thetamap.core.schemes import ancora
from thetamap.core.syntax import Syntax
from thetamap.gui.panes.graph.mrs import variable_run
from thetamap.gui.panes.pane import Pane
from thetamap.gui.state import State
from thetamap.gui.state.labels import main_label
from thetamap.gui.state.passage import Passage, Selection, is_word
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.controls import column
from thetamap.gui.widgets.runs import SPACE, Run, muted
from thetamap.gui.widgets.table import Column, Table, TableRow, cell

_EPS = (
    Column("Label", 6),
    Column("Predicate", 18, 2),
    Column("Arguments", 17, 3),
    Column("Words", 9, 2),
)
_SIBLINGS = (
    Column("Function", 10),
    Column("Category", 10),
    Column("Head", 10, 1),
    Column("Words", 14, 3),
)
VerbAndNode = tuple[int | None, int]
"""The verb whose clause a row is in, if it is in one, and the row's EP or token."""


class StructurePane(Pane):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.table: Table[VerbAndNode] = Table("Elementary predications", _EPS)
        self.table.picked.connect(self._pick)
        self.table.opened.connect(lambda node: self._pick(node, keep_verb=False))
        self.table.link_clicked.connect(self._pick_variable)
        self.setFocusProxy(self.table)
        self.setLayout(column(self.table))

    def refresh(self) -> None:
        passage, selection = self.state.passage, self.state.selection
        self.table.hint = "Select a sentence that has a reading to see its predications."
        if passage and passage.parse.syntax:
            self.table.show_rows(list(_siblings(passage, passage.parse.syntax)), _SIBLINGS)
        else:
            self.table.show_rows(list(_eps(passage, selection)) if passage else [], _EPS)
        verb = selection.verb if passage and passage.parse.syntax else None
        self.table.go_to(None if selection.node is None else (verb, selection.node))

    def _pick(self, value: VerbAndNode, keep_verb: bool | None = None) -> None:
        if not (passage := self.state.passage):
            return
        if keep_verb is None:
            # Arrow keys and Shift+click leave the verb alone, so that any EP can be added to it.
            is_shifted = QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
            keep_verb = bool(is_shifted) or not self.table.is_clicked
        verb, node = value
        now = self.state.selection if verb is None else Selection(verb)
        self.state.select(passage.at_node(now, node, keep_verb or verb is not None))

    def _pick_variable(self, variable: str) -> None:
        if self.state.passage:
            self.state.select(self.state.passage.at_variable(self.state.selection, variable))


def _eps(passage: Passage, selection: Selection) -> Iterator[TableRow[VerbAndNode]]:
    verb = passage.verb_of(selection)
    roles = {
        node: main_label(argument).value
        for argument in (verb.arguments if verb else ())
        for node in (argument.node, argument.via)
    }
    verbs = {each.node for each in passage.verbs}
    for at, ep in enumerate(passage.eps):
        colour = (
            theme.label_colour(roles[at]) if at in roles else "text" if is_word(ep) else "muted"
        )
        name = Run(ep.predicate, "strong" if at in verbs or at in roles else "text", colour)
        constant = [muted(f" {ep.constant}", "italic")] if ep.constant else []
        arguments = [
            run
            for role, variable in ep.arguments.items()
            for run in (
                muted(f"{(role.removeprefix('ARG') or role)[0]}:", "small"),
                variable_run(variable, selection),
                SPACE,
            )
        ]
        properties = (
            passage.graph.property_lists.get(ep.variable or "", "") if passage.graph else ""
        )
        written = "  ".join(f"{role} {variable}" for role, variable in ep.arguments.items())
        cells = (
            cell(variable_run(ep.label, selection)),
            cell(
                name,
                *constant,
                tip=f"{ep.predicate} {ep.constant or ''}\n{roles.get(at) or ''}".strip(),
            ),
            cell(*arguments, tip=f"{written}\n{properties.strip()}".strip()),
            cell(muted(passage.words(passage.spans[at]))),
        )
        yield TableRow((None, at), cells)


def _siblings(passage: Passage, syntax: Syntax) -> Iterator[TableRow[VerbAndNode]]:
    for at, verb in enumerate(passage.verbs):
        if not (clause := syntax.clause_of(verb.node)):
            continue
        roles = {argument.node: main_label(argument).value for argument in verb.arguments}
        group = " ".join(syntax.tokens[token].form for token in clause.group)
        heading = cell(Run("verb", "strong")), cell(muted(syntax.tokens[clause.verb].tag))
        yield TableRow(
            (at, clause.verb), (*heading, cell(Run(verb.lemma, "strong")), cell(group)), "band"
        )
        for sibling in clause.siblings:
            colour = theme.label_colour(roles[sibling.head]) if sibling.head in roles else "muted"
            cells = (
                cell(
                    "  ",
                    Run(sibling.function or "–", "strong", colour),
                    tip=ancora.describe(sibling.function),
                ),
                cell(muted(f"{sibling.category} {sibling.preposition}")),
                cell(syntax.tokens[sibling.head].lemma),
                cell(muted(passage.words(sibling.span) or "(elided)")),
            )
            yield TableRow((at, sibling.head), cells)
