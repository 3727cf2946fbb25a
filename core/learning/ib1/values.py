"""What one feature contributes to a distance: its gain ratio, and how far its values lie apart."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Literal

import numpy as np

from thetamap.core.learning.arrays import Floats, Integers, encode

Metric = Literal["divergence", "mvdm", "overlap"]

_CACHED_DISTANCES = 2**21


def encode_columns(rows: Sequence[Sequence[str]]) -> tuple[list[list[str]], Integers]:
    """Each column's distinct values, and the codes (columns × rows).

    Going through the strings row by row is several times quicker than transposing them.
    """
    everything, codes = encode(chain.from_iterable(rows))
    values, codes = [], codes.reshape(len(rows), -1).T.copy()
    for column in codes:
        used = np.bincount(column) > 0
        values.append([everything[at] for at in np.flatnonzero(used).tolist()])
        column[:] = (np.cumsum(used) - 1)[column]
    return values, codes


def label_counts(codes: Integers, labels: Integers, values: int, label_count: int) -> Integers:
    """How often each value goes with each label."""
    pairs = codes.astype(np.int64) * label_count + labels
    return np.bincount(pairs, minlength=values * label_count).reshape(values, label_count)


def gain_ratio(counts: Integers) -> float:
    """
    >>> gain_ratio(np.array([[2, 0], [0, 2]])), gain_ratio(np.array([[1, 1], [1, 1]]))
    (1.0, 0.0)
    """
    split = _entropy(counts.sum(axis=1))
    gain = _entropy(counts.sum(axis=0)) + split - _entropy(counts)
    return gain / split if gain > 1e-12 else 0.0


def _entropy(counts: Integers) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-_xlogx(shares).sum())


def _xlogx(values: Floats) -> Floats:
    logarithms: Floats = np.log2(values + 1e-300)
    return values * logarithms


class ValueDistances:
    """The distances between a feature's values, in whole units, so that their sums are exact.

    Values that go with the labels in the same proportions cannot be told apart, and are of one
    kind. Most values are seen once, so there are far fewer kinds than values.
    """

    def __init__(self, counts: Integers, metric: Metric, unit: float) -> None:
        self.unit, self._metric = unit, metric
        totals = counts.sum(axis=1)
        seen = np.flatnonzero(totals)
        if metric == "overlap":
            kinds = np.arange(len(seen))
            self.size = len(seen)
        else:
            shares = counts[seen] / totals[seen, None]
            records = shares.view(f"V{shares.shape[1] * shares.itemsize}").ravel()
            _, first, kinds = np.unique(records, return_index=True, return_inverse=True)
            self.size = len(first)
            self._shares = np.ascontiguousarray(shares[first].T)
            self._own = _xlogx(self._shares)
        self.kinds = np.full(len(counts) + 1, self.size, np.int32)
        """Of each value. Unseen values, and the code -1, are of the kind `size`."""
        self.kinds[seen] = kinds
        self.row = lru_cache(max(1, _CACHED_DISTANCES // self.size))(self._row)

    def table(self, kinds: Integers) -> Integers:
        """From every kind (rows) to each of these (columns)."""
        wanted = kinds.tolist()
        if len(set(wanted)) == 1:
            return self.row(wanted[0])[:, None]
        return np.array([self.row(kind) for kind in wanted]).T

    def _row(self, kind: int) -> Integers:
        if kind == self.size or self._metric == "overlap":
            distances = (np.arange(self.size) != kind).astype(float)
        else:
            # Both metrics are 1 less a sum over just the labels that the two values share.
            labels = np.flatnonzero(self._shares[:, kind])
            theirs = self._shares[labels]
            ours = theirs[:, kind, None]
            if self._metric == "mvdm":
                distances = 1 - np.minimum(ours, theirs).sum(axis=0)
            else:
                shared = _xlogx(ours + theirs) - self._own[labels] - _xlogx(ours)
                distances = 1 - shared.sum(axis=0) / 2
        row: Integers = np.rint(distances * self.unit).astype(np.int32)
        return row
