"""Holding labelled English sentences against their annotation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from thetamap.core.english.slots.alignment import is_numbered, span_at
from thetamap.core.measures import Matches, Tally, percent
from thetamap.core.records import Label, Predicate, Proposition, Sentence, Span, overlap

BINS = 10


class ScoredLabel(NamedTuple):
    lemma: str
    gold: str
    predicted: str
    probability: float

    @property
    def right(self) -> bool:
        return self.gold == self.predicted


@dataclass
class EnglishScores:
    roles: list[ScoredLabel] = field(default_factory=list)
    """Of the ARGn slots whose head lies in a span with a VerbNet role."""
    propbank: list[ScoredLabel] = field(default_factory=list)
    """Of the ARGn slots whose head lies in a span with a numbered label."""
    classes: list[ScoredLabel] = field(default_factory=list)
    arguments: Tally = field(default_factory=Tally)
    """The numbered arguments of verbs with a class, aligned or not."""
    in_parsed: Tally = field(default_factory=Tally)
    """The same, but only in the sentences that have a parse."""
    modifiers: Tally = field(default_factory=Tally)
    """The ARGMs of the same verbs."""

    def add(self, proposition: Proposition, verb: Predicate | None, has_parse: bool) -> None:
        if proposition.verb_class and has_parse:
            _match(self.in_parsed, proposition, verb, numbered=True)
        if proposition.verb_class:
            _match(self.arguments, proposition, verb, numbered=True)
            _match(self.modifiers, proposition, verb, numbered=False)
        if verb is None:
            return
        if proposition.verb_class:
            self.classes.append(judge(verb.lemma, proposition.verb_class, verb.verb_class))
        for slot in verb.arguments:
            span = span_at(proposition, slot.head)
            if span and slot.via is None and not slot.understood:
                if span.role:
                    self.roles.append(judge(verb.lemma, span.role, slot.role))
                if span.propbank and is_numbered(span.propbank):
                    self.propbank.append(judge(verb.lemma, span.propbank, slot.propbank))


def score(labelled: Iterable[Sentence]) -> EnglishScores:
    """Of the model's labels in the first readings. A verb that they lack counts against them."""
    scores = EnglishScores()
    for sentence in labelled:
        for proposition in sentence.annotation:
            scores.add(proposition, verb_at(sentence, proposition.span), bool(sentence.parses))
    return scores


def verb_at(sentence: Sentence, word: Span) -> Predicate | None:
    verbs = sentence.parses[0].predicates if sentence.parses else ()
    return next((v for v in verbs if overlap(v.span, word)), None)


def judge(lemma: str, gold: str, label: Label) -> ScoredLabel:
    return ScoredLabel(lemma, gold, label.model or "none", label.probability or 0.0)


def accuracy(judgements: Sequence[ScoredLabel]) -> float | None:
    return percent(sum(each.right for each in judgements), len(judgements))


def by_label(judgements: Sequence[ScoredLabel]) -> dict[str, Matches]:
    """The commonest gold label first."""
    tally = Tally()
    for each in judgements:
        tally.add(each.gold, each.predicted)
    return {label: tally.measures(label) for label, _ in tally.gold.most_common()}


def reliability(judgements: Sequence[ScoredLabel]) -> list[tuple[int, float, float]]:
    """For each tenth of the range that has labels: their number, mean probability and accuracy."""
    chances = np.array([each.probability for each in judgements])
    right = np.array([each.right for each in judgements])
    bins = (chances * BINS).astype(int).clip(max=BINS - 1)
    members = (bins == each for each in np.unique(bins))
    return [(int(m.sum()), float(chances[m].mean()), float(right[m].mean())) for m in members]


def calibration_error(judgements: Sequence[ScoredLabel]) -> float | None:
    """
    >>> calibration_error([ScoredLabel("go", "a", "a", 0.75), ScoredLabel("go", "a", "b", 0.75)])
    0.25
    """
    gaps = sum(count * abs(chance - share) for count, chance, share in reliability(judgements))
    return gaps / len(judgements) if judgements else None


def _match(tally: Tally, proposition: Proposition, verb: Predicate | None, numbered: bool) -> None:
    """A prediction is right if its head starts in a span with its label. Each counts once."""
    wanted = [
        a for a in proposition.arguments if a.propbank and is_numbered(a.propbank) == numbered
    ]
    for slot in verb.arguments if verb else ():
        label = slot.propbank.model
        span = span_at(proposition, slot.head)
        if label and is_numbered(label) == numbered and not (span and span.source == "model"):
            is_right = span in wanted and span and span.propbank == label
            tally.add(label if is_right else None, label)
            if is_right and span:
                wanted.remove(span)
    for missed in wanted:
        tally.add(missed.propbank)
