"""What every linear model is: a table of weights, and the sum of those of an example's features."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thetamap.core.learning.arrays import Floats, Integers

UNKNOWN = 0
"""The row of a feature that training did not keep. Its weights are zero."""


@dataclass(frozen=True)
class Weights:
    """A row for each feature and a column for each outcome, in whole multiples of `step`."""

    steps: NDArray[np.int16]
    step: float

    def sums(self, rows: Integers, starts: Integers) -> Floats:
        """The scores of each example, whose features are a run of `rows`. No run is empty.

        >>> table = Weights(np.array([[0, 0], [1, 2], [4, 0]], np.int16), 0.5)
        >>> table.sums(np.array([1, 2, UNKNOWN]), starts=np.array([0, 2])).tolist()
        [[2.5, 1.0], [0.0, 0.0]]
        """
        sums: Floats = np.add.reduceat(self.steps.take(rows, 0), starts, dtype=np.int32) * self.step
        return sums


def design_matrix(
    columns: Integers, starts: Integers, least: int, dtype: type[np.floating[Any]]
) -> tuple[Any, NDArray[np.bool_]]:
    """A sparse matrix of ones, less the features seen under `least` times; and which are kept.

    Row n has the features ``columns[starts[n] : starts[n + 1]]``.

    >>> matrix, kept = design_matrix(np.array([0, 1, 0]), np.array([0, 2, 3]), 2, np.float32)
    >>> matrix.toarray().tolist(), kept.tolist()
    ([[1.0], [1.0]], [True, False])
    """
    from scipy.sparse import csr_matrix

    frequent = np.bincount(columns) >= least
    kept = frequent[columns]
    numbers = (np.cumsum(frequent, dtype=np.int32) - 1)[columns[kept]]
    ends = np.append(np.int32(0), kept.cumsum(dtype=np.int32))[starts]
    shape = len(starts) - 1, int(frequent.sum())
    return csr_matrix((np.ones(len(numbers), dtype), numbers, ends), shape), frequent


def quantised(weights: Floats, step: float) -> tuple[Integers, NDArray[np.int16]]:
    """The features that have a weight left, and their weights as whole multiples of `step`.

    `weights` has a row for each feature. Small integers keep a model's file small.
    """
    steps = np.rint(weights / step).astype(np.int16)
    kept = np.flatnonzero(steps.any(axis=1))
    return kept, steps[kept]
