"""Comparing the labelled readings of a sentence. Readings are named by their positions."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from thetamap.core.pipeline.readings.contrasts import Decision as Decision
from thetamap.core.pipeline.readings.contrasts import decisions as decisions
from thetamap.core.records import Parse, Sentence, replace

EVIDENCE_WEIGHT = 0.1
"""Chosen on WSJ 19 by ``thetamap evaluate readings``."""


class LabelPosition(NamedTuple):
    """A position in `Parse.predicates`, and one in its `arguments` or None for the verb."""

    predicate: int
    argument: int | None


def combined_score(parse: Parse, weight: float = EVIDENCE_WEIGHT) -> float | None:
    """The parser's score plus the networks' weighted evidence."""
    return None if parse.score is None else parse.score + weight * (parse.evidence or 0.0)


def ranking(sentence: Sentence, weight: float = EVIDENCE_WEIGHT) -> list[int]:
    """The readings by combined score, best first; as they are unless all have a score."""
    scores = [s for p in sentence.parses if (s := combined_score(p, weight)) is not None]
    order = list(range(len(sentence.parses)))
    return sorted(order, key=lambda i: -scores[i]) if len(scores) == len(order) else order


def rerank(sentence: Sentence, weight: float = EVIDENCE_WEIGHT) -> Sentence:
    """The sentence with its parses in the order of `ranking`, but a person's choice first."""
    ranked = (sentence.parses[i] for i in ranking(sentence, weight))
    return replace(sentence, parses=tuple(sorted(ranked, key=lambda parse: not parse.chosen)))


def fold(sentence: Sentence, among: Iterable[int] | None = None) -> list[list[int]]:
    """Group the readings that have the same classes and roles, keeping their order."""
    groups: dict[Hashable, list[int]] = {}
    for reading in range(len(sentence.parses)) if among is None else among:
        labels = _labels(sentence.parses[reading])
        groups.setdefault(frozenset(labels.values()), []).append(reading)
    return list(groups.values())


def differences(one: Parse, other: Parse) -> tuple[set[LabelPosition], set[LabelPosition]]:
    """For each of two readings, its classes and roles that the other lacks."""
    ours, theirs = _labels(one), _labels(other)
    shared = set(ours.values()) & set(theirs.values())
    return (
        {place for place, fact in ours.items() if fact not in shared},
        {place for place, fact in theirs.items() if fact not in shared},
    )


def narrow(
    sentence: Sentence, accepted: Iterable[Decision] = (), rejected: Iterable[Decision] = ()
) -> list[int]:
    """The readings that make every accepted decision and no rejected one."""
    left = set(range(len(sentence.parses)))
    left.intersection_update(*(decision.readings for decision in accepted))
    left.difference_update(*(decision.readings for decision in rejected))
    return sorted(left)


def _labels(parse: Parse) -> dict[LabelPosition, Hashable]:
    facts: dict[LabelPosition, Hashable] = {}
    for i, predicate in enumerate(parse.predicates):
        verb = predicate.lemma, predicate.span and predicate.span[0]
        facts[LabelPosition(i, None)] = verb, predicate.verb_class.value
        for j, argument in enumerate(predicate.arguments):
            labels = argument.role.value, argument.propbank.value
            if any(labels):
                head = argument.head[0] if argument.head else argument.filler
                facts[LabelPosition(i, j)] = verb, head, labels
    return facts
