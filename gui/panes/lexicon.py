"""The Lexicon pane: the verb's classes, their roles, frames and members, and its SEM-I entries."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from thetamap.core.progress import counted
from thetamap.core.project import search
from thetamap.core.schemes import ancora, scheme_of
from thetamap.core.schemes.english import VerbNetClasses
from thetamap.gui.panes.pane import Pane
from thetamap.gui.panes.verb_box import VerbBox
from thetamap.gui.state import State
from thetamap.gui.state.labels import BLIND, LOOKUP_LANGUAGE
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.controls import TextLine, button, column, panel, row, split
from thetamap.gui.widgets.runs import SPACE, Run, badge, muted, role_chip, wrapped
from thetamap.gui.widgets.table import Column, Table, TableRow, cell

_CLASS = (Column("", 26, 1), Column("", 30, 2))


class VerbEntry(NamedTuple):
    lemma: str
    classes: dict[str, str | None]
    """Each with its successor in VerbNet 3.4."""
    semi: tuple[str, ...]


class LexiconPane(Pane):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.verb, self.title = VerbBox(state), TextLine()
        self.classes: Table[str | None] = Table("Classes of the verb", (Column("", 20, 1),))
        self.details: Table[None] = Table("The class", _CLASS)
        self._find = button("Find its uses", self._search, tip="Search the project for this class")
        left = panel(row(self.verb, None, margin=2), self.classes)
        right = panel(row(self.title, self._find, margin=2, indent=3), self.details)
        self.setLayout(column(split({left: 38, right: 62}, ruled=True)))
        self.setFocusProxy(self.classes)
        self.classes.picked.connect(self._show_class)
        self.classes.opened.connect(self._search)
        self.details.resized.connect(self.invalidate)
        self.details.link_clicked.connect(state.browse)

    def refresh(self) -> None:
        state = self.state
        lemma = state.browsed or (state.verb and state.verb.lemma)
        passage = None if state.browsed else state.passage
        language = passage.sentence.language if passage else LOOKUP_LANGUAGE
        if not lemma:
            state.workers.forget("lexicon")
            self.classes.hint = "Select a verb in a sentence, or look one up above."
            self.classes.show_rows([])
            self._show_class(None)
        elif any(isinstance(layer, VerbNetClasses) for layer in scheme_of(language).layers):
            state.workers.request("lexicon", partial(_entry, lemma), self._show_entry)
        elif state.is_blind:  # These are the counts that the model goes by.
            state.workers.forget("lexicon")
            self.classes.hint = BLIND
            self.classes.show_rows([])
            self._show_class(None)
        elif project := state.project:
            show = partial(self._show_frames, lemma)
            state.workers.request(
                "lexicon", lambda: project.engine.labeller(language).frames(lemma), show
            )

    def _show_entry(self, entry: VerbEntry) -> None:
        verb = None if self.state.browsed else self.state.verb
        current = verb.verb_class.value if verb else None
        classes = entry.classes | ({current: verb.successor} if verb and current else {})
        if self.state.is_blind:  # The model, too, prefers the commonest sense.
            classes = dict(sorted(classes.items()))
        rows = [_heading(f"{entry.lemma} in VerbNet 3.2")]
        for name, successor in classes.items():
            marks = [SPACE, badge("here", "accent")] if name == current else []
            later = muted(f"  3.4: {successor}" if successor else "", "small")
            rows.append(TableRow(name, (cell(name, *marks, later),)))
        if not classes:
            rows.append(TableRow(None, (cell(muted("Not a member of any class", "italic")),)))
        rows.append(_heading("In the ERG’s SEM-I"))
        for line in entry.semi or ["No entry"]:
            name, _, arguments = line.partition(" : ")
            font: theme.FontName = "strong" if verb and name == verb.name else "text"
            rows.append(TableRow(None, (cell(Run(name, font), muted(f"  {arguments}", "small")),)))
        self.classes.show_rows(rows)
        self.classes.go_to(shown := current or next(iter(classes), ""))
        self._show_class(shown)

    def _show_frames(self, lemma: str, frames: list[tuple[str, int]]) -> None:
        self.classes.hint = "AnCora’s training documents never use this verb."
        rows = [_heading(f"{lemma} in AnCora’s training documents")] * bool(frames)
        arguments = []
        for frame, count in frames:
            name = frame.rpartition(" ")[2]
            if frame.startswith("ARG"):
                left = cell(muted(frame.rpartition(" ")[0]), SPACE, role_chip(name))
                arguments.append(
                    TableRow(None, (left, cell(ancora.describe(name), muted(f"  ×{count:,}"))))
                )
            else:
                title = cell(
                    Run(name, "strong"), f"  {ancora.describe(name)}", muted(f"  ×{count:,}")
                )
                rows.append(TableRow(None, (title,)))
        self.classes.show_rows(rows)
        self._show_class(None)
        self.title.show_runs([Run("Its arguments and their roles", "strong")])
        self.details.show_rows(arguments)

    def _show_class(self, name: str | None) -> None:
        if name is None and self.sender() is self.classes:
            return
        self._find.setVisible(bool(name))
        self.title.show_runs([Run(name or "", "strong")])
        self.details.show_rows(list(_class_rows(name, self.details.width() - 40)) if name else [])

    def _search(self) -> None:
        if name := self.classes.current:
            self.state.search_wanted.emit(search.query_for(verb_class=name))


def _entry(lemma: str) -> VerbEntry:
    from thetamap.core.lexicon import semi, verbnet

    lexicon = verbnet.load()
    classes = {name: lexicon.successor(lemma, name) for name in lexicon.classes_of(lemma)}
    return VerbEntry(lemma, classes, semi.entries(lemma))


def _heading(text: str, span: int = 1) -> TableRow[Any]:
    return TableRow(None, (cell(Run(text, "tag", "muted"), span=span),), "band")


def _class_rows(name: str, width: int) -> Iterator[TableRow[None]]:
    from thetamap.core.lexicon import verbnet

    if not (known := verbnet.load().classes.get(name)):
        return
    yield _heading("Roles and their restrictions", 2)
    for role, restrictions in known.roles.items():
        yield TableRow(None, (cell(role_chip(role)), cell(muted(restrictions or "any"))))
    yield _heading(f"Frames, with those of {known.parent}" if known.parent else "Frames", 2)
    for frame in dict.fromkeys((frame.pattern, frame.syntax) for frame in known.frames):
        parts = (
            Run(part, "tag", theme.label_colour(part)) if part in known.roles else Run(part)
            for part in re.split(r"( |<.*?>)", frame[1])
        )
        yield TableRow(None, (cell(frame[0]), cell(*parts)))
    yield _heading(counted(len(known.members), "member"), 2)
    for line in wrapped(known.members, width, gap="  "):
        members = (Run(f"{member}  ", colour="accent", link=member) for member in line)
        yield TableRow(None, (cell(*members, span=2),))
