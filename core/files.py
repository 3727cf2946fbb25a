"""Opening files: the one place where bytes become text, and where output becomes final."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from thetamap.core.errors import InputError

STDIN = Path("-")


@contextmanager
def open_text(path: Path, encoding: str = "utf-8-sig") -> Iterator[TextIO]:
    """Open a file, gzipped or not, or standard input, turning failures into `InputError`."""
    try:
        if path == STDIN:
            yield io.TextIOWrapper(sys.stdin.buffer, encoding=encoding)
        elif path.suffix.lower() == ".gz":
            with gzip.open(path, "rt", encoding=encoding) as stream:
                yield stream
        else:
            with path.open(encoding=encoding) as stream:
                yield stream
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text: save it as UTF-8", path) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), path) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block ends well."""
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror or error}", path) from None
    finally:
        if scratch.exists():
            scratch.unlink()
