"""Counts of labels in named contexts, and the smoothing that turns them into probabilities."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from thetamap.core.learning.arrays import Floats


class ContextCounts:
    """A row of counts for each context, in the order of their names. Row 0 is all zeros."""

    def __init__(self, contexts: Sequence[str], matrix: NDArray[np.float32]) -> None:
        if len(matrix) != len(contexts) + 1:
            raise ValueError("the counts do not match their contexts")
        self.contexts, self.matrix = contexts, matrix
        self._rows = dict(zip(contexts, count(1)))

    @classmethod
    def tally(cls, entries: Iterable[tuple[str, int, float]], width: int) -> "ContextCounts":
        """From (context, column, amount)."""
        totals: dict[tuple[str, int], float] = defaultdict(float)
        for context, column, amount in entries:
            totals[context, column] += amount
        contexts = sorted({context for context, _ in totals})
        counts = cls(contexts, np.zeros((len(contexts) + 1, width), np.float32))
        for (context, column), amount in totals.items():
            counts.matrix[counts._rows[context], column] = amount
        return counts

    def __contains__(self, context: str) -> bool:
        return context in self._rows

    def __getitem__(self, contexts: Iterable[str]) -> Floats:
        row = self._rows.get
        return self.matrix[[row(context, 0) for context in contexts]]

    def without(self, part: "ContextCounts") -> "ContextCounts":
        """These counts, less some that they include."""
        matrix = np.vstack([self.matrix[:1], self.matrix[1:] - part[self.contexts]])
        return ContextCounts(self.contexts, matrix.clip(min=0))

    def plus(self, more: "ContextCounts") -> "ContextCounts":
        contexts = sorted({*self.contexts, *more.contexts})
        return ContextCounts(
            contexts, np.vstack([self.matrix[:1], self[contexts] + more[contexts]])
        )

    def below(self, prefix: str) -> Iterator[tuple[str, float]]:
        """The rest of each context that starts with `prefix`, and its total."""
        row = bisect_left(self.contexts, prefix)
        while row < len(self.contexts) and self.contexts[row].startswith(prefix):
            row += 1
            yield self.contexts[row - 1][len(prefix) :], float(self.matrix[row].sum())


def posterior_mean(prior: Floats, counts: Floats, strength: float) -> Floats:
    """The posterior mean, where the prior is worth `strength` observations.

    >>> posterior_mean(np.array([0.5, 0.5]), np.array([6.0, 0.0]), 2).tolist()
    [0.875, 0.125]
    """
    posterior: Floats = (counts + strength * prior) / (counts.sum(-1, keepdims=True) + strength)
    return posterior
