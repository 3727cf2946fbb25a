"""The table of `table_writer` as an Excel workbook, with a drop-down list for each label."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any, BinaryIO, get_args

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from thetamap.core.errors import InputError
from thetamap.core.files import open_zipped
from thetamap.core.formats.tables.cells import Cells
from thetamap.core.formats.tables.table import read
from thetamap.core.formats.tables.table_writer import columns, one_line, rows_of
from thetamap.core.records import Language, Sentence, Status
from thetamap.core.schemes import Layer, all_layers, scheme_of

__all__ = ["has_own_sheets", "read", "sheets", "write"]

MAX_ROWS = 1_048_576
"""Excel's own."""
MAX_COLUMNS = 1000

_LABELS, _LISTS = "Labels", "Lists"
_WIDTHS = {"text": 60, "filler": 30, "class": 24, "comment": 30}
_USUAL_WIDTH = 14
_NOT_IN_XML = re.compile(r"[\0-\x1f\ud800-\udfff\ufffe\uffff]")


def write(sentences: Iterable[Sentence], stream: BinaryIO, own: Sequence[Layer] = ()) -> None:
    book, layers = openpyxl.Workbook(write_only=True), all_layers(own)
    sheet, header = book.create_sheet(_LABELS), columns(layers)
    letters = {name: get_column_letter(at) for at, name in enumerate(header, 1)}
    editable = {"status", "comment", *(layer.name for layer in layers)}
    for name, letter in letters.items():
        sheet.column_dimensions[letter].width = _WIDTHS.get(name, _USUAL_WIDTH)
    sheet.freeze_panes = "A2"
    languages: dict[Language, None] = {}
    count = 1
    try:
        sheet.append([_heading(sheet, name) for name in header])
        for sentence in sentences:
            languages[sentence.language] = None
            for row in rows_of(sentence, layers):
                if (count := count + 1) > MAX_ROWS:
                    raise InputError(f"a workbook holds {MAX_ROWS:,} rows: write CSV instead")
                sheet.append([_cell(sheet, row.get(name), name in editable) for name in header])
        sheet.auto_filter.ref = f"A1:{letters[header[-1]]}{count}"
        _add_lists(book, sheet, _choices(languages, own), letters)
    finally:
        book.save(stream)  # Only this removes openpyxl's own scratch files.


def _heading(sheet: Any, name: str) -> Any:
    cell = WriteOnlyCell(sheet, name)
    cell.font = Font(bold=True)
    return cell


def _cell(sheet: Any, value: object, is_editable: bool) -> object:
    """Text is never a formula, and what is typed over a label never becomes a date."""
    if not is_editable and (value is None or type(value) in (int, float)):
        return value
    text = "" if value is None else _NOT_IN_XML.sub(" ", one_line(str(value)))
    if not is_editable and not text.startswith(("=", "+", "-", "@", "#")):
        return text or None
    cell = WriteOnlyCell(sheet, text or None)
    cell.data_type, cell.number_format = "s" if text else "n", "@"
    return cell


def _choices(languages: Iterable[Language], own: Sequence[Layer]) -> dict[str, list[str]]:
    choices = {"status": dict.fromkeys(get_args(Status))}
    for layer in (*(each for name in languages for each in scheme_of(name).layers), *own):
        choices.setdefault(layer.name, {}).update(dict.fromkeys(sorted(layer.values())))
    return {name: list(values) for name, values in choices.items() if values}


def _add_lists(book: Any, sheet: Any, lists: dict[str, list[str]], letters: dict[str, str]) -> None:
    """A list within a rule may have 255 characters, so they stand on a hidden sheet."""
    hidden = book.create_sheet(_LISTS)
    hidden.sheet_state = "hidden"
    for row in zip_longest(*lists.values()):
        hidden.append([_cell(hidden, value, False) for value in row])
    for at, (name, values) in enumerate(lists.items(), 1):
        source = "{0}!${1}$1:${1}${2}".format(_LISTS, get_column_letter(at), len(values))
        # It does not refuse other text, since import also takes "13.1-1" and "agent".
        rule = DataValidation("list", formula1=source, allow_blank=True, showErrorMessage=False)
        rule.add(f"{letters[name]}2:{letters[name]}{MAX_ROWS}")
        sheet.data_validations.append(rule)


@contextmanager
def sheets(path: Path) -> Iterator[dict[str, Iterator[Cells]]]:
    """Each sheet's rows. A formula stands for its last result."""
    # They tell of what saving would lose, and we only read.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    with open_zipped(path, "workbook") as stream:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield {sheet.title: _rows(sheet, path) for sheet in book.worksheets}


def has_own_sheets(path: Path) -> bool:
    """Whether a person has filled a further sheet."""
    with sheets(path) as found:
        found.pop(_LISTS, None)
        return sum(any(cells for _, cells in rows) for rows in found.values()) > 1


def _rows(sheet: Any, path: Path) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if line > MAX_ROWS or any(each is not None for each in values[MAX_COLUMNS:]):
            limit = f"{MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns"
            raise InputError(f"a sheet is larger than the limit of {limit}", path, line)
        yield line, [_text(value) for value in values[:MAX_COLUMNS]]


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
