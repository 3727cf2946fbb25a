"""Cross-validation of IB1 on one set of features after another.

A distance is a sum over features, so the distances under the present set are kept, and trying a
feature costs one addition for each pair of instances.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from thetamap.core.errors import InputError
from thetamap.core.learning.arrays import Integers, encode
from thetamap.core.learning.ib1.learner import UNITS
from thetamap.core.learning.ib1.search import NearPairs, cutoffs
from thetamap.core.learning.ib1.values import (
    ValueDistances,
    encode_columns,
    gain_ratio,
    label_counts,
)
from thetamap.core.learning.ib1.votes import Ballot, VoteOptions
from thetamap.core.learning.rows import Instances

MAX_PAIRS = 500_000_000
"""Of a tested and a stored instance. Each takes four bytes."""
_QUERIES, _GROUP, _SHORTLIST = 32, 16, 200


class CrossValidation:
    """Folds are made of whole documents. `sample` instances are tested, or all that fit."""

    def __init__(
        self, instances: Instances, folds: int, sample: int | None, options: VoteOptions
    ) -> None:
        total = len(instances.rows)
        if total < 2 * folds:
            raise InputError(f"{total} instances are too few for {folds} folds")
        tested = np.sort(
            np.random.default_rng(0).permutation(total)[: sample or MAX_PAIRS // total]
        )
        self.tested = len(tested)
        if self.tested * total > MAX_PAIRS:
            raise InputError(
                f"testing {self.tested:,} of {total:,} instances is past the limit of "
                f"{MAX_PAIRS:,} pairs: give --sample {MAX_PAIRS // total} or less"
            )
        documents = np.unique(instances.documents, return_inverse=True)[1]
        fold_of = documents % folds if documents.max() >= folds - 1 else np.arange(total) % folds
        self._codes = dict(zip(instances.names, encode_columns(instances.rows)[1], strict=True))
        labels, unit = encode(instances.labels)[1], UNITS / len(instances.names)
        self._folds = [
            _Fold(np.flatnonzero(fold_of != at), queries, labels, unit, options)
            for at in range(folds)
            if len(queries := tested[fold_of[tested] == at])
        ]

    def correct(self, present: Sequence[str], toggled: str, tick: Callable[[], None]) -> int:
        """How many are right when one feature joins the present ones, or leaves them."""
        sign, codes = -1 if toggled in present else 1, self._codes[toggled]
        return sum(fold.correct(codes, sign) for fold in self._folds_with(present, tick))

    def estimated_gain(self, present: Sequence[str], toggled: str, tick: Callable[[], None]) -> int:
        """About how many more would be right, judged on each instance's nearest few hundred."""
        sign, codes = -1 if toggled in present else 1, self._codes[toggled]
        return sum(fold.estimated_gain(codes, sign) for fold in self._folds_with(present, tick))

    def _folds_with(self, present: Sequence[str], tick: Callable[[], None]) -> Iterator["_Fold"]:
        """The folds, each with the distances of these features."""
        for fold in self._folds:
            for name in sorted(fold.present ^ set(present)):
                tick()
                fold.change(self._codes[name], 1 if name in present else -1)
                fold.present ^= {name}
            tick()
            yield fold


class _Fold:
    def __init__(
        self,
        stored: Integers,
        queries: Integers,
        labels: Integers,
        unit: float,
        options: VoteOptions,
    ) -> None:
        self.present: set[str] = set()
        self._stored, self._queries, self._labels = stored, queries, labels
        self._unit, self._options = unit, options
        self._batches = [queries[at : at + _QUERIES] for at in range(0, len(queries), _QUERIES)]
        self._padded = np.pad(stored, (0, -len(stored) % _GROUP), "edge")
        self._distances = [np.zeros((len(self._padded), len(b)), np.int32) for b in self._batches]
        self._answers = labels[self._padded]
        self._counts = (np.arange(len(self._padded)) < len(stored)).astype(int)
        self._totals = np.bincount(labels[stored], minlength=labels.max() + 1)
        self._shortlist: tuple[Integers, Integers, int] | None = None

    def change(self, codes: Integers, sign: int) -> None:
        for distances, parts in zip(self._distances, self._parts(codes, sign), strict=True):
            distances += parts
        self._shortlist = None

    def correct(self, codes: Integers, sign: int) -> int:
        batches = zip(self._batches, self._distances, self._parts(codes, sign), strict=True)
        return sum(
            self._right(self._nearest(np.add(parts, before, out=parts)), batch)
            for batch, before, parts in batches
        )

    def estimated_gain(self, codes: Integers, sign: int) -> int:
        if self._shortlist is None:
            instances, distances = map(
                np.concatenate, zip(*map(_closest, self._distances), strict=True)
            )
            self._shortlist = instances, distances, self._right_among(instances, distances)
        instances, distances, before = self._shortlist
        feature = self._feature(codes)
        kinds, places = np.unique(feature.kinds[codes[self._queries]], return_inverse=True)
        table = np.array([feature.row(kind) for kind in kinds.tolist()]) * sign
        cells = feature.kinds[codes[self._padded]].take(instances) + places[:, None] * feature.size
        return self._right_among(instances, distances + table.take(cells)) - before

    def _feature(self, codes: Integers) -> ValueDistances:
        stored, labels = self._stored, len(self._totals)
        counts = label_counts(codes[stored], self._labels[stored], codes.max() + 1, labels)
        return ValueDistances(counts, self._options.metric, gain_ratio(counts) * self._unit)

    def _parts(self, codes: Integers, sign: int) -> Iterator[Integers]:
        """What a feature adds to the distances from the stored instances to each batch."""
        feature = self._feature(codes)
        kinds = feature.kinds[codes[self._padded]].astype(np.intp)
        for batch in self._batches:
            table = np.empty((feature.size, len(batch)), np.int32)
            np.multiply(feature.table(feature.kinds[codes[batch]]), sign, out=table)
            yield table.take(kinds, axis=0)

    def _nearest(self, distances: Integers) -> NearPairs:
        grouped = distances.reshape(_GROUP, -1, distances.shape[1])
        least = grouped.min(axis=0).T.copy()
        limits = cutoffs(least, self._options.k + 1)
        queries, groups = np.nonzero(least <= limits[:, None])
        near = grouped[:, groups, queries]
        members, pairs = np.nonzero(near <= limits[queries])
        return NearPairs(
            queries[pairs], members * grouped.shape[1] + groups[pairs], near[members, pairs]
        )

    def _right_among(self, instances: Integers, distances: Integers) -> int:
        near = distances <= cutoffs(distances, self._options.k + 1)[:, None]
        return self._right(
            NearPairs(np.nonzero(near)[0], instances[near], distances[near]), self._queries
        )

    def _right(self, found: NearPairs, queries: Integers) -> int:
        ballot = Ballot(found, self._answers, self._counts, self._totals, self._options)
        return int(np.count_nonzero(ballot.winners == self._labels[queries]))


def _closest(distances: Integers) -> tuple[Integers, Integers]:
    """For each query, the shortlist's instances and their distances."""
    grouped = distances.reshape(_GROUP, -1, distances.shape[1])
    groups = _smallest(grouped.min(axis=0).T.copy())
    instances = (groups[:, :, None] + np.arange(_GROUP) * grouped.shape[1]).reshape(len(groups), -1)
    near = distances.take(instances * len(groups) + np.arange(len(groups))[:, None])
    best = _smallest(near)
    return np.take_along_axis(instances, best, 1), np.take_along_axis(near, best, 1)


def _smallest(values: Integers) -> Integers:
    """The places of each row's smallest values. Equal values are told apart by their places."""
    keys = values.astype(np.int64) << 32 | np.arange(values.shape[1])
    places: Integers = (
        np.partition(keys, min(_SHORTLIST, keys.shape[1]) - 1)[:, :_SHORTLIST] & 0xFFFFFFFF
    )
    return places
