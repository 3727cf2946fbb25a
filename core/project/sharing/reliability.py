"""How far people agree on items with nominal values: Cohen's kappa and Krippendorff's alpha.

nltk has both, and the tests hold these to its results. It is too slow to resample with.
"""

from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
_MISSING = -1

Interval = tuple[float, float]


class Reliability(NamedTuple):
    """A figure is None where it is undefined, as when everybody always gave one value."""

    observed: float | None = None
    """The share of equal values, among the pairs of people who judged the same item."""
    kappa: float | None = None
    """With more than two people, the mean over their pairs."""
    alpha: float | None = None
    kappa_interval: Interval | None = None
    alpha_interval: Interval | None = None


def reliability(items: Sequence[Sequence[Hashable | None]], groups: Sequence[int]) -> Reliability:
    """Each item has a value for each person, or None, and at least two have one.

    The 95% intervals come from resampling whole `groups`, since a sentence's items hang together.

    >>> round(reliability([("a", "a"), ("b", "b"), ("b", "a")], [0, 1, 2]).kappa, 3)
    0.4
    """
    if not items:
        return Reliability()
    codes: dict[Hashable, int] = {}
    values = np.array(
        [[_MISSING if v is None else codes.setdefault(v, len(codes)) for v in e] for e in items]
    )
    _, group_of = np.unique(groups, return_inverse=True)
    measure, size = _Measure(values), int(group_of.max()) + 1
    random = np.random.default_rng(0)
    counts = (
        np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES)
    )
    resampled = np.array([measure(each[group_of].astype(float)) for each in counts])
    point = [None if np.isnan(each) else float(each) for each in measure(np.ones(len(items)))]
    intervals = [_interval(resampled[:, at]) if size > 1 else None for at in (1, 2)]
    return Reliability(point[0], point[1], point[2], intervals[0], intervals[1])


class _Measure:
    """Observed agreement, kappa and alpha, with each item counted as often as its weight says."""

    def __init__(self, values: NDArray[np.int64]) -> None:
        self._size, given = int(values.max()) + 1, values != _MISSING
        self._items, self._values = np.nonzero(given)[0], values[given]
        self._others = given.sum(axis=1) - 1
        self._pairs = []
        for one, other in combinations(range(values.shape[1]), 2):
            if (both := np.flatnonzero(given[:, one] & given[:, other])).size:
                self._pairs.append((both, values[both, one], values[both, other]))

    def __call__(self, weights: NDArray[np.float64]) -> tuple[float, float, float]:
        judged = agreeing = differing = 0.0
        kappas = []
        for both, first, second in self._pairs:
            weight, same = weights[both], first == second
            total, equal = weight.sum(), weight[same].sum()
            chance = np.bincount(first, weight, self._size) @ np.bincount(
                second, weight, self._size
            )
            if total * total > chance:
                kappas.append((total * equal - chance) / (total * total - chance))
            judged, agreeing = judged + total, agreeing + equal
            differing += 2 * (weight / self._others[both])[~same].sum()
        counts = np.bincount(self._values, weights[self._items])
        expected = (counts.sum() ** 2 - counts @ counts) / (counts.sum() - 1)
        kappa = sum(kappas) / len(kappas) if kappas else np.nan
        return agreeing / judged, kappa, 1 - differing / expected if expected else np.nan


def _interval(resampled: NDArray[np.float64]) -> Interval | None:
    if not (defined := resampled[~np.isnan(resampled)]).size:
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)
