"""The files that SQLite keeps beside a project while it writes, and that a crash can leave there.

SQLite ties them to the project by name alone. If another project has since been copied over
that name, it would play them back into the newcomer and ruin it.
"""

from contextlib import suppress
from pathlib import Path

_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
_USES_LOG = 18
_CHANGE_COUNTER = slice(24, 28)


def beside(path: Path) -> tuple[Path, Path, Path]:
    """The rollback journal, and the write-ahead log of a project of version 1 with its index."""
    journal, log, index = (
        path.with_name(f"{path.name}-{end}") for end in ("journal", "wal", "shm")
    )
    return journal, log, index


def discard(path: Path) -> None:
    for each in beside(path):
        each.unlink(missing_ok=True)


def discard_if_foreign(path: Path) -> None:
    journal, log, _ = beside(path)
    if not (journal.exists() or log.exists()):
        return
    with suppress(OSError), path.open("rb") as project:
        header = project.read(100).ljust(100, b"\0")
        if log.exists():
            is_foreign = header[_USES_LOG] == 1
        else:
            before, now = _counter_before(journal), int.from_bytes(header[_CHANGE_COUNTER])
            is_foreign = before is not None and now - before not in (0, 1)
        if is_foreign:
            discard(path)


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
