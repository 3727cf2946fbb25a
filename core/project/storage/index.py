"""The rows that lists, searches and counts read, so that they never decode a record."""

import json
import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from typing import Literal, NamedTuple

from thetamap.core.graph import split_predicate
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.wording import display_text, fold
from thetamap.core.project.places import IN_SENTENCE, MAX_ITEMS, SENTENCE_SHIFT, VERB_SHIFT
from thetamap.core.project.storage.sql import Connection, scalar
from thetamap.core.records import NO_LABEL, Argument, Label, Predicate, Sentence
from thetamap.core.schemes import Scheme, layer_names, scheme_of

SentenceStatus = Literal["new", "edited", "accepted", "flagged", "error", "empty", "removed"]


class Mark(IntEnum):
    """The bits of the ``marks`` column."""

    WAITING = 1
    EDITED = 2
    GOLD = 4
    DISAGREES = 8
    UNALIGNED = 16
    BACKOFF = 32
    CORRECTED = 64
    """Edited, and not merely confirmed."""


METADATA = ""
"""Stands for a layer in the table ``labels``, to list the names of metadata."""
_CHANGED = Mark.EDITED | Mark.CORRECTED
_COLUMNS = {
    "verbs": "place certainty marks edited comment frame status lemma name",
    "slots": "place certainty marks slot filler status lemma name",
}
_FIRST_LAYERS = {*Predicate.FIELDS, *Argument.FIELDS}
"""Those whose columns every project has."""
_NO_VALUE = "''"


class Row(NamedTuple):
    """What a list shows of a sentence."""

    number: int
    id: str
    text: str
    status: SentenceStatus
    certainty: float | None
    """The least probability among the labels that only the model gave."""
    document: str


class Entry(NamedTuple):
    """A sentence's rows, made ready before its number is known."""

    summary: tuple[str, int, str, str, SentenceStatus, float | None]
    folded: str
    metadata: str | None
    """In JSON, under the names by which it is searched."""
    verbs: list[tuple[object, ...]]
    slots: list[tuple[object, ...]]
    layers: tuple[tuple[str, ...], tuple[str, ...]]
    """Those of verbs and those of arguments, whose values end each row."""
    labels: set[tuple[str, str]]


def certainty(labels: Iterable[Label]) -> float | None:
    chances = [each.probability for each in labels if each.user is None and each.gold is None]
    return min([each for each in chances if each is not None], default=None)


def filler_lemma(argument: Argument) -> str:
    return fold(split_predicate(argument.filler)[0].partition("/")[0])


def verb_labels(verb: Predicate) -> list[Label]:
    return [label for _, _, label in edits.labels(verb)]


def entry(sentence: Sentence, last_edit: int = 0) -> Entry:
    predicates = sentence.parses[0].predicates[:MAX_ITEMS] if sentence.parses else ()
    verbs: list[tuple[object, ...]] = []
    slots: list[tuple[object, ...]] = []
    certainties, edited = [], bool(sentence.parses and sentence.parses[0].chosen)
    scheme, found = scheme_of(sentence.language), set[tuple[str, str]]()
    of_verbs, of_arguments = layer_names(sentence, "verb"), layer_names(sentence, "argument")

    def read(item: Predicate | Argument, names: list[str]) -> tuple[list[Label], list[str], int]:
        labels = [item.label(name) for name in names]
        values = [label.value or "" for label in labels]
        found.update(zip(names, values, strict=True))
        return labels, values, _marks(names, labels, scheme)

    for number, verb in enumerate(predicates, 1):
        place, rejected = number << VERB_SHIFT, verb.status == "rejected"
        every_label, verb_values, marks = read(verb, of_verbs)
        shared = verb.status, fold(verb.lemma), verb.name, *verb_values
        backoff = Mark.BACKOFF * bool(verb.backoff)
        marks |= backoff | _CHANGED * bool(verb.removed)
        frame = ""
        for code, each in enumerate(() if rejected else verb.arguments[:MAX_ITEMS], place + 1):
            labels, values, own = read(each, of_arguments)
            own |= Mark.UNALIGNED * bool(each.note) | _CHANGED * each.added
            marks |= own
            every_label += labels
            frame += f" {each.slot} {' '.join(reversed(values))}"
            about = each.slot, filler_lemma(each)
            slots.append((code, certainty(labels), own | backoff, *about, *shared, *values))
        least = None if rejected else certainty(every_label)
        # A re-parse can give an accepted verb labels that nobody has seen.
        waiting = verb.status == "new" or (verb.status == "accepted" and least is not None)
        taught = last_edit if marks & Mark.EDITED and not rejected else 0
        marks |= Mark.WAITING * waiting
        verbs.append(
            (place, least, marks, taught, fold(verb.comment), f"{frame} ".lower(), *shared)
        )
        certainties.append(least)
        edited = edited or bool(marks & Mark.EDITED or verb.comment or verb.status != "new")
    least = min((each for each in certainties if each is not None), default=None)
    text = display_text(sentence)
    status = _status(sentence, predicates, edited, least)
    summary = sentence.document, sentence.position, sentence.id, text, status, least
    layers = tuple(of_verbs), tuple(of_arguments)
    metadata = {re.sub(r"\W+", "_", fold(name)).strip("_"): v for name, v in sentence.metadata}
    found.update((METADATA, name) for name in metadata)
    words = f" {fold(text)} ", json.dumps(metadata, ensure_ascii=False) if metadata else None
    return Entry(summary, *words, verbs, slots, layers, {each for each in found if each[1]})


def insert(db: Connection, number: int, rows: Entry) -> None:
    base, (of_verbs, of_arguments) = number << SENTENCE_SHIFT, rows.layers
    db.execute("INSERT INTO words VALUES (?, ?, ?)", (number, rows.folded, rows.metadata))
    tables = ("verbs", of_verbs, rows.verbs), ("slots", of_verbs + of_arguments, rows.slots)
    for table, layers, values in tables:
        for name in layers:
            if name not in _FIRST_LAYERS and column(db, table, name) == _NO_VALUE:
                db.execute(f"ALTER TABLE {table} ADD {_column(name)} TEXT DEFAULT ''")
        db.executemany(_insertion(table, layers), [(base, *row) for row in values])
    db.executemany("INSERT OR IGNORE INTO labels VALUES (?, ?)", rows.labels)


def column(db: Connection, table: str, layer: str) -> str:
    """SQL for a layer's value, even if no sentence has had one yet."""
    sql = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?"
    return _column(layer) if scalar(db, sql, table, f"label_{layer}") else _NO_VALUE


def values_of(db: Connection, layer: str) -> list[str]:
    """Each that any sentence has, or has had."""
    return [value for (value,) in db.execute("SELECT value FROM labels WHERE layer = ?", (layer,))]


def _column(layer: str) -> str:
    return '"label_' + layer.replace('"', '""') + '"'  # A file may bring a layer of any name.


@cache
def _insertion(table: str, layers: tuple[str, ...]) -> str:
    names = [*_COLUMNS[table].split(), *map(_column, layers)]
    return f"INSERT INTO {table} ({', '.join(names)}) VALUES (? + ?{', ?' * (len(names) - 1)})"


def delete(db: Connection, number: int) -> None:
    db.execute("DELETE FROM words WHERE number = ?", (number,))
    for table in ("verbs", "slots"):
        db.execute(f"DELETE FROM {table} WHERE {IN_SENTENCE}", (number,))


def _marks(names: list[str], labels: list[Label], scheme: Scheme) -> int:
    marks = 0
    for name, label in zip(names, labels, strict=True):
        if label.user is not None:
            offered = label.model if label.gold is None else label.gold
            marks |= Mark.EDITED if label.user == (offered or NO_LABEL) else _CHANGED
        if label.gold is not None:
            disagrees = any(each.disagrees(label) for each in scheme.layers if each.name == name)
            marks |= Mark.GOLD | Mark.DISAGREES * disagrees
    return marks


def _status(
    sentence: Sentence, verbs: tuple[Predicate, ...], edited: bool, least: float | None
) -> SentenceStatus:
    verdicts = {verb.status for verb in verbs}
    if "flagged" in verdicts:
        return "flagged"
    if sentence.error == edits.LEFT_OUT:
        return "removed"
    if not verbs:
        return "error" if sentence.error else "empty"
    if "new" not in verdicts and least is None:
        return "accepted"
    return "edited" if edited else "new"
