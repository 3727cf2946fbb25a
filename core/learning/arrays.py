"""Array types, and the few operations on them that every learner needs."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
_Scores = TypeVar("_Scores", bound=Floats)


def encode(values: Iterable[str]) -> tuple[list[str], Integers]:
    """The distinct values in order of appearance, and each value's place among them.

    >>> encode(["b", "a", "b"])
    (['b', 'a'], array([0, 1, 0], dtype=int32))
    """
    places: dict[str, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, values), np.int32)
    return list(places), codes


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def log_softmax(scores: _Scores) -> _Scores:
    shifted = scores - scores.max(-1, keepdims=True)
    return cast(_Scores, shifted - np.log(np.exp(shifted).sum(-1, keepdims=True)))
