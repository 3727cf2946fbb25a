"""The container of every stored model: arrays and JSON in one zip file, never pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thetamap.core.errors import InputError
from thetamap.core.files import replacing

_HEADER = "thetamap.json"
_MAX_BYTES = 2**30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError)


Arrays = Mapping[str, NDArray[Any]]
SchemeId = tuple[str, int]
"""The name and version of a label scheme."""


@dataclass
class Contents:
    """What a file holds. A migration changes it in place."""

    version: int
    scheme: SchemeId | None
    data: Any
    arrays: dict[str, NDArray[Any]]


Migration = Callable[[Contents], None]


@dataclass(frozen=True)
class ModelFormat:
    """How one kind of labelling model is stored.

    Whenever what it stores changes, or its scheme's version does, add a migration.
    """

    kind: str
    scheme: SchemeId
    migrations: tuple[Migration, ...]
    """From version 1 to 2, from 2 to 3, and so on."""

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def write(self, path: Path, data: Any, arrays: Arrays) -> None:
        write_archive(path, self.kind, self.version, data, arrays, scheme=self.scheme)

    @contextmanager
    def read(self, path: Path) -> Iterator[tuple[Any, dict[str, NDArray[Any]]]]:
        """As `read_archive`, but brought up to date. A model of another scheme is refused."""
        with _contents(path, self.kind, self.version) as contents:
            for migrate in self.migrations[contents.version - 1 :]:
                migrate(contents)
            if contents.scheme != self.scheme:
                theirs, ours = (
                    "{}, version {}".format(*e or ()) for e in (contents.scheme, self.scheme)
                )
                raise InputError(f"its labels are those of {theirs}, not of {ours}", path)
            yield contents.data, contents.arrays


def labelled_in(scheme: SchemeId) -> Migration:
    """The migration from version 1, which did not record its scheme."""

    def migrate(contents: Contents) -> None:
        contents.scheme = scheme

    return migrate


def packed(parts: Mapping[str, Any], separator: str = "/") -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and the arrays that each part's `dump` gives, under its name. A part may be None."""
    data = dict.fromkeys(parts)
    arrays: dict[str, Any] = {}
    for name, part in parts.items():
        if part is not None:
            data[name], own = part.dump()
            arrays |= {name + separator + key: array for key, array in own.items()}
    return data, arrays


def unpacked(name: str, data: Any, arrays: Arrays, separator: str = "/") -> tuple[Any, Arrays]:
    start = name + separator
    return data[name], {key[len(start) :]: arrays[key] for key in arrays if key.startswith(start)}


def write_archive(
    path: Path,
    kind: str,
    version: int,
    data: Any,
    arrays: Arrays,
    compress: bool = True,
    scheme: SchemeId | None = None,
) -> None:
    """Write whole or not at all. Equal contents give equal bytes."""
    header = {"kind": kind, "version": version} | ({"scheme": scheme} if scheme else {})
    members = {
        _HEADER: json.dumps(header).encode(),
        "data.json": json.dumps(data, separators=(",", ":")).encode(),
    }
    for name, array in arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)


def archive_kind(path: Path) -> str:
    """What the file says that it holds."""
    with _opened(path) as archive:
        return str(json.loads(archive.read(_HEADER))["kind"])


@contextmanager
def read_archive(
    path: Path, kind: str, version: int
) -> Iterator[tuple[Any, dict[str, NDArray[Any]]]]:
    """Yield the data and the arrays. Build the model inside the block, so that contents
    of the wrong shape are reported as damage."""
    with _contents(path, kind, version) as contents:
        yield contents.data, contents.arrays


@contextmanager
def _contents(path: Path, kind: str, version: int) -> Iterator[Contents]:
    with _opened(path) as archive:
        header = json.loads(archive.read(_HEADER))
        if header["kind"] != kind:
            raise InputError(f"this file holds a {header['kind']}, not a {kind}", path)
        if header["version"] > version:
            raise InputError("this model needs a newer version of thetamap", path)
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
            if name.endswith(".npy")
        }
        scheme = tuple(header["scheme"]) if "scheme" in header else None
        yield Contents(header["version"], scheme, json.loads(archive.read("data.json")), arrays)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                raise InputError("this model unpacks to more than the limit of 1 GB", path)
            yield archive
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None
    except _DAMAGE:
        raise InputError("this is not a thetamap model, or it is damaged", path) from None
