"""A Bayesian network as cards, each with bars for its posterior."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF

from thetamap.core.diagrams.layout import GridCell, boxes
from thetamap.core.diagrams.routing import route
from thetamap.core.schemes import all_layers
from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.canvas import Drawing, Spot, paint_arrowhead
from thetamap.gui.widgets.runs import Run, percent

if TYPE_CHECKING:
    from thetamap.core.learning.bayes.network import Network, Node

_MOST_BARS = 3


@dataclass(frozen=True)
class Inference:
    network: "Network"
    layout: Mapping[str, GridCell]
    evidence: Mapping[str, str]
    posteriors: Mapping[str, Mapping[str, float]]
    fixed: frozenset[str]
    """The nodes whose evidence a person has set."""

    def ranked(self, name: str) -> list[tuple[str, float]]:
        return sorted(self.posteriors[name].items(), key=lambda each: -each[1])


def colour_of(node: "Node", value: str) -> str:
    layer = next((e for e in all_layers() if e.name == node.kind and e.on == "argument"), None)
    return theme.label_colour(value, layer) if layer else "accent"


class NetworkDrawing(Drawing):
    """Its spots are (node, None) for a title, and (node, value) for a bar."""

    smallest = 0.75

    def __init__(self, inference: Inference, highlighted: set[str], current: str | None) -> None:
        super().__init__()
        self._inference, self._highlighted, self._current = inference, highlighted, current
        self._line = theme.line_height() - 7
        self._bars = {name: self._shown(node) for name, node in inference.network.nodes.items()}
        placed = boxes(inference.layout, {name: self._size(name) for name in self._bars})
        self._cards = {name: QRectF(*box) for name, box in placed.items()}
        self._routes = {
            edge: [QPointF(*corner) for corner in corners]
            for edge, corners in route(placed, inference.network.edges).items()
        }
        for corners in self._routes.values():
            self.area = self.area.united(QPolygonF(corners).boundingRect())
        for name, card in self._cards.items():
            self.area = self.area.united(card)
            tip = "Click to see its table"
            self.spots.append(Spot(self._band(card, 0), (name, None), f"{name}\n{tip}"))
            for at, (value, share) in enumerate(self._bars[name], 1):
                tip = "release" if inference.evidence.get(name) == value else "fix"
                tip = f"{name} = {value}: {share:.4f}\nClick to {tip} this value"
                self.spots.append(Spot(self._band(card, at), (name, value), tip))
            if name in highlighted and name != current:
                self.focus = self.focus or card

    def _shown(self, node: "Node") -> list[tuple[str, float]]:
        if node.kind == "cue":
            return []
        if node.name in self._inference.evidence:
            return [(self._inference.evidence[node.name], 1.0)]
        most = {"class": _MOST_BARS + 1, "role": _MOST_BARS}.get(node.kind, _MOST_BARS - 1)
        return self._inference.ranked(node.name)[:most]

    def _band(self, card: QRectF, at: int) -> QRectF:
        return QRectF(
            card.left() + 4, card.top() + 2 + at * self._line, card.width() - 8, self._line
        )

    def _size(self, name: str) -> tuple[float, float]:
        texts = [name, *(f"{value} >99%" for value, _ in self._bars[name])]
        width = max(theme.width(text, "small") for text in texts) + 20
        return min(width, 26 * theme.width("0")), len(texts) * self._line + 5

    def paint(self, painter: QPainter) -> None:
        network = self._inference.network
        for edge in sorted(self._routes, key=lambda edge: self._current in edge):
            corners, is_learned = self._routes[edge], edge in network.learned
            colour = "warning" if is_learned else "accent" if self._current in edge else "faint"
            style = Qt.PenStyle.DashLine if is_learned else Qt.PenStyle.SolidLine
            painter.strokePath(_rounded(corners), QPen(theme.colour(colour), 1.2, style))
            paint_arrowhead(painter, corners[-1], corners[-1] - corners[-2], colour)
        for name, card in self._cards.items():
            self._paint_card(painter, network.nodes[name], card)

    def _paint_card(self, painter: QPainter, node: "Node", card: QRectF) -> None:
        is_observed, is_fixed = (
            node.name in self._inference.evidence,
            node.name in self._inference.fixed,
        )
        edge = "warning" if is_fixed else "accent" if node.name in self._highlighted else "line"
        painter.setPen(QPen(theme.colour(edge), 1.2 if edge == "line" else 1.6))
        background = "selected" if node.name == self._current else "band" if is_observed else "base"
        painter.setBrush(theme.colour(background))
        painter.drawRoundedRect(card, 6, 6)
        title = self._band(card, 0).adjusted(3, 0, -2, 0)
        if node.kind == "cue":
            runs.paint_centred(painter, [Run(node.name, "small", "muted")], title)
            return
        mark = Run("fixed" if is_fixed else "", "tag", "warning")
        runs.paint(
            painter, [Run(node.name, "small", "muted")], title.adjusted(0, 0, -mark.width, 0)
        )
        runs.paint(painter, [mark], title, right=True)
        for at, (value, share) in enumerate(self._bars[node.name], 1):
            band, colour = self._band(card, at), colour_of(node, value)
            figure = Run("" if is_observed else percent(share), "small", "muted")
            if not is_observed:
                runs.paint_bar(painter, band.adjusted(0, 1, 0, -1), share, colour)
            name = Run(
                value,
                "tag" if at == 1 else "small",
                colour if colour != "accent" and at == 1 else "text",
            )
            runs.paint(painter, [name], band.adjusted(3, 0, -figure.width - 4, 0))
            runs.paint(painter, [figure], band.adjusted(0, 0, -3, 0), right=True)


def _rounded(corners: list[QPointF]) -> QPainterPath:
    path = QPainterPath(corners[0])
    for (before, corner), after in zip(pairwise(corners), corners[2:], strict=False):
        path.lineTo(_towards(corner, before))
        path.quadTo(corner, _towards(corner, after))
    path.lineTo(_towards(corners[-1], corners[-2]))
    return path


def _towards(start: QPointF, end: QPointF) -> QPointF:
    step = end - start
    return start + step * min(0.5, 4 / (step.manhattanLength() or 1))
