"""Opening, loading, saving and relabelling: all that replaces a project or adds to it."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from PySide6.QtCore import QObject

from thetamap import sample_data
from thetamap.core import api, formats
from thetamap.core.errors import InputError
from thetamap.core.pipeline.engine import Engine
from thetamap.core.progress import Progress
from thetamap.core.project import Project, Unsaved, recoverable, save
from thetamap.core.project.bulk import counted
from thetamap.core.project.store import drafts_folder
from thetamap.core.records import Sentence
from thetamap.gui import preferences
from thetamap.gui.preferences import Visit
from thetamap.gui.state import State

_RECENT = 12


class Documents(QObject):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state
        self._corpus = ""
        """Names the corpus that the open project was made from."""
        self._fingerprint = ""
        state.worked.connect(self._remember_visit)

    def open(self, paths: Sequence[Path], afresh: bool = False) -> None:
        """A project, or a corpus. A corpus that has been worked on comes back with that work."""
        paths = [path.absolute() for path in paths]
        is_sample = paths == list(sample_data.PATHS)
        corpus = "sample" if is_sample else json.dumps([str(path) for path in paths])
        visit = None if afresh else preferences.load().visits.get(corpus)
        if visit and not Path(visit.project).is_file():
            visit = None

        def work() -> tuple[Project, str]:
            if len(paths) == 1 and api.is_project(paths[0]):
                return _warmed(Project.open(paths[0])), ""
            if visit and not all(path.exists() for path in paths):
                return _warmed(Project.open(visit.project)), visit.fingerprint
            fingerprint = _fingerprint(paths)
            if visit:
                return _warmed(Project.open(visit.project)), fingerprint
            title = "Sample corpus" if is_sample else _title(paths)
            return Project.untitled(title, _engine(), paths[0]), fingerprint

        def done(outcome: tuple[Project, str]) -> None:
            project, fingerprint = outcome
            self._adopt(
                project, corpus if fingerprint or visit else "", visit.fingerprint if visit else ""
            )
            if len(paths) == 1:
                _remember_recent(paths[0])
            if fingerprint and not self._fingerprint:
                self.add(paths, fingerprint)
            if self._fingerprint not in ("", fingerprint):
                message = "The corpus has changed since this work. Your edits can follow it."
                again = partial(self._read_again, paths, fingerprint)
                self.state.offered.emit(message, "Read it again", again)
            elif visit and not is_sample:
                where = "" if project.is_untitled else f", in {project.path}"
                message = f"You have worked on this corpus before, and this is that work{where}."
                self.state.offered.emit(message, "Start afresh", partial(self.open, paths, True))
            elif is_sample:
                self.state.workers.ask("drafts", recoverable, self._offer_draft)

        self.state.workers.ask("open", work, done, self._fail)

    def _fail(self, problem: str) -> None:
        """Even if the first thing opened is refused, sentences can be typed."""

        def done(project: Project) -> None:
            self._adopt(project)
            self.state.failed.emit(problem)

        self.state.failed.emit(problem)
        if self.state.project is None:
            self.state.workers.ask("open", _untitled, done)

    def open_sample(self) -> None:
        self.open(sample_data.PATHS)

    def new(self) -> None:
        self.state.workers.ask("open", _untitled, self._adopt)

    def _adopt(self, project: Project, corpus: str = "", fingerprint: str = "") -> None:
        self._corpus, self._fingerprint = corpus, fingerprint
        self.state.set_project(project)

    def _offer_draft(self, drafts: list[Unsaved]) -> None:
        if drafts:
            message = f"Your work on “{drafts[0].title}” is safe, but has no file name yet."
            self.state.offered.emit(message, "Open it", partial(self.open, [drafts[0].path]))

    def add(self, paths: Sequence[Path], fingerprint: str = "") -> None:
        """Read and label a corpus into the open project, showing sentences as they come."""
        state, project = self.state, self.state.project
        if project is None:
            return

        def work(progress: Progress) -> tuple[int, int]:
            count = errors = 0
            if not fingerprint:
                project.note_work()
            for batch in _labelled(paths, project, progress):
                project.append(batch)
                count += len(batch)
                errors += sum(each.error is not None for each in batch)
                state.workers.post(state.note_growth)
            return count, errors

        def done(counts: tuple[int, int]) -> None:
            self._fingerprint = fingerprint or self._fingerprint
            self._remember_visit()
            unread = f"; {counts[1]:,} without a reading" if counts[1] else ""
            state.noticed.emit(f"Read {counted(counts[0], 'sentence')}{unread}")

        state.workers.run("Labelling", work, done, state.contents_changed.emit)

    def _read_again(self, paths: Sequence[Path], fingerprint: str) -> None:
        """The corpus as it is now takes the place of the sentences, under the same edits."""
        if (project := self.state.project) is None:
            return

        def work(progress: Progress) -> None:
            sentences = chain.from_iterable(_labelled(paths, project, progress))
            save(sentences, project.path, project.model)

        def done(_: None) -> None:
            self._fingerprint = fingerprint
            self._remember_visit()
            self.state.start_over()

        self.state.workers.run("Labelling", work, done)

    def save_as(self, path: Path) -> None:
        if (project := self.state.project) is None:
            return

        def done() -> None:
            _remember_recent(project.path)
            self._remember_visit()
            self.state.project_changed.emit()
            self.state.noticed.emit(f"Saved as {path}. Every edit goes there at once.")

        self.state.move_file(partial(project.save_as, path, overwrite=True), done)

    def relabel(self) -> None:
        from thetamap.core.project import updating

        if (project := self.state.project) is not None:
            settings = preferences.load().settings()
            self._update("Labelling", partial(updating.relabel, project, settings))

    def reparse(self, numbers: list[int] | None = None) -> None:
        from thetamap.core.project import updating

        if (project := self.state.project) is not None:
            settings = preferences.load().settings(typed=numbers is not None)
            self._update("Parsing", partial(updating.reparse, project, settings, numbers))

    def import_annotation(self, paths: Sequence[Path]) -> None:
        from thetamap.core.project import updating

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

    def _update(self, title: str, work: Callable[[Progress], object]) -> None:
        def always() -> None:
            self.state.project_changed.emit()
            self.state.reload()

        message = f"{title} is done. Your decisions are as you left them."
        self.state.workers.run(title, work, lambda _: self.state.noticed.emit(message), always)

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


def _warmed(project: Project) -> Project:
    """Refreshing the first sentence may need the model, which must not load on the UI thread."""
    if len(project):
        project.sentence(project.last_edited or 0)
    return project


def _labelled(
    paths: Sequence[Path], project: Project, progress: Progress
) -> Iterator[list[Sentence]]:
    """By the project's model, in batches. The first is one sentence, so that it shows at once."""
    stored, count = preferences.load(), 0
    sentences = api.read(*paths, lines=stored.lines)
    settings = replace(stored.settings(), model=project.engine.settings.model)

    def report() -> None:
        progress("Labelling", count, None)

    with closing(Engine(settings, report)) as engine:
        while batch := list(islice(sentences, min(3 * count + 1, 32))):
            report()
            yield engine.label(batch)
            count += len(batch)


def _title(paths: Sequence[Path]) -> str:
    first = paths[0].parent if paths[0].name == "relations" else paths[0]
    name = first.name if first.is_dir() else Path(first.name.removesuffix(".gz")).stem
    return name + f" and {len(paths) - 1} more" * (len(paths) > 1)


def _fingerprint(paths: Sequence[Path]) -> str:
    """Changes when the corpus does. Refuses what cannot be read."""
    digest = hashlib.sha256()
    for path, _ in formats.find_inputs(paths).values():
        try:
            for each in sorted(path.iterdir()) if path.is_dir() else [path]:
                digest.update(repr((each.stat().st_size, each.stat().st_mtime_ns)).encode())
        except OSError as error:
            raise InputError(error.strerror or str(error), path) from None
    return digest.hexdigest()


def _remember_recent(path: Path) -> None:
    if path.parent != drafts_folder():
        recent = dict.fromkeys([str(path), *preferences.load().recent])
        preferences.update(recent=tuple(recent)[:_RECENT])
