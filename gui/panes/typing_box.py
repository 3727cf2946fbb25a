"""The box in which a sentence is typed, to be parsed, labelled and added to the project."""

from dataclasses import replace
from functools import partial
from textwrap import shorten

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from thetamap.core.errors import InputError
from thetamap.core.pipeline.engine import Engine
from thetamap.core.pipeline.labelling import typed
from thetamap.core.project import TYPED, Place, Project
from thetamap.core.records import Sentence
from thetamap.gui.state import preferences
from thetamap.gui.state.results import Results

_MOST_SENTENCES = 100


class TypingBox(QLineEdit):
    parsed = Signal()

    def __init__(self, results: Results) -> None:
        super().__init__(placeholderText="Type an English sentence, and press Enter")
        self.state, self._results = results.state, results
        self._engine: Engine | None = None
        self.setAcceptDrops(False)
        self.setAccessibleName("Sentence to parse")
        self.returnPressed.connect(self.submit)

    def warm_up(self) -> None:
        """Load the parser while the user is still typing."""

        def work() -> None:
            before = self._engine
            if project is not None and (engine := self._engine_for(project)) is not before:
                engine.label([Sentence("", "It works.")])

        project = self.state.project
        self.state.workers.ask("warm up", work, failed=lambda _: None, lane="parser")

    def submit(self) -> None:
        """Several sentences, as pasted text may have, are added one by one, and the first shown."""
        text, project = self.text().strip(), self.state.project
        if not text or project is None or not self.state.may_write():
            return
        sentences = [each.text for each in typed(text, lines=preferences.load().lines)]
        if len(sentences) > _MOST_SENTENCES or len(self.text()) == self.maxLength():
            self.state.failed.emit("That is too much to type: save it as a text file, and open it.")
            return
        self.state.noticed.emit("Parsing…")
        for at, sentence in enumerate(filter(str.strip, sentences)):
            work, done = partial(self._add, project, sentence), partial(self._show, text, not at)
            self.state.workers.ask(f"parse {at} {text}", work, done, lane="parser")

    def _add(self, project: Project, text: str) -> int:
        (labelled,) = self._engine_for(project).label([Sentence("", text, document=TYPED)])
        if labelled.error:
            raise InputError(f"“{shorten(text, 50, placeholder='…')}”: {labelled.error}")
        return project.append([labelled])[0]

    def _show(self, text: str, is_first: bool, number: int) -> None:
        if is_first:
            self._results.show_all()
            self.state.go(Place(number))
        self.state.worked.emit()
        self.state.contents_changed.emit()
        if self.text().strip() == text:
            self.clear()
            self.parsed.emit()
        self.state.noticed.emit("T types another sentence. ↑ in that box varies this one.")

    def release(self) -> None:
        """Stop the parser, which may be a process. The workers must be at rest."""
        if self._engine:
            self._engine.close()
        self._engine = None

    def _engine_for(self, project: Project) -> Engine:
        wanted = replace(
            preferences.load().settings(typed=True), model=project.engine.settings.model
        )
        if self._engine is None or self._engine.settings != wanted:
            self.release()
            self._engine = Engine(wanted, self.state.workers.heed_stop)
        return self._engine

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Up and self.state.passage and not self.text():
            self.setText(self.state.passage.sentence.text)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.warm_up()
