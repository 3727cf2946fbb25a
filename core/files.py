"""Opening files: the one place where bytes become text, and where output becomes final."""

import errno
import gzip
import hashlib
import io
import os
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from thetamap import resources
from thetamap.core.decoding import AS_SAVED
from thetamap.core.errors import InputError

STDIN = Path("-")
PROJECT_SUFFIX = ".thetamap"
MAX_LINE = 20_000_000

_ALWAYS_UNPACKED, _MOST_GROWTH = 50_000_000, 200
_TOO_DENSE = f"it unpacks to more than the limit of {_MOST_GROWTH} times its size"
# python-docx and openpyxl take the structure of a file on trust. Bad XML is a SyntaxError.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError),
    *(LookupError, ValueError, TypeError, AttributeError),
)
_OF_THE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS, errno.EACCES)


class _Gzipped(gzip.GzipFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._path, self._left = path, _most_unpacked(path)

    def read1(self, size: int = -1) -> bytes:
        return self._counted(super().read1(size))

    def read(self, size: int | None = -1) -> bytes:
        return self._counted(super().read(size))

    def _counted(self, data: bytes) -> bytes:
        self._left -= len(data)
        if self._left < 0:
            raise InputError(_TOO_DENSE, self._path)
        return data


def _most_unpacked(path: Path) -> int:
    return max(_ALWAYS_UNPACKED, _MOST_GROWTH * path.stat().st_size)


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a file, gzipped or not, or standard input, turning failures into `InputError`."""
    try:
        if path == STDIN:
            yield sys.stdin.buffer
        else:
            with _Gzipped(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
                yield cast(BinaryIO, stream)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from None


@contextmanager
def open_text(path: Path, errors: str = "strict", newline: str | None = None) -> Iterator[TextIO]:
    """As `open_bytes`, in whichever encoding the file was saved."""
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, AS_SAVED, errors, newline)
        except UnicodeDecodeError:
            raise InputError("this file mixes encodings: save it as UTF-8", path) from None


@contextmanager
def open_zipped(path: Path, kind: str) -> Iterator[BinaryIO]:
    """Open a Word or Excel file for a library to read, unless it would unpack to too much."""
    with open_bytes(path) as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                if sum(each.file_size for each in archive.infolist()) > _most_unpacked(path):
                    raise InputError(_TOO_DENSE, path)
            yield stream
        except _DAMAGE:
            raise InputError(f"this {kind} is damaged, or has a password", path) from None


def numbered_lines(
    path: Path, errors: str = "strict", newline: str | None = None
) -> Iterator[tuple[int, str]]:
    """Each line without its ending, counted from 1. A line past the limit is never held whole."""
    with open_text(path, errors, newline) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(f"longer than the limit of {MAX_LINE:,} characters", path, number)
            # Files that were joined end to end have a byte order mark at each seam.
            yield number, line.removesuffix("\n").removeprefix("\ufeff")


def beginning(path: Path, size: int = 8192) -> str:
    """Enough of a file to tell its format by. Standard input is left unread."""
    if path == STDIN:
        return cast(io.BufferedReader, sys.stdin.buffer).peek().decode(AS_SAVED, "replace")
    with open_text(path, errors="replace") as stream:
        return stream.read(size)


def members(path: Path, *endings: str) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file with such an ending, in a folder or a tar archive."""
    try:
        if path.is_dir():
            for file in sorted(path.rglob("*")):
                if file.name.endswith(endings):
                    yield file.name, file.read_bytes()
            return
        with tarfile.open(path) as archive:
            for member in archive:
                if member.offset_data + member.size > _most_unpacked(path):
                    raise InputError(_TOO_DENSE, path)
                if member.name.endswith(endings) and (content := archive.extractfile(member)):
                    yield member.name.rpartition("/")[2], content.read()
    except (tarfile.TarError, EOFError):
        raise InputError("this is neither a folder nor a whole tar archive", path) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def split_projects(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The corpora, and the projects."""
    return list(filterfalse(is_project, paths)), list(filter(is_project, paths))


def resource(name: str) -> Path:
    """A file that ships in ``thetamap.resources``."""
    return Path(resources.__file__).with_name(name)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well."""
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        # Or a power cut could leave an empty file in the place of the old one.
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        # The block may also be making what it writes, and fail at that.
        named = error.filename
        if not (scratch.name in os.fsdecode(named) if named else error.errno in _OF_THE_DISK):
            raise
        raise InputError(f"cannot write: {error.strerror or error}", path) from None
    finally:
        if scratch.exists():
            scratch.unlink()
