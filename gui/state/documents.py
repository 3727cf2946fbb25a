"""Opening, loading, saving and relabelling: all that replaces a project or adds to it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from thetamap import sample_data
from thetamap.core import api, formats
from thetamap.core.files import is_project, split_projects
from thetamap.core.pipeline.engine import Engine
from thetamap.core.progress import Progress, counted
from thetamap.core.project import Project, Unsaved, recoverable
from thetamap.core.project.relabelling import loading, updating
from thetamap.core.project.relabelling.loading import Load
from thetamap.core.project.relabelling.replacing import Replacement
from thetamap.core.project.storage import drafts
from thetamap.core.records import Sentence
from thetamap.gui.state import State, preferences
from thetamap.gui.state.preferences import Visit

_RECENT = 12
_NOTES = 4
"""How many remarks about a loaded corpus fit into the banner."""


class Documents:
    def __init__(self, state: State) -> None:
        self.state = state
        self._corpus = ""
        """Names the corpus that the open project was made from."""
        self._fingerprint = ""
        state.work_added.connect(self._remember_visit)

    def open(self, paths: Sequence[Path], afresh: bool = False) -> None:
        """Open a project or a corpus. Earlier work on the corpus is opened, unless `afresh`."""
        paths = [path.absolute() for path in paths]
        is_sample = paths == list(sample_data.PATHS)
        corpus = "sample" if is_sample else json.dumps([str(path) for path in paths])
        visit = None if afresh else preferences.load().visits.get(corpus)
        if visit and not Path(visit.project).is_file():
            visit = None

        def work() -> tuple[Project, str]:
            if len(paths) == 1 and is_project(paths[0]):
                return _with_model_loaded(Project.open(paths[0])), ""
            if visit and not all(path.exists() for path in paths):
                return _with_model_loaded(Project.open(visit.project)), visit.fingerprint
            fingerprint = loading.fingerprint(paths)
            if visit:
                return _with_model_loaded(Project.open(visit.project)), fingerprint
            title = "Sample corpus" if is_sample else _title(paths)
            project = Project.untitled(title, _engine(), paths[0])
            _begin(project, paths)
            return project, fingerprint

        def done(outcome: tuple[Project, str]) -> None:
            project, fingerprint = outcome
            known = visit.fingerprint if visit else fingerprint
            self._make_current(project, corpus if fingerprint or visit else "", known)
            if len(paths) == 1:
                _remember_recent(paths[0])
            if self._resume_loading(project) or project.missing_model:
                return
            if known != fingerprint:
                message = "The corpus has changed since this work. Your edits can follow it."
                again = partial(self.add, paths, fingerprint)
                self.state.offered.emit(message, "Read it again", again)
            elif is_sample:
                self.state.workers.request("drafts", recoverable, self._offer_draft)
            elif visit:
                where = "" if project.is_untitled else f", in {project.path}"
                message = f"You have worked on this corpus before, and this is that work{where}."
                self.state.offered.emit(message, "Start afresh", partial(self.open, paths, True))

        self.state.workers.request("open", work, done, self._fail)

    def _resume_loading(self, project: Project) -> bool:
        """Go on with half-read corpora. Returns whether the user had to be asked about one."""
        has_asked = False
        for load in loading.unfinished(project):
            paths = list(map(Path, load.paths))
            if project.read_only or not all(path.exists() for path in paths):
                message = f"This project has only part of {paths[0].name}, and cannot get the rest."
                self.state.offered.emit(
                    message, "Keep it so", partial(self._give_up, project, load)
                )
            elif load.can_go_on:
                self._load(project, load)
                continue
            else:
                message = f"This project has only part of {paths[0]}, which has since changed."
                self.state.offered.emit(message, "Read it again", partial(self.add, paths))
            has_asked = True
        return has_asked

    def _give_up(self, project: Project, load: Load) -> None:
        with self.state.reporting():
            loading.give_up(project, load)

    def _fail(self, problem: str) -> None:
        """If nothing is open yet, open an empty project, so that sentences can be typed."""

        def done(project: Project) -> None:
            self._make_current(project)
            self.state.failed.emit(problem)

        self.state.failed.emit(problem)
        if self.state.project is None:
            self.state.workers.request("open", _untitled, done)

    def open_sample(self) -> None:
        self.open(sample_data.PATHS)

    def new(self) -> None:
        self.state.workers.request("open", _untitled, self._make_current)

    def _make_current(self, project: Project, corpus: str = "", fingerprint: str = "") -> None:
        self._corpus, self._fingerprint = corpus, fingerprint
        self.state.set_project(project)

    def _offer_draft(self, found: list[Unsaved]) -> None:
        if found:
            message = f"Your work on “{found[0].title}” is safe, but has no file name yet."
            self.state.offered.emit(message, "Open it", partial(self.open, [found[0].path]))

    def add(self, paths: Sequence[Path], fingerprint: str = "") -> None:
        """Read a corpus into the open project. A document that it has already is replaced.

        A `fingerprint` says that this is the corpus that the project was made from.
        """
        if (project := self.state.project) is None:
            return

        def work() -> Load:
            load = _begin(project, paths)
            if not fingerprint:
                project.note_work()
            return load

        self.state.workers.request(
            f"add {paths}", work, lambda load: self._load(project, load, fingerprint)
        )

    def _load(self, project: Project, load: Load, fingerprint: str = "") -> None:
        """Label a corpus on a worker, and show its sentences as they arrive."""
        state, paths, errors = self.state, list(map(Path, load.paths)), 0

        def grown(batch: Sequence[Sentence]) -> None:
            nonlocal errors
            errors += sum(each.error is not None for each in batch)
            state.workers.post(state.announce_new_sentences)

        def work(progress: Progress) -> Replacement:
            own, inputs = project.engine.settings, formats.find_inputs(split_projects(paths)[0])
            settings = preferences.load().settings()
            settings = replace(settings, model=own.model)
            corpus = api.read(*paths, lines=load.lines)
            outcome = loading.run(project, load, corpus, inputs.files, settings, grown, progress)
            outcome.notes += filter(None, [inputs.remark])
            return outcome

        def done(outcome: Replacement) -> None:
            self._fingerprint = fingerprint or self._fingerprint
            self._remember_visit()
            unread = f"; {errors:,} without a reading" if errors else ""
            state.notified.emit(f"Read {counted(outcome.written, 'sentence')}{unread}")
            if outcome.notes:
                more = f"\nAnd {len(outcome.notes) - _NOTES:,} more." * bool(outcome.notes[_NOTES:])
                state.offered.emit("\n".join(outcome.notes[:_NOTES]) + more, "", lambda: None)

        def always() -> None:
            if load.known:
                state.reload()
            else:
                state.contents_changed.emit()
            if load.known and not load.done:
                self._give_up(project, load)  # A re-reading is never left half done.
            elif load in loading.unfinished(project):
                message = f"Only part of {paths[0].name} has been read."
                rest = partial(self._load, project, load, fingerprint)
                state.offered.emit(message, "Read the rest", rest)

        state.workers.run("Labelling", work, done, always)

    def save_as(self, path: Path) -> None:
        if (project := self.state.project) is None:
            return

        def work(progress: Progress) -> None:
            # It goes on to the end even if the window closes.
            project.save_as(path, progress, force=True)
            _remember_recent(project.path)
            self._remember_visit()

        def done() -> None:
            self.state.details_changed.emit()
            self.state.notified.emit(f"Saved as {path}. Every edit goes there at once.")

        self.state.save_elsewhere(work, done)

    def relabel(self) -> None:
        self.use_model(preferences.load().settings().model)

    def use_model(self, model: Path | None) -> None:
        if (project := self.state.project) is not None:
            settings = replace(preferences.load().settings(), model=model)
            self._update("Labelling", partial(updating.relabel, project, settings))

    def reparse(self, numbers: list[int] | None = None) -> None:
        if (project := self.state.project) is not None:
            settings = preferences.load().settings(typed=numbers is not None)
            self._update("Parsing", partial(updating.reparse, project, settings, numbers))

    def import_annotation(self, paths: Sequence[Path]) -> None:
        def done(count: int) -> None:
            found = f"{counted(count, 'sentence')} now annotated."
            if count:
                search = partial(self.state.search_wanted.emit, "is:disagreement")
                self.state.offered.emit(found, "Show disagreements", search)
            else:
                self.state.failed.emit("That annotation matches no sentence of this project.")

        if (project := self.state.project) is not None:
            work = partial(updating.import_annotation, project, paths)
            self.state.workers.run("Importing annotation", work, done, self.state.reload)

    def _update(self, title: str, work: Callable[[Progress], Replacement]) -> None:
        def always() -> None:
            self.state.details_changed.emit()
            self.state.reload()

        def done(outcome: Replacement) -> None:
            changed = "is done. Your decisions are as you left them, and Undo takes it back."
            self.state.notified.emit(
                f"{title} {changed if outcome.is_step else 'changed nothing.'}"
            )

        self.state.workers.run(title, work, done, always)

    def _remember_visit(self) -> None:
        project = self.state.project
        if self._corpus and project is not None and (project.has_work or not project.is_untitled):
            visits, visit = preferences.load().visits, Visit(str(project.path), self._fingerprint)
            if visits.get(self._corpus) != visit:
                preferences.update(visits=visits | {self._corpus: visit})


def _engine() -> Engine:
    engine = Engine(preferences.load().settings())
    engine.check()
    return engine


def _untitled() -> Project:
    return Project.untitled("Untitled", _engine())


def _with_model_loaded(project: Project) -> Project:
    """Refreshing the first sentence may need the model, which must not load on the UI thread."""
    if len(project):
        project.sentence(project.last_edited or 0)
    return project


def _begin(project: Project, paths: Sequence[Path]) -> Load:
    return loading.begin(project, paths, api.files_of(paths), preferences.load().lines)


def _title(paths: Sequence[Path]) -> str:
    first = paths[0].parent if paths[0].name == "relations" else paths[0]
    name = first.name if first.is_dir() else Path(first.name.removesuffix(".gz")).stem
    return name + f" and {len(paths) - 1} more" * (len(paths) > 1)


def _remember_recent(path: Path) -> None:
    if not drafts.is_draft(path):
        recent = dict.fromkeys([str(path), *preferences.load().recent])
        preferences.update(recent=tuple(recent)[:_RECENT])
