"""Work that has no file name yet: where it is kept, and whether any window has it open."""

import os
import re
import sqlite3
import uuid
from contextlib import closing, suppress
from pathlib import Path

import platformdirs

from thetamap.core.files import PROJECT_SUFFIX
from thetamap.core.project.storage import journals
from thetamap.core.project.storage.sql import Connection, ProjectError, error_code


def folder() -> Path:
    home = os.environ.get("THETAMAP_HOME") or platformdirs.user_data_dir("thetamap", False)
    return Path(home).resolve() / "untitled"


def is_draft(path: Path) -> bool:
    return path.resolve().parent == folder()


def new_path(title: str) -> Path:
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ProjectError(f"cannot keep untitled work here: {error.strerror}", folder()) from None
    name = re.sub(r"[^A-Za-z0-9]+", "-", title)[:40]
    return folder() / f"{name}-{uuid.uuid4().hex[:8]}{PROJECT_SUFFIX}"


def hold(path: Path) -> Connection | None:
    """Mark a draft as open, until the connection is closed or its process dies.

    The mark is a shared lock on an empty database, which works alike on every system.
    """
    with suppress(sqlite3.Error):
        db = sqlite3.connect(_mark(path), isolation_level=None, check_same_thread=False)
        db.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        return db
    return None


def is_held(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(_mark(path), timeout=0)) as db:
            db.executescript("BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as error:
        return error_code(error) == sqlite3.SQLITE_BUSY
    return False


def delete(path: Path) -> None:
    """Unless another window has it open."""
    if not is_held(path):
        with suppress(OSError):
            path.unlink(missing_ok=True)
            journals.discard(path)
            _mark(path).unlink(missing_ok=True)


def _mark(path: Path) -> Path:
    return path.with_suffix(".open")
