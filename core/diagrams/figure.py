"""A picture of a network for print. Lengths are in points."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path

from thetamap.core.diagrams.layout import Box, boxes, grid
from thetamap.core.diagrams.routing import route
from thetamap.core.learning.bayes.network import Network, Node
from thetamap.core.schemes.colours import role_colour

_BARS, _WIDTH, _LINE, _MARGIN = 3, 140, 15, 20


def figure(network: Network, evidence: Mapping[str, str] | None = None) -> Figure:
    """Each node with bars for its likeliest states. Learned edges are dashed."""
    nodes, posteriors = network.nodes, network.posteriors(evidence)
    lines = {name: 1 if node.kind == "cue" else 1 + _BARS for name, node in nodes.items()}
    placed = boxes(grid(network), {name: (_WIDTH, n * _LINE + 4) for name, n in lines.items()})
    right = max(box.right for box in placed.values()) + _MARGIN
    bottom = max(box.bottom for box in placed.values()) + _MARGIN
    drawing = Figure(figsize=((right + _MARGIN) / 72, (bottom + _MARGIN) / 72))
    axes = drawing.add_axes((0, 0, 1, 1), xlim=(-_MARGIN, right), ylim=(bottom, -_MARGIN))
    axes.set_axis_off()
    for name, box in placed.items():
        fill = "#eceff4" if name in (evidence or {}) else "white"
        shape = "round,pad=0,rounding_size=4"
        axes.add_patch(FancyBboxPatch(box[:2], box.width, box.height, shape, fc=fill, ec="#555"))
        title = box.centre[0], box.top + 2 + _LINE / 2
        axes.text(*title, name, ha="center", va="center", size=9, weight="bold", parse_math=False)
        if lines[name] > 1:
            _bars(axes, nodes[name], posteriors[name], box)
    for (parent, child), corners in route(placed, network.edges).items():
        arrow = FancyArrowPatch(
            path=Path(corners),
            arrowstyle="-|>",
            mutation_scale=9,
            color="#bbb" if nodes[child].kind == "cue" else "#555",
            linestyle="--" if (parent, child) in network.learned else "-",
        )
        axes.add_patch(arrow)
    return drawing


def _bars(axes: Axes, node: Node, posterior: Mapping[str, float], box: Box) -> None:
    left, width = box.left + 5, box.width - 10
    ranked = sorted(posterior.items(), key=lambda item: -item[1])[:_BARS]
    for line, (state, chance) in enumerate((each for each in ranked if each[1] > 0), 1):
        y = box.top + (line + 0.5) * _LINE
        colour = role_colour(state) if node.kind == "role" else "#7a8ba3"
        axes.barh(y, width * chance, _LINE - 3, left, color=colour, alpha=0.4, zorder=3)
        axes.text(left + 2, y, state[:26], va="center", size=8, zorder=4, parse_math=False)
        axes.text(left + width, y, f"{chance:.2f}", va="center", ha="right", size=8, zorder=4)
