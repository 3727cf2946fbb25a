"""The derivation tree, for readings that come with one."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from thetamap.core.errors import InputError
from thetamap.core.records import Span
from thetamap.gui.state.passage import covers
from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.canvas import Drawing, Spot
from thetamap.gui.widgets.runs import Run

_OFFSET = re.compile(r'\+(?:FROM|TO) (?:#\d+=)?\\*"(\d+)')


@dataclass(frozen=True)
class Tree:
    name: str
    span: Span | None
    children: tuple["Tree", ...] = ()


@lru_cache(8)
def read_tree(text: str) -> Tree:
    from delphin import derivation
    from delphin.exceptions import PyDelphinException

    try:
        return _tree(derivation.from_string(text))
    except (PyDelphinException, ValueError, IndexError, RecursionError):
        raise InputError("This reading's derivation cannot be read.") from None


def _tree(node: Any) -> Tree:
    if hasattr(node, "form"):
        ends = [int(end) for token in node.tokens for end in _OFFSET.findall(token.tfs)]
        return Tree(node.form, (min(ends), max(ends)) if ends else None)
    children = tuple(map(_tree, node.daughters))
    ends = [end for child in children for end in child.span or ()]
    return Tree(node.entity, (min(ends), max(ends)) if ends else None, children)


class TreeDrawing(Drawing):
    """Its spots are the spans of constituents."""

    def __init__(self, tree: Tree, highlighted: Span | None) -> None:
        super().__init__()
        self._highlighted = highlighted
        self._line = theme.line_height() - 6
        self._nodes: list[tuple[Run, QRectF]] = []
        self._branches: list[tuple[QPointF, QPointF]] = []
        self._right = 0.0
        self._place(tree, 0, 0)

    def _place(self, tree: Tree, top: float, needed: float) -> QRectF:
        """`needed` is the widest name in the unbranching chain above, which shares the column."""
        is_highlighted = covers(self._highlighted, tree.span)
        colour = "accent" if is_highlighted else "muted" if tree.children else "text"
        name = Run(tree.name, "small" if tree.children else "strong", colour)
        if tree.children:
            is_chain = len(tree.children) == 1
            below = top + self._line + (3 if is_chain else 12)
            needed = max(needed, name.width) if is_chain else 0
            boxes = [self._place(child, below, needed) for child in tree.children]
            middle = (boxes[0].center().x() + boxes[-1].center().x()) / 2
            foot = QPointF(middle, top + self._line)
            self._branches += [(foot, QPointF(box.center().x(), box.top())) for box in boxes]
        else:
            width = max(needed, name.width) + 14
            middle, self._right = self._right + width / 2, self._right + width
        box = QRectF(middle - name.width / 2 - 2, top, name.width + 4, self._line)
        self._nodes.append((name, box))
        self.area = self.area.united(box)
        if tree.span:
            self.spots.append(Spot(box, (*tree.span, len(self.spots))))
        if is_highlighted and not tree.children:
            self.focus = box
        return box

    def paint(self, painter: QPainter) -> None:
        painter.setPen(theme.colour("faint"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for branch in self._branches:
            painter.drawLine(*branch)
        for name, box in self._nodes:
            runs.paint_centred(painter, [name], box)
