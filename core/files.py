"""Opening files: the one place where bytes become text, and where output becomes final."""

import gzip
import hashlib
import io
import os
import sys
import tarfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import TextIO, cast

from thetamap import resources
from thetamap.core.errors import InputError

STDIN = Path("-")
PROJECT_SUFFIX = ".thetamap"
MAX_LINE = 20_000_000


@contextmanager
def open_text(path: Path, encoding: str = "utf-8-sig", errors: str = "strict") -> Iterator[TextIO]:
    """Open a file, gzipped or not, or standard input, turning failures into `InputError`."""
    try:
        if path == STDIN:
            yield io.TextIOWrapper(sys.stdin.buffer, encoding=encoding, errors=errors)
        elif path.suffix.lower() == ".gz":
            with gzip.open(path, "rt", encoding=encoding, errors=errors) as stream:
                yield stream
        else:
            with path.open(encoding=encoding, errors=errors) as stream:
                yield stream
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text: save it as UTF-8", path) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from None


def numbered_lines(
    path: Path, encoding: str = "utf-8-sig", errors: str = "strict"
) -> Iterator[tuple[int, str]]:
    """Each line without its ending, counted from 1. A line past the limit is never held whole."""
    with open_text(path, encoding, errors) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(f"longer than the limit of {MAX_LINE:,} characters", path, number)
            # Files that were joined end to end have a byte order mark at each seam.
            yield number, line.removesuffix("\n").removeprefix("\ufeff")


def beginning(path: Path, size: int = 8192) -> str:
    """Enough of a file to tell its format by. Standard input is left unread."""
    if path == STDIN:
        return cast(io.BufferedReader, sys.stdin.buffer).peek().decode("utf-8-sig", "replace")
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
        raise InputError(f"cannot write: {error.strerror or error}", path) from None
    finally:
        if scratch.exists():
            scratch.unlink()
