"""What the commands of the Annotators menu do."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from thetamap.core.progress import Progress
from thetamap.core.project import SUFFIX, Project
from thetamap.core.project.sharing import adjudication, collecting
from thetamap.core.project.storage.analyses import AnnotatorProgress
from thetamap.gui.dialogs import files
from thetamap.gui.dialogs.campaign import HandOutDialog, ProgressDialog
from thetamap.gui.dialogs.guidelines import GuidelinesDialog
from thetamap.gui.state.results import Results


@dataclass
class CampaignCommands:
    window: QWidget
    results: Results

    def handlers(self) -> dict[str, Callable[[], object]]:
        state = self.results.state

        def on_project(handler: Callable[[Project], object]) -> Callable[[], object]:
            return lambda: state.project and handler(state.project)

        return {
            "guidelines": on_project(lambda p: GuidelinesDialog(self.window, state, p).open()),
            "hand_out": on_project(lambda p: HandOutDialog(self.window, self.results, p).open()),
            "collect": on_project(self._collect),
            "progress": on_project(partial(self._show_progress, problems=[])),
            "adjudicate": self._adjudicate,
        }

    def _adjudicate(self) -> None:
        results = self.results
        (results.show_all if results.kind == "disputes" else results.show_disputes)()

    def _collect(self, project: Project) -> None:
        state = self.results.state

        def done(collection: collecting.Collection) -> None:
            state.reload()
            state.work_added.emit()
            state.notified.emit("Collected." if collection.changed else "No work was new.")
            self._show_progress(project, collection.problems)

        kinds = f"thetamap projects (*{SUFFIX})"
        paths: list[Path] = files.to_open(self.window, "The annotators’ projects", kinds)
        if paths and state.may_write():
            state.workers.run("Collecting", partial(collecting.collect, project, paths), done)

    def _show_progress(self, project: Project, problems: list[str]) -> None:
        def work(progress: Progress) -> tuple[list[AnnotatorProgress], int]:
            disputes = adjudication.disputes(project, progress=progress)
            return collecting.tallies(project), sum(not each.is_settled for each in disputes)

        def done(found: tuple[list[AnnotatorProgress], int]) -> None:
            ProgressDialog(self.window, self.results, *found, problems).open()

        self.results.state.workers.run("Comparing", work, done)
