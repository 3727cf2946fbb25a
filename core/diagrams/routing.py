"""Edges along the gaps between boxes: one that passed behind a box would seem to start there."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from thetamap.core.diagrams.layout import COLUMN_GAP, ROW_GAP, Box, Point

_LANES = 4


def route(
    boxes: Mapping[str, Box], edges: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], list[Point]]:
    """The corners of each edge, for boxes as `layout.boxes` places them."""
    tops = sorted({box.top for box in boxes.values()})
    lanes: dict[float, dict[str, int]] = defaultdict(dict)
    routes = {}
    for parent, child in edges:
        one, other = boxes[parent], boxes[child]
        others = (box for name, box in boxes.items() if name not in (parent, child))
        if straight := _straight(one, other, others):
            routes[parent, child] = straight
            continue
        (x, y), (other_x, other_y) = one.centre, other.centre
        way = 1 if other_x >= x else -1
        side, aisle = x + way * one.width / 2, x + way * (one.width + COLUMN_GAP) / 2
        if x == other_x:
            routes[parent, child] = [(side, y), (aisle, y), (aisle, other_y), (side, other_y)]
            continue
        # The edges of one parent share a lane in the gap next to the child.
        rises, rows_apart = other.top < one.top, tops.index(other.top) - tops.index(one.top)
        floor = tops[tops.index(other.top) + rises]
        lane = lanes[floor].setdefault(parent, len(lanes[floor])) % _LANES
        level = floor - ROW_GAP + (15 - 3 * lane if rises else 4 + 3 * lane)
        if abs(rows_apart) > 1:
            start = [(side, y), (aisle, y)]
        else:
            offset = one.width * (0.2 if rows_apart else 0.35)
            start = [(x + way * offset, one.bottom if rows_apart > 0 else one.top)]
        foot = other_x - way * (other.width * 0.15 + 7 * lane)
        end = foot, other.bottom if rises else other.top
        routes[parent, child] = [*start, (start[-1][0], level), (foot, level), end]
    return routes


def _straight(one: Box, other: Box, others: Iterable[Box]) -> list[Point] | None:
    """A line along their row or their column, if no box is in its way."""
    if one.top == other.top:
        level = one.top + min(one.height, other.height) / 2
        sides = (one.right, other.left) if one.left < other.left else (one.left, other.right)
        ends = [(side, level) for side in sides]
    elif one.left == other.left:
        sides = (one.bottom, other.top) if one.top < other.top else (one.top, other.bottom)
        ends = [(one.centre[0], side) for side in sides]
    else:
        return None
    (left, top), (right, bottom) = sorted(ends)
    blocked = any(
        box.left <= right and left <= box.right and box.top <= bottom and top <= box.bottom
        for box in others
    )
    return None if blocked else ends
