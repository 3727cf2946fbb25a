"""What all panes have in common: they follow the state, but only while they can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from thetamap.gui.state import State


class Pane(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._is_stale = True
        state.selection_changed.connect(self.invalidate)

    def refresh(self) -> None:
        """Show the state as it is now."""
        raise NotImplementedError

    def invalidate(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self.invalidate()
