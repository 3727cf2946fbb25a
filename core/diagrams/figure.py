"""Where a network's nodes go, and a picture of it for print."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from thetamap.core.learning.bayes.network import Network, Node
from thetamap.core.schemes.colours import role_colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BARS, _LANES = 3, 5
_WIDTH, _HEIGHT = 0.8, 0.6
"""Of a node, in cells of the layout."""
_ROWS = {"feature": 0, "propbank": 1, "role": 2, "cue": 3, "context": 0, "class": 2}
_GENERAL = {"Sentence cues": (0, 0), "Register": (0, 1), "Class cues": (0, 2), "Class": (1, 2)}
"""The places of the default model's nodes that belong to no slot."""
_Point = tuple[float, float]


def layout(network: Network) -> dict[str, _Point]:
    """Each node's column and row: the class and what bears on it first, then a column a slot."""
    columns: dict[str, list[Node]] = defaultdict(list)
    for name, node in network.nodes.items():
        slot = name.rpartition(" ")[0]
        columns[slot if f"{slot} feature" in network.nodes else ""].append(node)
    general = columns.pop("", [])
    used = sorted({_ROWS[node.kind] for node in network.nodes.values()})
    places: dict[str, _Point] = {}
    for node in general:
        row = used.index(_ROWS[node.kind])
        places[node.name] = _GENERAL.get(node.name, (1, row)) if len(general) > 1 else (1, row)
    own_first = sorted(columns, key=lambda slot: slot if slot.startswith("ARG") else "other")
    for column, slot in enumerate(own_first, 2):
        places |= {node.name: (column, used.index(_ROWS[node.kind])) for node in columns[slot]}
    left = min(column for column, _ in places.values())
    return {name: (float(column - left), float(row)) for name, (column, row) in places.items()}


def figure(network: Network, evidence: Mapping[str, str] | None = None) -> "Figure":
    """Each node with bars for its likeliest states. Learned edges are dashed."""
    from matplotlib.figure import Figure
    from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
    from matplotlib.path import Path

    places, posteriors = layout(network), network.posteriors(evidence)
    columns, rows = (max(axis) + 1 for axis in zip(*places.values(), strict=True))
    drawing = Figure(figsize=(2.3 * columns, 1.5 * rows))
    axes = drawing.add_axes((0, 0, 1, 1), xlim=(-0.6, columns - 0.4), ylim=(rows - 0.5, -0.65))
    axes.set_axis_off()
    for name, node in network.nodes.items():
        (x, y), height = places[name], _height(node)
        fill = "#eceff4" if name in (evidence or {}) else "white"
        box = FancyBboxPatch(
            (x - _WIDTH / 2, y - height / 2),
            _WIDTH,
            height,
            "round,pad=0.01",
            fc=fill,
            ec="#555",
            zorder=2,
        )
        axes.add_patch(box)
        axes.text(
            x,
            y - height / 2 + 0.1,
            name,
            ha="center",
            va="center",
            size=9,
            weight="bold",
            parse_math=False,
        )
        if node.kind != "cue":
            _bars(axes, node, posteriors[name], x - _WIDTH / 2 + 0.03, y - height / 2 + 0.26)
    for parent, child in network.edges:
        lane = list(network.nodes).index(parent) % _LANES - _LANES // 2
        arrow = FancyArrowPatch(
            path=Path(_route(places[parent], places[child], _height(network.nodes[child]), lane)),
            arrowstyle="-|>",
            mutation_scale=11,
            color="#bbb" if network.nodes[child].kind == "cue" else "#555",
            linestyle="--" if (parent, child) in network.learned else "-",
        )
        axes.add_patch(arrow)
    return drawing


def _height(node: Node) -> float:
    return _HEIGHT / 3 if node.kind == "cue" else _HEIGHT


def _route(start: _Point, end: _Point, height: float, lane: int) -> list[_Point]:
    """Along the gaps between nodes: an edge that passed behind one would seem to start there."""
    (x, y), (column, row) = start, end
    side, edge = 1 if column >= x else -1, height / 2 + 0.01
    if x == column and abs(y - row) == 1:
        return [start, (x, row + edge * (y - row))]
    if y == row and abs(x - column) == 1:
        return [start, (column - side * (_WIDTH / 2 + 0.01), row)]
    down, across = x + side * 0.5 + 0.03 * lane, row - 0.53 + 0.04 * lane
    entry, leave = column - 0.2 + 0.05 * lane, y + 0.06
    corners = (down, leave), (down, across), (entry, across)
    return [(x, leave), *corners, (entry, row - edge)]


def _bars(axes: "Axes", node: Node, posterior: dict[str, float], x: float, y: float) -> None:
    width = _WIDTH - 0.06
    ranked = sorted(posterior.items(), key=lambda item: -item[1])[:_BARS]
    for place, (state, chance) in enumerate(each for each in ranked if each[1] > 0):
        top = y + 0.14 * place
        colour = role_colour(state) if node.kind == "role" else "#7a8ba3"
        axes.barh(top, width * chance, 0.11, x, color=colour, alpha=0.4, zorder=3)
        axes.text(x + 0.01, top, state[:26], va="center", size=8, zorder=4, parse_math=False)
        axes.text(x + width, top, f"{chance:.2f}", va="center", ha="right", size=8, zorder=4)
