"""Counting what a model gets right, and the tables that evaluations give."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

ReportRow = tuple[str | int | float | None, ...]


class ReportTable(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: Sequence[ReportRow]


def percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None


class Matches(NamedTuple):
    """In percent. A measure of nothing at all is None."""

    annotated: int
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass
class Tally:
    """How often each label was annotated, predicted, and both."""

    gold: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)

    def add(self, gold: str | None = None, predicted: str | None = None) -> None:
        """One item. None is for an item that the annotation, or the model, does not have."""
        if gold is not None:
            self.gold[gold] += 1
            self.right[gold] += gold == predicted
        if predicted is not None:
            self.predicted[predicted] += 1

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.gold + other.gold, self.predicted + other.predicted, self.right + other.right
        )

    def measures(self, label: str | None = None) -> Matches:
        """Of one label, or of all.

        >>> Tally(Counter(a=4), Counter(a=1), Counter(a=1)).measures()
        Matches(annotated=4, precision=100.0, recall=25.0, f1=40.0)
        """
        gold, predicted, right = (
            each.total() if label is None else each[label]
            for each in (self.gold, self.predicted, self.right)
        )
        f1 = percent(2 * right, gold + predicted)
        return Matches(gold, percent(right, predicted), percent(right, gold), f1)

    @property
    def f1(self) -> float | None:
        return self.measures().f1
