"""The raw MRS: each EP as an attribute-value matrix, then the constraints."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from thetamap.core.graph import Graph
from thetamap.gui.state.passage import Selection
from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.canvas import Drawing, Spot
from thetamap.gui.widgets.runs import Run


def variable_run(variable: str, selection: Selection) -> Run:
    colour = "muted" if variable.startswith("h") else "text"
    return Run(variable, "mono", colour, highlighted=variable == selection.variable, link=variable)


class MrsDrawing(Drawing):
    """Its spots are EPs' positions and variables' names."""

    smallest = largest = 1.0

    def __init__(self, graph: Graph, selection: Selection, width: float) -> None:
        super().__init__()
        self._graph, self._selection = graph, selection
        self._line = theme.line_height() - 6
        self._lines: list[tuple[list[Run], QRectF]] = []
        self._frames: list[tuple[QRectF, bool]] = []
        self._indent = theme.width("HCONS  ", "tag")
        self._width = max(width, 400)
        head = [
            [self._pair(name, value)]
            for name, value in (("TOP", graph.top), ("INDEX", graph.index))
            if value
        ]
        rels = [
            [
                [Run(ep.predicate, "mono", "accent"), Run(_link(ep.span), "small", "muted")],
                self._pair("LBL", ep.label),
                *(
                    [[Run("CARG ", "small", "muted"), Run(f'"{ep.constant}"', "mono")]]
                    if ep.constant
                    else []
                ),
                *(self._pair(*pair) for pair in ep.arguments.items()),
            ]
            for ep in graph.eps
        ]
        top = self._flow("", head, 0)
        top = self._flow("RELS", rels, top, framed=True)
        top = self._flow(
            "HCONS", [[self._constraint(high, "qeq", low)] for high, low in graph.qeq.items()], top
        )
        top = self._flow("ICONS", [[self._constraint(*each)] for each in graph.icons], top)
        self.area = QRectF(0, 0, self._width, top)

    def _pair(self, name: str, variable: str) -> list[Run]:
        return [Run(f"{name} ", "small", "muted"), variable_run(variable, self._selection)]

    def _constraint(self, left: str, relation: str, right: str) -> list[Run]:
        one, other = (variable_run(each, self._selection) for each in (left, right))
        return [one, Run(f" {relation} ", "small", "muted"), other]

    def _flow(
        self, title: str, blocks: list[list[list[Run]]], top: float, framed: bool = False
    ) -> float:
        """Set blocks of lines side by side, wrapping as text does. Returns the bottom."""
        if blocks:
            self._lines.append(([Run(title, "tag")], QRectF(0, top + 2, self._indent, self._line)))
        left, bottom = self._indent, top
        for at, block in enumerate(blocks):
            width = max(sum(run.width for run in line) for line in block) + 14
            if left > self._indent and left + width > self._width:
                left, top = self._indent, bottom
            frame = QRectF(left, top, width, len(block) * self._line + 5)
            if framed:
                self._frames.append((frame, at == self._selection.node))
                self.spots.append(Spot(frame, at))
                self.focus = frame if at == self._selection.node else self.focus
            for number, line in enumerate(block):
                area = QRectF(left + 7, top + 2 + number * self._line, width - 8, self._line)
                self._lines.append((line, area))
                for run, box in runs.place(line, area):
                    if run.link:
                        tip = "\n".join(
                            f"{k}: {v}" for k, v in self._graph.properties(run.link).items()
                        )
                        self.spots.append(Spot(box, (run.link, len(self.spots)), tip))
            left, bottom = left + width + 6, max(bottom, frame.bottom() + 6)
        return bottom

    def paint(self, painter: QPainter) -> None:
        for frame, is_selected in self._frames:
            painter.setPen(theme.colour("accent") if is_selected else Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("selected" if is_selected else "band"))
            painter.drawRoundedRect(frame, 5, 5)
        for line, area in self._lines:
            runs.paint(painter, line, area)


def _link(span: tuple[int, int] | None) -> str:
    return f"⟨{span[0]}:{span[1]}⟩" if span else ""
