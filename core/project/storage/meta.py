"""The single values that a project keeps about itself."""

import time
from typing import Any, Literal

from thetamap.core.project.storage.sql import Connection, scalar

MetaKey = Literal[
    "id",  # Random, and the same in every copy.
    "title",  # Of work that has no file name yet.
    "source",  # The corpus that such work was opened from.
    "added",  # It has sentences or annotation that its source lacks.
    "model",  # The user's own model that gave the labels.
    "schemes",  # JSON: the version of each label scheme that its labels belong to.
    "files",  # JSON: for each document that was read from a file, a digest of that file's path.
    "loads",  # JSON: the corpora that have not yet been read to their end.
    "exported_from",  # The id of the project that this one is an export of.
    "guidelines",  # Plain text.
    "annotator",  # Whom it was handed out to.
    "blind",  # It was handed out to be annotated without seeing any suggestion.
    "moved_to",  # Where unnamed work went when it got a name, for the windows that still have it.
    "head",  # The last step in force.
    "revision",  # Grows with each change to labels.
    "layout",  # Counts the times that sentences have moved, gone or been reworded.
    "stamp",  # Changes with every write, so that other windows notice.
]


def get(db: Connection, key: MetaKey) -> Any:
    return scalar(db, "SELECT value FROM meta WHERE key = ?", key)


def put(db: Connection, key: MetaKey, value: str | int | None) -> None:
    db.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))


def advance(db: Connection, key: MetaKey) -> int:
    """A greater value, taken from the clock so that two copies of a project never share one."""
    value = max(int(get(db, key) or 0) + 1, time.time_ns())
    put(db, key, value)
    return value
