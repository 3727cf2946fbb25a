"""What the commands of the File menu do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from thetamap.core.progress import counted
from thetamap.core.project import SUFFIX, recoverable
from thetamap.core.project.sharing import agreement, merging
from thetamap.gui.commands.actions import menu_text
from thetamap.gui.dialogs import files
from thetamap.gui.dialogs.changes import ImportDialog
from thetamap.gui.dialogs.sharing import AgreementDialog, AnnotationDialog, ExportDialog
from thetamap.gui.state import preferences
from thetamap.gui.state.documents import Documents
from thetamap.gui.state.results import Results

_PROJECTS = f"thetamap project (*{SUFFIX})"
_CORRECTIONS = (
    f"Tables, projects and exports (*.csv *.tsv *.xlsx *{SUFFIX} *.jsonl *.conll *.mrs)"
    f";;{files.ANY}"
)


@dataclass
class FileCommands:
    window: QWidget
    documents: Documents
    results: Results
    menus: Mapping[str, QMenu]

    def handlers(self) -> dict[str, Callable[[], object]]:
        return {
            "new": self.documents.new,
            "open": self._open,
            "open_folder": self._open_folder,
            "recent": self._list_recent,
            "drafts": self._list_drafts,
            "open_sample": self.documents.open_sample,
            "save": self._save,
            "save_as": self._save_as,
            "export": self._export,
            "add": self._add,
            "import_annotation": self._import_annotation,
            "import_corrections": self._import_corrections,
            "compare": self._compare,
            "quit": self.window.close,
        }

    def _open(self) -> None:
        title = "Open a project, a corpus, or a profile’s relations file"
        if paths := files.to_open(self.window, title):
            self.documents.open(paths)

    def _open_folder(self) -> None:
        if path := files.folder(self.window, "Open a profile or a folder of files"):
            self.documents.open([path])

    def _add(self) -> None:
        if paths := files.to_open(self.window, "Add a corpus, or a profile’s relations file"):
            self.documents.add(paths)

    def _list_recent(self) -> None:
        paths = map(Path, preferences.load().recent)
        self._fill("recent", {e: f"{e.name} — {e.parent}" for e in paths}, "Nothing yet")

    def _list_drafts(self) -> None:
        drafts = {
            e.path: f"{e.title}: {counted(e.steps, 'edit')}, {e.modified:%d %b %Y %H:%M}"
            for e in recoverable()
        }
        self._fill("drafts", drafts, "No other work is waiting for a name")

    def _fill(self, name: str, entries: dict[Path, str], if_empty: str) -> None:
        menu = self.menus[name]
        menu.clear()
        for path, text in entries.items():
            menu.addAction(menu_text(text), partial(self.documents.open, [path]))
        if not entries:
            menu.addAction(if_empty).setEnabled(False)

    def _save(self) -> None:
        state = self.documents.state
        if (project := state.project) and not (project.is_untitled or project.read_only):
            state.notified.emit(f"Every edit is already saved in {project.path}")
        else:
            self._save_as()

    def _save_as(self) -> None:
        state = self.documents.state
        if state.project:
            name = state.project.title + SUFFIX
            files.save(self.window, state, "Save as", name, _PROJECTS, self.documents.save_as)

    def _export(self) -> None:
        if project := self.documents.state.project:
            ExportDialog(self.window, self.results, project).open()

    def _import_annotation(self) -> None:
        AnnotationDialog(self.window, self.documents.import_annotation).open()

    def _import_corrections(self) -> None:
        state, title = self.documents.state, "Import corrections"
        if state.project and (path := files.one_to_open(self.window, title, _CORRECTIONS)):
            work = partial(merging.plan, state.project, path)
            show = partial(ImportDialog, self.window, state, path)
            state.workers.run("Comparing", work, lambda merge: show(merge).open())

    def _compare(self) -> None:
        state, title = self.documents.state, "One colleague’s project, or several"
        if state.project and (paths := files.to_open(self.window, title, _CORRECTIONS)):
            work = partial(agreement.compare, [state.project, *paths])
            show = partial(
                AgreementDialog, self.window, self.results, ["you", *(each.name for each in paths)]
            )
            state.workers.run("Comparing", work, lambda found: show(found).open())
