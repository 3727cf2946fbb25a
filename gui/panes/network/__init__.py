"""The verb's Bayesian network, with this instance's evidence, to be looked at and played with."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from thetamap.core.diagrams.layout import grid
from thetamap.core.progress import Progress
from thetamap.gui.dialogs import files
from thetamap.gui.panes.network import tables
from thetamap.gui.panes.network.drawing import Inference, NetworkDrawing
from thetamap.gui.panes.verb_box import VerbBox
from thetamap.gui.state import State
from thetamap.gui.state.child_process import make_in_child
from thetamap.gui.widgets.canvas import PICTURES, Canvas, save_picture
from thetamap.gui.widgets.controls import Switch, TextLine, button, column, panel, row, split
from thetamap.gui.widgets.runs import Run, muted
from thetamap.gui.widgets.table import Table

if TYPE_CHECKING:
    from thetamap.core.learning.bayes.network import Network, NetworkExplanation, Node

WHY, VALUES, TABLE = "Why this class?", "Values", "Table"
_KINDS = f"{PICTURES};;BIF (*.bif);;XMLBIF (*.xmlbif *.bifxml);;Hugin NET (*.net)"


def infer(explanation: "NetworkExplanation", fixed: dict[str, str | None]) -> Inference:
    """A node that is fixed at None is released from the instance's evidence."""
    network = explanation.network
    evidence = {name: value for name, value in {**explanation.evidence, **fixed}.items() if value}
    set_by_hand = frozenset(name for name, value in fixed.items() if value)
    return Inference(network, grid(network), evidence, network.posteriors(evidence), set_by_hand)


class NetworkView(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.inference: Inference | None = None
        self._explanation: NetworkExplanation | None = None
        self._fixed: dict[str, str | None] = {}
        self._node: str | None = None
        self.canvas, self.verb = Canvas("Network"), VerbBox(state)
        self.legend, self.caption = TextLine(), TextLine()
        self.side = Switch([WHY, VALUES, TABLE], self._switch_side)
        self.table: Table[str | None] = Table("Details of the network", tables.REASONS)
        self.reset = button(
            "Release all", lambda: self._infer({}), tip="Back to this instance’s evidence"
        )
        save = button("Save as a picture, BIF, XMLBIF or NET…", self.save, "save")
        tools = row(self.verb, self.legend, self.reset, *self.canvas.zoom_buttons(), save, margin=2)
        beside = panel(row(self.side, None, margin=2), row(self.caption, indent=7), self.table)
        self.setLayout(column(split({panel(tools, self.canvas): 65, beside: 35}, ruled=True)))
        self.setFocusProxy(self.canvas)
        self.canvas.clicked.connect(self._pick)
        self.table.clicked.connect(lambda: self._fix(self.table.current))
        self.table.opened.connect(self._fix)
        self.table.resized.connect(self._show_side)
        self.show_hint("")

    def show_hint(self, hint: str) -> None:
        self.inference = self._explanation = None
        self.canvas.show_drawing(None, hint)
        self.legend.show_runs([])
        self.reset.hide()
        self._show_side()

    def show_explanation(self, explanation: "NetworkExplanation", inference: Inference) -> None:
        self.state.workers.forget("posteriors")
        self._explanation, self._fixed, self.inference = explanation, {}, inference
        if self._node not in inference.network.nodes:
            self._node = None
        self.redraw()

    def show_reasons(self) -> None:
        self.side.set_value(WHY)
        self._show_side()

    def _switch_side(self) -> None:
        """Until a node is clicked, values and table are those of the last that is highlighted."""
        if self._node is None and self.side.value != WHY:
            labels = (node.name for node in self._highlighted() if node.kind != "cue")
            self._node = next(reversed([*labels]), None)
        self.redraw()

    def _highlighted(self) -> "list[Node]":
        """The nodes of the selected argument, or else the class."""
        nodes = self.inference.network.nodes.values() if self.inference else ()
        if self.state.browsed or (argument := self.state.selection.argument) is None:
            return [node for node in nodes if node.kind == "class"]
        return [node for node in nodes if node.item == argument]

    def redraw(self) -> None:
        if not (inference := self.inference):
            return
        highlighted = {node.name for node in self._highlighted()}
        self.canvas.show_drawing(NetworkDrawing(inference, highlighted, self._node))
        legend = [
            Run(f" {inference.network.name}", "strong"),
            muted("   shaded: observed   ── a priori", "small"),
        ]
        if inference.network.learned:
            legend.append(Run("   ╌╌ learned", "small", "warning"))
        self.legend.show_runs(
            legend, "Click a bar to fix that value, and a title to see the node’s table"
        )
        self.reset.setVisible(bool(self._fixed))
        self._show_side()

    def _show_side(self) -> None:
        inference, explanation = self.inference, self._explanation
        node, verb = self._node, self.state.verb
        self.caption.show_runs([])
        self.table.hint = "Click a node’s title to see its values and its table." * bool(inference)
        if not inference or not explanation or (self.side.value != WHY and node is None):
            self.table.show_rows([], tables.REASONS if self.side.value == WHY else tables.VALUES)
        elif node and self.side.value == VALUES:
            self.caption.show_runs([Run(node, "tag"), muted("  click a value to fix it", "small")])
            self.table.show_rows(tables.value_rows(inference, node), tables.VALUES)
        elif node and self.side.value == TABLE:
            given = ", ".join(inference.network.nodes[node].parents)
            self.caption.show_runs([Run(f"P({node} | {given})" if given else f"P({node})", "tag")])
            lines, columns, likeliest = tables.probability_table(inference, node)
            self.table.show_rows(lines, columns)
            self.table.set_current(likeliest, 0)
        else:
            if self.state.browsed or not verb:
                self.table.hint = "Select a verb in a sentence to see the evidence for its class."
            elif explanation.rival:
                chosen = Run(verb.verb_class.model or "", "tag", "good")
                rival = Run(explanation.rival, "tag", "bad")
                self.caption.show_runs([chosen, muted(" rather than ", "small"), rival])
            else:
                self.table.hint = (
                    f"“{verb.lemma}” has no other class to weigh. Press 4 for the lexicon."
                )
            rows = tables.reason_rows(explanation.reasons, self.table.width())
            self.table.show_rows(rows, tables.REASONS)

    def _pick(self, spot: tuple[str, str | None]) -> None:
        if not self.inference:
            return
        self._node, value = spot
        if value is None and self.side.value == WHY:
            self.side.set_value(TABLE)
        node, passage = self.inference.network.nodes[self._node], self.state.passage
        if passage and not self.state.browsed and (node.item is not None or node.kind == "class"):
            self.state.select(passage.at(self.state.selection.verb, node.item))
        self.redraw()
        self._fix(value)

    def _fix(self, value: str | None) -> None:
        if value is None or not self._node or not self.inference or not self._explanation:
            return
        wanted = None if self.inference.evidence.get(self._node) == value else value
        fixed = self._fixed | {self._node: wanted}
        if wanted == self._explanation.evidence.get(self._node):
            del fixed[self._node]
        self._infer(fixed)

    def _infer(self, fixed: dict[str, str | None]) -> None:
        def done(inference: Inference) -> None:
            self._fixed, self.inference = fixed, inference
            self.redraw()

        if self._explanation:
            work = partial(infer, self._explanation, fixed)
            self.state.workers.request("posteriors", work, done, self.state.notified.emit)

    def save(self) -> None:
        if inference := self.inference:
            write = partial(self._save_to, inference)
            files.save(self, self.state, "Save the network", inference.network.name, _KINDS, write)

    def _save_to(self, inference: Inference, path: Path) -> None:
        network, drawing = inference.network, NetworkDrawing(inference, set(), None)
        if f"*{path.suffix.lower()})" in PICTURES:
            with self.state.reporting(f"Saved {path}"):
                save_picture(drawing, path)
        else:  # pgmpy takes seconds and hundreds of megabytes to import.
            work = partial(make_in_child, path, partial(_write, network))
            self.state.workers.run(
                "Saving", work, lambda _: self.state.notified.emit(f"Saved {path}")
            )


def _write(network: "Network", path: Path, _: Progress) -> None:
    from thetamap.core.diagrams.saving import save

    save(network, path)
