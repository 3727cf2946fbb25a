"""IB1, the k-nearest-neighbour learner of TiMBL, on rows of strings."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import repeat
from typing import Any, Self

import numpy as np

from thetamap.core.learning.arrays import Floats, Integers, encode
from thetamap.core.learning.ib1.search import Index, NearPairs
from thetamap.core.learning.ib1.values import (
    ValueDistances,
    encode_columns,
    gain_ratio,
    label_counts,
)
from thetamap.core.learning.ib1.votes import Ballot, VoteOptions

UNITS = 2**31 - 2**16
"""The greatest possible distance is this many units, which leaves room for rounding."""
_MOST_VOTERS = 100


@dataclass(frozen=True)
class Voter:
    """A neighbour that voted."""

    values: tuple[str, ...]
    label: str
    count: int
    """Of the training instances that the metric cannot tell from it."""
    distance: float
    vote: float
    """Its share of all votes."""
    parts: tuple[float, ...]
    """What each feature adds to the distance."""


class IB1:
    """
    >>> rows = [("suj", "Ana"), ("suj", "Luis"), ("cd", "pan"), ("cd", "Ana")]
    >>> IB1(rows, ["agt", "agt", "pat", "pat"]).predict([("cd", "Eva")])
    ['pat']
    """

    def __init__(
        self,
        rows: Sequence[Sequence[str]],
        labels: Sequence[str],
        options: VoteOptions | None = None,
    ) -> None:
        if len(rows) != len(labels) or len(set(map(len, rows))) != 1 or not rows[0]:
            raise ValueError("IB1 needs a label for each row, and rows of the same features")
        self._fit(*encode_columns(rows), *encode(labels), options or VoteOptions())

    def _fit(
        self,
        values: list[list[str]],
        codes: Integers,
        labels: list[str],
        answers: Integers,
        options: VoteOptions,
    ) -> None:
        self.labels, self.options = tuple(labels), options
        self._values, self._codes, self._answers = values, codes, answers
        self._places = [{value: at for at, value in enumerate(each)} for each in values]
        tables = [
            label_counts(row, answers, len(each), len(labels))
            for row, each in zip(codes, values, strict=True)
        ]
        self.weights = np.array([gain_ratio(counts) for counts in tables])
        self._scale = UNITS / (self.weights.sum() or 1)
        self._features = [
            ValueDistances(counts, options.metric, weight * self._scale)
            for counts, weight in zip(tables, self.weights, strict=True)
        ]
        self._index = Index(self._kinds(codes), answers, self._features)
        self._stored_answers = answers[self._index.originals]
        self._totals = np.bincount(answers)

    def only(self, places: Sequence[int]) -> Self:
        """The same memory with just some of its features."""
        learner = type(self).__new__(type(self))
        values, codes = [self._values[at] for at in places], self._codes[list(places)]
        learner._fit(values, codes, list(self.labels), self._answers, self.options)
        return learner

    def __len__(self) -> int:
        return len(self._answers)

    def predict(self, rows: Sequence[Sequence[str]]) -> list[str]:
        return [self.labels[winner] for winner in self.classify(rows)[0]]

    def classify(self, rows: Sequence[Sequence[str]]) -> tuple[Integers, Floats]:
        """Each row's winner, as a place in `labels`, and every label's share of its votes."""
        winners, shares = np.zeros(len(rows), int), np.zeros((len(rows), len(self.labels)))
        for batch, found in self._index.search(self._encode(rows), self.options.k + 1):
            ballot = self._ballot(found)
            winners[batch], shares[batch] = ballot.winners, ballot.shares
        return winners, shares

    def neighbours(self, row: Sequence[str]) -> list[Voter]:
        """The nearest of those that voted on this row, nearest first."""
        kinds = self._encode([row])
        [(_, found)] = self._index.search(kinds, self.options.k + 1)
        ballot = self._ballot(found)
        rows = [each.row(int(kind)) for each, kind in zip(self._features, kinds[:, 0], strict=True)]
        voters = []
        for at in np.flatnonzero(ballot.weights)[:_MOST_VOTERS]:
            instance = ballot.found.instances[at]
            original = self._index.originals[instance]
            codes = self._codes[:, original]
            pairs = zip(rows, self._kinds(codes), strict=True)
            voters.append(
                Voter(
                    tuple(each[code] for each, code in zip(self._values, codes, strict=True)),
                    self.labels[self._answers[original]],
                    int(self._index.counts[instance]),
                    float(ballot.found.distances[at] / self._scale),
                    float(ballot.weights[at] / ballot.weights.sum()),
                    tuple(float(distances[kind] / self._scale) for distances, kind in pairs),
                )
            )
        return voters

    def dump(self) -> tuple[dict[str, Any], dict[str, Integers]]:
        """JSON data and arrays, as an archive takes them."""
        data = {"values": self._values, "labels": self.labels, "options": asdict(self.options)}
        rows = [*self._codes, self._answers]
        arrays = {f"{at}": row.astype(np.min_scalar_type(row.max())) for at, row in enumerate(rows)}
        return data, arrays

    @classmethod
    def load(cls, data: Mapping[str, Any], arrays: Mapping[str, Integers]) -> Self:
        learner = cls.__new__(cls)
        rows = np.array([arrays[f"{at}"] for at in range(len(data["values"]) + 1)], np.int32)
        options = VoteOptions(**data["options"])
        learner._fit(data["values"], rows[:-1], data["labels"], rows[-1], options)
        return learner

    def _ballot(self, found: NearPairs) -> Ballot:
        return Ballot(found, self._stored_answers, self._index.counts, self._totals, self.options)

    def _kinds(self, codes: Integers) -> Integers:
        return np.array([each.kinds[row] for each, row in zip(self._features, codes, strict=True)])

    def _encode(self, rows: Sequence[Sequence[str]]) -> Integers:
        if not rows:
            return np.zeros((len(self._places), 0), np.int32)
        columns = zip(self._places, zip(*rows, strict=True), strict=True)
        codes = [list(map(places.get, column, repeat(-1))) for places, column in columns]
        return self._kinds(np.array(codes))
