"""Why a Spanish or Catalan verb got its labels, as plain records."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Share:
    label: str
    probability: float
    """In the end, given the clause's other labels."""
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
    """Its verb, function, preposition and head, as far as its features keep them."""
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
class Reason:
    text: str
    weight: float
    """Log odds for the label against its rival."""


@dataclass(frozen=True)
class LabelVotes:
    argument: int | None
    """Its place among the predicate's arguments; None for the verb's class."""
    title: str
    label: str
    rival: str | None
    shares: tuple[Share, ...]
    neighbours: tuple[Neighbour, ...]
    features: tuple[Match, ...]
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class VoteExplanation:
    decisions: tuple[LabelVotes, ...]
