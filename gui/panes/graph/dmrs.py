"""DMRS arcs over the words, with the roles on them."""

import warnings
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from thetamap.core.errors import InputError
from thetamap.gui.state.labels import main_label
from thetamap.gui.state.passage import Passage, Selection, is_word
from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.canvas import Drawing, Spot, paint_arrowhead
from thetamap.gui.widgets.runs import Run

DmrsLink = tuple[int, int, str]
_GAP = 12


@lru_cache(8)
def links_of(mrs: str) -> tuple[int | None, list[DmrsLink]]:
    """The top and the links of an MRS, by the positions of its EPs."""
    from delphin import dmrs
    from delphin.codecs import simplemrs
    from delphin.exceptions import PyDelphinException

    try:
        with warnings.catch_warnings(action="ignore"):
            graph = dmrs.from_mrs(simplemrs.decode(mrs))
    except (PyDelphinException, LookupError, ValueError):
        raise InputError("This MRS is too ill-formed to be drawn as DMRS. See MRS.") from None
    place = {node.id: at for at, node in enumerate(graph.nodes)}
    links = [(place[k.start], place[k.end], f"{k.role}/{k.post}") for k in graph.links]
    return place.get(graph.top), [link for link in links if link[0] != link[1]]


@dataclass(slots=True)
class _Arc:
    start: int
    end: int
    label: list[Run]
    colour: str
    is_highlighted: bool
    level: int = 1
    feet: tuple[float, float] = (0, 0)


class DmrsDrawing(Drawing):
    def __init__(
        self, passage: Passage, selection: Selection, top: int | None, links: list[DmrsLink]
    ) -> None:
        super().__init__()
        self._passage, self._selection, self._top = passage, selection, top
        self._line = theme.line_height() - 3
        self._arcs = self._label(links)
        order = sorted(range(len(passage.eps)), key=lambda at: self._anchor(at, links))
        self._rank = {node: at for at, node in enumerate(order)}
        self._arcs.sort(key=lambda arc: abs(self._rank[arc.start] - self._rank[arc.end]))
        self._boxes: dict[int, QRectF] = {}
        self._place_nodes(order)
        self._place_arcs()
        height = (max((arc.level for arc in self._arcs), default=0) + 1) * self._line
        right = max((box.right() for box in self._boxes.values()), default=0)
        self.area = QRectF(0, -height, right, height + 2 * self._line + 8)
        self.focus = self._boxes.get(selection.node) if selection.node is not None else None

    def _anchor(self, node: int, links: list[DmrsLink]) -> tuple[int, int]:
        """Nodes stand in the order of their words; of those that start together, widest first."""
        span = self._passage.spans[node]
        targets = (self._passage.spans[end] for start, end, _ in links if start == node)
        start, end = span or next(filter(None, targets), (0, 0))
        return start, start - end - (span is None)

    def _label(self, links: list[DmrsLink]) -> list[_Arc]:
        roles = {}
        for at, verb in enumerate(self._passage.verbs):
            for argument in verb.arguments if verb.status != "rejected" else ():
                if name := main_label(argument).value:
                    key = (
                        (verb.node, argument.slot)
                        if argument.via is None
                        else (argument.via, "ARG1")
                    )
                    roles[key] = name, at == self._selection.verb
        arcs = []
        for start, end, name in links:
            role, is_highlighted = roles.get((start, name.partition("/")[0]), (None, False))
            colour = theme.label_colour(role) if role else "faint"
            label = [
                Run(name, "small", "muted"),
                *([Run(f" {role}", "tag", colour)] if role else []),
            ]
            if not role and self._selection.node in (start, end):
                colour, is_highlighted = "accent", True
            arcs.append(_Arc(start, end, label, colour, is_highlighted))
        return arcs

    def _name(self, node: int) -> Run:
        ep = self._passage.eps[node]
        return Run(f"{ep.predicate}({ep.constant})" if ep.constant else ep.predicate, "mono")

    def _caption(self, node: int) -> Run:
        ep = self._passage.eps[node]
        words = self._passage.words(self._passage.spans[node]) if is_word(ep) else ""
        # The unspoken subject of an imperative spans its whole clause.
        return Run("" if ep.predicate == "pron" and " " in words else words[:24], "strong")

    def _place_nodes(self, order: list[int]) -> None:
        """Left to right, leaving each arc the room that its label needs."""
        left = 0.0
        for node in order:
            width = max(self._name(node).width, self._caption(node).width) + 14
            for arc in self._arcs:
                other = {arc.start: arc.end, arc.end: arc.start}.get(node)
                if other is not None and other in self._boxes:
                    needed = sum(run.width for run in arc.label) + 46
                    left = max(left, self._boxes[other].center().x() + needed - width / 2)
            box = self._boxes[node] = QRectF(left, 0, width, self._line + 2)
            ep, graph = self._passage.eps[node], self._passage.graph
            properties = graph.properties(ep.variable).items() if graph else ()
            tip = "\n".join(
                [f"{ep.predicate} {ep.variable}", *(f"{k}: {v}" for k, v in properties)]
            )
            self.spots.append(Spot(box.adjusted(0, 0, 0, self._line), node, tip))
            left += width + _GAP

    def _place_arcs(self) -> None:
        """Short arcs go under long ones, and the feet at a node are ordered so that none cross."""
        heights = [0] * len(self._rank)
        ends: dict[int, list[tuple[tuple[bool, int], _Arc]]] = {node: [] for node in self._rank}
        for arc in self._arcs:
            low, high = sorted((self._rank[arc.start], self._rank[arc.end]))
            arc.level = max(heights[low:high]) + 1
            heights[low:high] = [arc.level] * (high - low)
            for here, there in ((arc.start, arc.end), (arc.end, arc.start)):
                rightward = self._rank[there] > self._rank[here]
                ends[here].append(((rightward, -arc.level if rightward else arc.level), arc))
        for node, arcs in ends.items():
            box = self._boxes[node]
            step = min(9.0, (box.width() - 8) / max(len(arcs), 1))
            for at, (_, arc) in enumerate(sorted(arcs, key=lambda each: each[0])):
                foot = box.center().x() + (at - (len(arcs) - 1) / 2) * step
                arc.feet = (foot, arc.feet[1]) if node == arc.start else (arc.feet[0], foot)

    def paint(self, painter: QPainter) -> None:
        for arc in self._arcs:
            (start, end), top = arc.feet, -arc.level * self._line
            bend = 8 if end > start else -8
            path = QPainterPath(QPointF(start, 0))
            path.lineTo(start, top + 8)
            path.quadTo(start, top, start + bend, top)
            path.lineTo(end - bend, top)
            path.quadTo(end, top, end, top + 8)
            path.lineTo(end, -5)
            painter.strokePath(
                path, QPen(theme.colour(arc.colour), 2 if arc.is_highlighted else 1.1)
            )
            paint_arrowhead(painter, QPointF(end, 0), QPointF(0, 1), arc.colour)
        for arc in self._arcs:
            width = sum(run.width for run in arc.label) + 6
            area = QRectF((sum(arc.feet) - width) / 2, -arc.level * self._line - 7, width, 14)
            painter.fillRect(area, theme.colour("base"))
            runs.paint_centred(painter, arc.label, area.adjusted(0, -3, 0, 3))
        for node, box in self._boxes.items():
            is_selected = node == self._selection.node
            edge = "accent" if is_selected else "text" if node == self._top else "line"
            painter.setPen(QPen(theme.colour(edge), 1.2, Qt.PenStyle.SolidLine))
            painter.setBrush(theme.colour("selected" if is_selected else "band"))
            painter.drawRoundedRect(box, 5, 5)
            runs.paint_centred(painter, [self._name(node)], box)
            runs.paint_centred(painter, [self._caption(node)], box.translated(0, self._line + 3))
