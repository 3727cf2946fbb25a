"""Instances as rows of strings, and features that are conjunctions of others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from sys import intern

from thetamap.core.progress import Progress, in_batches, silent

FeatureRow = tuple[str, ...]

_PIECE = 2000
JOIN = " | "
"""Between the values of a conjunction, which is a feature with a name such as "side + voice"."""


def parts_of(feature: str) -> list[str]:
    return feature.split(" + ")


def atoms_of(features: Iterable[str]) -> list[str]:
    """
    >>> atoms_of(["side + voice", "side"])
    ['side', 'voice']
    """
    return list(dict.fromkeys(part for feature in features for part in parts_of(feature)))


def narrowed(
    rows: Sequence[FeatureRow], names: Sequence[str], wanted: Sequence[str]
) -> list[FeatureRow]:
    """Rows of the features wanted, from rows of the single features named."""
    if not rows or not wanted:
        return [()] * len(rows)
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    made = (
        columns.get(feature)
        or map(
            intern, map(JOIN.join, zip(*map(columns.__getitem__, parts_of(feature)), strict=True))
        )
        for feature in wanted
    )
    return list(zip(*made, strict=True))


def in_pieces(rows: Sequence[FeatureRow], progress: Progress) -> Iterator[Sequence[FeatureRow]]:
    """Few enough at a time to stay in the processor's cache, and for a quick cancel."""
    return in_batches(rows, _PIECE, "Storing instances", progress)


@dataclass(frozen=True)
class Instances:
    """Labelled rows, with the names of their features and the document of each."""

    names: tuple[str, ...]
    rows: list[FeatureRow]
    labels: list[str]
    documents: list[int]

    def only(self, names: Sequence[str], progress: Progress = silent) -> list[FeatureRow]:
        pieces = in_pieces(self.rows, progress)
        return [row for piece in pieces for row in narrowed(piece, self.names, names)]
