"""Writing CSV and TSV: a row for each argument of the first reading, and each verb without any.

Tables go through spreadsheets, so no cell may run as a formula or turn into a date.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from thetamap.core.formats.keys import Key, argument_keys, keys
from thetamap.core.records import Argument, Label, Labelled, Predicate, Sentence, Span
from thetamap.core.schemes import Layer, Owner, all_layers

EDITABLE = ("class", "propbank", "role", "status", "comment")
"""What the column "exported" holds the first values of, in this order."""
EXPORTED = "_exported"
"""Any other layer has a column with this ending: what the layer is on, "|", and its first value."""

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_DATE = re.compile(r"'*\d+(?:[-./]\d+)+$")
_LINE_BREAK = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029\0]")


def columns(layers: Sequence[Layer]) -> list[str]:
    names = [layer.name for layer in layers]
    of_verbs, of_arguments = ([e.name for e in layers if e.on == on] for on in ("verb", "argument"))
    # The first column is one that no program needs, since some keep the byte order mark in it.
    return [
        *("document", "key", "id", "text", "lemma", *of_verbs, "slot", "filler", *of_arguments),
        *("status", "comment"),
        *(name + ending for ending in ("_probability", "_source") for name in names),
        *("successor", "predicate", "head", "verb_start", "verb_end", "start", "end"),
        *("head_start", "head_end", "language", "parser", "exported"),
        *(name + EXPORTED for name in names if name not in EDITABLE),
    ]


def write(
    sentences: Iterable[Sentence], stream: TextIO, own: Sequence[Layer] = (), delimiter: str = ","
) -> None:
    """With columns for the layers of every language, and for a project's `own`."""
    writer, layers = csv.writer(stream, delimiter=delimiter, lineterminator="\n"), all_layers(own)
    writer.writerow(header := columns(layers))
    for sentence in sentences:
        for row in rows_of(sentence, layers):
            writer.writerow([guarded(row.get(name)) for name in header])


def one_line(text: str) -> str:
    """The same length, so that offsets hold."""
    return _LINE_BREAK.sub(" ", text)


def rows_of(sentence: Sentence, layers: Sequence[Layer]) -> Iterator[dict[str, object]]:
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
                **_layer_cells(verb, layers, "verb"),
            }
            arguments = {
                key: _argument_cells(sentence, each) | _layer_cells(each, layers, "argument")
                for key, each in zip(argument_keys(verb), verb.arguments, strict=False)
            }
            for key, cells in (arguments or {"": {}}).items():
                row = shared | cells
                row["key"] = Key(sentence.document, sentence.position, verb_key, key)
                row["exported"] = "|".join(str(row.get(name) or "") for name in EDITABLE)
                for each in layers:
                    if each.name not in EDITABLE:
                        row[each.name + EXPORTED] = f"{each.on}|{row.get(each.name) or ''}"
                yield row


def _verb_cells(verb: Predicate) -> dict[str, object]:
    return {
        "lemma": verb.lemma,
        "predicate": verb.name,
        "successor": verb.successor,
        "status": verb.status,
        "comment": one_line(verb.comment).strip(),
        **_span_cells("verb_", verb.span),
    }


def _argument_cells(sentence: Sentence, argument: Argument) -> dict[str, object]:
    phrase = sentence.text[slice(*argument.span)] if argument.span else ""
    return {
        "slot": argument.slot,
        "filler": phrase or argument.filler,
        "head": argument.filler,
        **_span_cells("", argument.span),
        **_span_cells("head_", argument.head),
    }


def _layer_cells(item: Labelled, layers: Sequence[Layer], on: Owner) -> dict[str, object]:
    cells: dict[str, object] = {}
    for layer in layers:
        if layer.on == on:
            cells |= label_cells(layer.name, item.label(layer.name))
    return cells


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
