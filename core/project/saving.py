"""Projects as input and output of commands, and the untitled ones that wait to be recovered."""

import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from thetamap.core.pipeline.labelling import TYPED
from thetamap.core.project import log, shelf
from thetamap.core.project.database import (
    Connection,
    Database,
    ProjectError,
    companions,
    get_meta,
    in_use,
    integers,
)
from thetamap.core.project.edits import LEFT_OUT
from thetamap.core.project.index import display_text
from thetamap.core.project.store import SUFFIX, Project, drafts_folder, note_model
from thetamap.core.records import Sentence, replace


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
    with Project.open(path) as project, project.database.reading() as db:
        for number in range(shelf.size(db)):
            if (sentence := shelf.shown(db, number)).error != LEFT_OUT:
                yield sentence


def save(
    sentences: Iterable[Sentence], path: str | PathLike[str], model: Path | None = None
) -> None:
    """Write a project, whole or not at all. `model` is the one that gave the labels.

    If there is a project already, its edits and their history stay. So do those of its edited
    or typed sentences that are not among the new ones.
    """
    path = Path(path)
    try:
        with ExitStack() as stack:
            old = None
            if path.exists() and path.stat().st_size:
                old = stack.enter_context(Project.open(path))
                old.database.check_writable()
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=".", dir=path.parent))
            staged = Path(folder, path.name)
            with Project(Database.create(staged)) as new:
                new.append(sentences)
                with new.database.writing() as db:
                    note_model(db, model)
            if old:
                with old.database.writing(attach=staged) as db:
                    _take_sentences(db)
                    note_model(db, model)
            elif path.exists() and path.stat().st_size:
                raise ProjectError("another program has just made this file", path)
            else:
                for companion in companions(path):
                    companion.unlink(missing_ok=True)
                staged.replace(path)
    except ProjectError as error:
        if error.path and Path(error.path).name == path.name:
            raise ProjectError(error.cause, path) from None
        raise
    except OSError as error:
        raise ProjectError(f"cannot write: {error.strerror or error}", path) from None


def recoverable() -> list[Unsaved]:
    """Untitled work that no window has open, newest first."""
    found = []
    for path in drafts_folder().glob(f"*{SUFFIX}"):
        with suppress(ProjectError, OSError):
            modified = max(
                each.stat().st_mtime for each in (path, *companions(path)) if each.exists()
            )
            if in_use(path):
                continue
            project = Project.open(path)
            try:
                if project.has_work:
                    found.append(_describe(project, modified))
            finally:
                # Closing a project that has no work deletes it. A new one is about to be opened.
                (project if time.time() - modified > 5 else project.database).close()
    return sorted(found, key=lambda each: each.modified, reverse=True)


def _describe(project: Project, modified: float) -> Unsaved:
    with project.database.reading() as db:
        steps, source = log.step_count(db), get_meta(db, "source")
    when = datetime.fromtimestamp(modified)
    return Unsaved(project.path, project.title, when, len(project), steps, source and Path(source))


def _take_sentences(db: Connection) -> None:
    """Swap the project's sentences for those of the attached one, under the same log."""
    sql = """SELECT number AS n FROM main.sentences WHERE document = ?
        OR (document, position) IN (SELECT document, position FROM main.edits) ORDER BY number"""
    kept = [shelf.stored(db, number) for number in integers(db, sql, TYPED)]
    sql = "SELECT id AS n FROM main.edits WHERE document = ? AND position = ?"
    edit_ids = [integers(db, sql, each.document, each.position) for each in kept]
    for table in ("records", "sentences", "words", "classes", "verbs", "slots", "stale"):
        db.execute(f"DELETE FROM main.{table}")
        db.execute(f"INSERT INTO main.{table} SELECT * FROM other.{table}")
    for sentence, ids, number in zip(kept, edit_ids, _successors(db, kept), strict=True):
        if number is None:
            number = _keep(db, sentence)
        home = db.execute("SELECT document, position FROM sentences WHERE number = ?", (number,))
        place = home.fetchone()
        sql = "UPDATE main.edits SET document = ?, position = ? WHERE id = ?"
        db.executemany(sql, [(*place, each) for each in ids])
    db.execute(
        """INSERT INTO main.edits SELECT NULL, 0, document, position, edit FROM other.edits AS new
        WHERE NOT EXISTS (SELECT 1 FROM main.edits AS old WHERE old.document = new.document
            AND old.position = new.position AND old.edit = new.edit) ORDER BY id"""
    )
    sql = (
        "SELECT DISTINCT number AS n FROM main.edits JOIN main.sentences USING (document, position)"
    )
    for number in integers(db, sql):
        shelf.rebuild(db, number, shelf.stored(db, number))
    db.execute("UPDATE main.lessons SET cursor = 0, revision = ?", (log.next_revision(db),))


def _successors(db: Connection, old: list[Sentence]) -> list[int | None]:
    """For each, the new sentence with its text: in the same place, or the nearest that is free."""
    texts = [display_text(sentence) for sentence in old]
    free: dict[str, dict[tuple[str, int], int]] = {text: {} for text in texts}
    for text, document, position, number in db.execute(
        "SELECT text, document, position, number FROM main.sentences"
    ):
        if text in free:
            free[text][document, position] = number
    found = [
        free[text].pop((each.document, each.position), None)
        for each, text in zip(old, texts, strict=True)
    ]
    for at, sentence in enumerate(old):
        if found[at] is None and (places := free[texts[at]]):
            distances = {
                place: (place[0] != sentence.document, abs(place[1] - sentence.position))
                for place in places
            }
            found[at] = places.pop(min(distances, key=distances.__getitem__))
    return found


def _keep(db: Connection, sentence: Sentence) -> int:
    while shelf.number_of(db, sentence.document, sentence.position) is not None:
        sentence = replace(sentence, document=f"{sentence.document} (earlier)")
    number = shelf.size(db)
    shelf.put(db, number, sentence)
    return number
