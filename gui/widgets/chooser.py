"""A ranked list that opens over a cell. A digit chooses; letters narrow it, and Enter chooses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QObject, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QWidget

from thetamap.gui.widgets import theme
from thetamap.gui.widgets.controls import column
from thetamap.gui.widgets.runs import Run, muted
from thetamap.gui.widgets.table import Column, LazyRows, Table, TableRow, cell, probability_cell

T = TypeVar("T")
_COLUMNS = (Column("", 3), Column("", 24, 1), Column("", 26, 1), Column("", 7))
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_VISIBLE = 10


@dataclass(frozen=True)
class Option(Generic[T]):
    value: T
    name: Run
    note: str = ""
    probability: float | None = None


class Chooser(QFrame, Generic[T]):
    def __init__(
        self,
        parent: QWidget,
        prompt: str,
        options: Sequence[Option[T]],
        chosen: Callable[[T], object],
        any_text: Callable[[str], Option[T]] | None = None,
    ) -> None:
        """`any_text` makes an option of what is typed, where the list is open-ended."""
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window = parent.window()
        self._options, self._chosen, self._any_text = options, chosen, any_text
        self.filter = QLineEdit(placeholderText=f"{prompt}: press 1–9, or type")
        self.table: Table[Option[T]] = Table(prompt, _COLUMNS, "Nothing has that name.")
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.clicked.connect(self._choose)
        self.filter.textChanged.connect(self._narrow)
        self.filter.returnPressed.connect(self._choose)
        self.filter.installEventFilter(self)
        self.setLayout(column(self.filter, self.table, margin=5, spacing=4))
        self._narrow("")

    def open_at(self, area: QRect) -> None:
        height = (min(len(self._options), _VISIBLE) + 2) * theme.line_height()
        box = QRect(area.left(), area.bottom(), int(64 * theme.width("0")), height)
        room = self._window.geometry() & self._window.screen().availableGeometry()
        box.moveRight(min(box.right(), room.right()))
        box.moveBottom(min(box.bottom(), room.bottom()))
        self.setGeometry(box)
        self.show()
        self.filter.setFocus()

    def _narrow(self, typed: str) -> None:
        wanted = typed.strip().casefold()
        found = [each for each in self._options if wanted in each.name.text.casefold()]
        # "theme" should find Theme before Co-Theme, and otherwise the ranking stands.
        found.sort(key=lambda each: not each.name.text.casefold().startswith(wanted))
        found.sort(key=lambda each: each.name.text.casefold() != wanted)
        if self._any_text and wanted and all(e.name.text != typed.strip() for e in found):
            found.insert(0, self._any_text(typed))

        def make(at: int) -> TableRow[Option[T]]:
            option = found[at]
            key = Run(str(at + 1) if at < 9 and not typed else "", "small", "faint")
            note = muted(option.note, "small")
            bar = probability_cell(option.probability, "accent")
            return TableRow(option, (cell(key), cell(option.name), cell(note), bar))

        self.table.show_rows(LazyRows(len(found), make))
        self.table.set_current(0 if found else None)

    def _choose(self) -> None:
        if option := self.table.current:
            self.close()
            self._chosen(option.value)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() in _MOVES:
                QApplication.sendEvent(self.table, event)
                return True
            # After a space or a letter, digits are part of a name, such as " 45.1" or "ARG2".
            if not self.filter.text() and 0 <= (at := event.key() - Qt.Key.Key_1) < 9:
                if at < len(self.table.rows):
                    self.table.set_current(at)
                    self._choose()
                return True
        return False
