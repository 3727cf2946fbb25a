"""Tying a verb's slots to the spans that a corpus annotates for it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from thetamap.core.english.slots.extract import Slot, Verb
from thetamap.core.records import AnnotatedSpan, Proposition, Span, overlap, starts_in

Method = Literal["heads", "published"]

NO_PARSE = "the sentence has no parse"
NO_EP = "the verb has no EP, as an auxiliary or adjective has none"
OUTSIDE = "the slot's head lies in no annotated span"
CROSSING = "the slot's words do not all lie inside one annotated span"
MODIFIER_SPAN = "the span is an ARGM, and the slot is one of ARG1 to ARG3"
TAKEN = "another slot has the annotated span"


class Alignment(Struct):
    """For each slot of a verb, its annotated span or else the reason that it has none."""

    verb: Verb
    proposition: Proposition
    spans: list[AnnotatedSpan | None]
    notes: list[str]
    usable: bool
    """Whether the method takes this as a training instance."""


def find_verb(verbs: Sequence[Verb], proposition: Proposition) -> Verb | None:
    return next((verb for verb in verbs if overlap(verb.span, proposition.span)), None)


def align(verb: Verb, proposition: Proposition, method: Method = "heads") -> Alignment:
    """By heads, each slot stands alone. As published, all of a verb's slots align or none."""
    spans: list[AnnotatedSpan | None] = []
    notes = []
    for slot in verb.slots:
        found = span_at(proposition, slot.head)
        notes.append(_obstacle(verb, slot, found, found in spans, method) if found else OUTSIDE)
        spans.append(None if notes[-1] else found)
    failed = any(note and not slot.path for slot, note in zip(verb.slots, notes, strict=True))
    return Alignment(verb, proposition, spans, notes, method == "heads" or not failed)


def span_at(proposition: Proposition, head: Span | None) -> AnnotatedSpan | None:
    """The annotated span that a head starts in. Of nested ones, the innermost."""
    holders = [
        (end - start, at)
        for at, argument in enumerate(proposition.arguments)
        for start, end in argument.spans
        if head and start <= head[0] < end
    ]
    return proposition.arguments[min(holders)[1]] if holders else None


def is_numbered(label: str | None) -> bool:
    return label is not None and label[3:].isdigit()


def _obstacle(verb: Verb, slot: Slot, found: AnnotatedSpan, taken: bool, method: Method) -> str:
    """Why a slot whose head lies in a span may not have it, if there is a reason."""
    if method == "heads":
        # The grammar may split a small clause in two ARGn; a modifier inside one is no argument.
        own = slot.via is None and not slot.path
        return TAKEN if taken and not own and is_numbered(found.propbank) else ""
    if not all(starts_in(word, found.spans) for word in verb.words.inside(slot.span)):
        return CROSSING
    if slot.name in ("ARG1", "ARG2", "ARG3") and (found.propbank or "").startswith("ARGM"):
        return MODIFIER_SPAN
    return TAKEN if taken else ""
