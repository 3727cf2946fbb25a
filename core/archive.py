"""The container of every stored model: arrays and JSON in one zip file, never pickle."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thetamap.core.errors import InputError
from thetamap.core.files import replacing

_HEADER = "thetamap.json"
_MAX_BYTES = 2**30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError)


def write_archive(
    path: Path,
    kind: str,
    version: int,
    data: Any,
    arrays: Mapping[str, NDArray[Any]],
    compress: bool = True,
) -> None:
    """Write whole or not at all. Equal contents give equal bytes."""
    members = {
        _HEADER: json.dumps({"kind": kind, "version": version}).encode(),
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
        yield json.loads(archive.read("data.json")), arrays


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
