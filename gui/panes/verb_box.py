"""A box in which any English verb can be looked up, with no sentence."""

from PySide6.QtCore import QStringListModel
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from thetamap.gui.state import State
from thetamap.gui.state.labels import LOOKUP_LANGUAGE
from thetamap.gui.widgets import theme


class VerbBox(QLineEdit):
    def __init__(self, state: State) -> None:
        super().__init__(placeholderText="Look up a verb")
        self.state = state
        self._verbs = QStringListModel(self)
        completer = QCompleter(self._verbs, self)
        completer.activated.connect(self._browse)
        self.setCompleter(completer)
        self.setAccessibleName("Look up a verb")
        self.setFixedWidth(int(17 * theme.width("0")))
        self.setObjectName("slim")
        self.returnPressed.connect(self._browse)
        state.selection_changed.connect(lambda: self.setText(state.browsed or ""))

    def _browse(self) -> None:
        self.state.browse("_".join(self.text().lower().split()) or None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if (project := self.state.project) and not self._verbs.rowCount():
            show = self._verbs.setStringList
            self.state.workers.request(
                f"verbs {id(self)}", lambda: project.engine.labeller(LOOKUP_LANGUAGE).verbs(), show
            )
