"""What each command does, apart from those of the File menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from thetamap.core.project import search
from thetamap.core.schemes import all_layers
from thetamap.gui.commands.actions import keys_by_menu
from thetamap.gui.commands.campaign import CampaignCommands
from thetamap.gui.commands.copying import copying_handlers
from thetamap.gui.commands.corrections import Corrections
from thetamap.gui.dialogs.changes import BulkDialog
from thetamap.gui.dialogs.help import AboutDialog, ShortcutsDialog
from thetamap.gui.dialogs.settings import SettingsDialog, changes_labels
from thetamap.gui.dialogs.train import TrainDialog
from thetamap.gui.panes.workspace import TABS, Workspace
from thetamap.gui.state import State, preferences
from thetamap.gui.state.documents import Documents
from thetamap.gui.state.results import Results
from thetamap.gui.widgets import theme


def handlers(
    panes: Workspace, typing: QLineEdit, documents: Documents, corrections: Corrections
) -> dict[str, Callable[[], object]]:
    state, results, window = documents.state, corrections.results, panes.window()
    found: dict[str, Callable[[], object]] = {
        "undo": state.undo,
        "redo": state.redo,
        "bulk_edit": partial(_bulk_edit, window, results),
        **copying_handlers(results),
        "settings": partial(_settings, window, documents),
        "accept": corrections.accept,
        "accept_all": partial(corrections.accept, wider=True),
        **{f"change_{e.name}": partial(corrections.change, e.name) for e in all_layers()},
        "add_argument": corrections.add_argument,
        "remove_argument": corrections.remove_argument,
        "realign": corrections.realign,
        "reject": partial(corrections.toggle, "rejected"),
        "flag": partial(corrections.toggle, "flagged"),
        "comment": corrections.comment,
        "choose_reading": corrections.choose_reading,
        "leave_out": corrections.leave_out,
        "type": partial(_start_typing, typing),
        "search": partial(_start_typing, panes.sidebar.query),
        "search_verb": partial(_search_verb, state),
        "queue": lambda: results.show_all() if results.kind == "queue" else results.show_queue(),
        "next": partial(results.step, 1),
        "previous": partial(results.step, -1),
        "focus_words": panes.sentence.setFocus,
        "focus_table": panes.escape,
        "next_pane": panes.focus_next_pane,
        "why": panes.show_reasons,
        "enlarge": panes.toggle_enlarged,
        "widen": panes.toggle_widened,
        "train": lambda: TrainDialog(window, state, documents.relabel).show(),
        "relabel": documents.relabel,
        "reparse": documents.reparse,
        "reparse_one": lambda: documents.reparse([] if state.number is None else [state.number]),
        **CampaignCommands(window, results).handlers(),
        "shortcuts": lambda: ShortcutsDialog(window, keys_by_menu()).open(),
        "about": lambda: AboutDialog(window).open(),
    }
    for way, by in (("next", 1), ("previous", -1)):
        found[f"{way}_verb"] = partial(state.step_verb, by)
        found[f"{way}_slot"] = partial(state.step_slot, by)
        found[f"{way}_reading"] = partial(state.step_reading, by)
    return found | {f"pane_{at}": partial(panes.show_pane, at) for at in range(len(TABS))}


def _start_typing(box: QLineEdit) -> None:
    box.setFocus()
    box.selectAll()


def _bulk_edit(window: QWidget, results: Results) -> None:
    if (project := results.state.project) and results.kind == "search" and results:
        BulkDialog(window, results.state, project, results.query).open()
    else:
        results.state.notified.emit("Search first, with Ctrl+F. Then all the hits can be edited.")


def _search_verb(state: State) -> None:
    if state.verb:
        state.search_wanted.emit(search.query_for(lemma=state.verb.lemma))


def _settings(window: QWidget, documents: Documents) -> None:
    def apply() -> None:
        now, project = preferences.load(), documents.state.project
        theme.apply(now.appearance)
        if project and len(project) and changes_labels(before.labelling, now.labelling):
            message = "The open project still has the labels of the earlier settings."
            documents.state.offered.emit(message, "Label it again", documents.relabel)

    before, dialog = preferences.load(), SettingsDialog(window)
    dialog.accepted.connect(apply)
    dialog.open()
