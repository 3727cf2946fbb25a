"""Where a network's nodes go: first on a grid, and then as boxes of given sizes."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from thetamap.core.learning.bayes.network import Network

COLUMN_GAP, ROW_GAP = 16, 22
GridCell = tuple[int, int]
"""A column and a row."""
Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2


def grid(network: "Network") -> dict[str, GridCell]:
    """Each node in its own column, below its a priori parents. Learned edges move nothing."""
    import networkx as nx

    nodes = network.nodes
    graph: nx.DiGraph[str] = nx.DiGraph(e for e in network.edges if e not in network.learned)
    graph.add_nodes_from(nodes)
    columns = sorted({node.column for node in nodes.values() if node.column is not None})
    cells: dict[GridCell, str] = {}

    def order(name: str) -> tuple[bool, int, str]:
        """Of the nodes without a column, those that point into one stand nearest."""
        points_in = any(nodes[child].column is not None for child in graph[name])
        return not points_in, -len(graph.pred[name]), nodes[name].kind

    for depth, generation in enumerate(nx.topological_generations(graph)):
        for name in sorted(generation, key=order):
            own = nodes[name].column
            column, row = -1 if own is None else columns.index(own), depth
            while (column, row) in cells:
                column, row = (column - 1, row) if own is None else (column, row + 1)
            cells[column, row] = name
    left = min(column for column, _ in cells)
    found = {name: (column - left, row) for (column, row), name in cells.items()}
    return {name: found[name] for name in nodes}


def boxes(
    cells: Mapping[str, GridCell], sizes: Mapping[str, tuple[float, float]]
) -> dict[str, Box]:
    """Each box as wide as the widest of its column. Those of a row have one top."""
    widths: dict[int, float] = defaultdict(float)
    heights: dict[int, float] = defaultdict(float)
    for name, (column, row) in cells.items():
        widths[column] = max(widths[column], sizes[name][0])
        heights[row] = max(heights[row], sizes[name][1])
    return {
        name: Box(
            sum(width + COLUMN_GAP for each, width in widths.items() if each < column),
            sum(height + ROW_GAP for each, height in heights.items() if each < row),
            widths[column],
            sizes[name][1],
        )
        for name, (column, row) in cells.items()
    }
