"""Log-linear weights over named cues, learned on top of scores that are already there."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, compress, count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thetamap.core.learning.arrays import Floats, softmax
from thetamap.core.learning.linear.weights import UNKNOWN, Weights, design_matrix, quantised
from thetamap.core.progress import Progress

Cues = Sequence[str]

_STEP = 1 / 32
"""Weights are stored as whole multiples of this."""
_BATCH, _EPOCHS, _RATE = 512, 8, 0.15
_LEAST_COUNT = 2


class CueWeights:
    """A row of weights for each cue, after the row for unknown ones."""

    def __init__(self, cues: Sequence[str], steps: NDArray[np.int16]) -> None:
        if len(steps) != len(cues) + 1:
            raise ValueError("the weights do not match their cues")
        self.cues, self.table = cues, Weights(steps, _STEP)
        self._rows = dict(zip(cues, count(1)))

    def sums(self, groups: Sequence[Cues]) -> Floats:
        """The total weight of each group of cues."""
        # Every group starts with an unknown cue, so that none is empty.
        cues = chain.from_iterable(chain.from_iterable(zip(repeat(("",)), groups)))
        rows = np.fromiter(map(self._rows.get, cues, repeat(UNKNOWN)), np.intp)
        return self.table.sums(rows, np.cumsum([0, *(len(group) + 1 for group in groups)])[:-1])


def fit(
    groups: Iterable[Cues],
    offsets: Floats,
    allowed: NDArray[np.bool_],
    penalty: float,
    stage: str,
    progress: Progress,
    importance: Floats | None = None,
) -> CueWeights:
    """Maximise the probability of the `allowed` outcomes, by averaged Adagrad with an L2 penalty.

    `offsets` has a row of log scores for each example. There is either a group of cues for each
    example, and then each cue gets a weight for each outcome, or a group for each outcome of
    each example, and then each cue gets one weight. A cue that is seen only once is dropped.
    """
    from scipy import sparse

    examples, outcomes = offsets.shape
    names, matrix = _design(groups)
    per_example = matrix.shape[0] // max(examples, 1) or 1
    order = np.random.default_rng(0).permutation(examples)
    batches = []
    appearances = np.zeros(len(names), np.float32)
    for chosen in np.array_split(order, max(1, examples // _BATCH)) if names else ():
        part = matrix[(chosen[:, None] * per_example + np.arange(per_example)).ravel()]
        used, columns = np.unique(part.indices, return_inverse=True)
        compact = sparse.csr_array((part.data, columns, part.indptr), (part.shape[0], len(used)))
        batches.append((chosen, used, compact))
        appearances[used] += 1
    weights = np.zeros((len(names), outcomes // per_example), np.float32)
    squares, average = np.full_like(weights, 0.1), np.zeros_like(weights)
    # A small corpus needs as many steps as a large one.
    epochs = max(_EPOCHS, 60 // max(len(batches), 1))
    for epoch in range(epochs):
        for chosen, used, compact in batches:
            progress(stage, epoch, epochs)
            current = weights[used]
            scores = (compact @ current).reshape(len(chosen), outcomes) + offsets[chosen]
            error = softmax(scores) - softmax(np.where(allowed[chosen], scores, -np.inf))
            if importance is not None:
                error *= importance[chosen, None]
            gradient = compact.T @ error.reshape(compact.shape[0], -1).astype(np.float32)
            gradient += current * (penalty / appearances[used, None])
            squares[used] = total = squares[used] + gradient**2
            weights[used] = current - _RATE * gradient / np.sqrt(total)
        if epoch >= epochs // 2:
            average += weights / (epochs - epochs // 2)
    kept, steps = quantised(average, _STEP)
    return CueWeights([names[row] for row in kept], np.pad(steps, ((1, 0), (0, 0))))


def _design(groups: Iterable[Cues]) -> tuple[list[str], Any]:
    """The cues that are frequent enough, and a sparse row for each group."""
    column: dict[str, int] = defaultdict(count().__next__)
    columns, starts = array("i"), array("q", [0])
    for group in groups:
        columns.extend(map(column.__getitem__, group))
        starts.append(len(columns))
    matrix, kept = design_matrix(np.asarray(columns), np.asarray(starts), _LEAST_COUNT, np.float32)
    return list(compress(column, kept)), matrix
