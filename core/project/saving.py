"""Projects as input and output of commands, and the untitled ones that wait to be recovered."""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from thetamap.core.files import PROJECT_SUFFIX, replacing
from thetamap.core.project.editing.edits import LEFT_OUT, decisions
from thetamap.core.project.editing.signatures import signed
from thetamap.core.project.relabelling import documents, loading
from thetamap.core.project.relabelling.replacing import Replacement, replace_sentences
from thetamap.core.project.storage import addresses, drafts, journals, log, meta
from thetamap.core.project.storage.database import Database
from thetamap.core.project.storage.sentences import link_of, logged, number_of, rebuild, stored
from thetamap.core.project.storage.sql import Connection, ProjectError
from thetamap.core.project.store import Project
from thetamap.core.project.teaching import model_value
from thetamap.core.records import Sentence
from thetamap.core.settings import Settings

_log = logging.getLogger(__name__)


class Unsaved(NamedTuple):
    path: Path
    title: str
    modified: datetime
    sentences: int
    steps: int
    source: Path | None
    """The corpus that it was opened from."""


def read(path: str | PathLike[str]) -> Iterator[Sentence]:
    """A project's sentences with its edits, chosen readings first, less those left out."""
    with open_to_read(path) as project:
        yield from (each for each in project.sentences() if each.error != LEFT_OUT)


def open_to_read(path: str | PathLike[str]) -> Project:
    """The file is left as it is. Warns if the project is not all that it seems."""
    project = Project.open(path, read_only=True)
    for load in loading.unfinished(project):
        name = Path(load.paths[0]).name
        _log.warning("%s has only part of %s: open it in the window to read the rest", path, name)
    if model := project.missing_model:
        _log.warning("%s: its model %s is missing, so suggestions do not follow edits", path, model)
    return project


def save(
    sentences: Iterable[Sentence],
    path: str | PathLike[str],
    settings: Settings | None = None,
    files: Mapping[str, Path] | None = None,
) -> Replacement:
    """Make a project, or put the sentences into the one that is there. See `replace_sentences`."""
    path = Path(path)
    if not (path.exists() and path.stat().st_size):
        return Replacement(create(sentences, path, {"model": model_value(settings)}, files))
    with Project.open(path) as project:
        return replace_sentences(project, sentences, "Label into the project", settings, files)


def create(
    sentences: Iterable[Sentence],
    path: Path,
    values: Mapping[meta.MetaKey, str | int | None],
    files: Mapping[str, Path] | None = None,
    origin: Project | None = None,
) -> int:
    """Write a new project, whole or not at all, and return how many sentences it has.

    The sentences' decisions keep the authors and times that they have in their `origin`.
    """
    before = path.stat().st_mtime_ns if path.exists() else None
    with replacing(path) as scratch:
        try:
            with Project(Database.create(scratch, scratch=True)) as new:
                with new.database.writing() as db:  # It bears on how sentences are entered.
                    meta.put(db, "blind", values.get("blind"))
                count = len(new.append(sentences))
                with new.database.writing() as db:
                    names = set(addresses.documents(db))
                    documents.note_files(db, {n: f for n, f in (files or {}).items() if n in names})
                    for key, value in values.items():
                        meta.put(db, key, value)
                    if origin:
                        _copy_signatures(origin, db)
        except ProjectError as error:
            if error.path and Path(error.path).name == scratch.name:
                raise ProjectError(error.cause, path) from None
            raise
        if path.exists() and path.stat().st_mtime_ns != before:
            raise ProjectError("another program has just written this file", path)
        journals.discard(path)
    return count


def _copy_signatures(origin: Project, db: Connection) -> None:
    for number in log.edited_sentences(db):
        sentence, identity = stored(db, number), link_of(db, number).identity
        with origin.database.reading() as source:
            there = number_of(source, sentence.document, sentence.position)
            known = [] if there is None else logged(source, there)
        db.execute("DELETE FROM edits WHERE identity = ?", (identity,))
        log.add(db, 0, identity, signed(sentence, decisions(sentence), known))
        rebuild(db, number)


def recoverable() -> list[Unsaved]:
    """Untitled work that no window has open, newest first."""
    found = []
    for path in drafts.folder().glob(f"*{PROJECT_SUFFIX}"):
        with suppress(ProjectError, OSError):
            modified = path.stat().st_mtime
            # Closing a draft that has no work deletes it, and a new one is about to be opened.
            if drafts.is_held(path) or (time.time() - modified < 5 and not _has_work(path)):
                continue
            with Project.open(path) as project:
                project.changed_elsewhere()  # It may have been given a name.
                if project.is_untitled and project.has_work:
                    found.append(_describe(project, modified))
    return sorted(found, key=lambda each: each.modified, reverse=True)


def _has_work(path: Path) -> bool:
    with Project.open(path, read_only=True) as project:
        return project.has_work


def _describe(project: Project, modified: float) -> Unsaved:
    with project.database.reading() as db:
        steps, source = log.edit_steps(db), meta.get(db, "source")
    when = datetime.fromtimestamp(modified)
    return Unsaved(project.path, project.title, when, len(project), steps, source and Path(source))
