"""Adjudication: each annotator's analysis of the verb, and a key to take it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut

from thetamap.core.formats.keys import keys
from thetamap.core.project.sharing import adjudication, collecting
from thetamap.core.project.sharing.consensus import Panel
from thetamap.gui.panes.analyses.rows import rows
from thetamap.gui.panes.analyses.view import AnalysesView
from thetamap.gui.panes.pane import Pane
from thetamap.gui.state.results import Results
from thetamap.gui.widgets.controls import TextLine, column, row
from thetamap.gui.widgets.runs import Run, muted


class AnalysesPane(Pane):
    def __init__(self, results: Results) -> None:
        super().__init__(results.state)
        self._results, self._key = results, ""
        self._compared: tuple[object, Panel] | None = None
        self.title, self.view = TextLine(), AnalysesView()
        self.view.hint = "No annotator has decided anything here."
        self.view.taken.connect(self.take)
        self.setFocusProxy(self.view)
        self.setLayout(column(row(self.title, margin=3), self.view))
        for at in range(9):  # They work only while the pane is shown.
            take: Callable[[], None] = partial(self.take, at)
            QShortcut(QKeySequence(str(at + 1)), self, take).setAutoRepeat(False)

    def refresh(self) -> None:
        project, passage, number = self.state.project, self.state.passage, self.state.number
        self._key = self._results.disputed_key
        if not self._key and passage and (at := self.state.selection.verb) is not None:
            self._key = keys(passage.verbs)[at]
        if not (project and passage and number is not None and number < len(project)):
            self.view.show_rows(None, ())
            return
        given = passage.sentence.text, collecting.analyses_of(project, number)
        if not self._compared or self._compared[0] != given:  # An edit seldom changes them.
            self._compared = given, Panel(passage.sentence, given[1])
        panel = self._compared[1]
        self.view.show_rows(passage, list(rows(panel, passage, self._key)))
        layers = dict.fromkeys(each.layer for each in panel.disputed if each.verb == self._key)
        verdict = f"They differ on: {', '.join(layers)}" if layers else "No disagreement here"
        advice = "    A digit takes that analysis. Or correct the verb, and accept it with A."
        self.title.show_runs([Run(verdict, "strong"), muted(advice, "small")])

    def take(self, at: int) -> None:
        project, number = self.state.project, self.state.number
        if project and number is not None and self.view.rows[at:]:
            with self.state.reporting():
                if project.layout != self.state.passage_layout:
                    self.state.reload()  # Another window has renumbered the sentences.
                    return
                step = adjudication.take(project, number, self._key, self.view.rows[at].annotator)
                self.state.apply(step, self._results.next_dispute)
