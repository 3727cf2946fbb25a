"""Transactions on a project file, from any thread.

People copy, mail and sync the one file, so there is no write-ahead log: a commit is in the file
itself when it returns. A commit therefore waits for readers, and no reading may last long.
"""

import os
import re
import shutil
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from thetamap.core.files import replacing
from thetamap.core.progress import Progress, silent
from thetamap.core.project.storage import journals, meta, schema
from thetamap.core.project.storage.migrations import is_current, migrate, scheme_versions
from thetamap.core.project.storage.sql import (
    FOREIGN,
    GONE,
    READ_ONLY,
    Connection,
    ProjectError,
    error_code,
    explained,
    scalar,
)

BUSY_SECONDS = 10.0

_FileState = tuple[int, int, int]
"""A file's inode, time and size, by which a connection knows that it is still up to date."""


class Database:
    def __init__(self, path: Path, read_only: bool = False, scratch: bool = False) -> None:
        """A `scratch` file is of no use after a crash, so its writes need not wait for the disk."""
        if not path.is_file():
            raise ProjectError(FOREIGN if path.exists() else "no such file", path)
        self.path = self._file = path.resolve()
        self.read_only = read_only or not _is_writable(self.path)
        self._is_scratch, self._is_closed = scratch, False
        self._private: tempfile.TemporaryDirectory[str] | None = None
        self._lock = threading.RLock()
        self._idle: list[tuple[_FileState | None, Connection]] = []
        try:
            with explained(path):
                self._bring_up_to_date()
            with self.reading() as db:
                self._stamp = meta.get(db, "stamp")
        except BaseException:
            self.close()
            raise

    @staticmethod
    def create(path: Path, scratch: bool = False) -> "Database":
        with explained(path), closing(sqlite3.connect(path)) as db:
            db.executescript(
                f"""PRAGMA synchronous = OFF; BEGIN; {schema.TABLES}
                PRAGMA application_id = {schema.APPLICATION_ID};
                PRAGMA user_version = {schema.VERSION};"""
            )
            meta.put(db, "schemes", scheme_versions())
            db.commit()
        return Database(path, scratch=scratch)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that sees one moment's state. Do not nest it, or run a model within it."""
        with explained(self.path), self._connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self, large: bool = False) -> Iterator[Connection]:
        """A transaction that outlives a crash or a power cut.

        A `large` one is made in a copy, which then takes the file's place, so that the file is
        whole and can be read all the while. Windows cannot replace a file that is open.
        """
        self.check_writable()
        with self._transaction(in_copy=large and os.name == "posix") as db:
            yield db

    @contextmanager
    def caching(self) -> Iterator[Connection]:
        """A transaction that stores only what can be derived. A read-only project allows it too."""
        with self._lock:
            if self.read_only:
                self._go_private()
            with self._transaction() as db:
                yield db

    def check_writable(self) -> None:
        if self.read_only:
            raise ProjectError(READ_ONLY, self.path)

    def changed_elsewhere(self) -> bool:
        if not self._lock.acquire(blocking=False):
            return False
        try:
            with self.reading() as db:
                before, self._stamp = self._stamp, meta.get(db, "stamp")
                moved_to = meta.get(db, "moved_to")
            if moved_to:
                self._follow(moved_to)
            return bool(before != self._stamp)
        finally:
            self._lock.release()

    def move(self, path: Path, leave_address: bool, progress: Progress = silent) -> None:
        """Copy the file and go on in the copy. Windows that find the address go on there too."""
        with self._lock:
            if leave_address and not self.read_only and self._file.exists():
                with self._transaction() as db:
                    self._copy_over(path, progress)
                    meta.put(db, "moved_to", str(path.resolve()))
            else:
                self._copy_over(path, progress)
            self._go_on_in(path)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._drop_connections()
            if self._private:
                self._private.cleanup()

    @contextmanager
    def _transaction(self, in_copy: bool = False) -> Iterator[Connection]:
        with self._lock, explained(self.path), self._locked_connection() as db:
            before = meta.get(db, "stamp")
            if in_copy:
                with self._replacement() as copy:
                    yield copy
                    stamp = meta.advance(copy, "stamp")
            else:
                yield db
                stamp = meta.advance(db, "stamp")
                db.commit()
            if before == self._stamp:
                self._stamp = stamp

    @contextmanager
    def _locked_connection(self) -> Iterator[Connection]:
        """One that no other can write beside, to the file that is the project by then."""
        while True:
            if (before := _state(self._file)) is None:
                raise ProjectError(GONE, self.path)
            with self._connection() as db:
                db.execute("BEGIN IMMEDIATE")
                now, moved_to = _state(self._file), meta.get(db, "moved_to")
                if now and now[0] == before[0] and not (moved_to and self._follow(moved_to)):
                    yield db
                    return

    @contextmanager
    def _replacement(self) -> Iterator[Connection]:
        with replacing(self._file) as scratch:
            self._copy_to(scratch)
            shutil.copymode(self._file, scratch)
            with closing(_connect(scratch, "mode=rw", scratch=True)) as copy:
                copy.execute("BEGIN")
                yield copy
                copy.commit()

    @contextmanager
    def _connection(self, any_version: bool = False) -> Iterator[Connection]:
        if self._is_closed:
            raise ProjectError("this project has been closed", self.path)
        with journals.in_use(self._file):
            state = _state(self._file)
            idle = self._idle_connection(state)
            db = idle or self._connect(any_version)
            changes = db.total_changes
            try:
                yield db
            finally:
                db.rollback()
                # A connection knows what it has itself written, and need not be opened anew.
                now = _state(self._file) if db.total_changes != changes else None
                state = now if now and state and now[0] == state[0] else state
                if self._is_closed or (any_version and not idle):
                    db.close()
                else:
                    self._idle.append((state, db))

    def _idle_connection(self, state: _FileState | None) -> Connection | None:
        """If the file has gone, only a connection that is still open can save what it held."""
        with suppress(IndexError):
            while True:
                known, db = self._idle.pop()
                if state in (None, known):
                    return db
                db.close()
        return None

    def _connect(self, any_version: bool) -> Connection:
        journals.discard_if_foreign(self._file)
        db = _connect(self._file, self._mode(), self._is_scratch)
        try:
            if scalar(db, "PRAGMA application_id") != schema.APPLICATION_ID:
                raise ProjectError(FOREIGN, self.path)
            if not is_current(db, self.path) and not any_version:
                raise ProjectError("an older project has taken its place: open it again", self.path)
        except BaseException:
            db.close()
            raise
        return db

    def _mode(self) -> str:
        if _is_writable(self._file):
            return "mode=rw"  # Even to read, since a write that was cut short must be rolled back.
        # Version 1 cannot otherwise be read in a folder that has no room for its log.
        return "mode=ro" if any(map(Path.exists, journals.beside(self._file))) else "immutable=1"

    def _bring_up_to_date(self) -> None:
        with self._connection(any_version=True) as db:
            self.read_only = self.read_only or not _takes_writes(db)
            if is_current(db, self.path):
                return
            if not self.read_only:
                _upgrade(db)
                return
        self._go_private()

    def _go_private(self) -> None:
        """Go on in a temporary copy, which may be changed where the file itself may not."""
        if self._private is None:
            folder = tempfile.TemporaryDirectory(prefix="thetamap-")
            copy = Path(folder.name, "copy")
            with explained(self.path):
                self._copy_to(copy)
                with closing(_connect(copy, "mode=rw")) as db:
                    _upgrade(db)
            self._private, self._file, self._is_scratch = folder, copy, True

    def _copy_over(self, path: Path, progress: Progress) -> None:
        with replacing(path) as scratch, explained(path):
            self._copy_to(scratch, progress)
            journals.discard(path)

    def _copy_to(self, path: Path, progress: Progress = silent) -> None:
        with self._connection(any_version=True) as source, closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA synchronous = OFF")
            source.backup(
                copy, pages=2000, progress=lambda _, left, n: progress("Saving", n - left, n)
            )

    def _follow(self, moved_to: str) -> bool:
        if is_there := Path(moved_to).is_file() and Path(moved_to) != self.path:
            self._go_on_in(Path(moved_to))
        return is_there

    def _go_on_in(self, path: Path) -> None:
        self.path = self._file = path.resolve()
        self.read_only, self._is_scratch = not _is_writable(self.path), False
        self._drop_connections()
        if self._private:
            self._private.cleanup()
            self._private = None

    def _drop_connections(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop()[1].close()


def _connect(path: Path, mode: str, scratch: bool = False) -> Connection:
    # SQLite takes no host in an address, so that of a Windows share moves into the path.
    address = re.sub("^file://(?!/)", "file:////", f"{path.as_uri()}?{mode}")
    db = sqlite3.connect(
        address, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    # Without spilling, nothing reaches the file or holds up its readers before the commit.
    careful = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cache_spill = OFF"
    hasty = "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY"
    try:
        db.executescript(f"PRAGMA trusted_schema = OFF; {hasty if scratch else careful}")
    except BaseException:
        db.close()
        raise
    return db


def _takes_writes(db: Connection) -> bool:
    """Windows tells that a folder is read-only only when one tries."""
    try:
        db.executescript("PRAGMA busy_timeout = 0; BEGIN; REPLACE INTO meta VALUES ('stamp', 0)")
    except sqlite3.OperationalError as error:
        return error_code(error) not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
    finally:
        db.rollback()
        db.execute(f"PRAGMA busy_timeout = {int(1000 * BUSY_SECONDS)}").fetchall()
    return True


def _upgrade(db: Connection) -> None:
    db.executescript("PRAGMA journal_mode = DELETE; BEGIN IMMEDIATE")
    migrate(db)
    db.commit()


def _state(path: Path) -> _FileState | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _is_writable(path: Path) -> bool:
    return all(os.access(each, os.W_OK) for each in (path, path.parent))
