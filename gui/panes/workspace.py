"""All the panes, laid out: the list on the left, and the selected sentence's on the right."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QStackedWidget, QTabWidget, QWidget

from thetamap.gui.panes.alignment import AlignmentPane
from thetamap.gui.panes.analyses import AnalysesPane
from thetamap.gui.panes.explanation import ExplanationPane
from thetamap.gui.panes.graph import GraphPane
from thetamap.gui.panes.heading import Heading
from thetamap.gui.panes.lexicon import LexiconPane
from thetamap.gui.panes.overview import OverviewPane
from thetamap.gui.panes.readings import ReadingsPane
from thetamap.gui.panes.sentence import SentenceView
from thetamap.gui.panes.sidebar import Sidebar
from thetamap.gui.panes.similar import SimilarPane
from thetamap.gui.panes.structure import StructurePane
from thetamap.gui.state.results import Results
from thetamap.gui.widgets.bars import Banner
from thetamap.gui.widgets.controls import card, column, split

TABS = ("Network", "Readings", "Graph", "Lexicon", "Similar", "Overview")


class Workspace(QWidget):
    adjudicating = Signal(bool)
    """Whether the annotators' analyses now stand in the place of the lower panes."""

    def __init__(self, results: Results, actions: Mapping[str, QAction], sort_menu: QMenu) -> None:
        super().__init__()
        state = results.state
        self.banner, self.sidebar = Banner(state), Sidebar(results, actions, sort_menu)
        self.heading, self.sentence = Heading(state, actions), SentenceView(state)
        self.structure, self.alignment = StructurePane(state), AlignmentPane(state)
        self.explanation = ExplanationPane(state)
        self.readings = ReadingsPane(state, actions["choose_reading"])
        self.graph, self.lexicon = GraphPane(state), LexiconPane(state)
        self.similar, self.overview = SimilarPane(state), OverviewPane(state)
        self.tabs = QTabWidget()
        lower = (self.readings, self.graph, self.lexicon, self.similar, self.overview)
        for name, pane in zip(TABS, (self.explanation, *lower), strict=True):
            self.tabs.addTab(pane, name)
        self.analyses, self._lower = AnalysesPane(results), QStackedWidget()
        self._lower.addWidget(self.tabs)
        self._lower.addWidget(self.analyses)
        self._lower.currentChanged.connect(lambda at: self.adjudicating.emit(bool(at)))
        for event in (results.shown, results.moved):
            event.connect(lambda: self._lower.setCurrentIndex(int(results.kind == "disputes")))
        tables = split({card(self.structure): 35, card(self.alignment): 65})
        rows = {card(self.heading, self.sentence): 20, tables: 31, card(self._lower): 49}
        stack = split(rows, vertical=True)
        whole = split({card(self.sidebar): 23, stack: 77})
        self._splitters = {"tables": tables, "stack": stack, "whole": whole}
        self._usual_sizes: dict[str, list[int]] = {}
        """Of the splitters that a key has moved."""
        self.setLayout(layout := column(self.banner, whole, spacing=6))
        layout.setContentsMargins(6, 0, 6, 0)
        layout.setStretch(1, 1)
        results.asked.connect(self.alignment.point_at)
        self.explanation.renamed.connect(lambda name: self.tabs.setTabText(0, name))

    def restore_sizes(self, stored: Mapping[str, bytes]) -> None:
        for name, splitter in self._splitters.items():
            splitter.restoreState(QByteArray(stored.get(name, b"")))

    def save_sizes(self) -> dict[str, bytes]:
        for name, sizes in self._usual_sizes.items():
            self._splitters[name].setSizes(sizes)
        return {name: bytes(each.saveState().data()) for name, each in self._splitters.items()}

    def show_pane(self, at: int) -> None:
        """Show a lower pane. If it is shown already, give it the keyboard."""
        self._lower.setCurrentWidget(self.tabs)
        if at == self.tabs.currentIndex():
            self.tabs.currentWidget().setFocus()
        self.tabs.setCurrentIndex(at)

    def show_reasons(self) -> None:
        self._lower.setCurrentWidget(self.tabs)
        self.tabs.setCurrentWidget(self.explanation)
        self.explanation.show_reasons()

    def escape(self) -> None:
        self.banner.hide()
        self.alignment.setFocus()

    def toggle_enlarged(self) -> None:
        sentence, tables, lower = self._splitters["stack"].sizes()
        self._toggle_sizes("stack", [sentence, 0, tables + lower])

    def toggle_widened(self) -> None:
        """A concordance needs room for its context. The left table is hidden meanwhile."""
        self._toggle_sizes("tables", [0, self.width()])
        self._toggle_sizes("whole", [45 * self.width() // 100, 55 * self.width() // 100])

    def _toggle_sizes(self, name: str, sizes: list[int]) -> None:
        splitter = self._splitters[name]
        if name in self._usual_sizes:
            sizes = self._usual_sizes.pop(name)
        else:
            self._usual_sizes[name] = splitter.sizes()
        splitter.setSizes(sizes)

    def focus_next_pane(self) -> None:
        ring = [
            self.sidebar,
            self.sentence,
            self.structure,
            self.alignment,
            self.analyses if self.analyses.isVisible() else self.tabs.currentWidget(),
        ]
        focus = self.focusWidget()
        holders = (at for at, pane in enumerate(ring) if focus and pane.isAncestorOf(focus))
        ring[(next(holders, -1) + 1) % len(ring)].setFocus()
