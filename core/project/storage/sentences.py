"""Putting sentences into the file and taking them out, within a caller's transaction."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from thetamap.core.pipeline.engine import labeller_class
from thetamap.core.pipeline.typed_text import TYPED
from thetamap.core.project.editing.edits import Edit, decisions
from thetamap.core.project.editing.overlay import lay_over
from thetamap.core.project.editing.veiling import veiled
from thetamap.core.project.places import IN_SENTENCE
from thetamap.core.project.storage import index, log, meta
from thetamap.core.project.storage.schema import pack, unpack
from thetamap.core.project.storage.sql import Connection, scalar
from thetamap.core.records import Sentence, replace


class Listing(NamedTuple):
    """What ties a place in the list to a sentence's edits and to its record."""

    number: int
    identity: int
    record: int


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


def link_of(db: Connection, number: int) -> Listing:
    sql = "SELECT number, identity, record FROM sentences WHERE number = ?"
    if not (rows := db.execute(sql, (number,)).fetchall()):
        raise IndexError(f"the project has no sentence {number}")
    return Listing(*rows[0])


def record(db: Connection, record_id: int, column: str = "stored") -> Sentence:
    sql = f"SELECT CAST({column} AS BLOB) FROM records WHERE id = ?"
    return unpack(scalar(db, sql, record_id) or b"")


def stored(db: Connection, number: int) -> Sentence:
    return record(db, link_of(db, number).record)


def shown(db: Connection, number: int) -> Sentence:
    """With every edit, and with the suggestions as they were last refreshed."""
    return record(db, link_of(db, number).record, "coalesce(shown, stored)")


def edited(db: Connection, number: int, hiding: bool = True) -> tuple[Sentence, int]:
    """A stored sentence with its edits laid over it, and the id of the last, or 0.

    Without `hiding`, one that is left out has its readings all the same. In a blind project it
    is veiled, and so is all that is derived from it: what is shown, listed, searched and exported.
    """
    link = link_of(db, number)
    edits = log.of_sentence(db, link.identity)
    laid = (each for each in edits.values() if hiding or each.field != "sentence")
    sentence = record(db, link.record)
    sentence = lay_over(sentence, laid) if edits else sentence
    return veiled(sentence) if meta.get(db, "blind") else sentence, max(edits, default=0)


def logged(db: Connection, number: int) -> list[Edit]:
    """A sentence's edits in force, oldest first."""
    return list(log.of_sentence(db, link_of(db, number).identity).values())


def add_record(db: Connection, blob: bytes) -> int:
    return db.execute("INSERT INTO records VALUES (NULL, ?, NULL)", (blob,)).lastrowid or 0


def append(db: Connection, packed: Packed) -> Listing:
    """At the end. It never takes the place of a sentence that is here already."""
    if (sentence := at_free_address(db, packed.sentence)) is not packed.sentence:
        packed = Packed.of(sentence)
    record_id = add_record(db, packed.blob)
    link = Listing(size(db), record_id, record_id)
    if packed.decisions:
        log.add(db, 0, link.identity, packed.decisions)
    enter(db, link, packed.entry, bool(packed.decisions))
    return link


def enter(db: Connection, link: Listing, entry: index.Entry, is_edited: bool) -> None:
    """List a stored record under a number that is free."""
    db.execute("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*link, *entry.summary))
    index.insert(db, link.number, entry)
    if is_edited or meta.get(db, "blind"):
        rebuild(db, link.number)
    else:
        _mark_stale(db, link.number, False)


def withdraw(db: Connection, link: Listing) -> None:
    """The inverse of `enter`. The record and the edits stay in the file."""
    if taught := _taught(db, link.number):
        teach(db, taught)
    db.execute("UPDATE records SET shown = NULL WHERE id = ? AND shown NOT NULL", (link.record,))
    index.delete(db, link.number)
    for table in ("sentences", "stale"):
        db.execute(f"DELETE FROM {table} WHERE number = ?", (link.number,))


def rebuild(db: Connection, number: int) -> None:
    """Bring all that is derived from a stored sentence in line with it and with its edits."""
    before = _taught(db, number)
    current, last_edit = edited(db, number)
    differs = last_edit or meta.get(db, "blind")
    show(db, number, current if differs else None, index.entry(current, last_edit))
    _mark_stale(db, number, bool(last_edit))
    teach(db, before | _taught(db, number) if labeller_class(current.language).learns else ())


def show(db: Connection, number: int, sentence: Sentence | None, entry: index.Entry) -> None:
    sql = "UPDATE records SET shown = ? WHERE id = ?"
    db.execute(sql, (sentence and pack(sentence), link_of(db, number).record))
    sql = "UPDATE sentences SET text = ?, status = ?, certainty = ? WHERE number = ?"
    db.execute(sql, (*entry.summary[3:], number))
    index.delete(db, number)
    index.insert(db, number, entry)


def teach(db: Connection, lemmas: Iterable[str]) -> None:
    """Note that labels have changed, and with them what people have decided about these verbs."""
    revision = meta.advance(db, "revision")
    db.executemany("REPLACE INTO lessons VALUES (?, ?, 0)", [(each, revision) for each in lemmas])


def at_free_address(db: Connection, sentence: Sentence) -> Sentence:
    """The sentence itself if no other has its document and position, or else a copy elsewhere."""

    def is_free(document: str) -> bool:
        return number_of(db, document, sentence.position) is None

    if is_typed(sentence) and not (sentence.id and sentence.document and is_free(TYPED)):
        sql = "SELECT coalesce(max(position) + 1, 0) FROM sentences WHERE document = ?"
        position = scalar(db, sql, TYPED)
        return replace(sentence, id=f"{TYPED}-{position + 1}", document=TYPED, position=position)
    if is_free(sentence.document):
        return sentence
    copies = (f"{sentence.document} ({copy})" for copy in count(2))
    return replace(sentence, document=next(filter(is_free, copies)))


def _mark_stale(db: Connection, number: int, is_edited: bool) -> None:
    sql = f"""INSERT OR IGNORE INTO stale SELECT ?1 WHERE ?2
        OR EXISTS (SELECT 1 FROM verbs CROSS JOIN lessons USING (lemma) WHERE {IN_SENTENCE})"""
    db.execute(sql, (number, is_edited))


def _taught(db: Connection, number: int) -> set[str]:
    sql = f"SELECT lemma FROM verbs WHERE {IN_SENTENCE} AND +edited > 0"
    return {lemma for (lemma,) in db.execute(sql, (number,))}
