"""The box in which a sentence is typed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from thetamap.gui.state.typed import TypedSentences


class TypingBox(QLineEdit):
    parsed = Signal()

    def __init__(self, typed: TypedSentences) -> None:
        super().__init__(placeholderText="Type an English sentence, and press Enter")
        self._typed = typed
        self.setMaxLength(2**17)  # More than `typed` takes, so that no text is cut in silence.
        self.setAcceptDrops(False)
        self.setAccessibleName("Sentence to parse")
        self.returnPressed.connect(self.submit)
        typed.added.connect(self._clear_if_unchanged)

    def submit(self) -> None:
        self._typed.add(self.text())

    def _clear_if_unchanged(self, added: str) -> None:
        if self.text() == added:
            self.clear()
            self.parsed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        passage = self._typed.state.passage
        if event.key() == Qt.Key.Key_Up and passage and not self.text():
            self.setText(passage.sentence.text)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._typed.warm_up()
