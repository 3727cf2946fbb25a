"""From a verdict to the neighbours, features and weights that produced it."""

import math
from collections.abc import Mapping, Sequence

from thetamap.core.ancora.features.clause_view import ABSENT
from thetamap.core.ancora.features.pool import JOIN, Row, narrowed, parts_of
from thetamap.core.ancora.verdicts import Verdict
from thetamap.core.learning.ib1.explanation import (
    Difference,
    LabelVotes,
    Match,
    Neighbour,
    Reason,
    Share,
)
from thetamap.core.learning.ib1.learner import IB1, Voter

_SHARES, _REASONS = 6, 12
_LEAST_SHARE = 0.005
_NAMING = ("verb lemma", "verb form", "voice", "function", "marker", "preposition", "head lemma")


def decision_of(verdict: Verdict, argument: int | None, title: str) -> LabelVotes:
    classifier, (neighbours, linear, _) = verdict.classifier, verdict.opinions
    label = verdict.label
    shares = [
        Share(
            name,
            float(verdict.probabilities[at]),
            float(neighbours[verdict.place, at]),
            None if linear is None else float(linear[verdict.place, at]),
        )
        for at, name in enumerate(classifier.labels)
    ]
    shares.sort(key=lambda share: (share.label != label, -share.probability))
    rival = shares[1].label if len(shares) > 1 and shares[1].probability else None
    shown = (
        share
        for share in shares[:_SHARES]
        if share.label == rival or max(share.probability, share.neighbours) >= _LEAST_SHARE
    )
    [row] = classifier.memory_rows([verdict.row])
    voters = classifier.memory.neighbours(row)
    return LabelVotes(
        argument,
        title,
        label,
        rival,
        tuple(shown),
        tuple(_neighbour(each, row, classifier.features) for each in voters),
        _matches(voters, row, classifier.features, classifier.memory.weights.tolist()),
        _reasons(verdict, label, rival) if rival else (),
    )


def decision_by_votes(
    memory: IB1,
    row: Mapping[str, str],
    argument: int | None,
    title: str,
    shares: Mapping[str, float],
) -> LabelVotes:
    """For IB1 alone. `row` names its features, and `shares` are the labels' probabilities."""
    features, values = list(row), tuple(row.values())
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)[:_SHARES]
    voters = memory.neighbours(values)
    return LabelVotes(
        argument,
        title,
        ranked[0],
        next(iter(ranked[1:]), None),
        tuple(Share(label, shares[label], shares[label], None) for label in ranked),
        tuple(_neighbour(each, values, features) for each in voters),
        _matches(voters, values, features, memory.weights.tolist()),
        (),
    )


def _neighbour(stored: Voter, row: Row, features: Sequence[str]) -> Neighbour:
    values: dict[str, str] = {}
    for feature, value in zip(features, stored.values, strict=True):
        values.update(zip(parts_of(feature), value.split(JOIN), strict=False))
    naming = dict.fromkeys(values.get(name, ABSENT) for name in _NAMING)
    differences = [
        Difference(*each)
        for each in zip(features, stored.values, row, stored.parts, strict=True)
        if each[1] != each[2]
    ]
    return Neighbour(
        " · ".join(value for value in naming if value not in (ABSENT, "active")),
        stored.label,
        stored.distance,
        stored.vote,
        stored.count,
        tuple(sorted(differences, key=lambda each: -each.distance)),
    )


def _matches(
    voters: Sequence[Voter], row: Row, features: Sequence[str], weights: Sequence[float]
) -> tuple[Match, ...]:
    total = sum(each.vote for each in voters)
    matches = (
        Match(
            name,
            value,
            weight,
            sum(each.vote for each in voters if each.values[at] == value) / total,
        )
        for at, (name, value, weight) in enumerate(zip(features, row, weights, strict=True))
    )
    return tuple(sorted(matches, key=lambda each: -each.weight))


def _reasons(verdict: Verdict, label: str, rival: str) -> tuple[Reason, ...]:
    classifier, reasons = verdict.classifier, []
    if classifier.linear:
        weights = classifier.linear.reasons(verdict.row, classifier.maker.names, label, rival)
        [values] = narrowed([verdict.row], classifier.maker.names, list(weights))
        for (name, weight), value in zip(weights.items(), values, strict=True):
            reasons.append(Reason(f"{name}: {value}", float(weight)))
    if verdict.context is not None:
        ours, theirs = (verdict.context[classifier.labels.index(each)] for each in (label, rival))
        if ours and theirs and ours != theirs:
            reasons.append(Reason("fit with the rest of the clause", math.log(ours / theirs)))
    return tuple(sorted(reasons, key=lambda each: -abs(each.weight))[:_REASONS])
