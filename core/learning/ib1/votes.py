"""How neighbours vote, and how a tie is broken."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from thetamap.core.learning.arrays import Floats, Integers
from thetamap.core.learning.ib1.search import NearPairs
from thetamap.core.learning.ib1.values import Metric

_TIE = 1e-12


@dataclass(frozen=True)
class VoteOptions:
    """The defaults are Morante and van den Bosch's: ``timbl -a0 -mS -w1 -k11 -dIL``."""

    metric: Metric = "divergence"
    k: int = 11
    """How many distinct distances vote."""
    votes: Literal["inverse-linear", "equal"] = "inverse-linear"


class Ballot:
    """The votes on a batch of queries. `found` must reach each one's k + 1 nearest distances.

    `labels` and `counts` are those of the stored instances, `totals` those of the labels.
    """

    def __init__(
        self,
        found: NearPairs,
        labels: Integers,
        counts: Integers,
        totals: Integers,
        options: VoteOptions,
    ) -> None:
        order = np.argsort(found.queries.astype(np.int64) << 32 | found.distances)
        self.found = queries, instances, distances = NearPairs(*(each[order] for each in found))
        self._labels, self._counts = labels[instances], counts[instances]
        self._label_count, self._options = len(totals), options
        new_query = np.diff(queries, prepend=-1) > 0
        self._starts = np.flatnonzero(new_query)
        ranks = np.cumsum(new_query | (np.diff(distances, prepend=-1) != 0))
        self._ranks = ranks - ranks[self._starts][queries]

        self.weights, sums = self._count(options.k)
        """Of each pair's vote."""
        leaders = _leaders(sums)
        if (tied := leaders.sum(axis=1) > 1).any():
            weights, wider = self._count(options.k + 1)
            settled = tied & (_leaders(wider).sum(axis=1) == 1)
            sums[settled], leaders[settled] = wider[settled], _leaders(wider)[settled]
            self.weights = np.where(settled[queries], weights, self.weights)
        # Labels are numbered in order of appearance, and argmax takes the first of equals.
        self.winners: Integers = (leaders * totals).argmax(axis=1)
        self.shares: Floats = sums / sums.sum(axis=1, keepdims=True)

    def _count(self, k: int) -> tuple[Floats, Floats]:
        queries, _, distances = self.found
        voting = self._ranks < k
        weights = voting.astype(float)
        if self._options.votes == "inverse-linear":
            nearest = distances[self._starts][queries]
            furthest = np.maximum.reduceat(distances * voting, self._starts)[queries]
            spread = furthest - nearest
            weights *= np.where(spread, (furthest - distances) / np.maximum(spread, 1), 1)
        weights *= self._counts
        cells = queries * self._label_count + self._labels
        sums = np.bincount(cells, weights, len(self._starts) * self._label_count)
        return weights, sums.reshape(-1, self._label_count).astype(float, copy=False)


def _leaders(sums: Floats) -> np.typing.NDArray[np.bool_]:
    leading: np.typing.NDArray[np.bool_] = sums >= sums.max(axis=1, keepdims=True) - _TIE
    return leading
