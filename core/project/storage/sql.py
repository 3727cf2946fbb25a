"""Small helpers for queries, and the errors that users see in place of SQLite's."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from thetamap.core.errors import InputError

Connection = sqlite3.Connection

FOREIGN = "this is not a thetamap project"
READ_ONLY = "this project is read-only: save it under another name to edit it"
GONE = "this project's file has been moved or deleted: save it under a new name"
_DAMAGED = "this project is damaged"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full, so the change was not made",
    sqlite3.SQLITE_IOERR: "the disk is full or cannot be reached, so nothing was changed",
    sqlite3.SQLITE_BUSY: "another program is busy with this project: try again",
    sqlite3.SQLITE_CANTOPEN: "cannot open or create this file",
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_NOTADB: FOREIGN,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
}


class ProjectError(InputError):
    """A project file cannot be opened, read or changed."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of SQLite, and of decoding what it holds, into one plain line."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(error_code(error), f"cannot use this project ({error})")
        raise ProjectError(cause, path) from error
    except (zlib.error, msgspec.DecodeError) as error:
        raise ProjectError(_DAMAGED, path) from error


def error_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def scalar(db: Connection, sql: str, *parameters: object) -> Any:
    rows = db.execute(sql, parameters).fetchall()
    return rows[0][0] if rows else None


def integers(db: Connection, sql: str, *parameters: object) -> list[int]:
    """The column ``n`` of a query, fetched as one array, which is several times faster."""
    array = scalar(db, f"SELECT json_group_array(n) FROM ({sql})", *parameters)
    return msgspec.json.decode(array, type=list[int])
