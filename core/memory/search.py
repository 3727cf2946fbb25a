"""Exact search for the instances at the k nearest distances.

Three things make it quick. Features that vary together are bundled, so that an instance costs a
few look-ups, not one per feature. Instances and queries are sorted by their heaviest features, so
that whole blocks are ruled out by those alone. And only the least distance of each small group of
instances is kept: the few groups that can hold a neighbour are then looked at again.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thetamap.core.memory.values import Integers, ValueDistances

FAR = np.iinfo(np.int32).max
_QUERIES = 32
_BLOCK, _GROUP = 512, 16
_GROUPS = _BLOCK // _GROUP
_SAMPLE = 2048


class Found(NamedTuple):
    """Pairs of a query and a stored instance, among them all of each query's neighbours."""

    queries: Integers
    instances: Integers
    distances: Integers


def cutoffs(distances: Integers, k: int) -> Integers:
    """The k-th smallest distinct distance in each row, or as far as can be if it has fewer.

    >>> cutoffs(np.array([[3, 1, 1, 2]]), 2)
    array([2])
    """
    ordered = np.sort(distances, axis=1)
    limits = np.full(len(ordered), FAR - 1)
    waiting = np.arange(len(ordered))
    for width in (8 * k, ordered.shape[1]):
        start = ordered[waiting, :width]
        reached = np.cumsum(np.diff(start, prepend=-1) > 0, axis=1) >= k
        done = reached[:, -1]
        limits[waiting[done]] = start[done, reached[done].argmax(axis=1)]
        waiting = waiting[~done]
    return np.minimum(limits, FAR - 1)


class Index:
    """Instances, given as the kinds of their values (features × instances), made ready to search.

    Those that agree in kinds and in label are stored once: `originals` and `counts` say which.
    """

    def __init__(self, kinds: Integers, labels: Integers, features: Sequence[ValueDistances]):
        self._features = features
        by_weight = sorted(range(len(features)), key=lambda at: -features[at].unit)
        bundles = _bundles(kinds, [at for at in by_weight if features[at].unit] or by_weight[:1])
        self._order = [feature for bundle in bundles for feature in bundle]
        combinations = [_combine(kinds[bundle]) for bundle in bundles]
        keys = np.array([*(codes for _, codes in combinations), labels])
        first, merged = _combine(keys)
        self.originals, self.counts = first, np.bincount(merged)

        self._starts = np.cumsum([0, *(feature.size for feature in features)])
        self._members = [
            kinds[bundle][:, examples] + self._starts[bundle, None]
            for bundle, (examples, _) in zip(bundles, combinations, strict=True)
        ]
        self._offsets = np.cumsum([0, *(members.shape[1] for members in self._members)])
        stored = keys[:-1, first] + self._offsets[:-1, None]
        # The last block is filled up with a copy of its last instance.
        stored = np.pad(stored, ((0, 0), (0, -len(first) % _BLOCK)), "edge")
        blocks = stored.reshape(len(bundles), -1, _BLOCK).swapaxes(0, 1)
        self._blocks = np.ascontiguousarray(blocks)
        grouped = blocks.reshape(-1, len(bundles), _GROUP, _GROUPS).transpose(1, 0, 3, 2)
        self._groups = (grouped * _QUERIES).astype(np.int32).reshape(len(bundles), -1, _GROUP)

    def search(self, kinds: Integers, k: int) -> Iterator[tuple[Integers, Found]]:
        """For batch after batch of the queries: their places, and what was found for them."""
        order = np.lexsort(kinds[self._order[::-1]])
        for start in range(0, len(order), _QUERIES):
            batch = order[start : start + _QUERIES]
            yield batch, self._nearest(self._table(kinds[:, batch]), k)

    def _table(self, kinds: Integers) -> Integers:
        """From each bundle's every combination of kinds (rows) to each query (columns)."""
        values = np.zeros((self._starts[-1], kinds.shape[1]), np.int32)
        for at in self._order:
            values[self._starts[at] : self._starts[at + 1]] = self._features[at].table(kinds[at])
        table = np.empty((self._offsets[-1], kinds.shape[1]), np.int32)
        for members, start in zip(self._members, self._offsets, strict=False):
            sums = table[start : start + members.shape[1]]
            values.take(members, axis=0).sum(axis=0, dtype=np.int32, out=sums)
        return table

    def _nearest(self, table: Integers, k: int) -> Found:
        least = self._least(table, k)
        limits = cutoffs(least, k)
        queries, groups = np.nonzero(least <= limits[:, None])
        if table.shape[1] < _QUERIES:
            cells = self._groups[:, groups] // _QUERIES * table.shape[1]
        else:
            cells = self._groups[:, groups]
        distances = table.take(cells + queries[:, None]).sum(axis=0, dtype=np.int32)
        pairs, members = np.nonzero(distances <= limits[queries, None])
        block, group = np.divmod(groups[pairs], _GROUPS)
        instances = block * _BLOCK + members * _GROUPS + group
        real = instances < len(self.counts)
        return Found(queries[pairs[real]], instances[real], distances[pairs, members][real])

    def _least(self, table: Integers, k: int) -> Integers:
        """Each query's least distance to each group, or FAR for groups too far to matter."""
        blocks, width = self._blocks, table.shape[1]
        # The first bundle's part of a distance is a lower bound, and the others add at least this.
        rest = np.minimum.reduceat(table, self._offsets[:-1])[1:].sum(axis=0)
        bounds = (
            np.minimum(
                np.minimum.reduceat(table[: self._offsets[1]], blocks[:, 0, 0]),
                table[blocks[:, 0, -1]],
            )
            + rest
        )
        order = np.argsort((bounds - bounds.min(axis=0)).min(axis=1), kind="stable")
        least = np.full((len(blocks), _GROUPS, width), FAR, np.int32)
        done, wanted = 0, order
        while len(wanted):
            now, wanted = wanted[: max(2, done)], wanted[max(2, done) :]
            for block in now.tolist():
                distances = table.take(blocks[block], axis=0).sum(axis=0, dtype=np.int32)
                distances.reshape(_GROUP, _GROUPS, width).min(axis=0, out=least[block])
            done += len(now)
            if len(wanted):
                seen = least[least[:, 0, 0] < FAR].reshape(-1, width)
                wanted = wanted[(bounds[wanted] <= cutoffs(seen.T.copy(), k)).any(axis=1)]
        return least.reshape(-1, width).T.copy()


def _combine(kinds: Integers) -> tuple[Integers, Integers]:
    """The first column with each combination, and each column's combination, in sorted order."""
    keys, room = np.zeros(kinds.shape[1], np.int64), 1
    for row in kinds:
        size = int(row.max()) + 1
        if room * size >= 2**62:
            keys, room = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, room = keys * size + row, room * size
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    return first, codes


def _bundles(kinds: Integers, features: list[int]) -> list[list[int]]:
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
        if added and min(added) < total / 2:
            # The first bundle takes what it can, since it alone rules blocks out.
            at = 0 if added[0] < total / 8 else added.index(min(added))
            members, _, before = bundles[at]
            codes = np.unique(trials[at], return_inverse=True)[1]
            bundles[at] = ([*members, feature], codes, before + added[at])
        else:
            bundles.append(([feature], own, work(own, 1)))
    return [members for members, _, _ in bundles]
