"""The main window: joins the state, the panes and the commands."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QPushButton, QToolBar

from thetamap.gui.commands.actions import Actions
from thetamap.gui.commands.corrections import Corrections
from thetamap.gui.commands.files import FileCommands
from thetamap.gui.commands.handlers import handlers
from thetamap.gui.dialogs.settings import ModelDialog
from thetamap.gui.panes.typing_box import TypingBox
from thetamap.gui.panes.workspace import Workspace
from thetamap.gui.state import State, preferences
from thetamap.gui.state.documents import Documents
from thetamap.gui.state.results import Results
from thetamap.gui.state.typed import TypedSentences
from thetamap.gui.widgets.bars import StatusBar
from thetamap.gui.widgets.event_loop import QtLoop


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        state = self.state = State(QtLoop(self), lambda: bool(QApplication.activePopupWidget()))
        self.results, self.documents = Results(state), Documents(state)
        self.typed = TypedSentences(self.results)
        self.commands = Actions(self, state)
        self.typing, self.status = TypingBox(self.typed), StatusBar(state)
        self.panes = Workspace(self.results, self.commands, self.commands.menus["sort"])
        self.banner = self.panes.banner
        self.setCentralWidget(self.panes)
        self.setStatusBar(self.status)
        self.addToolBar(self._toolbar())
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize()))
        stored = preferences.load().layout
        self.restoreGeometry(QByteArray(stored.get("window", b"")))
        self.panes.restore_sizes(stored)
        self._connect()
        self.setAcceptDrops(True)
        self._update_title()
        self.panes.alignment.setFocus()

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
        panes = self.panes
        corrections = self.corrections = Corrections(self.results, panes.alignment)
        files = FileCommands(self, self.documents, self.results, self.commands.menus)
        self.commands.bind(
            files.handlers() | handlers(panes, self.typing, self.documents, corrections)
        )
        self.state.project_changed.connect(self._update_title)
        self.state.details_changed.connect(self._update_title)
        self.state.model_wanted.connect(self._ask_for_model)
        panes.sentence.label_opened.connect(corrections.change_selected)
        panes.alignment.label_opened.connect(corrections.change)
        panes.alignment.words_opened.connect(corrections.add_argument)
        for signal in (self.results.changed, self.results.moved):
            signal.connect(lambda: self.commands.update_accept_captions(bool(self.results.layer)))
        panes.adjudicating.connect(self.commands.lend_digits)
        self.typing.parsed.connect(panes.alignment.setFocus)
        for view in (panes.sentence, panes.alignment.table, panes.structure.table):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(self.commands.pop_up_corrections)

    def _update_title(self) -> None:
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
            self.banner.show_message(message, "Choose a model…", lambda: choose().open())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.documents.open([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Nothing is asked, since every edit is already on disk."""
        geometry = bytes(self.saveGeometry().data())
        preferences.update(layout=self.panes.save_sizes() | {"window": geometry})
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.state.set_project(None)
        self.typed.release()
