"""Putting sentences into the file and taking them out, within a caller's transaction."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from thetamap.core.pipeline.labelling import TYPED
from thetamap.core.project import index, log
from thetamap.core.project.database import Connection, scalar
from thetamap.core.project.edits import Edit, decisions
from thetamap.core.project.overlay import lay_over
from thetamap.core.project.places import IN_SENTENCE
from thetamap.core.project.schema import pack, unpack
from thetamap.core.records import Sentence, replace


class Packed(NamedTuple):
    """The slow part of storing a sentence, done before the file is locked."""

    sentence: Sentence
    blob: bytes
    entry: index.Entry
    decisions: list[Edit]

    @classmethod
    def of(cls, sentence: Sentence) -> "Packed":
        return cls(sentence, pack(sentence), index.entry(sentence), list(decisions(sentence)))


def is_typed(sentence: Sentence) -> bool:
    """Whether it is in no file, so that the project has the only copy."""
    return sentence.document in ("", TYPED)


def size(db: Connection) -> int:
    return int(scalar(db, "SELECT coalesce(max(number) + 1, 0) FROM sentences"))


def number_of(db: Connection, document: str, position: int) -> int | None:
    sql = "SELECT number FROM sentences WHERE document = ? AND position = ?"
    number: int | None = scalar(db, sql, document, position)
    return number


def stored(db: Connection, number: int) -> Sentence:
    return _record(db, number, "stored")


def shown(db: Connection, number: int) -> Sentence:
    """With every edit, and with the suggestions as they were last refreshed."""
    return _record(db, number, "coalesce(shown, stored)")


def edited(db: Connection, sentence: Sentence) -> tuple[Sentence, int]:
    """A stored sentence with its edits laid over it, and the id of the last, or 0."""
    edits = log.of_sentence(db, sentence.document, sentence.position)
    return (lay_over(sentence, edits.values()), max(edits)) if edits else (sentence, 0)


def add(db: Connection, packed: Packed) -> int:
    """Append a sentence. One that is here already has its record replaced, and keeps its edits."""
    sentence = _placed(db, packed)
    if sentence is not packed.sentence:
        packed = Packed.of(sentence)
    number = number_of(db, sentence.document, sentence.position)
    if packed.decisions:
        known = log.of_sentence(db, sentence.document, sentence.position).values()
        log.add(db, 0, [edit for edit in packed.decisions if edit not in known])
    if number is None and not packed.decisions:
        number = size(db)
        db.execute("INSERT INTO records VALUES (?, ?, NULL)", (number, packed.blob))
        index.put(db, number, packed.entry, new=True)
        _mark_stale(db, number, False)
        return number
    number = size(db) if number is None else number
    put(db, number, sentence)
    return number


def put(db: Connection, number: int, sentence: Sentence) -> None:
    db.execute("REPLACE INTO records VALUES (?, ?, NULL)", (number, pack(sentence)))
    rebuild(db, number, sentence)


def rebuild(db: Connection, number: int, sentence: Sentence) -> None:
    """Bring all that is derived from a stored sentence in line with it and with its edits."""
    before = _taught(db, number)
    current, last_edit = edited(db, sentence)
    show(db, number, current if last_edit else None, index.entry(current, last_edit))
    _mark_stale(db, number, bool(last_edit))
    revision = log.next_revision(db)
    if sentence.language == "en":
        teach(db, before | _taught(db, number), revision)


def show(db: Connection, number: int, sentence: Sentence | None, entry: index.Entry) -> None:
    db.execute(
        "UPDATE records SET shown = ? WHERE number = ?", (sentence and pack(sentence), number)
    )
    index.put(db, number, entry)


def teach(db: Connection, lemmas: Iterable[str], revision: int) -> None:
    """Note that what people have decided about these verbs has changed."""
    db.executemany("REPLACE INTO lessons VALUES (?, ?, 0)", [(each, revision) for each in lemmas])


def _mark_stale(db: Connection, number: int, is_edited: bool) -> None:
    sql = f"""INSERT OR IGNORE INTO stale SELECT ?1 WHERE ?2
        OR EXISTS (SELECT 1 FROM verbs CROSS JOIN lessons USING (lemma) WHERE {IN_SENTENCE})"""
    db.execute(sql, (number, is_edited))


def _taught(db: Connection, number: int) -> set[str]:
    sql = f"SELECT lemma FROM verbs WHERE {IN_SENTENCE} AND +edited > 0"
    return {lemma for (lemma,) in db.execute(sql, (number,))}


def _record(db: Connection, number: int, column: str) -> Sentence:
    blob = scalar(db, f"SELECT CAST({column} AS BLOB) FROM records WHERE number = ?", number)
    if blob is None and not 0 <= number < size(db):
        raise IndexError(f"the project has no sentence {number}")
    return unpack(blob or b"")


def _placed(db: Connection, packed: Packed) -> Sentence:
    """The sentence under a document and position that no other text has."""
    sentence = packed.sentence

    def fits(document: str) -> bool:
        sql = "SELECT text FROM sentences WHERE document = ? AND position = ?"
        return scalar(db, sql, document, sentence.position) in (None, packed.entry.summary[3])

    if is_typed(sentence) and not (sentence.id and sentence.document and fits(TYPED)):
        sql = "SELECT coalesce(max(position) + 1, 0) FROM sentences WHERE document = ?"
        position = scalar(db, sql, TYPED)
        return replace(sentence, id=f"{TYPED}-{position + 1}", document=TYPED, position=position)
    if fits(sentence.document):
        return sentence
    copies = (f"{sentence.document} ({copy})" for copy in count(2))
    return replace(sentence, document=next(filter(fits, copies)))
