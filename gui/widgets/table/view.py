"""A table of rows, of which one is current."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.controls import paint_hint
from thetamap.gui.widgets.table.delegate import CellDelegate, text_area
from thetamap.gui.widgets.table.model import RowModel
from thetamap.gui.widgets.table.rows import Column, LazyRows, TableRow

T = TypeVar("T")


class Table(QTableView, Generic[T]):
    picked = Signal(object)
    """A person went to the row of this value. `set_current` does not emit it."""
    opened = Signal(object)
    """Enter or a double click."""
    link_clicked = Signal(str)
    resized = Signal()
    """Its width has changed, so wrapped text must be wrapped again."""

    def __init__(
        self, name: str, columns: Sequence[Column], hint: str = "", lines: int = 1
    ) -> None:
        super().__init__()
        self.hint = hint
        self._model = RowModel(columns)
        self._emits_nothing = False
        self._width = 0
        self._spans: list[tuple[int, int, int, int]] | None = None
        self.is_clicked = False
        """Whether the row that is being picked was clicked, and not reached by a key."""
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.delegate = CellDelegate(self._model)
        self.setItemDelegate(self.delegate)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(lines * (theme.line_height() - 5) + 5)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setFont(theme.font("small"))
        header.setSectionsClickable(False)
        header.setMinimumSectionSize(1)
        header.setVisible(any(column.title for column in columns))
        self.selectionModel().currentRowChanged.connect(self._moved)
        self.doubleClicked.connect(self._open)

    @property
    def rows(self) -> Sequence[TableRow[T]] | LazyRows[T]:
        return self._model.rows

    @property
    def current(self) -> T | None:
        index = self.currentIndex()
        return self.rows[index.row()].value if index.isValid() else None

    def texts(self) -> list[list[str]]:
        return [[cell.text for cell in self.rows[at].cells] for at in range(len(self.rows))]

    def show_rows(
        self, rows: Sequence[TableRow[T]] | LazyRows[T], columns: Sequence[Column] | None = None
    ) -> None:
        columns = columns or self._model.columns
        if 0 < len(rows) == len(self.rows) and columns == self._model.columns:
            before, self._model.rows = self.rows, rows
            self._repaint_changes(before)
        else:
            scrolled = self.verticalScrollBar().value() * (columns == self._model.columns)
            self._model.beginResetModel()
            self._model.rows, self._model.columns = rows, columns
            self._model.endResetModel()
            self._spans = None
            self._fit_columns()
            self.viewport().update()
            self.verticalScrollBar().setValue(scrolled if isinstance(rows, LazyRows) else 0)
        self._join_cells(() if isinstance(rows, LazyRows) else rows)

    def _repaint_changes(self, before: Sequence[TableRow[T]] | LazyRows[T]) -> None:
        """Painting is most of what an edit costs, and few rows change."""
        view = self.viewport()
        first, last = max(self.rowAt(0), 0), self.rowAt(view.height())
        for at in range(first, last + 1 if last >= 0 else min(len(before), first + 100)):
            if before[at] != self.rows[at]:
                view.update(0, self.rowViewportPosition(at), view.width(), self.rowHeight(at))

    def _join_cells(self, rows: Sequence[TableRow[T]]) -> None:
        spans = [
            (at, place, 1, cell.span)
            for at, row in enumerate(rows)
            for place, cell in enumerate(row.cells)
            if cell.span > 1
        ]
        if spans != self._spans:
            self._spans = spans
            self.clearSpans()
            for span in spans:
                self.setSpan(*span)

    def set_current(self, at: int | None, column: int | None = None, scroll: bool = True) -> None:
        self._emits_nothing = True
        self.setAutoScroll(scroll)
        if at is None:
            self.selectionModel().clear()
        else:
            column = max(self.currentIndex().column(), 0) if column is None else column
            self.setCurrentIndex(self._model.index(at, column))
            if scroll:
                self.scrollTo(self.currentIndex())
        self.setAutoScroll(True)
        self._emits_nothing = False

    def reveal(self, rows: Sequence[int]) -> None:
        """Scroll as little as shows these rows, or as many of the first as fit."""
        self.executeDelayedItemsLayout()
        for at in (rows[-1], rows[0]):
            self.scrollTo(self._model.index(at, 0))

    def go_to(self, value: T | None, column: int | None = None) -> None:
        found = (at for at in range(len(self.rows)) if self.rows[at].value == value)
        self.set_current(next(found, None), column)

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid() and not self._emits_nothing:
            self.picked.emit(self.rows[index.row()].value)

    def _open(self) -> None:
        if self.currentIndex().isValid():
            self.opened.emit(self.current)

    def _fit_columns(self) -> None:
        columns, unit = self._model.columns, theme.width("0")
        needed = sum(column.width for column in columns) * unit
        room = self.viewport().width()
        # If room is short, the stretching columns shrink in proportion to their widths.
        shares = [
            each.stretch and (each.stretch if room > needed else each.width) for each in columns
        ]
        for at, (column, share) in enumerate(zip(columns, shares, strict=True)):
            extra = (room - needed) * share / (sum(shares) or 1)
            self.setColumnWidth(at, int(max(column.width * unit + extra, column.width * unit / 2)))

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt makes the first row current on the way in, which nobody asked for.
        self._emits_nothing = True
        super().focusInEvent(event)
        self._emits_nothing = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()
        if self.width() != self._width:
            self._width = self.width()
            self.resized.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and index.isValid():
            self._open()
        elif event.matches(QKeySequence.StandardKey.Copy) and index.isValid():
            cells = self.rows[index.row()].cells
            QApplication.clipboard().setText("\t".join(cell.text for cell in cells))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if not index.isValid():
            self.setFocus()
            return
        cell, area = self._model.cell(index), text_area(self.visualRect(index))
        was_current = index.row() == self.currentIndex().row()
        self.is_clicked = True
        super().mousePressEvent(event)
        if was_current:
            self._moved(index)
        self.is_clicked = False
        for run, box in runs.place(cell.runs, area, cell.right):
            if run.link and box.adjusted(-2, 0, 2, 0).contains(event.position()):
                self.link_clicked.emit(run.link)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Ignored: a click may scroll the table, and the least drag would select another row."""

    def paintEvent(self, event: QPaintEvent) -> None:
        if len(self.rows):
            super().paintEvent(event)
        else:
            paint_hint(self.viewport(), self.hint)
