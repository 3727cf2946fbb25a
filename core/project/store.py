"""An open project."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Self

from thetamap.core.pipeline.engine import Engine
from thetamap.core.progress import Progress, silent
from thetamap.core.project.editing.edits import LEFT_OUT, Edit, Step
from thetamap.core.project.editing.overlay import lay_over
from thetamap.core.project.editing.signatures import Signature, SignedSpot, signatures
from thetamap.core.project.storage import addresses, drafts, history, log, meta, sentences
from thetamap.core.project.storage.database import Database
from thetamap.core.project.storage.index import Row
from thetamap.core.project.storage.sql import ProjectError
from thetamap.core.project.teaching import Teacher, model_of, model_value
from thetamap.core.records import Sentence

LARGE = 1000
"""A step in more sentences than this is made in a copy of the file. See `Database.writing`."""
# Few enough that an edit hardly waits for the sentences that are being appended.
_BATCH = 32


class Project:
    """Sentences, numbered from 0, and the log of edits on them. Any thread may use it."""

    def __init__(self, database: Database, engine: Engine | None = None) -> None:
        self.database = database
        self._teacher = Teacher(database, engine)
        self._draft = database.path if drafts.is_draft(database.path) else None
        self._hold = drafts.hold(self._draft) if self._draft and not database.read_only else None
        self._layout_read = self.layout

    @classmethod
    def open(
        cls, path: str | PathLike[str], engine: Engine | None = None, read_only: bool = False
    ) -> Self:
        """A project of an earlier release is upgraded, unless it is only to be read."""
        return cls(Database(Path(path), read_only), engine)

    @classmethod
    def untitled(cls, title: str, engine: Engine | None = None, source: Path | None = None) -> Self:
        """A new project in the user's data folder. `source` is the corpus that it is for."""
        database = Database.create(drafts.new_path(title))
        with database.writing() as db:
            meta.put(db, "title", title)
            meta.put(db, "source", str(source.resolve()) if source else None)
            meta.put(db, "model", model_value(engine.settings if engine else None))
        return cls(database, engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        with self.database.reading() as db:
            return sentences.size(db)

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
        return self.path == self._draft

    @property
    def title(self) -> str:
        with self.database.reading() as db:
            return (self.is_untitled and meta.get(db, "title")) or self.path.stem

    @property
    def has_work(self) -> bool:
        """Whether it holds anything that opening the corpus again would not bring back."""
        with self.database.reading() as db:
            return bool(meta.get(db, "added") or log.edit_steps(db))

    @property
    def last_edited(self) -> int | None:
        """The first sentence of the last step in force."""
        with self.database.reading() as db:
            head = meta.get(db, "head")
            return next(iter(log.edited_sentences(db, head) if head else ()), None)

    @property
    def layout(self) -> int:
        """Changes when sentences move, go or are reworded, which outdates every `Place`."""
        with self.database.reading() as db:
            return int(meta.get(db, "layout"))

    @property
    def model(self) -> Path | None:
        """The user's own model that gave the labels, if it was not the one that is shipped."""
        with self.database.reading() as db:
            return model_of(db)

    @property
    def annotator(self) -> str:
        """Whom it was handed out to, if anybody."""
        with self.database.reading() as db:
            return str(meta.get(db, "annotator") or "")

    @property
    def is_blind(self) -> bool:
        """Whether its sentences come without suggestions. Then do not ask `engine` for any."""
        return self._teacher.is_blind

    @property
    def guidelines(self) -> str:
        with self.database.reading() as db:
            return str(meta.get(db, "guidelines") or "")

    def set_guidelines(self, text: str) -> None:
        """As a step that can be undone."""
        with self.database.writing() as db:
            history.set_value(db, "Change the guidelines", "guidelines", text)
            meta.put(db, "added", 1)

    @property
    def missing_model(self) -> Path | None:
        return self._teacher.missing_model

    @property
    def engine(self) -> Engine:
        """What learns from the edits and refreshes the suggestions. May raise `MissingModel`."""
        return self._teacher.engine

    @engine.setter
    def engine(self, engine: Engine | None) -> None:
        self._teacher.use(engine)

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
        self._layout_read = self.layout
        return self._teacher.read([number], readings)[0]

    def sentences(
        self, numbers: Sequence[int] | None = None, progress: Progress = silent
    ) -> Iterator[Sentence]:
        """As `sentence` gives them. They may be edited meanwhile, but not replaced."""
        layout = self._layout_read = self.layout
        numbers = range(len(self)) if numbers is None else numbers
        ahead = _BATCH if self.read_only else 1  # An edit may bear on the very next sentence.
        for done in range(0, len(numbers), ahead):
            progress("Reading sentences", done, len(numbers))
            yield from self._teacher.read(numbers[done : done + ahead], layout=layout)

    def signatures(
        self, number: int, sentence: Sentence, reading: int = 0
    ) -> dict[SignedSpot, Signature]:
        """Who made each decision in a sentence that has just been read, and when."""
        with self.database.reading() as db:
            return signatures(sentence, sentences.logged(db, number), reading)

    def unhidden(self, number: int) -> Sentence:
        """As `sentence` gives it, but with its readings even if it is left out."""
        sentence = self.sentence(number)
        return self.with_edits(number, ()) if sentence.error == LEFT_OUT else sentence

    def with_edits(self, number: int, edits: Iterable[Edit]) -> Sentence:
        """The sentence as it would be after these edits, and not left out. Nothing is changed."""
        with self.database.reading() as db:
            sentence, _ = sentences.edited(db, number, hiding=False)
        return self._teacher.refreshed(lay_over(sentence, edits), is_edited=True)

    def find_again(self, sentence: Sentence, layout: int) -> int | None:
        """The number that a sentence has now, which was read in an earlier layout."""
        with self.database.reading() as db:
            then = addresses.occupants(db, sentence.document, sentence.position, layout)
            return addresses.number_of(db, then[0].identity) if then else None

    def append(self, labelled: Iterable[Sentence]) -> list[int]:
        """Add sentences at the end, and return their numbers. None takes another's place."""
        numbers = []
        packed = map(sentences.Packed.of, labelled)
        while batch := list(islice(packed, _BATCH)):
            with self.database.writing() as db:
                if any(sentences.is_typed(each.sentence) for each in batch):
                    meta.put(db, "added", 1)
                numbers += [sentences.append(db, each).number for each in batch]
        return numbers

    def note_work(self) -> None:
        """Keep it even if it has no edit and no name: it is more than its corpus now."""
        with self.database.writing() as db:
            meta.put(db, "added", 1)

    def apply(self, step: Step, progress: Progress = silent) -> list[int]:
        """Make a step's edits, all or none, durably. Returns the sentences that they are in."""
        if not (step.edits or step.table):
            return []
        layout = self._layout_read if step.layout is None else step.layout
        with self.database.writing(step.size > LARGE) as db:
            changed = history.push(db, step, layout, progress) if step.edits else []
            if step.table:
                log.note_imported(db, step.table)
        return changed

    def undo(self, progress: Progress = silent) -> list[int]:
        return self._move(False, progress)

    def redo(self, progress: Progress = silent) -> list[int]:
        return self._move(True, progress)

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
        self._teacher.teach([lemma])

    def catch_up(self, seconds: float = 0.01) -> list[int] | None:
        """Refresh some suggestions in the lists. Returns those changed, or None when all done."""
        return self._teacher.catch_up(seconds)

    def refresh(self, lemmas: Collection[str] | None = None, progress: Progress = silent) -> None:
        """Let the lists have the suggestions that `sentence` gives, for these verbs or for all."""
        total = 0
        for left in self._teacher.refresh_all(lemmas):
            total = max(total, left)
            progress("Refreshing suggestions", total - left, total)

    def changed_elsewhere(self) -> bool:
        """Whether another window or command has written since the last call."""
        return self.database.changed_elsewhere()

    def save_as(
        self, path: str | PathLike[str], progress: Progress = silent, force: bool = False
    ) -> None:
        """Copy the project, history and all, and go on in the copy."""
        path = Path(path)
        if path.resolve() == self.path and path.exists():
            return
        if not force and path.is_file() and path.stat().st_size:
            raise ProjectError("there is a file of this name already: choose another", path)
        self.database.move(path, self.is_untitled, progress)
        self._release_draft()

    def close(self) -> None:
        """An untitled project is kept for `recoverable` only if it has work in it."""
        self._release_draft()
        self._teacher.use(None)
        self.database.close()

    def _release_draft(self) -> None:
        draft, hold, self._hold = self._draft, self._hold, None
        if not (draft and hold):
            return
        hold.close()
        try:
            self.changed_elsewhere()  # Another window may have given it a name.
            if self.is_untitled and self.has_work:
                return
        except ProjectError:
            return
        if self.is_untitled:
            self.database.close()
        drafts.delete(draft)

    def _neighbour(self, forward: bool) -> tuple[str | None, int]:
        with self.database.reading() as db:
            step = log.neighbour(db, forward)
        return (step.description, step.size) if step else (None, 0)

    def _move(self, forward: bool, progress: Progress) -> list[int]:
        with self.database.writing(self._neighbour(forward)[1] > LARGE) as db:
            return history.move(db, forward, progress)
