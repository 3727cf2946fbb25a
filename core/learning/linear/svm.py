"""Linear support vector machines on features and their conjunctions.

scikit-learn trains them. What is kept is a sparse table of weights, which NumPy alone applies.
"""

import warnings
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from thetamap.core.learning.arrays import Floats, Integers, encode
from thetamap.core.learning.linear.sparse import design_matrix, quantised
from thetamap.core.learning.rows import Row, in_pieces, parts_of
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


@dataclass(frozen=True)
class Linear:
    design: LinearDesign
    labels: tuple[str, ...]
    experts: Mapping[str, Sequence[int]]
    keys: Integers
    """Hashes of the features' values, in order. The weights of each are a run of `weights`."""
    starts: Integers
    columns: Integers
    weights: Integers

    def probabilities(self, rows: Sequence[Row], names: Sequence[str]) -> Floats:
        instances, _, columns, weights = self._active(rows, names)
        size = len(self.labels)
        scores = np.bincount(instances * size + columns, weights, len(rows) * size)
        odds = np.exp(scores.reshape(-1, size).clip(-50, 50))
        for place, expert in enumerate(_experts(self.design, rows, names)):
            if expert in self.experts:
                odds[place, self.experts[expert]] *= 1e9
        shares: Floats = odds / odds.sum(axis=1, keepdims=True)
        return shares

    def reasons(self, row: Row, names: Sequence[str], label: str, rival: str) -> dict[str, float]:
        """How much each feature adds to the log odds of a label against its rival."""
        _, features, columns, weights = self._active([row], names)
        signs = np.array([(each == label) - (each == rival) for each in self.labels])
        found: Counter[str] = Counter()
        for feature, weight in zip(features, weights * signs[columns], strict=True):
            if feature and weight:
                found[self.design.features[feature - 1]] += weight
        return dict(found)

    def _active(
        self, rows: Sequence[Row], names: Sequence[str]
    ) -> tuple[Integers, Integers, Integers, Floats]:
        """For every weight that applies: its row, its feature, its label and itself."""
        keys = _keys(self.design, rows, names)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        instances, features = np.nonzero(self.keys[places] == keys)
        starts = self.starts[places[instances, features]]
        sizes = self.starts[places[instances, features] + 1] - starts
        cells = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        weights = self.weights[cells] * (_STEP * _SHARPNESS)
        return np.repeat(instances, sizes), np.repeat(features, sizes), self.columns[cells], weights

    def dump(self) -> tuple[dict[str, Any], dict[str, Integers]]:
        data = {"design": vars(self.design), "labels": self.labels, "experts": self.experts}
        sizes = np.diff(self.starts).astype(np.uint16)
        gaps = np.diff(self.keys, prepend=np.uint32(0))
        return data, {
            "gaps": gaps,
            "sizes": sizes,
            "columns": self.columns,
            "weights": self.weights,
        }

    @classmethod
    def load(cls, data: Mapping[str, Any], arrays: Mapping[str, Integers]) -> "Linear":
        return cls(
            LinearDesign(**data["design"]),
            tuple(data["labels"]),
            data["experts"],
            np.cumsum(arrays["gaps"], dtype=np.uint32),
            np.cumsum(np.insert(arrays["sizes"], 0, 0), dtype=np.int64),
            arrays["columns"],
            arrays["weights"],
        )


def fit_linear(
    design: LinearDesign,
    rows: Sequence[Row],
    names: Sequence[str],
    labels: Sequence[str],
    progress: Progress,
) -> Linear:
    known, answers = encode(labels)
    keys = np.concatenate([_keys(design, piece, names) for piece in in_pieces(rows, progress)])
    experts, expert_of = encode(_experts(design, rows, names))
    allowed = {}
    tables: list[Integers] = [np.zeros((3, 1), np.int64)]
    for number, expert in enumerate(experts):
        mine = expert_of == number
        allowed[expert] = np.unique(answers[mine]).tolist()
        if len(allowed[expert]) > 1:
            tables += _machines(keys[mine], answers[mine], design.cost, progress)
    found, columns, weights = np.concatenate(tables, axis=1)
    order = np.argsort(found, kind="stable")
    distinct, starts = np.unique(found[order], return_index=True)
    return Linear(
        design,
        tuple(known),
        allowed,
        distinct.astype(np.uint32),
        np.append(starts, len(found)),
        columns[order].astype(np.min_scalar_type(len(known))),
        weights[order].astype(np.int16),
    )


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


def _experts(design: LinearDesign, rows: Sequence[Row], names: Sequence[str]) -> list[str]:
    if design.expert is None:
        return [""] * len(rows)
    place = names.index(design.expert)
    return [row[place] for row in rows]


def _keys(design: LinearDesign, rows: Sequence[Row], names: Sequence[str]) -> Integers:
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
