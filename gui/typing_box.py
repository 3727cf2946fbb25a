"""The box in which a sentence is typed, to be parsed, labelled and added to the project."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLineEdit

from thetamap.core.errors import InputError
from thetamap.core.project import TYPED, Place, Project
from thetamap.core.records import Sentence
from thetamap.gui import preferences
from thetamap.gui.results import Results

if TYPE_CHECKING:
    from thetamap.core.pipeline.engine import Engine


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
        text, project = self.text().strip(), self.state.project
        if not text or project is None or not self.state.may_write():
            return

        def work() -> int:
            (labelled,) = self._engine_for(project).label([Sentence("", text, document=TYPED)])
            if labelled.error:
                raise InputError(labelled.error)
            return project.append([labelled])[0]

        def done(number: int) -> None:
            self._results.show_all()
            self.state.go(Place(number))
            self.state.worked.emit()
            self.state.contents_changed.emit()
            if self.text().strip() == text:
                self.clear()
                self.parsed.emit()
            self.state.noticed.emit("")

        self.state.noticed.emit("Parsing…")
        self.state.workers.ask(f"parse {text}", work, done, lane="parser")

    def release(self) -> None:
        """Stop the parser, which may be a process. The workers must be at rest."""
        if self._engine:
            self._engine.close()
        self._engine = None

    def _engine_for(self, project: Project) -> "Engine":
        from thetamap.core.pipeline.engine import Engine

        wanted = replace(
            preferences.load().settings(typed=True), model=project.engine.settings.model
        )
        if self._engine is None or self._engine.settings != wanted:
            self.release()
            self._engine = Engine(wanted)
        return self._engine

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.warm_up()
