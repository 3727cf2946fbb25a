"""Writing CSV and TSV: a row for each argument of the first reading, and each verb without any.

Tables go through spreadsheets, so no cell may run as a formula or turn into a date.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from thetamap.core.formats.keys import Key, argument_keys, keys
from thetamap.core.records import Argument, Label, Predicate, Sentence, Span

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


def write(sentences: Iterable[Sentence], stream: TextIO, delimiter: str = ",") -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(COLUMNS)
    for sentence in sentences:
        for row in rows_of(sentence):
            writer.writerow([guarded(row.get(name)) for name in COLUMNS])


def one_line(text: str) -> str:
    """The same length, so that offsets hold."""
    return _LINE_BREAK.sub(" ", text)


def rows_of(sentence: Sentence) -> Iterator[dict[str, object]]:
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
        **label_cells("class", verb.verb_class),
        **_span_cells("verb_", verb.span),
    }


def _argument_cells(sentence: Sentence, argument: Argument) -> dict[str, object]:
    phrase = sentence.text[slice(*argument.span)] if argument.span else ""
    return {
        "slot": argument.slot,
        "filler": phrase or argument.filler,
        "head": argument.filler,
        **label_cells("propbank", argument.propbank),
        **label_cells("role", argument.role),
        **_span_cells("", argument.span),
        **_span_cells("head_", argument.head),
    }


def label_cells(name: str, label: Label) -> dict[str, object]:
    probability = label.probability if label.source in ("model", None) else 1.0
    rounded = None if probability is None else round(probability, 4)
    return {name: label.value, f"{name}_probability": rounded, f"{name}_source": label.source}


def _span_cells(prefix: str, span: Span | None) -> dict[str, object]:
    return {f"{prefix}start": span[0], f"{prefix}end": span[1]} if span else {}


def guarded(value: object) -> str:
    """An apostrophe in front tells a spreadsheet that the cell is text.

    >>> guarded("=SUM(A1)"), guarded("13.1-1"), guarded("give-13.1-1")
    ("'=SUM(A1)", "'13.1-1", 'give-13.1-1')
    """
    if not isinstance(value, str | Key):
        return "" if value is None else str(value)
    text = one_line(str(value))
    return f"'{text}" if needs_guard(text) else text


def needs_guard(text: str) -> bool:
    return bool(_FORMULA.match(text) or _DATE.match(text))
