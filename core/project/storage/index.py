"""The rows that lists, searches and counts read, so that they never decode a record."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Literal, NamedTuple

from thetamap.core.graph import split_predicate
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.wording import display_text, fold
from thetamap.core.project.places import IN_SENTENCE, MAX_ITEMS, SENTENCE_SHIFT, VERB_SHIFT
from thetamap.core.project.storage.sql import Connection
from thetamap.core.records import NO_LABEL, Argument, Label, Predicate, Sentence
from thetamap.core.schemes import Scheme, scheme_of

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


_CHANGED = Mark.EDITED | Mark.CORRECTED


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
    verbs: list[tuple[object, ...]]
    slots: list[tuple[object, ...]]


def certainty(labels: Iterable[Label]) -> float | None:
    undecided = (each for each in labels if each.user is None and each.gold is None)
    return min(
        (each.probability for each in undecided if each.probability is not None), default=None
    )


def filler_lemma(argument: Argument) -> str:
    return fold(split_predicate(argument.filler)[0].partition("/")[0])


def verb_labels(verb: Predicate) -> list[Label]:
    return [label for _, _, label in edits.labels(verb)]


def entry(sentence: Sentence, last_edit: int = 0) -> Entry:
    predicates = sentence.parses[0].predicates[:MAX_ITEMS] if sentence.parses else ()
    verbs: list[tuple[object, ...]] = []
    slots: list[tuple[object, ...]] = []
    certainties, edited = [], bool(sentence.parses and sentence.parses[0].chosen)
    scheme = scheme_of(sentence.language)
    for number, verb in enumerate(predicates, 1):
        place = number << VERB_SHIFT
        rejected = verb.status == "rejected"
        shared = verb.status, fold(verb.lemma), verb.name, verb.verb_class.value or ""
        backoff = Mark.BACKOFF * bool(verb.backoff)
        marks = _marks(verb, scheme) | backoff | _CHANGED * bool(verb.removed)
        arguments = () if rejected else verb.arguments[:MAX_ITEMS]
        for code, each in enumerate(arguments, place + 1):
            pair = each.propbank, each.role
            own = _marks(each, scheme) | Mark.UNALIGNED * bool(each.note) | _CHANGED * each.added
            marks |= own
            filler = filler_lemma(each)
            values = each.role.value or "", each.propbank.value or "", each.slot, filler
            slots.append((code, certainty(pair), own | backoff, *shared, *values))
        least = None if rejected else certainty(verb_labels(verb))
        # A re-parse can give an accepted verb labels that nobody has seen.
        waiting = verb.status == "new" or (verb.status == "accepted" and least is not None)
        taught = last_edit if marks & Mark.EDITED and not rejected else 0
        frame = "".join(
            f" {a.slot} {a.role.value or ''} {a.propbank.value or ''}" for a in arguments
        )
        marks |= Mark.WAITING * waiting
        verbs.append(
            (place, least, marks, *shared, taught, fold(verb.comment), f"{frame} ".lower())
        )
        certainties.append(least)
        edited = edited or bool(marks & Mark.EDITED or verb.comment or verb.status != "new")
    least = min((each for each in certainties if each is not None), default=None)
    text = display_text(sentence)
    status = _status(sentence, predicates, edited, least)
    summary = sentence.document, sentence.position, sentence.id, text, status, least
    return Entry(summary, f" {fold(text)} ", verbs, slots)


def insert(db: Connection, number: int, rows: Entry) -> None:
    base = number << SENTENCE_SHIFT
    db.execute("INSERT INTO words VALUES (?, ?)", (number, rows.folded))
    for table, values in (("verbs", rows.verbs), ("slots", rows.slots)):
        if values:
            sql = f"INSERT INTO {table} VALUES (? + ?{', ?' * (len(values[0]) - 1)})"
            db.executemany(sql, [(base, *row) for row in values])
    db.executemany("INSERT OR IGNORE INTO classes VALUES (?)", {row[6:7] for row in rows.verbs})


def delete(db: Connection, number: int) -> None:
    db.execute("DELETE FROM words WHERE number = ?", (number,))
    for table in ("verbs", "slots"):
        db.execute(f"DELETE FROM {table} WHERE {IN_SENTENCE}", (number,))


def _marks(item: Predicate | Argument, scheme: Scheme) -> int:
    marks = 0
    for layer in scheme.on("verb" if isinstance(item, Predicate) else "argument"):
        label = item.label(layer.name)
        if label.user is not None:
            offered = label.model if label.gold is None else label.gold
            marks |= Mark.EDITED if label.user == (offered or NO_LABEL) else _CHANGED
        if label.gold is not None:
            marks |= Mark.GOLD | Mark.DISAGREES * layer.disagrees(label)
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
