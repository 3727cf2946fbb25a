"""What each command does."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from thetamap.core.progress import counted
from thetamap.core.project import SUFFIX, recoverable, search
from thetamap.core.project.sharing import agreement, merging
from thetamap.gui.commands.actions import menu_text
from thetamap.gui.commands.menus import PANES
from thetamap.gui.dialogs import files
from thetamap.gui.dialogs.changes import BulkDialog, ImportDialog
from thetamap.gui.dialogs.help import AboutDialog, ShortcutsDialog
from thetamap.gui.dialogs.settings import SettingsDialog
from thetamap.gui.dialogs.sharing import AgreementDialog, AnnotationDialog, ExportDialog
from thetamap.gui.dialogs.train import TrainDialog
from thetamap.gui.state import State, preferences
from thetamap.gui.widgets import theme

if TYPE_CHECKING:
    from thetamap.gui.window import Window

_PROJECTS = f"thetamap project (*{SUFFIX})"
_CORRECTIONS = (
    f"Tables, projects and exports (*.csv *.tsv *{SUFFIX} *.jsonl *.conll *.mrs);;{files.ANY}"
)


def handlers(window: "Window") -> dict[str, Callable[[], object]]:
    state, documents, results = window.state, window.documents, window.results
    corrections = window.corrections
    direct: dict[str, Callable[[], object]] = {
        "new": documents.new,
        "open_sample": documents.open_sample,
        "import_annotation": lambda: AnnotationDialog(window, documents.import_annotation).open(),
        "quit": window.close,
        "undo": state.undo,
        "redo": state.redo,
        "accept": corrections.accept,
        "accept_all": partial(corrections.accept, wider=True),
        "class": partial(corrections.change, "class"),
        "role": partial(corrections.change, "role"),
        "propbank": partial(corrections.change, "propbank"),
        "add_argument": corrections.add_argument,
        "remove_argument": corrections.remove_argument,
        "realign": corrections.realign,
        "reject": partial(corrections.toggle, "rejected"),
        "flag": partial(corrections.toggle, "flagged"),
        "comment": corrections.comment,
        "choose_reading": corrections.choose_reading,
        "leave_out": corrections.leave_out,
        "type": partial(_start_typing, window.typing),
        "search": partial(_start_typing, window.sidebar.query),
        "queue": lambda: results.show_all() if results.kind == "queue" else results.show_queue(),
        "next": partial(results.step, 1),
        "previous": partial(results.step, -1),
        "focus_words": window.sentence.setFocus,
        "focus_table": window.escape,
        "next_pane": window.focus_next_pane,
        "why": window.show_reasons,
        "enlarge": window.toggle_enlarged,
        "widen": window.toggle_widened,
        "train": lambda: TrainDialog(window, state, documents.relabel).show(),
        "relabel": documents.relabel,
        "reparse": documents.reparse,
        "reparse_one": lambda: documents.reparse([] if state.number is None else [state.number]),
        "shortcuts": lambda: ShortcutsDialog(window).open(),
        "about": lambda: AboutDialog(window).open(),
    }
    for way, by in (("next", 1), ("previous", -1)):
        direct[f"{way}_verb"] = partial(_step_verb, state, by)
        direct[f"{way}_slot"] = partial(_step_slot, state, by)
        direct[f"{way}_reading"] = partial(_step_reading, state, by)
    direct |= {f"pane_{at}": partial(window.show_pane, at) for at in range(len(PANES))}
    return direct | {name: partial(handle, window) for name, handle in _WITH_WINDOW.items()}


def _start_typing(box: QLineEdit) -> None:
    box.setFocus()
    box.selectAll()


def _step_verb(state: State, by: int) -> None:
    if state.passage and state.selection.verb is not None:
        state.select(state.passage.at((state.selection.verb + by) % len(state.passage.verbs)))


def _step_slot(state: State, by: int) -> None:
    if state.passage and state.verb:
        stops = [None, *range(len(state.verb.arguments))]
        stop = stops[(stops.index(state.selection.argument) + by) % len(stops)]
        state.select(state.passage.at(state.selection.verb, stop))


def _step_reading(state: State, by: int) -> None:
    if (place := state.place) and state.passage and (count := len(state.passage.sentence.parses)):
        state.go(place._replace(reading=(place.reading + by) % count, argument=None))


def _open(window: "Window") -> None:
    if paths := files.to_open(window, "Open a project, a corpus, or a profile’s relations file"):
        window.documents.open(paths)


def _open_folder(window: "Window") -> None:
    if path := files.folder(window, "Open a profile or a folder of files"):
        window.documents.open([path])


def _add(window: "Window") -> None:
    if paths := files.to_open(window, "Add a corpus, or a profile’s relations file"):
        window.documents.add(paths)


def _fill(window: "Window", name: str, entries: dict[Path, str], empty: str) -> None:
    menu = window.commands.menus[name]
    menu.clear()
    for path, text in entries.items():
        menu.addAction(menu_text(text), partial(window.documents.open, [path]))
    if not entries:
        menu.addAction(empty).setEnabled(False)


def _list_recent(window: "Window") -> None:
    paths = map(Path, preferences.load().recent)
    _fill(window, "recent", {path: f"{path.name} — {path.parent}" for path in paths}, "Nothing yet")


def _list_drafts(window: "Window") -> None:
    drafts = {
        each.path: f"{each.title}: {counted(each.steps, 'edit')}, {each.modified:%d %b %Y %H:%M}"
        for each in recoverable()
    }
    _fill(window, "drafts", drafts, "No other work is waiting for a name")


def _save(window: "Window") -> None:
    if (project := window.state.project) and not (project.is_untitled or project.read_only):
        window.state.noticed.emit(f"Every edit is already saved in {project.path}")
    else:
        _save_as(window)


def _save_as(window: "Window") -> None:
    if project := window.state.project:
        name = project.title + SUFFIX
        files.save(window, window.state, "Save as", name, _PROJECTS, window.documents.save_as)


def _export(window: "Window") -> None:
    if project := window.state.project:
        ExportDialog(window, window.results, project).open()


def _import_corrections(window: "Window") -> None:
    state, project = window.state, window.state.project
    if project and (path := files.one_to_open(window, "Import corrections", _CORRECTIONS)):
        work = partial(merging.plan, project, path)
        state.workers.run("Comparing", work, lambda m: ImportDialog(window, state, path, m).open())


def _compare(window: "Window") -> None:
    results, project = window.results, window.state.project
    if project and (path := files.one_to_open(window, "A colleague’s project", _CORRECTIONS)):
        window.state.workers.run(
            "Comparing",
            partial(agreement.compare, project, path),
            lambda found: AgreementDialog(window, results, path, found).open(),
        )


def _bulk_edit(window: "Window") -> None:
    if (project := window.state.project) and window.results.kind == "search" and window.results:
        BulkDialog(window, window.state, project, window.results.query).open()
    else:
        window.state.noticed.emit("Search first, with Ctrl+F. Then all the hits can be edited.")


def _search_verb(window: "Window") -> None:
    if verb := window.state.verb:
        window.sidebar.search(search.query_for(lemma=verb.lemma))


def _settings(window: "Window") -> None:
    def apply() -> None:
        now, project = preferences.load(), window.state.project
        theme.apply(now.appearance)
        labelling = [(s.model, s.steps, s.seed, s.class_given) for s in (before, now)]
        if project and len(project) and labelling[0] != labelling[1]:
            message = "The open project still has the labels of the earlier settings."
            window.state.offered.emit(message, "Label it again", window.documents.relabel)

    before, dialog = preferences.load(), SettingsDialog(window)
    dialog.accepted.connect(apply)
    dialog.open()


_WITH_WINDOW: dict[str, Callable[["Window"], None]] = {
    "open": _open,
    "open_folder": _open_folder,
    "recent": _list_recent,
    "drafts": _list_drafts,
    "add": _add,
    "save": _save,
    "save_as": _save_as,
    "export": _export,
    "import_corrections": _import_corrections,
    "compare": _compare,
    "bulk_edit": _bulk_edit,
    "search_verb": _search_verb,
    "settings": _settings,
}
