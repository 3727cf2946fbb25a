"""CSV and TSV: a row for each argument of the first reading, and for each verb that has none.

Tables go through spreadsheets, so no cell may run as a formula or turn into a date, and what
comes back may be re-sorted, have another separator, or have a title above the header.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions, jsonl
from thetamap.core.formats.keys import Key, argument_keys, keys
from thetamap.core.records import Argument, Label, Predicate, Sentence, Span

Row = dict[str, str]

# The first column is one that no program needs, since some keep the byte order mark in its name.
COLUMNS = (
    *("document", "key", "id", "text", "lemma", "class", "slot", "filler", "propbank", "role"),
    *("status", "comment", "class_probability", "propbank_probability", "role_probability"),
    *("class_source", "propbank_source", "role_source", "successor", "predicate", "head"),
    *("verb_start", "verb_end", "start", "end", "head_start", "head_end", "language", "parser"),
    "exported",
)
EDITABLE = ("class", "propbank", "role", "status", "comment")

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_DATE = re.compile(r"'*\d+(?:[-./]\d+)+$")
_LINE_BREAK = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029\0]")
_TITLE_LINES = 50


def write(sentences: Iterable[Sentence], stream: TextIO, delimiter: str = ",") -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(COLUMNS)
    for sentence in sentences:
        for row in _rows_of(sentence):
            writer.writerow([_guarded(row.get(name)) for name in COLUMNS])


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    """The labels of a table, as sentences with one reading that has no MRS."""
    sentences: dict[tuple[str, int], tuple[int, Row, dict[str, jsonl.Record]]] = {}
    for line, row in rows(path):
        try:
            key = key_of(row)
            verbs = sentences.setdefault(key[:2], (line, row, {}))[2]
            verb = verbs.setdefault(key.verb, _verb_record(row, key))
            if row.get("class", "") != as_exported(row).get("class", row.get("class", "")):
                verb |= _label_record(row, "class")
            if key.argument:
                verb["arguments"].append(_argument_record(row, key))
        except InputError as error:
            raise InputError(error.cause, path, line) from None
    for (document, position), (line, row, verbs) in sentences.items():
        record = {
            "id": row.get("id"),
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


def rows(path: Path) -> Iterator[tuple[int, Row]]:
    """Each row that is not empty, with its line number, under lower-case column names."""
    lines = (f"{line}\n" for _, line in numbered_lines(path))
    start = list(islice(lines, _TITLE_LINES))
    skipped, delimiter = _find_header(start, path)
    reader = csv.reader(chain(start[skipped:], lines), delimiter=delimiter)
    try:
        names = _names(next(reader))
        if twice := [name for name in ("key", *EDITABLE) if names.count(name) > 1]:
            raise InputError(f"two columns are called “{twice[0]}”", path, skipped + 1)
        for cells in reader:
            line = skipped + reader.line_num
            if any(cell.strip() for cell in cells[len(names) :]):
                raise InputError("this row has more cells than the header has", path, line)
            if any(cell.strip() for cell in cells) and _names(cells) != names:
                yield line, {n: _value(n, cell) for n, cell in zip(names, cells, strict=False)}
    except csv.Error as error:
        raise InputError(f"not a valid table: {error}", path, skipped + reader.line_num) from None


def key_of(row: Row) -> Key:
    try:
        return Key.parse(row.get("key", ""))
    except ValueError:
        cause = f"“{row['key']}” is not a key" if row.get("key") else "this row has no key"
        raise InputError(f"{cause}. Keep the column “key” as it was exported") from None


def as_exported(row: Row) -> Row:
    """What the editable cells held when the row was written, if it still says."""
    values = row.get("exported", "").split("|", len(EDITABLE) - 1)
    return dict(zip(EDITABLE, values, strict=True)) if len(values) == len(EDITABLE) else {}


def one_line(text: str) -> str:
    """The same length, so that offsets hold."""
    return _LINE_BREAK.sub(" ", text)


def _rows_of(sentence: Sentence) -> Iterator[dict[str, object]]:
    for parse in sentence.parses[:1]:
        for verb, verb_key in zip(parse.predicates, keys(parse.predicates), strict=True):
            if verb.status == "rejected":
                continue
            shared = {
                "document": sentence.document,
                "id": sentence.id,
                "text": sentence.text,
                "language": sentence.language,
                "parser": parse.source,
                **_verb_cells(verb),
            }
            pairs = zip(argument_keys(verb), verb.arguments, strict=False)
            for key, cells in [(k, _argument_cells(sentence, a)) for k, a in pairs] or [("", {})]:
                row = {**shared, **cells}
                row["key"] = Key(sentence.document, sentence.position, verb_key, key)
                row["exported"] = "|".join(str(row.get(name) or "") for name in EDITABLE)
                yield row


def _verb_cells(verb: Predicate) -> dict[str, object]:
    return {
        "lemma": verb.lemma,
        "predicate": verb.name,
        "successor": verb.successor,
        "status": verb.status,
        "comment": one_line(verb.comment).strip(),
        **_label_cells("class", verb.verb_class),
        **_span_cells("verb_", verb.span),
    }


def _argument_cells(sentence: Sentence, argument: Argument) -> dict[str, object]:
    phrase = sentence.text[slice(*argument.span)] if argument.span else ""
    return {
        "slot": argument.slot,
        "filler": phrase or argument.filler,
        "head": argument.filler,
        **_label_cells("propbank", argument.propbank),
        **_label_cells("role", argument.role),
        **_span_cells("", argument.span),
        **_span_cells("head_", argument.head),
    }


def _label_cells(name: str, label: Label) -> dict[str, object]:
    probability = label.probability if label.source in ("model", None) else 1.0
    rounded = None if probability is None else round(probability, 4)
    return {name: label.value, f"{name}_probability": rounded, f"{name}_source": label.source}


def _span_cells(prefix: str, span: Span | None) -> dict[str, object]:
    return {f"{prefix}start": span[0], f"{prefix}end": span[1]} if span else {}


def _guarded(value: object) -> str:
    """An apostrophe in front tells a spreadsheet that the cell is text.

    >>> _guarded("=SUM(A1)"), _guarded("13.1-1"), _guarded("give-13.1-1")
    ("'=SUM(A1)", "'13.1-1", 'give-13.1-1')
    """
    if not isinstance(value, str | Key):
        return "" if value is None else str(value)
    text = one_line(str(value))
    return f"'{text}" if _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    return bool(_FORMULA.match(text) or _DATE.match(text))


def _value(name: str, cell: str) -> str:
    if cell.startswith("'") and _needs_guard(cell):
        cell = cell[1:]
    return cell if name == "text" else cell.strip()


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip(' \t"\ufeff\xa0').lower()) for cell in cells]


def _find_header(lines: list[str], path: Path) -> tuple[int, str]:
    for number, line in enumerate(lines):
        for delimiter in ",;\t|":
            names = _names(line.rstrip("\n").split(delimiter))
            if "key" in names and set(names) & set(EDITABLE):
                return number, delimiter
    cause = "no header has the column “key” and one of class, propbank and role"
    raise InputError(f"not a table that thetamap exported: {cause}", path)


def _verb_record(row: Row, key: Key) -> jsonl.Record:
    return {
        "lemma": row.get("lemma", ""),
        "name": row.get("predicate", ""),
        "span": _span(row, "verb_"),
        "node": _node(key.verb),
        "arguments": [],
        "status": row.get("status", "").lower() or "new",
        "comment": row.get("comment", ""),
        "successor": row.get("successor") or None,
        **_label_record(row, "class"),
    }


def _argument_record(row: Row, key: Key) -> jsonl.Record:
    return {
        "slot": row.get("slot", ""),
        "filler": row.get("head", ""),
        "node": _node(key.argument),
        "head": _span(row, "head_"),
        "span": _span(row, ""),
        **_label_record(row, "propbank"),
        **_label_record(row, "role"),
    }


def _label_record(row: Row, name: str) -> dict[str, Any]:
    value = row.get(name, "")
    changed = value != as_exported(row).get(name, value)
    return {
        name: value or None,
        f"{name}_source": "user" if changed else row.get(f"{name}_source", "").lower() or None,
        f"{name}_probability": _number(row, f"{name}_probability"),
    }


def _span(row: Row, prefix: str) -> Span | None:
    start, end = _number(row, f"{prefix}start"), _number(row, f"{prefix}end")
    return None if start is None or end is None else (int(start), int(end))


def _node(key: str) -> int | None:
    match = re.match(r"n(\d+)", key)
    return int(match[1]) if match else None


def _number(row: Row, name: str) -> float | None:
    text = row.get(name, "")
    if text.lower() in ("", "-", "na", "n/a", "nan", "null", "none"):
        return None
    if match := re.fullmatch(r"\+?(\d{0,9}[.,]?\d+(?:[eE]-\d+|[eE]\+?0?\d)?)\s*(%?)", text):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    raise InputError(f"{name} is “{text}”, which is not a number")
