"""What the reader chooses from: the same in training and in use.

A verb has three kinds of option: rolesets, WordNet's senses and VerbNet's classes. The senses are
not reported. They are there because SemCor teaches them, and they speak for their classes.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from thetamap.core.lexicon import wordnet
from thetamap.core.lexicon.classes import name_of
from thetamap.core.parsing.builtin import inventory as parsing
from thetamap.core.records import NO_LABEL

KINDS = ROLESET, SENSE, CLASS = range(3)
TRAITS = 5
"""How many numbers `Choices.traits` has for each option."""
BEGIN, INSIDE, CONTINUE = range(3)
"""Tag 0 is outside any argument, and label n has the tags ``1 + 3 * n + BEGIN`` and so on."""
SUPPORT_FLOOR = 0.02
_REACH = 12
"""How many tokens after its verb a particle may stand."""
_CLITICS = {"'s": ("be", "have"), "'m": ("be",), "'re": ("be",), "'ve": ("have",), "'d": ("have",)}


class SenseOption(Struct, frozen=True, array_like=True, gc=False):
    kind: int
    name: str
    """`NO_LABEL` for the option that the lexicons have nothing that fits."""
    lemma: str
    row: int
    """Of its vector."""
    count: int = 0
    """How often training saw it."""
    classes: tuple[str, ...] = ()
    """The names of the classes that a roleset or a sense speaks for."""
    hints: tuple[int, ...] = ()
    """What it says about the verb's arguments, as rows of an embedding."""


NONE = tuple(SenseOption(kind, NO_LABEL, "", kind) for kind in KINDS)


class ReaderInventory(Struct):
    words: parsing.Inventory
    """The part of the parser's inventory that its encoder's input is made with."""
    entries: dict[str, str]
    """The options of the verbs that begin with each lemma, as JSON that is decoded on demand."""
    forms: dict[str, list[str]]
    """The lemmas of the spellings in the corpora that WordNet's morphology does not know."""
    labels: list[str]
    roles: list[str]
    hints: list[str]


class Choices(NamedTuple):
    """The options that one word has, in the order of their kinds."""

    options: tuple[SenseOption, ...]
    kinds: NDArray[np.int64]
    rows: NDArray[np.int64]
    traits: NDArray[np.float32]
    support: NDArray[np.float32]
    """1 where the option of the column speaks for the class of the row."""


class Candidates(NamedTuple):
    choices: Choices
    words: list[tuple[int, ...]]
    """For each option, the tokens that spell its lemma."""
    anchors: NDArray[np.int64]
    """For each option, its first particle's row among the encoder's vectors; 0 if it has none."""


class Lookup:
    def __init__(self, entries: dict[str, str], forms: dict[str, list[str]]) -> None:
        self._entries, self._forms = entries, forms
        self._decoder = msgspec.json.Decoder(tuple[SenseOption, ...])
        self._options = lru_cache(20_000)(self._decode)
        self._lemmas = lru_cache(20_000)(self._verbs_of)
        self._choices = lru_cache(20_000)(self._gather)

    def stems(self, word: str) -> set[str]:
        word = word.removesuffix("n't")
        known = (*_CLITICS.get(word, ()), *self._forms.get(word, ()))
        found = wordnet.load().verb_lemmas(word).union(known)
        if self._entries.keys().isdisjoint(found) and word.endswith("in"):
            found = wordnet.load().verb_lemmas(word + "g")
        return found | {stem[:-3] + "ize" for stem in found if stem[3:].endswith("ise")}

    def candidates(self, words: Sequence[str], at: int) -> Candidates:
        """The options of the verb at `at` among the lower-case `words`."""
        word = words[at]
        has_prefix = at >= 2 and words[at - 1] == "-" and self._lemmas(word, words[at - 2])
        prefix = words[at - 2] if has_prefix else ""
        own = tuple(range(at - 2 * bool(prefix), at + 1))
        found: dict[str, tuple[int, ...]] = {}
        for lemma, rest in self._lemmas(word, prefix):
            if (particles := _find(rest, words, at)) is not None:
                found[lemma] = particles
        choices = self._choices(word, tuple(found))
        spelled = [found.get(option.lemma, ()) for option in choices.options]
        anchors = np.array([each[0] + 1 if each else 0 for each in spelled], np.int64)
        return Candidates(choices, [own + each for each in spelled], anchors)

    def _decode(self, stem: str) -> tuple[SenseOption, ...]:
        return self._decoder.decode(self._entries.get(stem, "[]"))

    def _verbs_of(self, word: str, prefix: str) -> list[tuple[str, list[str]]]:
        """Each verb that the word may begin, with its other words."""
        stems = sorted(self.stems(word))
        if prefix:
            stems = [prefix + joint + stem for stem in stems for joint in ("-", "")]
        lemmas = dict.fromkeys(option.lemma for stem in stems for option in self._options(stem))
        return [(lemma, lemma.split("_")[1:]) for lemma in lemmas]

    def _gather(self, word: str, lemmas: tuple[str, ...]) -> Choices:
        stems = dict.fromkeys(lemma.partition("_")[0] for lemma in lemmas)
        known = (o for stem in stems for o in self._options(stem) if o.lemma in lemmas)
        options = tuple(sorted((*NONE, *known), key=lambda option: option.kind))
        support = np.zeros((len(options), len(options)), np.float32)
        for row, target in zip(support, options, strict=True):
            if target.kind == CLASS:
                name = name_of(target.name)
                row[:] = [o.kind != CLASS and name in (o.classes or (NO_LABEL,)) for o in options]
        return Choices(
            options,
            np.array([option.kind for option in options], np.int64),
            np.array([option.row for option in options], np.int64),
            np.array([traits(option, word, option.count) for option in options], np.float32),
            support,
        )


def traits(option: SenseOption, word: str, count: int) -> tuple[float, ...]:
    stem, *rest = option.lemma.split("_")
    return np.log1p(count), count == 0, len(rest), option.name == NO_LABEL, stem == word


def _find(particles: list[str], words: Sequence[str], at: int) -> tuple[int, ...] | None:
    found = []
    for particle in particles:
        following = words[at + 1 : at + 1 + _REACH]
        if particle not in following:
            return None
        at += 1 + following.index(particle)
        found.append(at)
    return tuple(found)
