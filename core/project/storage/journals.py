"""The files that SQLite keeps beside a project while it writes, and that a crash can leave there.

SQLite ties them to the project by name alone. If another project has since been copied over
that name, it would play them back into the newcomer and ruin it.
"""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
_USES_LOG = 18
_CHANGE_COUNTER = slice(24, 28)
_users: Counter[Path] = Counter()
_lock = threading.Lock()


def beside(path: Path) -> tuple[Path, Path, Path]:
    """The rollback journal, and the write-ahead log of a project of version 1 with its index."""
    journal, log, index = (
        path.with_name(f"{path.name}-{end}") for end in ("journal", "wal", "shm")
    )
    return journal, log, index


def discard(path: Path) -> None:
    for each in beside(path):
        each.unlink(missing_ok=True)


@contextmanager
def in_use(path: Path) -> Iterator[None]:
    """Goes around every use of a connection.

    Closing any handle of a file drops all of the process's locks on it. So the file may be
    looked at past SQLite only while no other connection is at work.
    """
    with _lock:
        _users[path] += 1
    try:
        yield
    finally:
        with _lock:
            _users[path] -= 1


def discard_if_foreign(path: Path) -> None:
    """Within `in_use`, before connecting."""
    journal, log, _ = beside(path)
    with _lock, suppress(OSError):
        if _users[path] > 1:
            return
        if log.exists():
            is_foreign = _header(path)[_USES_LOG] == 1
        elif (before := _counter_before(journal)) is not None:
            changes = int.from_bytes(_header(path)[_CHANGE_COUNTER]) - before
            # If the journal is another by now, some program is at work on this very file.
            is_foreign = changes not in (0, 1) and _counter_before(journal) == before
        else:
            return
        if is_foreign:
            discard(path)


def _header(path: Path) -> bytes:
    with path.open("rb") as project:
        return project.read(100).ljust(100, b"\0")


def _counter_before(journal: Path) -> int | None:
    """The project's change counter when the transaction began, from the copy of its first page."""
    with journal.open("rb") as stream:
        header = stream.read(28)
        if not header.startswith(_JOURNAL_MAGIC):
            return None
        stream.seek(int.from_bytes(header[20:24]))
        page_size = min(int.from_bytes(header[24:28]), 65536)
        # Each entry is a page's number, its content and a checksum.
        for _ in range(int.from_bytes(header[8:12])):
            if not (entry := stream.read(4 + page_size + 4)):
                break
            if int.from_bytes(entry[:4]) == 1:
                return int.from_bytes(entry[4:][_CHANGE_COUNTER])
    return None
