"""Linear support vector machines on features and their conjunctions.

scikit-learn trains them. What is kept is a table of weights, which NumPy alone applies.
"""

import warnings
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from thetamap.core.learning.arrays import Floats, Integers, encode
from thetamap.core.learning.linear.weights import UNKNOWN, Weights, design_matrix, quantised
from thetamap.core.learning.rows import FeatureRow, in_pieces, parts_of
from thetamap.core.progress import Progress

_STEP = 0.01
"""Weights are stored as small multiples of this."""
_SHARPNESS = 3.2
"""Turns margins into log probabilities. Fitted on development documents."""
_LEAST_COUNT = 2
_SMALL_CORPUS = 5000


@dataclass(frozen=True)
class LinearDesign:
    features: tuple[str, ...]
    """A feature that is listed twice gets two weights, and so is regularised less."""
    cost: float
    expert: str | None = None
    """Each value of this feature has a machine of its own, for just the labels seen with it."""


class Linear:
    def __init__(
        self,
        design: LinearDesign,
        labels: Sequence[str],
        experts: Mapping[str, Sequence[int]],
        arrays: Mapping[str, Integers],
    ) -> None:
        """`arrays` are the weights as a file has them. Its `gaps` lead from one feature's key to
        the next. Each key has a run of `weights` and of their `columns`, as long as `sizes` says.
        """
        self.design, self.labels, self.experts, self._arrays = design, labels, experts, arrays
        self._keys = np.cumsum(arrays["gaps"], dtype=np.uint32)
        steps = np.zeros((1 + len(self._keys), len(labels)), np.int16)
        rows = np.repeat(np.arange(1, len(steps)), arrays["sizes"])
        # They are added up, since the features of two experts may have the same key.
        np.add.at(steps.ravel(), rows * len(labels) + arrays["columns"], arrays["weights"])
        self._weights = Weights(steps, _STEP * _SHARPNESS)

    def probabilities(self, rows: Sequence[FeatureRow], names: Sequence[str]) -> Floats:
        found = self._table_rows(rows, names)
        scores = self._weights.sums(found.ravel(), np.arange(len(rows)) * found.shape[1])
        odds = np.exp(scores.clip(-50, 50))
        for place, expert in enumerate(_experts(self.design, rows, names)):
            if expert in self.experts:
                odds[place, self.experts[expert]] *= 1e9  # All but rules out the other labels.
        shares: Floats = odds / odds.sum(axis=1, keepdims=True)
        return shares

    def reasons(
        self, row: FeatureRow, names: Sequence[str], label: str, rival: str
    ) -> dict[str, float]:
        """How much each feature adds to the log odds of a label against its rival."""
        _bias, *steps = self._weights.steps[self._table_rows([row], names)[0]]
        ours, theirs = self.labels.index(label), self.labels.index(rival)
        found: Counter[str] = Counter()
        for feature, own in zip(self.design.features, steps, strict=True):
            if own[ours] or own[theirs]:
                found[feature] += (own[ours] - own[theirs]) * self._weights.step
        return dict(found)

    def _table_rows(self, rows: Sequence[FeatureRow], names: Sequence[str]) -> Integers:
        keys = _keys(self.design, rows, names)
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, 1 + places, UNKNOWN)

    def dump(self) -> tuple[dict[str, Any], Mapping[str, Integers]]:
        data = {"design": vars(self.design), "labels": self.labels, "experts": self.experts}
        return data, self._arrays

    @classmethod
    def load(cls, data: Mapping[str, Any], arrays: Mapping[str, Integers]) -> "Linear":
        return cls(LinearDesign(**data["design"]), data["labels"], data["experts"], arrays)


def fit_linear(
    design: LinearDesign,
    rows: Sequence[FeatureRow],
    names: Sequence[str],
    labels: Sequence[str],
    progress: Progress,
) -> Linear:
    known, answers = encode(labels)
    keys = np.concatenate([_keys(design, piece, names) for piece in in_pieces(rows, progress)])
    experts, expert_of = encode(_experts(design, rows, names))
    allowed = {}
    tables: list[Integers] = [np.zeros((3, 1), np.int64)]  # So that there is always a key.
    for number, expert in enumerate(experts):
        mine = expert_of == number
        allowed[expert] = np.unique(answers[mine]).tolist()
        if len(allowed[expert]) > 1:
            tables += _machines(keys[mine], answers[mine], design.cost, progress)
    found, columns, weights = np.concatenate(tables, axis=1)
    order = np.argsort(found, kind="stable")
    distinct, sizes = np.unique(found, return_counts=True)
    arrays: dict[str, Integers] = {
        "gaps": np.diff(distinct, prepend=0).astype(np.uint32),
        "sizes": sizes.astype(np.uint16),
        "columns": columns[order].astype(np.min_scalar_type(len(known))),
        "weights": weights[order].astype(np.int16),
    }
    return Linear(design, known, allowed, arrays)


def _machines(keys: Integers, answers: Integers, cost: float, progress: Progress) -> list[Integers]:
    """For each label against the rest, the keys that have a weight, the label, and the weights."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    progress("Fitting linear models", 0, None)
    distinct, columns = np.unique(keys.ravel(), return_inverse=True)
    starts = np.arange(len(keys) + 1) * keys.shape[1]
    least = _LEAST_COUNT if len(keys) > _SMALL_CORPUS else 1
    matrix, common = design_matrix(columns, starts, least, np.float64)
    machine = LinearSVC(
        C=cost, dual=True, tol=0.1, max_iter=60, fit_intercept=False, random_state=0
    )
    tables: list[Integers] = []
    labels = np.unique(answers)
    for done, label in enumerate(labels):
        progress("Fitting linear models", done, len(labels))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            used, weights = quantised(machine.fit(matrix, answers == label).coef_.T, _STEP)
        table = distinct[common][used], np.full(len(used), label), weights[:, 0]
        tables.append(np.array(table, np.int64))
    return tables


def _experts(design: LinearDesign, rows: Sequence[FeatureRow], names: Sequence[str]) -> list[str]:
    if design.expert is None:
        return [""] * len(rows)
    place = names.index(design.expert)
    return [row[place] for row in rows]


def _keys(design: LinearDesign, rows: Sequence[FeatureRow], names: Sequence[str]) -> Integers:
    """A hash for each row and feature, after one for the bias. All include the expert's."""
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    atoms = {part for feature in design.features for part in parts_of(feature)}
    hashes = {atom: _hashes(columns[atom]) for atom in atoms}
    base = _hashes(_experts(design, rows, names))
    keys = np.empty((len(rows), len(design.features) + 1), np.uint32)
    for place, parts in enumerate([(), *map(parts_of, design.features)]):
        mixed = (base + np.uint64(place << 32)) * np.uint64(0x9E3779B97F4A7C15)
        for part in parts:
            mixed = (mixed ^ mixed >> np.uint64(29) ^ hashes[part]) * np.uint64(0xBF58476D1CE4E5B9)
        keys[:, place] = mixed >> np.uint64(32)
    return keys


def _hashes(values: Sequence[str]) -> np.typing.NDArray[np.uint64]:
    known = {value: zlib.crc32(value.encode(errors="replace")) for value in set(values)}
    return np.fromiter(map(known.__getitem__, values), np.uint64, len(values))
