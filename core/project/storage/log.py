"""The edit log in the file: a line of steps, of which those up to the head are in force."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from thetamap.core.project.editing.edits import Edit
from thetamap.core.project.storage import meta
from thetamap.core.project.storage.sql import Connection, integers, scalar
from thetamap.core.records import replace

_decode = msgspec.msgpack.Decoder(Edit).decode


class Logged(NamedTuple):
    id: int
    description: str
    size: int
    swap: bytes | None


def begin_step(db: Connection, description: str, size: int) -> int:
    """Add an empty step in place of those that were undone, and return its id."""
    head = int(meta.get(db, "head"))
    for table in ("edits", "imported", "analyses"):
        db.execute(f"DELETE FROM {table} WHERE step > ?", (head,))
    db.execute("DELETE FROM steps WHERE id > ?", (head,))
    time = datetime.now(UTC).isoformat(timespec="seconds")
    db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, NULL)", (head + 1, description, size, time))
    meta.put(db, "head", head + 1)
    return head + 1


def neighbour(db: Connection, forward: bool) -> Logged | None:
    """The step that a redo or an undo would take."""
    sql = "SELECT id, description, size, swap FROM steps WHERE id = ?"
    rows = db.execute(sql, (meta.get(db, "head") + forward,)).fetchall()
    return Logged(*rows[0]) if rows else None


def add(db: Connection, step: int, identity: int, edits: Iterable[Edit]) -> None:
    rows = (
        (
            step,
            identity,
            e.text,
            msgspec.msgpack.encode(replace(e, document="", position=0, text="")),
        )
        for e in edits
    )
    db.executemany("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)", rows)


def of_sentence(db: Connection, identity: int) -> dict[int, Edit]:
    """The edits in force by their ids, oldest first."""
    sql = """SELECT e.id, text, edit, coalesce(time, '') FROM edits e INDEXED BY edits_by_sentence
        LEFT JOIN steps s ON s.id = step
        WHERE identity = ? AND step <= (SELECT value FROM meta WHERE key = 'head')
        ORDER BY step, e.id"""
    found = {}
    for number, text, blob, time in db.execute(sql, (identity,)):
        edit = _decode(blob)
        found[number] = replace(edit, text=text, time=time if edit.time is None else edit.time)
    return found


def edited_sentences(db: Connection, step: int | None = None) -> list[int]:
    """The numbers of the sentences that a step has edits in, or that any has."""
    sql = """SELECT DISTINCT number AS n FROM edits JOIN sentences USING (identity)
        WHERE step BETWEEN ? AND ? ORDER BY number"""
    return integers(db, sql, *((0, meta.get(db, "head")) if step is None else (step, step)))


def edit_steps(db: Connection) -> int:
    """How many steps are a person's edits, in force or undone."""
    return int(scalar(db, "SELECT count(DISTINCT step) FROM edits WHERE step > 0"))


def has_history(db: Connection) -> bool:
    return bool(scalar(db, "SELECT 1 FROM steps LIMIT 1"))


def note_imported(db: Connection, digest: str) -> None:
    db.execute("REPLACE INTO imported VALUES (?, ?)", (digest, meta.get(db, "head")))


def is_imported(db: Connection, digest: str) -> bool:
    sql = "SELECT 1 FROM imported WHERE digest = ? AND step <= ?"
    return bool(scalar(db, sql, digest, meta.get(db, "head")))
