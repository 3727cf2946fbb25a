"""The edit log in the file: a line of steps, of which those up to the head are in force."""

from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec

from thetamap.core.project.database import Connection, get_meta, scalar, set_meta
from thetamap.core.project.edits import Edit, Step
from thetamap.core.records import replace

_decode = msgspec.msgpack.Decoder(Edit).decode


def push(db: Connection, step: Step) -> list[Edit]:
    """Add a step in place of those that were undone. Like `move`, return the edits concerned."""
    head = get_meta(db, "head")
    db.execute("DELETE FROM edits WHERE step > ?", (head,))
    db.execute("DELETE FROM steps WHERE id > ?", (head,))
    time = datetime.now(UTC).isoformat(timespec="seconds")
    row = head + 1, step.description, step.size, time
    db.execute("INSERT INTO steps VALUES (?, ?, ?, ?)", row)
    add(db, head + 1, step.edits)
    set_meta(db, "head", head + 1)
    return list(step.edits)


def move(db: Connection, forward: bool) -> list[Edit]:
    """Redo or undo one step, if there is one."""
    if not neighbour(db, forward):
        return []
    step = get_meta(db, "head") + forward
    set_meta(db, "head", step if forward else step - 1)
    rows = db.execute("SELECT document, position, edit FROM edits WHERE step = ?", (step,))
    return [_edit(*row) for row in rows]


def neighbour(db: Connection, forward: bool) -> tuple[str, int] | None:
    """The description and size of the step that a redo or an undo would take."""
    sql = "SELECT description, size FROM steps WHERE id = ?"
    rows = db.execute(sql, (get_meta(db, "head") + forward,)).fetchall()
    return rows[0] if rows else None


def add(db: Connection, step: int, edits: Iterable[Edit]) -> None:
    # The sentence is named in columns alone, so that it can be given another place.
    rows = (
        (step, e.document, e.position, msgspec.msgpack.encode(replace(e, document="", position=0)))
        for e in edits
    )
    db.executemany("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)", rows)


def of_sentence(db: Connection, document: str, position: int) -> dict[int, Edit]:
    """The edits in force by their ids, oldest first."""
    sql = """SELECT id, edit FROM edits INDEXED BY edits_by_sentence
        WHERE document = ? AND position = ? AND step <= (SELECT value FROM meta WHERE key = 'head')
        ORDER BY step, id"""
    rows = db.execute(sql, (document, position))
    return {number: _edit(document, position, blob) for number, blob in rows}


def next_revision(db: Connection) -> int:
    db.execute("UPDATE meta SET value = value + 1 WHERE key = 'revision'")
    return int(get_meta(db, "revision"))


def step_count(db: Connection) -> int:
    return int(scalar(db, "SELECT count(*) FROM steps"))


def _edit(document: str, position: int, blob: bytes) -> Edit:
    return replace(_decode(blob), document=document, position=position)
