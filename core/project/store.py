"""An open project."""

import json
import os
import re
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Self

import platformdirs

from thetamap.core.files import replacing
from thetamap.core.pipeline.engine import Engine
from thetamap.core.progress import Progress, silent
from thetamap.core.project import log, shelf
from thetamap.core.project.database import (
    Connection,
    Database,
    ProjectError,
    companions,
    explained,
    get_meta,
    in_use,
    scalar,
    set_meta,
)
from thetamap.core.project.edits import Edit, Step
from thetamap.core.project.index import Row
from thetamap.core.project.teaching import Teacher, is_stale
from thetamap.core.records import Sentence

SUFFIX = ".thetamap"

# Few enough that an edit hardly waits for the sentences that are being appended.
_BATCH = 32


def drafts_folder() -> Path:
    """Where work lives until it has a file name."""
    home = os.environ.get("THETAMAP_HOME") or platformdirs.user_data_dir("thetamap", False)
    return Path(home).resolve() / "untitled"


class Project:
    """Sentences, numbered from 0, and the log of edits on them. Any thread may use it."""

    def __init__(self, database: Database, engine: Engine | None = None) -> None:
        self.database = database
        self._teacher = Teacher(engine)
        self._settled = False

    @classmethod
    def open(cls, path: str | PathLike[str], engine: Engine | None = None) -> Self:
        return cls(Database(Path(path)), engine)

    @classmethod
    def untitled(cls, title: str, engine: Engine | None = None, source: Path | None = None) -> Self:
        """A new project in the user's data folder. `source` is the corpus that it is for."""
        folder = drafts_folder()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ProjectError(
                f"cannot keep untitled work here: {error.strerror}", folder
            ) from None
        name = f"{re.sub(r'[^A-Za-z0-9]+', '-', title)[:40]}-{uuid.uuid4().hex[:8]}{SUFFIX}"
        project = cls(Database.create(folder / name), engine)
        with project.database.writing(durable=False) as db:
            set_meta(db, "title", title)
            set_meta(db, "source", str(source.resolve()) if source else None)
        project.engine = engine
        return project

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        with self.database.reading() as db:
            return shelf.size(db)

    def __bool__(self) -> bool:
        return True

    @property
    def path(self) -> Path:
        return self.database.path

    @property
    def read_only(self) -> bool:
        return self.database.read_only

    @property
    def is_untitled(self) -> bool:
        return self.path.parent == drafts_folder()

    @property
    def title(self) -> str:
        with self.database.reading() as db:
            return (self.is_untitled and get_meta(db, "title")) or self.path.stem

    @property
    def has_work(self) -> bool:
        """Whether it holds anything that opening the corpus again would not bring back."""
        with self.database.reading() as db:
            return bool(log.step_count(db) or get_meta(db, "added"))

    @property
    def last_edited(self) -> int | None:
        """The sentence of the last step in force."""
        sql = """SELECT number FROM edits JOIN sentences USING (document, position)
            WHERE step = ? AND step > 0 LIMIT 1"""
        with self.database.reading() as db:
            number: int | None = scalar(db, sql, get_meta(db, "head"))
        return number

    @property
    def model(self) -> Path | None:
        """The user's own model that gave the labels, if it was not the one that is shipped."""
        with self.database.reading() as db:
            name = get_meta(db, "model")
        return Path(name) if name else None

    @property
    def engine(self) -> Engine:
        """What learns from the edits and refreshes the suggestions."""
        with self.database.reading() as db:
            return self._teacher.engine(db)

    @engine.setter
    def engine(self, engine: Engine | None) -> None:
        self._teacher.forget()
        self._teacher = Teacher(engine)
        if engine and not len(self):
            with self.database.writing(durable=False) as db:
                note_model(db, engine.settings.model)

    def rows(self, start: int, stop: int) -> list[Row]:
        return self.rows_of(range(max(start, 0), min(stop, len(self))))

    def rows_of(self, numbers: Iterable[int]) -> list[Row]:
        sql = """SELECT number, s.id, text, status, certainty, document
            FROM json_each(?) CROSS JOIN sentences s ON number = value"""
        with self.database.reading() as db:
            return [Row(*row) for row in db.execute(sql, (json.dumps(list(numbers)),))]

    def sentence(self, number: int, readings: int | None = None) -> Sentence:
        """With its edits laid over it, its suggestions fresh, and its chosen reading first.

        Given `readings`, only so many are sure to be fresh, and `catch_up` sees to the rest.
        """
        with self.database.reading() as db:
            if is_stale(db, number):
                return self._teacher.refreshed(db, number, readings)[0]
            return shelf.shown(db, number)

    def sentences(
        self, numbers: Sequence[int] | None = None, progress: Progress = silent
    ) -> Iterator[Sentence]:
        """As `sentence` gives them."""
        numbers = range(len(self)) if numbers is None else numbers
        for done, number in enumerate(numbers):
            progress("Reading sentences", done, len(numbers))
            yield self.sentence(number)

    def append(self, sentences: Iterable[Sentence]) -> list[int]:
        """Add labelled sentences, and return their numbers."""
        numbers = []
        packed = map(shelf.Packed.of, sentences)
        while batch := list(islice(packed, _BATCH)):
            typed = any(shelf.is_typed(each.sentence) for each in batch)
            if typed:
                self.note_work()
            with self.database.writing(durable=typed) as db:
                numbers += [shelf.add(db, each) for each in batch]
        return numbers

    def note_work(self) -> None:
        """Keep it even if it has no edit and no name: it is more than its corpus now."""
        with self.database.writing() as db:
            set_meta(db, "added", 1)

    def apply(self, step: Step, progress: Progress = silent) -> list[int]:
        """Make a step's edits, all or none, durably. Returns the sentences that they are in."""
        return self._change(lambda db: log.push(db, step), progress) if step.edits else []

    def undo(self, progress: Progress = silent) -> list[int]:
        return self._change(lambda db: log.move(db, forward=False), progress)

    def redo(self, progress: Progress = silent) -> list[int]:
        return self._change(lambda db: log.move(db, forward=True), progress)

    @property
    def undo_text(self) -> str | None:
        return self._neighbour(forward=False)[0]

    @property
    def redo_text(self) -> str | None:
        return self._neighbour(forward=True)[0]

    @property
    def undo_size(self) -> int:
        return self._neighbour(forward=False)[1]

    @property
    def redo_size(self) -> int:
        return self._neighbour(forward=True)[1]

    def teach(self, lemma: str) -> None:
        """Bring a verb's network in `engine` up to date, before asking it anything."""
        with self.database.reading() as db:
            self._teacher.teach(db, lemma)

    def catch_up(self, seconds: float = 0.01) -> list[int] | None:
        """Refresh some suggestions in the lists. Returns those changed, or None when all done."""
        changed = None if self.read_only else self._teacher.catch_up(self.database, seconds)
        if changed is None and not self._settled:
            self.database.checkpoint()
        self._settled = changed is None
        return changed

    def changed_elsewhere(self) -> bool:
        """Whether another window or command has written since the last call."""
        return self.database.changed_elsewhere()

    def save_as(
        self, path: str | PathLike[str], progress: Progress = silent, overwrite: bool = False
    ) -> None:
        """Copy the project, history and all, and go on in the copy."""
        path = Path(path)
        if path.exists() and path.samefile(self.path):
            return
        _check_replaceable(path, overwrite)
        with replacing(path) as scratch, self.database.reading() as db, explained(path):
            scalar(db, "SELECT 1 FROM meta")  # Starts the snapshot that is copied.
            with closing(sqlite3.connect(scratch)) as copy:
                db.backup(
                    copy, pages=2000, progress=lambda _, left, n: progress("Saving", n - left, n)
                )
            for companion in companions(path):
                companion.unlink(missing_ok=True)
        old, was_untitled = self.database, self.is_untitled
        self.database = Database(path)
        old.close()
        if was_untitled:
            delete(old.path)

    def close(self) -> None:
        """An untitled project is kept for `recoverable` only if it has work in it."""
        try:
            worthless = self.is_untitled and not self.has_work
        except ProjectError:
            worthless = False
        self._teacher.forget()
        self.database.close()
        if worthless:
            delete(self.path)

    def _neighbour(self, forward: bool) -> tuple[str | None, int]:
        with self.database.reading() as db:
            return log.neighbour(db, forward) or (None, 0)

    def _change(self, change: Callable[[Connection], list[Edit]], progress: Progress) -> list[int]:
        numbers = []
        with self.database.writing() as db:
            places = dict.fromkeys((edit.document, edit.position) for edit in change(db))
            for done, place in enumerate(places):
                progress("Editing", done, len(places))
                number = shelf.number_of(db, *place)
                if number is None:
                    raise ProjectError("the edited sentence is not in this project", self.path)
                shelf.rebuild(db, number, shelf.stored(db, number))
                numbers.append(number)
        self._settled = False
        return numbers


def note_model(db: Connection, model: Path | None) -> None:
    set_meta(db, "model", str(model.resolve()) if model else None)


def delete(path: Path) -> None:
    """Remove a project, unless another window has it open."""
    if path.exists() and not in_use(path):
        for each in (path, *companions(path)):
            each.unlink(missing_ok=True)


def _check_replaceable(path: Path, overwrite: bool) -> None:
    if not path.is_file() or not path.stat().st_size:
        return
    if in_use(path):
        raise ProjectError("this project is open in another window: choose another name", path)
    if not overwrite:
        with Project.open(path) as existing:
            if existing.has_work:
                raise ProjectError("this project has edits of its own: choose another name", path)
