"""For the memory-based learner: the neighbours that voted, and the features that mattered."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from thetamap.gui.panes.network.tables import REASONS, reason_rows
from thetamap.gui.state import State
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.controls import Switch, TextLine, column, panel, row, split
from thetamap.gui.widgets.runs import Run, muted, percent
from thetamap.gui.widgets.table import Cell, Column, Table, TableRow, cell, probability_cell

if TYPE_CHECKING:
    from thetamap.core.learning.ib1.explanation import LabelVotes, VoteExplanation

_NEIGHBOURS = (
    Column("Neighbour", 18, 3),
    Column("Label", 12),
    Column("Distance", 10),
    Column("Vote", 8),
    Column("Differs most in", 14, 2),
)
_FEATURES = (
    Column("Feature", 14, 2),
    Column("Value", 9, 1),
    Column("Weight", 8),
    Column("Shared", 8),
)
_SHARES = (
    Column("Label", 12, 1),
    Column("Neighbours", 11),
    Column("Linear", 9),
    Column("Together", 10),
)


class NeighboursView(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._explanation: VoteExplanation | None = None
        self.title = TextLine()
        self.neighbours: Table[int] = Table(
            "Neighbours", _NEIGHBOURS, "Select a verb or an argument that the model labelled."
        )
        self.side = Switch(["Features", "Votes", "Linear model"], self.redraw)
        self.details: Table[str | None] = Table("Details of the vote", _FEATURES)
        left = panel(row(self.title, margin=2, indent=3), self.neighbours)
        right = panel(row(self.side, None, margin=2), self.details)
        self.setLayout(column(split({left: 62, right: 38}, ruled=True)))
        self.setFocusProxy(self.neighbours)

    def show_explanation(self, explanation: "VoteExplanation") -> None:
        self._explanation = explanation
        self.redraw()

    def redraw(self) -> None:
        decisions = self._explanation.decisions if self._explanation else ()
        argument = self.state.selection.argument
        if not (decision := next((each for each in decisions if each.item == argument), None)):
            self.title.show_runs([])
            self.neighbours.show_rows([])
            self.details.show_rows([])
            return
        rival = f" rather than {decision.rival}" if decision.rival else ""
        self.title.show_runs(
            [_chip(decision.label), muted(rival), Run(f"   {decision.title}", "strong")]
        )
        self.neighbours.show_rows(_neighbour_rows(decision))
        self.details.hint = "This model is IB1 alone: see Features and Votes."
        if self.side.value == "Features":
            self.details.show_rows(_feature_rows(decision), _FEATURES)
        elif self.side.value == "Votes":
            self.details.show_rows(_share_rows(decision), _SHARES)
        else:
            self.details.show_rows(reason_rows(decision.reasons, self.details.width()), REASONS)


def _chip(label: str) -> Run:
    return Run(label, "tag", theme.label_colour(label.rpartition(" ")[2]), chip=True)


def _neighbour_rows(decision: "LabelVotes") -> list[TableRow[int]]:
    total, rows = sum(each.vote for each in decision.neighbours) or 1, []
    for at, each in enumerate(decision.neighbours):
        differences = "\n".join(f"{d.feature}: {d.theirs}, here {d.ours}" for d in each.differences)
        cells = (
            cell(each.text, muted(f"  ×{each.count}" * (each.count > 1))),
            cell(_chip(each.label)),
            cell(Run(f"{each.distance:.3f}", "small")),
            probability_cell(each.vote / total, _chip(each.label).colour),
            cell(muted(", ".join(d.feature for d in each.differences), "small"), tip=differences),
        )
        rows.append(TableRow(at, cells))
    return rows


def _feature_rows(decision: "LabelVotes") -> list[TableRow[str | None]]:
    heaviest = max((each.weight for each in decision.features), default=1) or 1
    rows: list[TableRow[str | None]] = []
    for each in decision.features:
        weight = Cell(
            (Run(f"{each.weight:.2f}", "small"),),
            "Gain ratio",
            (each.weight / heaviest, "accent"),
            True,
        )
        shared = cell(
            muted(percent(each.agreement), "small"),
            right=True,
            tip="Of the vote, from neighbours with this value",
        )
        rows.append(TableRow(None, (cell(each.feature), cell(each.value), weight, shared)))
    return rows


def _share_rows(decision: "LabelVotes") -> list[TableRow[str | None]]:
    rows: list[TableRow[str | None]] = []
    for each in decision.shares:
        chip = _chip(each.label)
        shares = (
            probability_cell(p, chip.colour)
            for p in (each.neighbours, each.linear, each.probability)
        )
        rows.append(TableRow(None, (cell(chip), *shares)))
    return rows
