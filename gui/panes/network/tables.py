"""What stands beside the network: the reasons for a class, a node's values, and its table."""

from collections.abc import Sequence
from math import prod

from thetamap.core.learning.reasons import Reason
from thetamap.gui.panes.network.drawing import Inference, colour_of
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.runs import Run, muted, wrapped
from thetamap.gui.widgets.table import Cell, Column, LazyRows, TableRow, cell, probability_cell
from thetamap.gui.widgets.theme import FontName

REASONS = (Column("Evidence", 20, 1), Column("Weight", 9))
VALUES = (Column("Value", 16, 1), Column("Posterior", 11))


def reason_rows(reasons: Sequence[Reason], table_width: int) -> list[TableRow[str | None]]:
    """A long reason runs on in the rows below it."""
    room = table_width - (REASONS[1].width + 5) * theme.width("0")
    heaviest = max((abs(reason.weight) for reason in reasons), default=1) or 1
    rows: list[TableRow[str | None]] = []
    for reason in reasons:
        colour = "good" if reason.weight >= 0 else "bad"
        figure = Run(f"{reason.weight:+.2f}".replace("-", "−"), "small")
        tip = "For the chosen label" if reason.weight >= 0 else "For its rival"
        bar = Cell((figure,), tip, (reason.weight / heaviest, colour), right=True)
        first, *rest = wrapped(reason.text.split(), room)
        rows.append(TableRow(None, (cell(" ".join(first), tip=reason.text), bar)))
        rows += [TableRow(None, (cell("   ", " ".join(line), span=2),)) for line in rest]
    return rows


def value_rows(inference: Inference, name: str) -> list[TableRow[str | None]]:
    node, rows = inference.network.nodes[name], list[TableRow[str | None]]()
    for value, share in inference.ranked(name):
        font: FontName = "strong" if inference.evidence.get(name) == value else "text"
        rows.append(
            TableRow(
                value, (cell(Run(value, font)), probability_cell(share, colour_of(node, value)))
            )
        )
    return rows


def probability_table(
    inference: Inference, name: str
) -> tuple[LazyRows[str | None], list[Column], int]:
    """A row for each combination of the parents' values, and the likeliest such row."""
    nodes = inference.network.nodes
    node = nodes[name]
    parents = [nodes[parent] for parent in node.parents]
    table = node.table.reshape(-1, len(node.states))
    order = [node.states.index(value) for value, _ in inference.ranked(name)]

    def make(at: int) -> TableRow[str | None]:
        given, rest = [], at
        for parent in reversed(parents):
            rest, state = divmod(rest, len(parent.states))
            given.append(cell(muted(parent.states[state], "small")))
        shares = ((float(table[at, state]), node.states[state]) for state in order)
        cells = (
            Cell((Run(f"{p:.3f}", "small"),), f"{p:.6g}", (p, colour_of(node, v)))
            for p, v in shares
        )
        return TableRow(None, (*reversed(given), *cells))

    likeliest = 0
    for parent in parents:
        state = parent.states.index(inference.ranked(parent.name)[0][0])
        likeliest = likeliest * len(parent.states) + state
    columns = [
        Column(each.name, min(max(map(len, (each.name, *each.states))), 18) + 2) for each in parents
    ]
    columns += [Column(node.states[at], max(len(node.states[at]) + 2, 7)) for at in order]
    return LazyRows(prod(len(parent.states) for parent in parents), make), columns, likeliest
