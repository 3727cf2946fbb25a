"""Keeps the model's suggestions in step with what people have decided.

An edit only notes which verbs it bears on. They are taught when one of their sentences is next
read, and `catch_up` works through the rest, so that no edit waits for the model.
"""

import threading
import time
from collections.abc import Collection, Generator, Iterable, Iterator
from pathlib import Path

from thetamap.core.pipeline.engine import Engine, labeller_class
from thetamap.core.project.editing.wording import fold
from thetamap.core.project.places import IN_SENTENCE, SENTENCE_SHIFT
from thetamap.core.project.storage import index, meta, sentences
from thetamap.core.project.storage.database import Database
from thetamap.core.project.storage.schema import unpack
from thetamap.core.project.storage.sql import Connection, ProjectError, integers, scalar
from thetamap.core.records import Sentence, replace
from thetamap.core.settings import Settings

MAX_LESSONS = 200
"""A verb learns from this many sentences, those edited last. Training takes them all."""
_BATCH = 200
"""Refreshed sentences are written so many at a time, since each write waits for the disk."""
_UNLESS_STALE = f"""SELECT CAST(coalesce(shown, stored) AS BLOB)
    FROM sentences CROSS JOIN records r ON r.id = record WHERE number = ?1 AND NOT EXISTS (
        SELECT 1 FROM stale WHERE number = ?1 UNION ALL
        SELECT 1 FROM verbs CROSS JOIN lessons USING (lemma) WHERE cursor <= ?1 AND {IN_SENTENCE}
    )"""


class MissingModel(ProjectError):
    """The model that labelled a project is no longer where it was."""

    def __init__(self, model: Path) -> None:
        super().__init__("the model that labelled this project is no longer there", model)


class Teacher:
    def __init__(self, database: Database, engine: Engine | None) -> None:
        """An `engine` serves until the project is labelled with another model."""
        self._database, self._engine = database, engine
        with database.reading() as db:
            self._model = model_of(db)
        self._lock = threading.RLock()
        self._revisions: dict[str, int] = {}
        self._examples: dict[str, dict[tuple[int, int], Sentence]] = {}
        self._batch: Iterator[list[int]] | None = None

    @property
    def engine(self) -> Engine:
        with self._database.reading() as db:
            model = model_of(db)
        if self._engine is None or model != self._model:
            if model and not model.is_file():
                raise MissingModel(model)
            self.use(Engine(Settings(model)))
        assert self._engine
        return self._engine

    @property
    def missing_model(self) -> Path | None:
        """While it is missing, suggestions stay as they are: no other model stands in for it."""
        with self._database.reading() as db:
            return _missing_model(db)

    @property
    def is_blind(self) -> bool:
        with self._database.reading() as db:
            return bool(meta.get(db, "blind"))

    def use(self, engine: Engine | None) -> None:
        """The last one is left as it came, since it may go on to serve another project."""
        with self._lock:
            for lemma in self._revisions if self._engine else ():
                assert self._engine
                self._engine.teach(lemma, [])
            self._revisions.clear()
            self._examples.clear()
            self._engine = engine
            if engine:
                with self._database.reading() as db:
                    self._model = model_of(db)

    def teach(self, lemmas: Iterable[str]) -> bool:
        """Bring the verbs' networks up to date. Whether people have taught any of them."""
        sql = "SELECT revision FROM lessons WHERE lemma = ?"
        with self._database.reading() as db:
            revisions = {each: scalar(db, sql, fold(each)) for each in lemmas}
        taught = {each: revision for each, revision in revisions.items() if revision is not None}
        if not taught or self.missing_model:
            return False
        with self._lock:
            engine = self.engine
            for lemma, revision in taught.items():
                if self._revisions.get(lemma) != revision:
                    examples = self._examples[lemma] = self._read_examples(lemma)
                    engine.teach(lemma, list(filter(_learns, examples.values())))
                    self._revisions[lemma] = revision
            return any(self._examples[lemma] for lemma in taught)

    def read(
        self, numbers: Iterable[int], readings: int | None = None, layout: int | None = None
    ) -> list[Sentence]:
        """A few sentences, with fresh suggestions. `layout` is the one that the numbers are in."""
        found: list[tuple[Sentence, int | None]] = []
        with self._database.reading() as db:
            if layout is not None and layout != meta.get(db, "layout"):
                cause = "its sentences were replaced while they were being read: try again"
                raise ProjectError(cause, self._database.path)
            for number in numbers:
                if shown := scalar(db, _UNLESS_STALE, number):
                    found.append((unpack(shown), None))
                elif _missing_model(db):
                    found.append((sentences.shown(db, number), None))
                else:
                    found.append(sentences.edited(db, number))
        return [
            sentence if last_edit is None else self.refreshed(sentence, bool(last_edit), readings)
            for sentence, last_edit in found
        ]

    def refreshed(
        self, sentence: Sentence, is_edited: bool, readings: int | None = None
    ) -> Sentence:
        """A sentence that has its edits laid over it, with fresh suggestions."""
        if not _learns(sentence):
            return sentence
        first = sentence.parses[:readings]
        is_taught = self.teach({verb.lemma for parse in first for verb in parse.predicates})
        if not (is_taught or is_edited) or self.missing_model or self.is_blind:
            return sentence
        with self._lock:
            fresh = self.engine.refresh(replace(sentence, parses=first)).parses
        return replace(sentence, parses=fresh + sentence.parses[len(fresh) :])

    def catch_up(self, seconds: float) -> list[int] | None:
        """Go on refreshing for about so long. The sentences changed, or None when all are done."""
        deadline = time.monotonic() + seconds
        batch, self._batch = self._batch or self._refresh_batch(None), None
        for changed in batch:
            if changed or time.monotonic() > deadline:
                self._batch = batch
                return changed
        return [] if self.waiting() else None

    def waiting(self, lemmas: Collection[str] | None = None) -> int:
        """About how many sentences, of these verbs or of any, have yet to be refreshed."""
        sql = f"""SELECT lemma, (SELECT count(*) + 1 FROM verbs v
            WHERE v.lemma = l.lemma AND place > cursor << {SENTENCE_SHIFT})
            FROM lessons l WHERE cursor NOT NULL"""
        with self._database.reading() as db:
            count = int(scalar(db, "SELECT count(*) FROM stale"))
            count += sum(n for lemma, n in db.execute(sql) if lemmas is None or lemma in lemmas)
        return 0 if count and self.missing_model else count

    def refresh_all(self, lemmas: Collection[str] | None) -> Iterator[int]:
        """Yields how many are left, after each sentence."""
        while left := self.waiting(lemmas):
            for done, _ in enumerate(self._refresh_batch(lemmas)):
                yield max(left - done, 0)

    def _refresh_batch(self, lemmas: Collection[str] | None) -> Generator[list[int], None, None]:
        """Pauses after each sentence, and at last yields those that it has changed."""
        with self._database.reading() as db:
            revision = meta.get(db, "revision")
            lemma, numbers = _next_batch(db, lemmas)
        if (lemma is None and not numbers) or self.missing_model:
            return
        changed = []
        for number in numbers:
            with self._database.reading() as db:
                if meta.get(db, "revision") != revision:
                    return  # An edit came in between. The work is still marked as waiting.
                (sentence, last_edit), shown = (
                    sentences.edited(db, number),
                    sentences.shown(db, number),
                )
            if (sentence := self.refreshed(sentence, bool(last_edit))) != shown:
                changed.append((number, sentence, index.entry(sentence, last_edit)))
            yield []
        with self._database.caching() as db:
            if meta.get(db, "revision") != revision:
                return
            for change in changed:
                sentences.show(db, *change)
            if lemma is None:
                db.executemany("DELETE FROM stale WHERE number = ?", [(each,) for each in numbers])
            else:
                after = _places(db, lemma, numbers[-1] + 1, 1) if numbers else []
                cursor = after[0] >> SENTENCE_SHIFT if after else None
                db.execute("UPDATE lessons SET cursor = ? WHERE lemma = ?", (cursor, lemma))
        yield [number for number, _, _ in changed]

    def _read_examples(self, lemma: str) -> dict[tuple[int, int], Sentence]:
        """Without refreshed suggestions, so that a lesson does not depend on when it is read."""
        sql = f"""SELECT DISTINCT number, record, edited FROM verbs
            CROSS JOIN sentences ON number = place >> {SENTENCE_SHIFT}
            WHERE lemma = ? AND edited > 0 ORDER BY edited DESC LIMIT {MAX_LESSONS}"""
        known = self._examples.get(lemma, {})
        with self._database.reading() as db:
            return {
                (record, edit): known.get((record, edit)) or sentences.edited(db, number)[0]
                for number, record, edit in db.execute(sql, (fold(lemma),)).fetchall()
            }


def model_of(db: Connection) -> Path | None:
    name = meta.get(db, "model")
    return Path(name) if name else None


def _missing_model(db: Connection) -> Path | None:
    model = model_of(db)
    return model if model and not model.is_file() else None


def model_value(settings: Settings | None) -> str | None:
    """What a project stores of the settings that gave its labels."""
    return str(settings.model.resolve()) if settings and settings.model else None


def _next_batch(db: Connection, lemmas: Collection[str] | None) -> tuple[str | None, list[int]]:
    """The sentences that were edited, or else the next ones of the verb that was taught last."""
    if numbers := integers(db, f"SELECT number AS n FROM stale LIMIT {_BATCH}"):
        return None, numbers
    sql = "SELECT lemma, cursor FROM lessons WHERE cursor NOT NULL ORDER BY revision DESC"
    for lemma, cursor in db.execute(sql).fetchall():
        if lemmas is None or lemma in lemmas:
            places = _places(db, lemma, cursor, _BATCH)
            return lemma, sorted({place >> SENTENCE_SHIFT for place in places})
    return None, []


def _places(db: Connection, lemma: str, start: int, limit: int) -> list[int]:
    sql = "SELECT place AS n FROM verbs WHERE lemma = ? AND place > ? ORDER BY place LIMIT ?"
    return integers(db, sql, lemma, start << SENTENCE_SHIFT, limit)


def _learns(sentence: Sentence) -> bool:
    return labeller_class(sentence.language).learns and bool(
        sentence.parses and sentence.parses[0].mrs
    )
