"""The main window: lays out the panes, and keeps menus and title in step with the state."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QPushButton, QTabWidget, QToolBar, QWidget

from thetamap.gui.commands.actions import Actions
from thetamap.gui.commands.corrections import Corrections
from thetamap.gui.commands.handlers import handlers
from thetamap.gui.commands.menus import PANES
from thetamap.gui.dialogs.settings import ModelDialog
from thetamap.gui.panes.alignment import AlignmentPane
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
from thetamap.gui.panes.typing_box import TypingBox
from thetamap.gui.state import State, preferences
from thetamap.gui.state.documents import Documents
from thetamap.gui.state.results import Results
from thetamap.gui.widgets.bars import Banner, StatusBar
from thetamap.gui.widgets.controls import card, column, split


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        state = self.state = State(self)
        self.results, self.documents = Results(state), Documents(state)
        self.commands = Actions(self, state)
        self.typing = TypingBox(self.results)
        self.banner, self.status = Banner(state), StatusBar(state)
        self.sidebar = Sidebar(self.results, self.commands)
        self.heading, self.sentence = Heading(state, self.commands), SentenceView(state)
        self.structure, self.alignment = StructurePane(state), AlignmentPane(state)
        self.explanation = ExplanationPane(state)
        self.readings = ReadingsPane(state, self.commands["choose_reading"])
        self.graph, self.lexicon = GraphPane(state), LexiconPane(state)
        self.similar, self.overview = SimilarPane(state), OverviewPane(state)
        self.corrections = Corrections(self.results, self.alignment)
        self.tabs = QTabWidget()
        self._lay_out()
        self._connect()
        self.setAcceptDrops(True)
        self._entitle()
        self.alignment.setFocus()

    def _lay_out(self) -> None:
        lower = (
            self.explanation,
            self.readings,
            self.graph,
            self.lexicon,
            self.similar,
            self.overview,
        )
        for name, pane in zip(PANES, lower, strict=True):
            self.tabs.addTab(pane, name)
        self.tables = split({card(self.structure): 35, card(self.alignment): 65})
        rows = {card(self.heading, self.sentence): 20, self.tables: 31, card(self.tabs): 49}
        stack = split(rows, vertical=True)
        whole = split({card(self.sidebar): 23, stack: 77})
        self._splitters = {"tables": self.tables, "stack": stack, "whole": whole}
        self._usual_sizes: dict[str, list[int]] = {}
        centre = QWidget()
        centre.setLayout(layout := column(self.banner, whole, spacing=6))
        layout.setContentsMargins(6, 0, 6, 0)
        layout.setStretch(1, 1)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self.addToolBar(self._toolbar())
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize()))
        stored = preferences.load().layout
        self.restoreGeometry(QByteArray(stored.get("window", b"")))
        for name, splitter in self._splitters.items():
            splitter.restoreState(QByteArray(stored.get(name, b"")))

    def _toolbar(self) -> QToolBar:
        bar = QToolBar(movable=False, iconSize=QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        bar.addActions([self.commands[name] for name in ("open", "export", "undo", "redo")])
        parse = QPushButton("Parse")
        parse.setObjectName("primary")
        parse.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        parse.clicked.connect(self.typing.submit)
        bar.addWidget(self.typing)
        bar.addWidget(parse)
        bar.addAction(self.commands["shortcuts"])
        return bar

    def _connect(self) -> None:
        self.commands.bind(handlers(self))
        self.state.project_changed.connect(self._entitle)
        self.state.project_described.connect(self._entitle)
        self.state.model_wanted.connect(self._ask_for_model)
        self.sentence.label_opened.connect(self.corrections.change_selected)
        self.alignment.label_opened.connect(self.corrections.change)
        self.alignment.words_opened.connect(self.corrections.add_argument)
        self.results.asked.connect(self.alignment.point_at)
        for signal in (self.results.changed, self.results.moved):
            signal.connect(lambda: self.commands.name_acceptance(bool(self.results.layer)))
        self.typing.parsed.connect(self.alignment.setFocus)
        self.explanation.renamed.connect(lambda name: self.tabs.setTabText(0, name))
        for view in (self.sentence, self.alignment.table, self.structure.table):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(self.commands.pop_up_corrections)

    def _entitle(self) -> None:
        project = self.state.project
        title = f"{project.title} — thetamap" if project else "thetamap"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))

    def _ask_for_model(self) -> None:
        if (project := self.state.project) and (model := project.missing_model):
            message = (
                f"The model that labelled this project is no longer at {model}. "
                "Your edits are kept, but no suggestion follows them."
            )
            choose = partial(ModelDialog, self, model, self.documents.use_model)
            self.banner.tell(message, "Choose a model…", lambda: choose().open())

    def show_pane(self, at: int) -> None:
        """Asked for twice, a pane takes the keyboard."""
        if at == self.tabs.currentIndex():
            self.tabs.currentWidget().setFocus()
        self.tabs.setCurrentIndex(at)

    def show_reasons(self) -> None:
        self.tabs.setCurrentWidget(self.explanation)
        self.explanation.show_reasons()

    def escape(self) -> None:
        self.banner.hide()
        self.alignment.setFocus()

    def toggle_enlarged(self) -> None:
        sentence, tables, lower = self._splitters["stack"].sizes()
        self._toggle_sizes("stack", [sentence, 0, tables + lower])

    def toggle_widened(self) -> None:
        """A concordance needs room for its context. The predications give way to it."""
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
            self.tabs.currentWidget(),
        ]
        focus = self.focusWidget()
        holders = (at for at, pane in enumerate(ring) if focus and pane.isAncestorOf(focus))
        ring[(next(holders, -1) + 1) % len(ring)].setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.documents.open([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Nothing is asked, since every edit is already on disk."""
        for name, sizes in self._usual_sizes.items():
            self._splitters[name].setSizes(sizes)
        layout = {name: splitter.saveState() for name, splitter in self._splitters.items()}
        layout["window"] = self.saveGeometry()
        preferences.update(layout={name: bytes(each.data()) for name, each in layout.items()})
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.state.set_project(None)
        self.typing.release()
