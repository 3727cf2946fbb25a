"""The cells under a table's header, from CSV, TSV or a workbook, as spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines

WORKBOOKS = (".xlsx", ".xlsm")
TITLE_LINES = 50
"""How far down the header may be."""

Cells = tuple[int, list[str]]
"""A row, after its line number."""
IsHeader = Callable[[list[str]], bool]
"""Of a row's `names_of`."""


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def names_of(cells: list[str]) -> list[str]:
    """
    >>> names_of(["Role source ", "KWIC"])
    ['role_source', 'kwic']
    """
    return [re.sub(r"[\s-]+", "_", cell.strip(' \t"\xa0').lower()) for cell in cells]


def has_header(lines: list[str], is_header: IsHeader) -> bool:
    return any(_headers(lines, is_header))


def under_header(path: Path, is_header: IsHeader) -> Generator[Cells, None, None]:
    """The header, then each row that is neither empty nor the header again. Or else nothing."""
    with closing((_of_workbook if is_workbook(path) else _of_text)(path, is_header)) as rows:
        if not (header := next(rows, None)):
            return
        yield header
        names = names_of(header[1])
        for line, cells in rows:
            if any(cell.strip() for cell in cells[len(names) :]):
                raise InputError("this row has more cells than the header has", path, line)
            is_repeat = names_of(cells[:1]) == names[:1] and names_of(cells) == names
            if any(cell.strip() for cell in cells) and not is_repeat:
                yield line, cells


def _of_text(path: Path, is_header: IsHeader) -> Generator[Cells, None, None]:
    lines = (f"{line}\n" for _, line in numbered_lines(path))
    start = list(islice(lines, TITLE_LINES))
    if not (found := next(_headers(start, is_header), None)):
        return
    skipped, delimiter = found
    is_alone = delimiter not in start[skipped]
    spaced = f"{delimiter} " in start[skipped]
    reader = csv.reader(chain(start[skipped:], lines), delimiter=delimiter, skipinitialspace=spaced)
    try:
        for cells in reader:
            # A lone column is often typed by hand, with its commas unquoted.
            yield skipped + reader.line_num, [delimiter.join(cells)] if is_alone else cells
    except csv.Error as error:
        raise InputError(f"not a valid table: {error}", path, skipped + reader.line_num) from None


def _headers(lines: list[str], is_header: IsHeader) -> Iterator[tuple[int, str]]:
    for at, line in enumerate(lines):
        for delimiter in ",;\t|":
            if is_header(names_of(line.rstrip("\n").split(delimiter))):
                yield at, delimiter


def _of_workbook(path: Path, is_header: IsHeader) -> Generator[Cells, None, None]:
    """From the one sheet that has such a header."""
    from thetamap.core.formats.tables import workbook

    with workbook.sheets(path) as sheets:
        found: dict[str, Iterator[Cells]] = {}
        for name, rows in sheets.items():
            start = islice(rows, TITLE_LINES)
            if header := next((each for each in start if is_header(names_of(each[1]))), None):
                found[name] = chain([header], rows)
        if len(found) > 1:
            names = " and ".join(f"“{name}”" for name in found)
            raise InputError(f"the sheets {names} each have such a table: keep one", path)
        for rows in found.values():
            yield from rows
