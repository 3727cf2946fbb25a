"""Adapts rows to Qt's item views, and to screen readers."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from thetamap.gui.widgets.controls import plain_tip
from thetamap.gui.widgets.table.rows import Cell, Column, LazyRows, TableRow

ModelIndex = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_EMPTY = Cell()
_TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)


class RowModel(QAbstractTableModel):
    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: Sequence[TableRow[Any]] | LazyRows[Any] = ()

    def cell(self, index: ModelIndex) -> Cell:
        cells, at = self.rows[index.row()].cells, index.column()
        return cells[at] if at < len(cells) else _EMPTY

    def rowCount(self, parent: ModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: ModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in _TEXT_ROLES:
            return self.cell(index).text
        if role == Qt.ItemDataRole.ToolTipRole:
            cell = self.cell(index)
            return plain_tip(cell.tip or cell.text) or None
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.columns[section].title
        return None
