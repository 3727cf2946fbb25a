"""Reading a table that thetamap exported, after it has been through a spreadsheet.

It may be re-sorted, have another separator, or have a title above the header.
"""

import re
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from thetamap.core.errors import InputError
from thetamap.core.files import beginning
from thetamap.core.formats import ReadOptions, jsonl
from thetamap.core.formats.keys import Key
from thetamap.core.formats.tables.cells import has_header, is_workbook, names_of, under_header
from thetamap.core.formats.tables.table_writer import (
    EDITABLE,
    EXPORTED,
    columns,
    needs_guard,
    write,
)
from thetamap.core.records import Sentence, Span
from thetamap.core.schemes import Owner, all_layers

__all__ = [
    "NamedCells",
    "as_exported",
    "has_own_columns",
    "is_changed",
    "is_edited",
    "is_table",
    "key_of",
    "layers_in",
    "number",
    "read",
    "rows",
    "write",
]

NamedCells = dict[str, str]

_LAYER_COLUMNS = ("", "_probability", "_source", EXPORTED)
_HEADER_CHARACTERS = 20_000


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    """A table of ours, or else a table of sentences."""
    if is_table(path):
        return _labelled(path)
    from thetamap.core.formats.tables import sentences

    return sentences.read(path, options)


def _labelled(path: Path) -> Iterator[Sentence]:
    """The labels of a table, as sentences with one reading that has no MRS."""
    sentences: dict[tuple[str, int], tuple[int, NamedCells, dict[str, jsonl.JsonObject]]] = {}
    for line, row in rows(path):
        try:
            key = key_of(row)
            verbs = sentences.setdefault(key[:2], (line, row, {}))[2]
            verb = verbs.setdefault(key.verb, _verb_record(row, key))
            for name in layers_in(row, "verb"):
                if row.get(name, "") != as_exported(row).get(name, row.get(name, "")):
                    verb |= _label_record(row, name)
            if key.argument:
                verb["arguments"].append(_argument_record(row, key))
        except InputError as error:
            raise InputError(error.cause, path, line) from None
    for (document, position), (line, row, verbs) in sentences.items():
        record = {
            "id": re.sub(r"^(\d+)\.0$", r"\1", row.get("id", "")),
            "text": row.get("text", ""),
            "language": row.get("language", "").lower() or "en",
            "document": document,
            "position": position,
            "parses": [{"source": row.get("parser") or "file", "predicates": list(verbs.values())}],
        }
        try:
            yield jsonl.from_record(record)
        except InputError as error:
            raise InputError(error.cause, path, line) from None


def rows(path: Path) -> Generator[tuple[int, NamedCells], None, None]:
    """Each row that is not empty, with its line number, under lower-case column names."""
    with closing(under_header(path, _is_header)) as found:
        line, header = next(found, (0, []))
        if not (names := names_of(header)):
            cause = "no header has the column “key” and one of class, propbank and role"
            raise InputError(f"not a table that thetamap exported: {cause}", path)
        if twice := [name for name in ("key", *EDITABLE) if names.count(name) > 1]:
            raise InputError(f"two columns are called “{twice[0]}”", path, line)
        is_guarded = not is_workbook(path)
        for line, cells in found:
            # A workbook does not store the empty cells at the end of a row.
            cells += [] if is_guarded else [""] * (len(names) - len(cells))
            yield line, {n: _value(n, e, is_guarded) for n, e in zip(names, cells, strict=False)}


def key_of(row: NamedCells) -> Key:
    try:
        return Key.parse(row.get("key", ""))
    except ValueError:
        cause = f"“{row['key']}” is not a key" if row.get("key") else "this row has no key"
        raise InputError(f"{cause}. Keep the column “key” as it was exported") from None


def as_exported(row: NamedCells) -> NamedCells:
    """What the editable cells held when the row was written, if it still says."""
    values = row.get("exported", "").split("|", len(EDITABLE) - 1)
    if len(values) != len(EDITABLE):
        return {}
    others = {name: row[name + EXPORTED].partition("|")[2] for name in _other_layers(row)}
    return dict(zip(EDITABLE, values, strict=True)) | others


def _other_layers(row: NamedCells) -> list[str]:
    return [name.removesuffix(EXPORTED) for name in row if name.endswith(EXPORTED)]


def layers_in(row: NamedCells, on: Owner) -> list[str]:
    """The schemes' layers of verbs or of arguments, and any others that the row has."""
    known = [layer.name for layer in all_layers() if layer.on == on]
    others = (name for name in _other_layers(row) if row[name + EXPORTED].startswith(f"{on}|"))
    return list(dict.fromkeys((*known, *others)))


def is_changed(row: NamedCells) -> bool:
    """Whether a person may have changed it since it was written."""
    before = as_exported(row)
    return not before or any(row.get(name, value) != value for name, value in before.items())


def is_table(path: Path) -> bool:
    """Whether it has the header of one of ours, whatever a spreadsheet has saved it as."""
    try:
        if is_workbook(path):
            return any(under_header(path, _is_header))
        return has_header(beginning(path, _HEADER_CHARACTERS).splitlines(), _is_header)
    except InputError:  # A workbook that cannot be read may well be one.
        return is_workbook(path)


def has_own_columns(path: Path) -> bool:
    """Whether a person has added a column, which no import takes."""
    with suppress(InputError), closing(rows(path)) as stream:
        _, row = next(stream, (0, {}))
        ours = {name + ending for name in _other_layers(row) for ending in _LAYER_COLUMNS}
        return bool(row.keys() - {"", *columns(all_layers()), *ours})
    return False


def is_edited(path: Path) -> bool:
    try:
        return any(is_changed(row) for _, row in rows(path))
    except InputError:  # It is not as it was written.
        return True


def _value(name: str, cell: str, is_guarded: bool) -> str:
    cell = cell.removeprefix("'") if is_guarded and needs_guard(cell) else cell
    return cell if name == "text" else cell.strip()


def _is_header(names: list[str]) -> bool:
    return "key" in names and not set(names).isdisjoint(EDITABLE)


def _verb_record(row: NamedCells, key: Key) -> jsonl.JsonObject:
    return {
        "lemma": row.get("lemma", ""),
        "name": row.get("predicate", ""),
        "span": _span(row, "verb_"),
        "node": _node(key.verb),
        "arguments": [],
        "status": row.get("status", "").lower() or "new",
        "comment": row.get("comment", ""),
        "successor": row.get("successor") or None,
        **_label_records(row, "verb"),
    }


def _argument_record(row: NamedCells, key: Key) -> jsonl.JsonObject:
    return {
        "slot": row.get("slot", ""),
        "filler": row.get("head", ""),
        "node": _node(key.argument),
        "head": _span(row, "head_"),
        "span": _span(row, ""),
        **_label_records(row, "argument"),
    }


def _label_records(row: NamedCells, on: Owner) -> dict[str, Any]:
    return {k: v for name in layers_in(row, on) for k, v in _label_record(row, name).items()}


def _label_record(row: NamedCells, name: str) -> dict[str, Any]:
    value = row.get(name, "")
    changed = value != as_exported(row).get(name, value)
    return {
        name: value or None,
        f"{name}_source": "user" if changed else row.get(f"{name}_source", "").lower() or None,
        f"{name}_probability": number(row, f"{name}_probability"),
    }


def _span(row: NamedCells, prefix: str) -> Span | None:
    start, end = number(row, f"{prefix}start"), number(row, f"{prefix}end")
    return None if start is None or end is None else (int(start), int(end))


def _node(key: str) -> int | None:
    match = re.match(r"n(\d+)", key)
    return int(match[1]) if match else None


def number(row: NamedCells, name: str) -> float | None:
    text = row.get(name, "")
    if text.lower() in ("", "-", "na", "n/a", "nan", "null", "none"):
        return None
    if match := re.fullmatch(r"\+?(\d{0,9}[.,]?\d+(?:[eE]-\d+|[eE]\+?0?\d)?)\s*(%?)", text):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    raise InputError(f"{name} is “{text}”, which is not a number")
