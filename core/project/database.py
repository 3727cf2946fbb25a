"""Connections to a project file: one writer at a time, any number of readers, any thread."""

import os
import re
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from thetamap.core.errors import InputError
from thetamap.core.project import schema

Connection = sqlite3.Connection

BUSY_SECONDS = 10.0

_DAMAGED = "this project is damaged"
_FOREIGN = "this is not a thetamap project"
_READ_ONLY = "this project is read-only: save it under another name to edit it"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full, so the change was not made",
    sqlite3.SQLITE_IOERR: "the disk is full or cannot be reached, so nothing was changed",
    sqlite3.SQLITE_BUSY: "another program is busy with this project: try again",
    sqlite3.SQLITE_CANTOPEN: "cannot open or create this file",
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
}


class ProjectError(InputError):
    """A project file cannot be opened, read or changed."""


class Database:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ProjectError(_FOREIGN if path.exists() else "no such file", path)
        self.path = path.resolve()
        self.read_only = not all(os.access(each, os.W_OK) for each in (path, self.path.parent))
        self._lock = threading.Lock()
        self._idle: list[Connection] = []
        self._closed = False
        with explained(path):
            try:
                self._writer = self._connect()
            except sqlite3.OperationalError as error:
                # Windows tells that a folder is read-only only when one tries.
                if _code(error) not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                    raise
                self.read_only = True
                self._writer = self._connect()
            self._seen = scalar(self._writer, "PRAGMA data_version")

    @staticmethod
    def create(path: Path) -> "Database":
        with explained(path), closing(sqlite3.connect(path)) as db:
            db.executescript(
                f"""PRAGMA synchronous = OFF; BEGIN; {schema.TABLES}
                PRAGMA application_id = {schema.APPLICATION_ID};
                PRAGMA user_version = {schema.VERSION};
                COMMIT; PRAGMA journal_mode = WAL;"""
            )
        return Database(path)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that sees one moment's state, and never waits for the writer."""
        with explained(self.path):
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                db.execute("BEGIN")
                yield db
            finally:
                db.rollback()
                if self._closed:
                    db.close()
                else:
                    self._idle.append(db)

    @contextmanager
    def writing(self, durable: bool = True, attach: Path | None = None) -> Iterator[Connection]:
        """A transaction. It outlives the process; a durable one also outlives a power cut."""
        self.check_writable()
        with self._lock, explained(self.path):
            db = self._writer
            db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            if attach:
                db.execute("ATTACH ? AS other", (str(attach),))
            try:
                db.execute("BEGIN IMMEDIATE")
                yield db
                db.commit()
            finally:
                db.rollback()
                if attach:
                    db.execute("DETACH other")

    def check_writable(self) -> None:
        if self.read_only:
            raise ProjectError(_READ_ONLY, self.path)

    def changed_elsewhere(self) -> bool:
        if not self._lock.acquire(blocking=False):
            return False
        try:
            with explained(self.path):
                before, self._seen = self._seen, scalar(self._writer, "PRAGMA data_version")
            return bool(before != self._seen)
        finally:
            self._lock.release()

    def checkpoint(self) -> None:
        """Bring the main file up to date, for whoever copies it while it is open."""
        if not self.read_only:
            with self._lock, explained(self.path):
                self._writer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().close()
        with self._lock:
            self._writer.close()

    def _connect(self) -> Connection:
        if self._closed:
            raise ProjectError("this project has been closed", self.path)
        mode = "mode=rw"
        if self.read_only:
            mode = "mode=ro" if companions(self.path)[0].exists() else "immutable=1"
        # SQLite takes no host in an address, so that of a Windows share moves into the path.
        address = re.sub("^file://(?!/)", "file:////", f"{self.path.as_uri()}?{mode}")
        db = sqlite3.connect(
            address, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA journal_size_limit = 16000000").fetchall()
            if scalar(db, "PRAGMA application_id") != schema.APPLICATION_ID:
                raise ProjectError(_FOREIGN, self.path)
            if (version := scalar(db, "PRAGMA user_version")) > schema.VERSION:
                cause = f"this project has format {version}, from a newer thetamap: please upgrade"
                raise ProjectError(cause, self.path)
        except BaseException:
            db.close()
            raise
        return db


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of SQLite, and of decoding what it holds, into one plain line."""
    try:
        yield
    except sqlite3.Error as error:
        cause = _CAUSES.get(_code(error), f"cannot use this project ({error})")
        raise ProjectError(cause, path) from error
    except (zlib.error, msgspec.DecodeError) as error:
        raise ProjectError(_DAMAGED, path) from error


def in_use(path: Path) -> bool:
    """Whether any window or command has this project open."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as db:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as error:
        return _code(error) == sqlite3.SQLITE_BUSY
    return False


def companions(path: Path) -> tuple[Path, Path]:
    """The files that SQLite keeps beside an open project, and that a crash leaves there."""
    return path.with_name(f"{path.name}-wal"), path.with_name(f"{path.name}-shm")


def scalar(db: Connection, sql: str, *parameters: object) -> Any:
    rows = db.execute(sql, parameters).fetchall()
    return rows[0][0] if rows else None


def integers(db: Connection, sql: str, *parameters: object) -> list[int]:
    """The column ``n`` of a query, fetched as one array, which is several times faster."""
    array = scalar(db, f"SELECT json_group_array(n) FROM ({sql})", *parameters)
    return msgspec.json.decode(array, type=list[int])


def get_meta(db: Connection, key: str) -> Any:
    return scalar(db, "SELECT value FROM meta WHERE key = ?", key)


def set_meta(db: Connection, key: str, value: str | int | None) -> None:
    db.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
