"""The project's guidelines, to read and to write."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from thetamap.core.project import Project
from thetamap.gui.dialogs.base import Dialog
from thetamap.gui.state import State
from thetamap.gui.widgets.controls import card


class GuidelinesDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, project: Project) -> None:
        introduction = "They go with every project that is handed out. Ctrl+Enter saves them."
        super().__init__(parent, "Guidelines", None if project.read_only else "Save", introduction)
        self._state, self._project = state, project
        self._before = project.guidelines
        self.text = QPlainTextEdit(readOnly=project.read_only, tabChangesFocus=True)
        self.text.setPlainText(self._before)
        self.text.setPlaceholderText("How should this project be annotated? Type or paste it here.")
        self.text.setAccessibleName("Guidelines")
        self.ok.setShortcut(QKeySequence("Ctrl+Return"))
        self.lay_out(card(self.text), width=90, lines=22)
        self.text.setFocus()

    def submit(self) -> None:
        text = self.text.toPlainText()
        if text != self._before and self._state.may_write():
            self._project.set_guidelines(text)
            self._state.reload()
            self._state.work_added.emit()
