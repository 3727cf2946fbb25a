"""Bundles of features that vary together, so that a distance costs a few look-ups.

A bundle's values come in few combinations. The distance from a query to each combination is worked
out once, and every instance that has the combination looks it up.
"""

from collections.abc import Sequence

import numpy as np

from thetamap.core.learning.arrays import Integers
from thetamap.core.learning.ib1.values import ValueDistances

_SAMPLE = 2048
_LOOK_UP = 1 / 8
"""What one more bundle costs for each stored instance, in additions. Most are never looked at."""
_ZEROS = -1


class Bundles:
    """Of instances that are given as the kinds of their values (features × instances)."""

    def __init__(self, kinds: Integers, features: Sequence[ValueDistances]) -> None:
        self._features = features
        by_weight = sorted(range(len(features)), key=lambda at: -features[at].unit)
        bundles = _bundled(kinds, [at for at in by_weight if features[at].unit] or by_weight[:1])
        self.order = [feature for bundle in bundles for feature in bundle]
        """The features that count, those of the first bundle first."""

        # A worksheet has a row for each kind of each feature, and then sums of two earlier rows.
        self._starts = np.cumsum([0, *(feature.size for feature in features)])
        self._sums: list[tuple[Integers, Integers]] = []
        self._height = int(self._starts[-1])
        combinations = [combine(kinds[bundle]) for bundle in bundles]
        halves = [
            self._halves(kinds[bundle][:, examples] + self._starts[bundle, None])
            for bundle, (examples, _) in zip(bundles, combinations, strict=True)
        ]
        self._sums += halves
        self.offsets = np.cumsum([0, *(len(examples) for examples, _ in combinations)])
        """Where each bundle's rows start in a `table`."""
        self.rows = np.array([codes for _, codes in combinations]) + self.offsets[:-1, None]
        """The row of each bundle of each instance."""

    def table(self, kinds: Integers) -> Integers:
        """From each bundle's every combination (rows) to each query (columns)."""
        sheet = np.empty((self._height + self.offsets[-1] + 1, kinds.shape[1]), np.int32)
        sheet[_ZEROS] = 0
        for at in self.order:
            sheet[self._starts[at] : self._starts[at + 1]] = self._features[at].table(kinds[at])
        start = self._starts[-1]
        for left, right in self._sums:
            np.add(sheet.take(left, 0), sheet.take(right, 0), out=sheet[start : start + len(left)])
            start += len(left)
        return sheet[self._height : _ZEROS]

    def _halves(self, members: Integers) -> tuple[Integers, Integers]:
        """Two rows that add up to each combination. The least varied members are added first."""
        parts = [(len(np.unique(rows)), rows) for rows in members]
        while len(parts) > 2:
            (_, left), (_, right), *parts = sorted(parts, key=lambda part: part[0])
            first, codes = combine(np.array([left, right]))
            self._sums.append((left[first], right[first]))
            parts.append((len(first), codes + self._height))
            self._height += len(first)
        return parts[0][1], parts[1][1] if parts[1:] else np.full(members.shape[1], _ZEROS)


def combine(kinds: Integers) -> tuple[Integers, Integers]:
    """The first column with each combination, and each column's combination, in sorted order."""
    keys, room = np.zeros(kinds.shape[1], np.int64), 1
    for row in kinds:
        size = int(row.max()) + 1
        if room * size >= 2**62:
            keys, room = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, room = keys * size + row, room * size
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    return first, codes


def _bundled(kinds: Integers, features: list[int]) -> list[list[int]]:
    """Put each feature where it adds the least work, as judged on a sample of the instances."""
    total = kinds.shape[1]
    sample = kinds[:, np.random.default_rng(0).permutation(total)[:_SAMPLE]].astype(np.int64)
    growth = (total / sample.shape[1]) ** 0.7 - 1

    def work(codes: Integers, members: int) -> float:
        counts = np.unique(codes, return_counts=True)[1]
        return float(members * (len(counts) + growth * np.count_nonzero(counts == 1)))

    bundles: list[tuple[list[int], Integers, float]] = []
    for feature in features:
        own = sample[feature]
        trials = [codes * (own.max() + 1) + own for _, codes, _ in bundles]
        added = [
            work(trial, len(members) + 1) - before
            for trial, (members, _, before) in zip(trials, bundles, strict=True)
        ]
        if added and min(added) < total * _LOOK_UP:
            # The first bundle takes what it can, since it alone rules blocks out.
            at = 0 if added[0] < total * _LOOK_UP else added.index(min(added))
            members, _, before = bundles[at]
            codes = np.unique(trials[at], return_inverse=True)[1]
            bundles[at] = ([*members, feature], codes, before + added[at])
        else:
            bundles.append(([feature], own, work(own, 1)))
    return [members for members, _, _ in bundles]
