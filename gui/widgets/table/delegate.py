"""Paints a cell's runs."""

from collections.abc import Container

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.table.model import ModelIndex, RowModel


def text_area(cell_area: QRect) -> QRectF:
    return QRectF(cell_area).adjusted(7, 0, -4, 0)


class CellDelegate(QStyledItemDelegate):
    def __init__(self, model: RowModel) -> None:
        super().__init__(model)
        self._model = model
        self.editable: Container[int] = ()
        """The columns in which the current cell is framed, since Enter changes it."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        area, state, cell = option.rect, option.state, self._model.cell(index)
        is_selected = state & QStyle.StateFlag.State_Selected
        # Smoothed edges would show as seams between cells where the screen is scaled.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if background := "selected" if is_selected else self._model.rows[index.row()].background:
            painter.fillRect(area, theme.colour(background))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if cell.bar:
            runs.paint_bar(painter, QRectF(area).adjusted(3, 4, -1, -4), *cell.bar)
        line = text_area(area)
        if area.height() > 1.5 * theme.line_height():
            line.setRect(line.left(), line.top() + 3, line.width(), line.height() / 2 - 3)
            runs.paint(painter, cell.below, line.translated(0, line.height()), cell.right)
            painter.fillRect(area.adjusted(0, area.height() - 1, 0, 0), theme.colour("band"))
        runs.paint(painter, cell.runs, line, cell.right)
        if is_selected and not index.column() and state & QStyle.StateFlag.State_Active:
            painter.fillRect(area.adjusted(0, 0, 3 - area.width(), 0), theme.colour("accent"))
        if state & QStyle.StateFlag.State_HasFocus and index.column() in self.editable:
            painter.setPen(theme.colour("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
