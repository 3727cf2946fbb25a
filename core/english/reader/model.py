"""The reader's model file, and the running of its three networks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from thetamap.core.archive import read_archive
from thetamap.core.english.reader.inventory import (
    CLASS,
    NONE,
    ROLESET,
    SENSE,
    SUPPORT_FLOOR,
    Candidates,
    Lookup,
    ReaderInventory,
)
from thetamap.core.errors import InputError
from thetamap.core.learning.arrays import log_softmax
from thetamap.core.parsing.builtin.inventory import Encoder, Scores, padded
from thetamap.core.runtime import open_session
from thetamap.core.tokens import TextToken

KIND, VERSION, FILE = "reader", 1, "reader.model"
GRAPHS = ("encoder", "senses", "arguments")


class Encoding(NamedTuple):
    """The encoder's output for a batch, which is all that the heads see. Row 0 is the root."""

    vectors: Scores
    words: Scores
    """What each token's first piece means out of context."""
    odds: Scores
    """The log odds that a token is a main verb."""
    lengths: NDArray[np.int64]


class ReaderModel:
    """Safe to use from several threads, each of which keeps one core busy."""

    def __init__(self, path: Path) -> None:
        with read_archive(path, KIND, VERSION) as (data, arrays):
            self.inventory = msgspec.convert(data, ReaderInventory)
            self._options, self._scales = arrays["options"], arrays["scales"]
            self._traits, self._support = arrays["traits"], arrays["support"]
            graphs = [arrays.pop(name).tobytes() for name in GRAPHS]
        self.lookup = Lookup(self.inventory.entries, self.inventory.forms)
        try:
            self._numbers = Encoder(self.inventory.words)
            self._encoder, self._senses, self._arguments = map(open_session, graphs)
        except Exception as error:  # onnxruntime's exceptions have no other common base.
            cause = str(error).partition("\n")[0]
            raise InputError(f"cannot load the reader: {cause}", path) from None

    def encode(self, batch: Sequence[Sequence[TextToken]]) -> Encoding:
        encoded = [self._numbers.encode(tokens) for tokens in batch]
        names = ("pieces", "starts", "features")
        inputs = {name: padded([getattr(one, name) for one in encoded]) for name in names}
        vectors, words, odds = self._encoder.run(None, inputs)
        return Encoding(
            vectors, words, odds, np.array([len(one.starts) for one in encoded], np.int64)
        )

    def senses(
        self, encoding: Encoding, verbs: NDArray[np.int64], candidates: Sequence[Candidates]
    ) -> list[Scores]:
        """Each option's log probability among its kind. `verbs` pairs sentences with rows."""
        inputs = {**_inputs(encoding, verbs), "words": encoding.words}
        queries, particles = self._senses.run(None, inputs)
        return list(map(self._weigh, candidates, queries, particles))

    def arguments(
        self, encoding: Encoding, verbs: NDArray[np.int64], hints: Sequence[Sequence[int]]
    ) -> tuple[Scores, Scores, Scores]:
        """By verb and row: the log probabilities of tags and of roles, and a head's log odds."""
        rows = padded([np.array([0, *each], np.int64) for each in hints])
        tags, roles, heads = self._arguments.run(None, {**_inputs(encoding, verbs), "hints": rows})
        return tags, roles, heads

    def _weigh(self, candidates: Candidates, queries: Scores, particles: Scores) -> Scores:
        _, kinds, rows, traits, support = candidates.choices
        scores: Scores = (self._options[rows] * queries[kinds]).sum(1) * self._scales[rows]
        scores += (traits * self._traits[kinds]).sum(1) + particles[candidates.anchors]
        is_class = kinds == CLASS
        is_none = (rows[is_class] == NONE[CLASS].row).astype(np.intp)
        for kind in (ROLESET, SENSE):
            own = kinds == kind
            scores[own] = log_softmax(scores[own])
            mass = (support[is_class][:, own] * np.exp(scores[own])).sum(1)
            weights = self._support[kind][is_none]
            scores[is_class] += weights * np.log(mass + SUPPORT_FLOOR)
        scores[is_class] = log_softmax(scores[is_class])
        return scores


def _inputs(encoding: Encoding, verbs: NDArray[np.int64]) -> dict[str, Any]:
    return {"vectors": encoding.vectors, "lengths": encoding.lengths, "verbs": verbs}
