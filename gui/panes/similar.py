"""The Similar pane: the closest instances in the project, and their labels."""

from functools import partial

from thetamap.core.project import Place
from thetamap.core.project.search import similar
from thetamap.gui.panes.pane import Pane
from thetamap.gui.panes.words import without_markup
from thetamap.gui.state import State
from thetamap.gui.widgets.controls import column
from thetamap.gui.widgets.runs import SPACE, Run, muted, role_chip, status_mark
from thetamap.gui.widgets.table import Column, Table, TableRow, cell, probability_cell

_COLUMNS = (
    Column("Alike", 7),
    Column("", 16, 2),
    Column("Sentence (Enter goes there)", 26, 3),
    Column("Class", 22),
    Column("Roles", 30, 2),
)


class SimilarPane(Pane):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.table: Table[Place] = Table("Similar instances", _COLUMNS)
        self.table.opened.connect(state.go)
        self._subject: object = None
        self.setFocusProxy(self.table)
        self.setLayout(column(self.table))

    def refresh(self) -> None:
        state, place = self.state, self.state.place
        subject, self._subject = self._subject, (state.passage, state.selection.verb)
        if subject == self._subject:
            return
        if state.project and place and state.verb:
            self.table.hint = (
                "The project has no other use of this verb or its class. Type one above."
            )
            state.workers.request(
                "similar", partial(similar.instances, state.project, place), self._show
            )
        else:
            state.workers.forget("similar")
            self.table.hint = "Select a verb to see the uses that are most like it."
            self._show([])

    def _show(self, found: list[similar.Similar]) -> None:
        self.table.show_rows([_row(each) for each in found])
        self.table.set_current(None)


def _row(found: similar.Similar) -> TableRow[Place]:
    verb, text = found.predicate, found.text
    start, end = verb.span if verb.span and verb.span[1] <= len(text) else (0, 0)
    left, keyword, right = map(without_markup, (text[:start], text[start:end], text[end:]))
    roles = [
        run
        for argument in verb.arguments
        if (name := argument.role.value)
        for run in (role_chip(name), SPACE)
    ]
    labels = "\n".join(
        f"{each.slot} {each.filler}: {' '.join(e.value or '–' for e in each.labels().values())}"
        for each in verb.arguments
    )
    source = muted(f"  {verb.verb_class.source or ''}", "small")
    cells = (
        probability_cell(found.score, "accent"),
        cell(left[-90:].rstrip(), right=True, tip=text),
        cell(Run(keyword, "strong", "accent"), right[:120], tip=text),
        cell(status_mark(verb.status), SPACE, verb.verb_class.value or "–", source),
        cell(*roles, tip=labels),
    )
    return TableRow(found.place, cells)
