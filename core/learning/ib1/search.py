"""Exact search for the instances at the k nearest distances.

Three things make it quick. Features are looked up in `bundles`. Instances and queries are sorted
by their heaviest features, so that whole blocks are ruled out by those alone. And only the least
distance of each small group of instances is kept: the few groups that can hold a neighbour are
then looked at again.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thetamap.core.learning.arrays import Integers
from thetamap.core.learning.ib1.bundles import Bundles, combine
from thetamap.core.learning.ib1.values import ValueDistances

FAR = np.iinfo(np.int32).max
_QUERIES = 32
_BLOCK, _GROUP = 512, 16
_GROUPS = _BLOCK // _GROUP


class NearPairs(NamedTuple):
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
    return limits.clip(max=FAR - 1)


class Index:
    """Instances, given as the kinds of their values (features × instances), made ready to search.

    Those that agree in kinds and in label are stored once: `originals` and `counts` say which.
    """

    def __init__(self, kinds: Integers, labels: Integers, features: Sequence[ValueDistances]):
        self._bundles = bundles = Bundles(kinds, features)
        self.originals, merged = combine(np.array([*bundles.rows, labels]))
        self.counts = np.bincount(merged)
        stored = bundles.rows[:, self.originals]
        # The last block is filled up with a copy of its last instance.
        stored = np.pad(stored, ((0, 0), (0, -len(self.counts) % _BLOCK)), "edge")
        blocks = stored.reshape(len(stored), -1, _BLOCK).swapaxes(0, 1)
        self._blocks = np.ascontiguousarray(blocks)
        grouped = blocks.reshape(-1, len(stored), _GROUP, _GROUPS).transpose(1, 0, 3, 2)
        self._groups = (grouped * _QUERIES).astype(np.int32).reshape(len(stored), -1, _GROUP)

    def search(self, kinds: Integers, k: int) -> Iterator[tuple[Integers, NearPairs]]:
        """For batch after batch of the queries: their places, and what was found for them."""
        order = np.lexsort(kinds[self._bundles.order[::-1]])
        for start in range(0, len(order), _QUERIES):
            batch = order[start : start + _QUERIES]
            yield batch, self._nearest(self._bundles.table(kinds[:, batch]), k)

    def _nearest(self, table: Integers, k: int) -> NearPairs:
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
        return NearPairs(queries[pairs[real]], instances[real], distances[pairs, members][real])

    def _least(self, table: Integers, k: int) -> Integers:
        """Each query's least distance to each group, or FAR for groups too far to matter."""
        blocks, offsets, width = self._blocks, self._bundles.offsets, table.shape[1]
        # The first bundle's part of a distance is a lower bound, and the others add at least this.
        rest = np.minimum.reduceat(table, offsets[:-1])[1:].sum(axis=0)
        bounds = (
            np.minimum(
                np.minimum.reduceat(table[: offsets[1]], blocks[:, 0, 0]),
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
