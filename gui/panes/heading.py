"""The line over the sentence: where it is from, what parsed it, and which reading this is."""

from collections.abc import Iterator, Mapping

from PySide6.QtGui import QAction

from thetamap.gui.panes.pane import Pane
from thetamap.gui.state import State
from thetamap.gui.state.passage import Passage
from thetamap.gui.widgets.controls import TextLine, action_button, label, row
from thetamap.gui.widgets.runs import SPACE, Run, badge, muted

PARSERS = {
    "builtin": "built-in parser",
    "ace": "ACE",
    "profile": "parse from the profile",
    "file": "parse from the file",
    "treebank": "treebank",
}
_LANGUAGES = {"es": "Spanish", "ca": "Catalan"}


class Heading(Pane):
    def __init__(self, state: State, actions: Mapping[str, QAction]) -> None:
        super().__init__(state)
        self.origin = TextLine()
        self.reading = label(style="muted")
        self._choose = action_button(actions["choose_reading"], text=True)
        previous, following = (
            action_button(actions[f"{way}_reading"]) for way in ("previous", "next")
        )
        self._reading_controls = [previous, self.reading, following]
        verdicts = [
            action_button(actions[name], text=True) for name in ("accept", "flag", "comment")
        ]
        self.setLayout(
            row(self.origin, self._choose, *self._reading_controls, *verdicts, indent=10)
        )

    def refresh(self) -> None:
        passage = self.state.passage
        count = len(passage.sentence.parses) if passage else 0
        self.origin.show_runs(list(_origin(passage)) if passage else [])
        self.reading.setText(f"reading {passage.reading + 1}/{count}" if passage else "")
        self._choose.setVisible(bool(passage and passage.reading))
        for control in self._reading_controls:
            control.setVisible(count > 1)


def origin_of(identifier: str, document: str) -> str:
    return identifier if identifier.startswith(document) else f"{identifier} · {document}"


def _origin(passage: Passage) -> Iterator[Run]:
    sentence, parse = passage.sentence, passage.parse
    yield muted(f"{origin_of(sentence.id, sentence.document)}  ", "small")
    language = _LANGUAGES.get(sentence.language, "")
    marks = [
        (parse.source, badge(PARSERS.get(parse.source, parse.source))),
        (language, badge(language)),
        (sentence.annotation, badge("annotated")),
        (parse.chosen, badge("chosen reading", "good")),
        (not parse.well_formed, badge("ill-formed MRS", "bad")),
        (not passage.has_words, badge("lemmas in place of words", "warning")),
        (sentence.error, badge(sentence.error or "", "bad")),
    ]
    for applies, mark in marks:
        if applies:
            yield from (mark, SPACE)
