"""The Graph pane: DMRS arcs, the raw MRS, or the derivation tree."""

from collections.abc import Hashable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from thetamap.gui.dialogs import files
from thetamap.gui.panes.graph.derivation import TreeDrawing, read_tree
from thetamap.gui.panes.graph.dmrs import DmrsDrawing, links_of
from thetamap.gui.panes.graph.mrs import MrsDrawing
from thetamap.gui.panes.pane import Pane
from thetamap.gui.state import State
from thetamap.gui.widgets.canvas import PICTURES, Canvas, save_picture
from thetamap.gui.widgets.controls import Switch, button, column, row


class GraphPane(Pane):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = Switch(["DMRS", "MRS", "Derivation"], self.refresh)
        self.canvas = Canvas("Graph")
        self.canvas.clicked.connect(self._pick)
        self.setFocusProxy(self.canvas)
        tools = row(
            self.view,
            None,
            button("Copy MRS", self._copy, tip="Copy this reading as SimpleMRS"),
            *self.canvas.zoom_buttons(),
            button("Save as SVG, PDF or PNG…", self.save, "save"),
            margin=2,
        )
        self.setLayout(column(tools, self.canvas))

    def refresh(self) -> None:
        passage, selection = self.state.passage, self.state.selection
        show = self.canvas.show_drawing
        request = partial(self.state.workers.request, "graph", failed=partial(show, None))
        self.state.workers.forget("graph")
        if not passage:
            show(None, "Select a sentence to see its semantic graph.")
        elif not passage.graph or not passage.parse.mrs:
            show(None, "This sentence has no MRS. Select an English sentence that has a reading.")
        elif self.view.value == "MRS":
            show(MrsDrawing(passage.graph, selection, self.canvas.width() - 40))
        elif self.view.value == "DMRS":
            work = partial(links_of, passage.parse.mrs)
            request(work, lambda links: show(DmrsDrawing(passage, selection, *links)))
        elif passage.parse.derivation:
            highlighted = passage.highlighted_words(selection)
            request(
                partial(read_tree, passage.parse.derivation),
                lambda t: show(TreeDrawing(t, highlighted)),
            )
        else:
            show(
                None, "This reading has no derivation. Open a profile, or parse with ACE, for one."
            )

    def save(self) -> None:
        def write(path: Path) -> None:
            if drawing:
                save_picture(drawing, path)
                self.state.notified.emit(f"Saved {path.name}")

        if drawing := self.canvas.drawing:
            files.save(self, self.state, "Save the graph", "graph", PICTURES, write)

    def _copy(self) -> None:
        if self.state.passage and self.state.passage.parse.mrs:
            QApplication.clipboard().setText(self.state.passage.parse.mrs)
            self.state.notified.emit("Copied the MRS")

    def _pick(self, spot: Hashable) -> None:
        if not (passage := self.state.passage):
            return
        now = self.state.selection
        match spot:
            case int(node):
                self.state.select(passage.at_node(now, node))
            case (str(variable), _):
                self.state.select(passage.at_variable(now, variable))
            case (int(start), int(end), _) if passage.has_words:
                self.state.select(passage.at_words(now, (start, end)))
