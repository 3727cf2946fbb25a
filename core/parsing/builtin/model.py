"""The built-in parser's model file, and the running of its two networks."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from thetamap.core.archive import read_archive
from thetamap.core.errors import InputError
from thetamap.core.learning.arrays import log_softmax
from thetamap.core.parsing.builtin.constraints import Valences
from thetamap.core.parsing.builtin.inventory import Encoded, Encoder, Inventory, Scores, padded
from thetamap.core.parsing.builtin.spelling import Speller
from thetamap.core.runtime import open_session

KIND, VERSION = "parser", 1


class TokenScores(NamedTuple):
    """The tagger's output for one sentence. Only `vectors` has a row for the root."""

    vectors: Scores
    lexical: Scores
    phrasal: Scores
    queries: Scores


class Rows(NamedTuple):
    """The linker's input: a row for the root, each node, and each token without a node."""

    vectors: Scores
    tokens: list[int]
    symbols: list[int]
    senses: list[int]


class RowScores(NamedTuple):
    pointers: Scores
    """By channel, row and target row."""
    sorts: Scores
    binders: Scores
    sources: Scores
    targets: Scores


class ParserModel:
    """Safe to use from several threads, each of which keeps one core busy."""

    def __init__(self, path: Path) -> None:
        with read_archive(path, KIND, VERSION) as (data, arrays):
            self.inventory = msgspec.convert(data, Inventory)
            self.candidates, self._channels, self._label_weights, self._label_biases = (
                arrays[name].astype(np.float32)
                for name in ("candidates", "channels", "label_weights", "label_biases")
            )
            graphs = [arrays.pop(name).tobytes() for name in ("tagger", "linker")]
        self.valences = Valences(self.inventory.labels, self.inventory.roles)
        try:
            self.encoder, self.speller = Encoder(self.inventory), Speller(self.inventory)
            self._tagger, self._linker = map(open_session, graphs)
        except Exception as error:  # onnxruntime's exceptions have no other common base.
            cause = str(error).partition("\n")[0]
            raise InputError(f"cannot load the parser: {cause}", path) from None

    def tag(self, batch: Sequence[Encoded]) -> list[TokenScores]:
        names = ("pieces", "starts", "features")
        inputs = {name: padded([getattr(one, name) for one in batch]) for name in names}
        vectors, *others = self._tagger.run(None, inputs)
        return [
            TokenScores(vectors[i], *(scores[i, 1 : len(one.starts)] for scores in others))
            for i, one in enumerate(batch)
        ]

    def link(self, batch: Sequence[Rows]) -> list[RowScores]:
        """The sentences must have been tagged together."""
        names = ("tokens", "symbols", "senses")
        inputs = {name: padded([np.array(getattr(one, name)) for one in batch]) for name in names}
        vectors = np.stack([one.vectors for one in batch])
        pointers, *others = self._linker.run(None, {"vectors": vectors, **inputs})
        sizes = (len(one.tokens) for one in batch)
        return [
            RowScores(pointers[i, :, :size, :size], *(scores[i, :size] for scores in others))
            for i, size in enumerate(sizes)
        ]

    def labels(self, scores: RowScores, links: NDArray[np.intp]) -> Scores:
        """The log probability of each label, for links given as channel, row and target."""
        channels, rows, targets = links.T
        ends = scores.sources[rows] + scores.targets[targets] + self._channels[channels]
        # A matrix product would wake the threads of BLAS, which then spin.
        products = np.einsum("ij,kj->ik", np.maximum(ends, 0), self._label_weights)
        biased: Scores = products + self._label_biases
        return log_softmax(biased)
