"""Finding a sentence by the document and position that it has, or that it once had."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from thetamap.core.project.storage.sql import Connection, scalar


class Occupant(NamedTuple):
    """What stands, or stood, at an address."""

    identity: int
    record: int
    text: str


def occupants(db: Connection, document: str, position: int, layout: int) -> list[Occupant]:
    """The one that was there in this layout first, and then all others from the latest back."""
    where = "WHERE document = ? AND position = ?"
    sql = f"SELECT identity, record, text FROM sentences {where}"
    now = [Occupant(*row) for row in db.execute(sql, (document, position))]
    sql = f"SELECT layout, identity, record, text FROM former {where} ORDER BY layout DESC"
    before = [(row[0], Occupant(*row[1:])) for row in db.execute(sql, (document, position))]
    then = [each for until, each in before if until >= layout][-1:]
    return [*then, *now, *(each for _, each in before)]


def versions(db: Connection, document: str) -> Iterator[dict[int, Occupant]]:
    """The document by positions, as it is and then as it was in each earlier layout."""
    sql = "SELECT position, identity, record, text FROM sentences WHERE document = ?"
    version = {row[0]: Occupant(*row[1:]) for row in db.execute(sql, (document,))}
    yield version
    sql = """SELECT layout, position, identity, record, text FROM former WHERE document = ?
        ORDER BY layout DESC"""
    for _, rows in groupby(db.execute(sql, (document,)).fetchall(), lambda row: row[0]):
        version = version | {row[1]: Occupant(*row[2:]) for row in rows}
        yield version


def number_of(db: Connection, identity: int) -> int | None:
    number: int | None = scalar(db, "SELECT number FROM sentences WHERE identity = ?", identity)
    return number


def documents(db: Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT DISTINCT document FROM sentences")]
