"""Why IB1 gave a label: the neighbours that voted, and what they have in common with the row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from thetamap.core.learning.ib1.learner import IB1, Voter
from thetamap.core.learning.reasons import Reason
from thetamap.core.learning.rows import JOIN, FeatureRow, parts_of


@dataclass(frozen=True)
class Share:
    label: str
    probability: float
    """In the end, after all else that the caller weighed in."""
    neighbours: float
    linear: float | None


@dataclass(frozen=True)
class Difference:
    feature: str
    theirs: str
    ours: str
    distance: float


@dataclass(frozen=True)
class Neighbour:
    text: str
    """A few of its values, by which a person can tell what it is."""
    label: str
    distance: float
    vote: float
    """Its share of all the neighbours' votes."""
    count: int
    differences: tuple[Difference, ...]


@dataclass(frozen=True)
class Match:
    feature: str
    value: str
    weight: float
    """The feature's gain ratio."""
    agreement: float
    """The share of the vote that came from neighbours with the same value."""


@dataclass(frozen=True)
class LabelVotes:
    item: int | None
    """The caller's number for what was labelled."""
    title: str
    label: str
    rival: str | None
    shares: tuple[Share, ...]
    neighbours: tuple[Neighbour, ...]
    features: tuple[Match, ...]
    reasons: tuple[Reason, ...] = ()
    """Of any other learner that had a say."""


@dataclass(frozen=True)
class VoteExplanation:
    decisions: tuple[LabelVotes, ...]


MAX_SHARES = 6
Caption = Callable[[Mapping[str, str]], str]
"""Makes `Neighbour.text` of the value of each single feature."""


def explain_votes(
    memory: IB1,
    row: Mapping[str, str],
    shares: Sequence[Share],
    item: int | None,
    title: str,
    caption: Caption,
) -> LabelVotes:
    """`row` names its features. Of the `shares`, the winner's is first, and then its rival's."""
    features, values = list(row), tuple(row.values())
    voters = memory.neighbours(values)
    return LabelVotes(
        item,
        title,
        shares[0].label,
        shares[1].label if shares[1:] and shares[1].probability else None,
        tuple(shares[:MAX_SHARES]),
        tuple(_neighbour(each, values, features, caption) for each in voters),
        _matches(voters, values, features, memory.weights.tolist()),
    )


def _neighbour(
    voter: Voter, row: FeatureRow, features: Sequence[str], caption: Caption
) -> Neighbour:
    values: dict[str, str] = {}
    for feature, value in zip(features, voter.values, strict=True):
        values.update(zip(parts_of(feature), value.split(JOIN), strict=False))
    differences = [
        Difference(*each)
        for each in zip(features, voter.values, row, voter.parts, strict=True)
        if each[1] != each[2]
    ]
    return Neighbour(
        caption(values),
        voter.label,
        voter.distance,
        voter.vote,
        voter.count,
        tuple(sorted(differences, key=lambda each: -each.distance)),
    )


def _matches(
    voters: Sequence[Voter], row: FeatureRow, features: Sequence[str], weights: Sequence[float]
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
