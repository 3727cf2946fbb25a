"""What the network reads and what it chooses from: the same in training and in use.

A token has two tags. Its lexical tag lists the nodes that the word itself brings, and its phrasal
tag those of constructions that are anchored on it, such as `compound` on a compound's modifier.
A tag is symbols joined by spaces. A symbol is a predicate, or else stands for one:
``*v`` for a verb of the dictionary and ``/nns`` for an unknown word with that part of speech.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from tokenizers import Tokenizer

from thetamap.core.parsing.builtin.dictionary import RULES, Candidate, Dictionary
from thetamap.core.tokens import TextToken

# Each node has one pointer per channel: first to nodes, then to the tokens where spans end.
ARG1, ARG2, ARG3, ARG4, MOD, ICONS, START, END, BINDER_START, BINDER_END = range(10)
LINKS, CHANNELS = 6, 10
TOP, INDEX = ARG1, ARG2
"""The channels of the root, which stands before the first node."""
MAX_PIECES = 512
Scores = NDArray[np.float32]
_MAX_FEATURES = 20
_CLS, _SEP, _UNKNOWN = 101, 102, 100
_SHAPES = ((re.compile(r"[^\W\d_A-Z]+"), "a"), (re.compile("[A-Z]{2,}"), "AA"))
_DIGITS = ((re.compile(r"\b(?:19|20)\d\d\b"), "Y"), (re.compile(r"\d+"), "0"))


class Inventory(Struct, dict=True):
    """Label sets, in which 0 means none or too rare, and tables of facts about words."""

    lexical_tags: list[str]
    phrasal_tags: list[str]
    symbols: list[str]
    senses: list[str]
    predicates: list[str]
    sorts: list[str]
    """A variable's type with its properties, as SimpleMRS writes them; "q" for a quantifier."""
    binders: list[str]
    """Quantifiers without a word of their own, which are attributes of the node they bind."""
    labels: list[str]
    features: list[str]
    entries: dict[str, str]
    irregular: dict[str, str]
    counts: dict[str, int]
    """How often training saw each predicate."""
    constants: dict[str, dict[str, str]]
    """For each predicate that takes a constant, the words whose constant is not themselves."""
    roles: dict[str, str]
    """For each predicate, the roles that the SEM-I allows it, as in ``ARG1:x ARG2:xh?``."""
    tokenizer: str
    bare: dict[str, float]
    """For verbs and their senses, the share of uses without the sense's particle."""

    @cached_property
    def dictionary(self) -> Dictionary:
        return Dictionary(self.entries, self.irregular)


def numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def padded(arrays: Sequence[NDArray[Any]], fill: int = 0) -> NDArray[Any]:
    """Stack arrays of unequal shapes."""
    shape = np.max([array.shape for array in arrays], axis=0)
    stack = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for row, array in zip(stack, arrays, strict=True):
        row[tuple(slice(size) for size in array.shape)] = array
    return stack


def look_up(
    dictionary: Dictionary, tokens: Sequence[TextToken]
) -> tuple[list[list[Candidate]], list[list[str]]]:
    """Each token's candidate predicates, and the features that word pieces do not show."""
    words = [token.form.lower() for token in tokens]
    cased = any(word != token.form for word, token in zip(words, tokens, strict=True))
    candidates = [dictionary.candidates(words, position) for position in range(len(words))]
    features = []
    phrase_end = 0
    for position, (token, word, found) in enumerate(zip(tokens, words, candidates, strict=True)):
        own = [f"word {word}", f"shape {_shape(token.form)} {cased}", f"end {word[-3:]}"]
        if not word[0].isalnum():  # Spacing tells an opening quote from a closing one.
            own.append(f"spaced {token.spaced}")
        if position < phrase_end:
            own.append("in phrase")
        own += dict.fromkeys(f"{c.rule} {c.part_of_speech}" for c in found) or ["unknown"]
        own += dict.fromkeys(c.sense for c in found if c.rule != "prefix")
        phrase_end = max([phrase_end, *(position + c.length for c in found)])
        features.append(own)
    return candidates, features


@lru_cache(20_000)
def _shape(form: str) -> str:
    for pattern, mark in (*_SHAPES, *_DIGITS):
        form = pattern.sub(mark, form)
    return re.sub("[B-XZ]", "A", form)[:5]


class Encoded(NamedTuple):
    pieces: NDArray[np.int64]
    starts: NDArray[np.int64]
    """The first piece of the root and of each token."""
    features: NDArray[np.int64]
    """A row for the root and for each token."""
    candidates: list[list[Candidate]]


class Encoder:
    """Turns tokens, candidates and symbols into the network's numbers."""

    def __init__(self, inventory: Inventory) -> None:
        self.dictionary = inventory.dictionary
        self.symbols = numbered(inventory.symbols)
        self.senses = numbered(inventory.senses)
        self._predicates = numbered(inventory.predicates)
        self._features = numbered(inventory.features)
        self._rules = numbered(RULES)
        self._tokenizer = Tokenizer.from_str(inventory.tokenizer).compile()
        self._pieces = lru_cache(50_000)(self._split)

    def encode(self, tokens: Sequence[TextToken]) -> Encoded:
        candidates, names = look_up(self.dictionary, tokens)
        features = np.zeros((len(tokens) + 1, _MAX_FEATURES), np.int64)
        for row, own in zip(features[1:], names, strict=True):
            known = [self._features[name] for name in own if name in self._features]
            row[: len(known)] = known[:_MAX_FEATURES]
        pieces, starts = self.pieces(tokens)
        return Encoded(np.array(pieces, np.int64), np.array(starts, np.int64), features, candidates)

    def pieces(self, tokens: Sequence[TextToken]) -> tuple[list[int], list[int]]:
        """The word pieces, a few at most for each token, and where each token's begin."""
        pieces, starts = [_CLS], [0]
        room = min(4, (MAX_PIECES - 2) // len(tokens))
        for token in tokens:
            starts.append(len(pieces))
            split = self._pieces(token.form.lower())
            pieces += split if len(split) <= room else [*split[: room - 1], split[-1]]
        return [*pieces, _SEP], starts

    def describe(self, candidate: Candidate) -> tuple[int, int, int]:
        """The rows, in one table, whose sum is the candidate's vector."""
        return (
            self._rules[candidate.rule],
            len(RULES) + self.senses.get(candidate.sense, 0),
            len(RULES) + len(self.senses) + self._predicates.get(candidate.predicate, 0),
        )

    def _split(self, word: str) -> list[int]:
        pieces = list(self._tokenizer.encode(word, add_special_tokens=False).ids)
        # The later digits of a number cost time and say nothing about syntax.
        return (pieces[:1] if word[0].isdigit() and word[-1].isdigit() else pieces) or [_UNKNOWN]
