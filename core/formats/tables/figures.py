"""Writing a table of figures, such as counts, for a spreadsheet or for R."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from thetamap.core.errors import InputError
from thetamap.core.files import replacing
from thetamap.core.formats.tables.table_writer import guarded

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def write(
    header: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO, delimiter: str = ","
) -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(guarded, row) for row in (header, *rows))


def save(header: Sequence[str], rows: Iterable[Sequence[object]], path: Path) -> None:
    if (delimiter := _DELIMITERS.get(path.suffix.lower())) is None:
        raise InputError(f"a table of figures is written as {' or '.join(_DELIMITERS)}", path)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as stream:
        write(header, rows, stream, delimiter)
