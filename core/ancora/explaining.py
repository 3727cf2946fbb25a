"""From a verdict to the neighbours, features and weights that produced it."""

import math
from collections.abc import Mapping
from dataclasses import replace

from thetamap.core.ancora.features.clause_view import ABSENT
from thetamap.core.ancora.verdicts import Verdict
from thetamap.core.learning.ib1.explanation import LabelVotes, Share, explain_votes
from thetamap.core.learning.reasons import Reason
from thetamap.core.learning.rows import narrowed

_REASONS = 12
_LEAST_SHARE = 0.005
_NAMING = ("verb lemma", "verb form", "voice", "function", "marker", "preposition", "head lemma")


def explain_verdict(verdict: Verdict, argument: int | None, title: str) -> LabelVotes:
    classifier, (neighbours, linear, _) = verdict.classifier, verdict.opinion
    label = verdict.label
    shares = [
        Share(
            name,
            float(verdict.probabilities[at]),
            float(neighbours[at]),
            None if linear is None else float(linear[at]),
        )
        for at, name in enumerate(classifier.labels)
    ]
    shares.sort(key=lambda share: (share.label != label, -share.probability))
    shares[2:] = (e for e in shares[2:] if max(e.probability, e.neighbours) >= _LEAST_SHARE)
    [row] = classifier.memory_rows([verdict.row])
    named = dict(zip(classifier.features, row, strict=True))
    votes = explain_votes(classifier.memory, named, shares, argument, title, _caption)
    return replace(votes, reasons=_reasons(verdict, label, votes.rival)) if votes.rival else votes


def _caption(values: Mapping[str, str]) -> str:
    naming = dict.fromkeys(values.get(name, ABSENT) for name in _NAMING)
    return " · ".join(value for value in naming if value not in (ABSENT, "active"))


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
