"""Keeps the model's suggestions in step with what people have decided.

An edit only notes which verbs it bears on. They are taught when one of their sentences is next
read, and `catch_up` works through the rest, so that no edit waits for the model.
"""

import threading
import time
from pathlib import Path

from thetamap.core.pipeline.engine import Engine, Settings
from thetamap.core.project import index, shelf
from thetamap.core.project.database import Connection, Database, get_meta, integers, scalar
from thetamap.core.project.places import IN_SENTENCE, SENTENCE_SHIFT
from thetamap.core.records import Sentence, replace

MAX_LESSONS = 200
"""A verb learns from this many sentences, those edited last. Training takes them all."""


class Teacher:
    def __init__(self, engine: Engine | None) -> None:
        self._engine = engine
        self._lock = threading.RLock()
        self._revisions: dict[str, int] = {}
        self._examples: dict[str, dict[tuple[int, int], Sentence]] = {}

    def engine(self, db: Connection) -> Engine:
        """The one given, or else one with the model that labelled the project."""
        if self._engine is None:
            model = Path(get_meta(db, "model") or "")
            self._engine = Engine(Settings(model=model if model.is_file() else None))
        return self._engine

    def forget(self) -> None:
        """Leave the engine as it came, since it may go on to serve another project."""
        with self._lock:
            if self._engine:
                for lemma in self._revisions:
                    self._engine.teach(lemma, [])
            self._revisions.clear()
            self._examples.clear()

    def teach(self, db: Connection, lemma: str) -> bool:
        """Bring the verb's network up to date. Whether people have taught it anything."""
        folded = index.fold(lemma)
        revision = scalar(db, "SELECT revision FROM lessons WHERE lemma = ?", folded)
        if revision is None:
            return False
        with self._lock:
            if self._revisions.get(lemma, -1) < revision:
                sql = f"""SELECT DISTINCT place >> {SENTENCE_SHIFT}, edited FROM verbs
                    WHERE lemma = ? AND edited > 0 ORDER BY edited DESC LIMIT {MAX_LESSONS}"""
                known = self._examples.get(lemma, {})
                examples = {
                    key: known.get(key) or shelf.shown(db, key[0])
                    for key in db.execute(sql, (folded,)).fetchall()
                }
                self.engine(db).teach(lemma, list(filter(_learns, examples.values())))
                self._examples[lemma], self._revisions[lemma] = examples, revision
            return bool(self._examples[lemma])

    def refreshed(
        self, db: Connection, number: int, readings: int | None = None
    ) -> tuple[Sentence, int]:
        """A sentence with its edits and with fresh suggestions, and the id of its last edit."""
        sentence, last_edit = shelf.edited(db, shelf.stored(db, number))
        if not _learns(sentence):
            return sentence, last_edit
        first = sentence.parses[:readings]
        lemmas = {verb.lemma for parse in first for verb in parse.predicates}
        taught = [self.teach(db, lemma) for lemma in lemmas]
        if last_edit or any(taught):
            with self._lock:
                fresh = self.engine(db).refresh(replace(sentence, parses=first)).parses
            sentence = replace(sentence, parses=fresh + sentence.parses[len(fresh) :])
        return sentence, last_edit

    def catch_up(self, database: Database, seconds: float) -> list[int] | None:
        deadline = time.monotonic() + seconds
        done, changed = [], []
        with database.reading() as db:
            revision = get_meta(db, "revision")
            lemma, numbers = _waiting(db)
            if lemma is None and not numbers:
                return None
            for number in numbers:
                sentence, last_edit = self.refreshed(db, number)
                done.append(number)
                if sentence != shelf.shown(db, number):
                    changed.append((number, sentence, index.entry(sentence, last_edit)))
                if time.monotonic() > deadline:
                    break
        with database.writing(durable=False) as db:
            if get_meta(db, "revision") != revision:
                return []  # An edit came in between. The work is still marked as waiting.
            for change in changed:
                shelf.show(db, *change)
            if lemma is None:
                db.executemany("DELETE FROM stale WHERE number = ?", [(each,) for each in done])
            else:
                cursor = done[-1] + 1 if done else None
                db.execute("UPDATE lessons SET cursor = ? WHERE lemma = ?", (cursor, lemma))
        return [number for number, _, _ in changed]


def is_stale(db: Connection, number: int) -> bool:
    sql = f"""SELECT 1 FROM stale WHERE number = ?1 UNION ALL
        SELECT 1 FROM verbs CROSS JOIN lessons USING (lemma) WHERE cursor <= ?1 AND {IN_SENTENCE}"""
    return bool(scalar(db, sql, number))


def _waiting(db: Connection) -> tuple[str | None, list[int]]:
    """The sentences that were edited, or else the next ones of the verb that was taught last."""
    if numbers := integers(db, "SELECT number AS n FROM stale LIMIT 200"):
        return None, numbers
    sql = "SELECT lemma, cursor FROM lessons WHERE cursor NOT NULL ORDER BY revision DESC LIMIT 1"
    for lemma, cursor in db.execute(sql).fetchall():
        sql = "SELECT place AS n FROM verbs WHERE lemma = ? AND place > ? ORDER BY place LIMIT 200"
        places = integers(db, sql, lemma, cursor << SENTENCE_SHIFT)
        return lemma, sorted({place >> SENTENCE_SHIFT for place in places})
    return None, []


def _learns(sentence: Sentence) -> bool:
    return sentence.language == "en" and bool(sentence.parses and sentence.parses[0].mrs)
