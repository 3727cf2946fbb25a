"""A view of a drawing: zoom, pan, click, walk by keyboard, and save as a picture."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import hypot
from pathlib import Path

from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPageSize,
    QPainter,
    QPaintEvent,
    QPdfWriter,
    QPen,
    QPolygonF,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsScene, QGraphicsView, QToolTip, QWidget

from thetamap.core.errors import InputError
from thetamap.core.files import replacing
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.controls import button, paint_hint, plain_tip

PICTURES = "SVG (*.svg);;PDF (*.pdf);;PNG (*.png)"
_MARGIN = QMarginsF(10, 8, 10, 8)
_DIRECTIONS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@dataclass(frozen=True, slots=True)
class Spot:
    """A part of a drawing that can be clicked."""

    area: QRectF
    value: Hashable
    tip: str = ""


class Drawing:
    """Laid out when it is made, painted as often as is needed."""

    smallest = 0.85
    """The least scale at which it is fitted. Below that it would be unreadable, so it scrolls."""
    largest = 1.2

    def __init__(self) -> None:
        self.area = QRectF()
        self.spots: list[Spot] = []
        self.focus: QRectF | None = None
        """The part to scroll into view."""

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError


def paint_arrowhead(painter: QPainter, tip: QPointF, direction: QPointF, colour: str) -> None:
    along = direction * (7 / (hypot(direction.x(), direction.y()) or 1))
    across = QPointF(-along.y(), along.x()) * 0.45
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(colour))
    painter.drawPolygon(QPolygonF([tip, tip - along + across, tip - along - across]))


def save_picture(drawing: Drawing, path: Path) -> None:
    """Write SVG, PDF or PNG, by the extension, in the light colours."""
    area, kind = drawing.area + _MARGIN, path.suffix.lower()
    dots = QApplication.primaryScreen().logicalDotsPerInch()
    with replacing(path) as scratch, theme.light_colours():
        scratch.touch()  # Raises with a cause if it cannot be written, as Qt would not.
        device: QSvgGenerator | QPdfWriter | QImage
        scale = 1.0
        if kind == ".svg":
            device = QSvgGenerator()
            device.setFileName(str(scratch))
            device.setResolution(round(dots))
            device.setSize(area.size().toSize())
            device.setViewBox(QRectF(QPointF(), area.size()))
        elif kind == ".pdf":
            device = QPdfWriter(str(scratch))
            device.setResolution(round(dots))
            device.setPageSize(QPageSize(QSizeF(area.size() / dots), QPageSize.Unit.Inch))
            device.setPageMargins(QMarginsF())
        elif kind == ".png":
            scale = min(3.0, 12_000 / max(area.width(), area.height()))
            device = QImage((area.size() * scale).toSize(), QImage.Format.Format_RGB32)
            device.fill(theme.colour("base"))
        else:
            raise InputError("a picture is saved as .svg, .pdf or .png", path)
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            drawing.paint(painter)
        if isinstance(device, QImage) and not device.save(str(scratch)):
            raise InputError("cannot write the picture", path)
        del device  # It holds the file open, and Windows renames no open file.


class Canvas(QGraphicsView):
    clicked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.drawing: Drawing | None = None
        self.hint = ""
        self._cursor: Hashable = None
        self._fitted = True
        self._pressed_at = QPointF()
        self._size = self.size()
        self.setAccessibleName(name)
        self.setScene(QGraphicsScene(self))
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(self.DragMode.ScrollHandDrag)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)

    def zoom_buttons(self) -> list[QWidget]:
        return [
            button("Zoom out (−)", lambda: self.zoom(0.8), "minus"),
            button("Zoom in (+)", lambda: self.zoom(1.25), "plus"),
            button("Fit (0)", lambda: self.fit(0.05), "fit"),
        ]

    def show_drawing(self, drawing: Drawing | None, hint: str = "") -> None:
        self.drawing, self.hint = drawing, hint
        self.setSceneRect(drawing.area + _MARGIN if drawing else QRectF(0, 0, 1, 1))
        if self._fitted:
            self.fit()
        if drawing and drawing.focus:
            self.ensureVisible(drawing.focus, 120, 40)
        self.viewport().update()

    def fit(self, smallest: float | None = None) -> None:
        if not self.drawing:
            return
        room, area = self.maximumViewportSize(), self.sceneRect()
        scale = min((room.width() - 4) / area.width(), (room.height() - 4) / area.height())
        scale = max(min(scale, self.drawing.largest), smallest or self.drawing.smallest)
        self.setTransform(QTransform.fromScale(scale, scale))
        self._fitted = True

    def zoom(self, factor: float) -> None:
        if 0.05 < self.transform().m11() * factor < 6:
            self.scale(factor, factor)
            self._fitted = False

    def _spot_at(self, position: QPointF) -> Spot | None:
        point = self.mapToScene(position.toPoint())
        spots = self.drawing.spots if self.drawing else []
        return next((spot for spot in reversed(spots) if spot.area.contains(point)), None)

    def _cursor_spot(self) -> Spot | None:
        spots = self.drawing.spots if self.drawing else []
        return next((spot for spot in spots if spot.value == self._cursor), None)

    def _walk(self, across: int, down: int) -> None:
        """Move the keyboard's cursor to the nearest spot in a direction."""
        here, spots = self._cursor_spot(), self.drawing.spots if self.drawing else []
        costs = {}
        for at, spot in enumerate(spots):
            step = spot.area.center() - here.area.center() if here else QPointF(across, down)
            ahead = step.x() * across + step.y() * down
            if ahead > 0.5:
                costs[at] = ahead + 3 * abs(step.x() * down + step.y() * across)
        if costs:
            target = spots[min(costs, key=costs.__getitem__)]
            self._cursor = target.value
            self.setAccessibleDescription(target.tip)
            self.ensureVisible(target.area, 20, 20)
            self.viewport().update()

    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        if self.drawing:
            self.drawing.paint(painter)
        if self.hasFocus() and (spot := self._cursor_spot()):
            painter.setPen(QPen(theme.colour("accent"), 1.5, Qt.PenStyle.DotLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(spot.area, 4, 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.drawing:
            super().paintEvent(event)
        else:
            paint_hint(self.viewport(), self.hint)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted and self.size() != self._size:
            self._size = self.size()
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.setTransformationAnchor(self.ViewportAnchor.AnchorUnderMouse)
            self.zoom(1.0015 ** event.angleDelta().y())
            self.setTransformationAnchor(self.ViewportAnchor.AnchorViewCenter)
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := _DIRECTIONS.get(event.key()):
            self._walk(*direction)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if spot := self._cursor_spot():
                self.clicked.emit(spot.value)
        elif factor := {"+": 1.25, "=": 1.25, "-": 0.8}.get(event.text()):
            self.zoom(factor)
        elif event.text() == "0":
            self.fit(0.05)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        was_dragged = (event.position() - self._pressed_at).manhattanLength() > 4
        if not was_dragged and (spot := self._spot_at(event.position())):
            self._cursor = spot.value
            self.clicked.emit(spot.value)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            spot = self._spot_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), plain_tip(spot.tip) if spot else "", self)
            return True
        return super().viewportEvent(event)
