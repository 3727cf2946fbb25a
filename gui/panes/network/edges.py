"""Routes edges through the gutters between cards, so that none seems to touch a card it passes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

GUTTER = 22
Edge = tuple[str, str]


def route(cards: Mapping[str, QRectF], edges: Sequence[Edge]) -> dict[Edge, list[QPointF]]:
    """The corners of each edge. Cards stand in columns, and in rows that have one top."""
    tops = sorted({card.top() for card in cards.values()})
    lanes: dict[float, dict[str, int]] = defaultdict(dict)
    routes = {}
    for parent, child in edges:
        one, other = cards[parent], cards[child]
        others = [card for name, card in cards.items() if name not in (parent, child)]
        if straight := _straight(one, other, others):
            routes[parent, child] = straight
            continue
        rises, rows_apart = other.top() < one.top(), tops.index(other.top()) - tops.index(one.top())
        across = other.center().x() - one.center().x()
        way = 1 if across > -1 else -1
        beside = QPointF(one.center().x() + way * one.width() / 2, one.center().y())
        column = (card for card in cards.values() if abs(card.center().x() - one.center().x()) < 1)
        aisle = one.center() + QPointF(way * (max(card.width() for card in column) / 2 + 8), 0)
        if abs(across) < 1:
            end = QPointF(other.right(), other.center().y())
            routes[parent, child] = [beside, aisle, QPointF(aisle.x(), end.y()), end]
            continue
        # The edges of one parent share a lane in the gutter next to the child.
        floor = tops[tops.index(other.top()) + rises]
        lane = lanes[floor].setdefault(parent, len(lanes[floor])) % 4
        level = floor - GUTTER + (4 + 3 * lane if not rises else 15 - 3 * lane)
        if abs(rows_apart) > 1:
            start = [beside, aisle]
        else:
            side = one.bottom() if rows_apart > 0 else one.top()
            start = [
                QPointF(
                    one.center().x() + way * one.width() * (0.2 + 0.15 * (not rows_apart)), side
                )
            ]
        foot = other.center().x() - way * (other.width() * 0.15 + 7 * lane)
        end = QPointF(foot, other.bottom() if rises else other.top())
        routes[parent, child] = [*start, QPointF(start[-1].x(), level), QPointF(foot, level), end]
    return routes


def _straight(one: QRectF, other: QRectF, cards: list[QRectF]) -> list[QPointF] | None:
    if one.top() == other.top():
        level = one.top() + min(one.height(), other.height()) / 2
        sides = (
            (one.right(), other.left())
            if one.left() < other.left()
            else (one.left(), other.right())
        )
        ends = [QPointF(side, level) for side in sides]
    elif abs(one.center().x() - other.center().x()) < 1:
        sides = (
            (one.bottom(), other.top()) if one.top() < other.top() else (one.top(), other.bottom())
        )
        ends = [QPointF(one.center().x(), side) for side in sides]
    else:
        return None
    swept = QRectF(*ends).normalized().adjusted(-1, -1, 1, 1)
    return None if any(card.intersects(swept) for card in cards) else ends


def rounded(corners: list[QPointF]) -> QPainterPath:
    path = QPainterPath(corners[0])
    for (before, corner), after in zip(pairwise(corners), corners[2:], strict=False):
        path.lineTo(_towards(corner, before))
        path.quadTo(corner, _towards(corner, after))
    path.lineTo(_towards(corners[-1], corners[-2]))
    return path


def _towards(start: QPointF, end: QPointF) -> QPointF:
    step = end - start
    return start + step * min(0.5, 4 / (step.manhattanLength() or 1))
