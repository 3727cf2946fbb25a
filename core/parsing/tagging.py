"""Choosing each token's tags and predicate, and listing the changes that are worth a reading."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thetamap.core.parsing.dictionary import Candidate, particles
from thetamap.core.parsing.inventory import Encoded
from thetamap.core.parsing.model import Model, Rows, TokenScores, log_softmax
from thetamap.core.parsing.tokens import Token

_PRIOR_WEIGHT = 0.3
_BARE_WEIGHT = 2.0
_UNLISTED = -2.0
"""The score of taking a word in a part of speech that the SEM-I does not give it."""
_TAGS_TRIED = 6
_PARTICLE_REACH = 12
_NAMING = re.compile(r"(?:^| )([*/]\S*)")
_GUESSES = {
    "v": (("ed", "vbd"), ("ing", "vbg"), ("ss", "vb"), ("s", "vbz"), ("", "vb")),
    "n": (("ss", "nn"), ("s", "nns"), ("", "nn")),
    "a": (("ly", "rb"), ("", "jj")),
}


class Word(NamedTuple):
    """One way to read a token."""

    score: float
    tag: str
    predicate: str = ""
    """What the tag's ``*`` or ``/`` symbol stands for."""
    sense: str = ""
    length: int = 1


class Tagging(NamedTuple):
    words: tuple[Word, ...]
    phrases: tuple[Word, ...]

    @property
    def score(self) -> float:
        return sum(word.score for word in (*self.words, *self.phrases))

    def nodes(self) -> Iterator[tuple[int, str, Word]]:
        """The token, the symbol and the word of each of the linker's rows but the root."""
        for token, (word, phrase) in enumerate(zip(self.words, self.phrases, strict=True)):
            for symbol in f"{word.tag} {phrase.tag}".split() or [""]:
                yield token, symbol, word


Change = dict[tuple[bool, int], Word]
"""New readings of tokens, keyed by whether the tag is the phrasal one, and by position."""


def changed(tagging: Tagging, change: Change) -> Tagging:
    words, phrases = list(tagging.words), list(tagging.phrases)
    for (phrasal, token), word in change.items():
        (phrases if phrasal else words)[token] = word
    return Tagging(tuple(words), tuple(phrases))


class Tagger:
    """The choices for one sentence."""

    def __init__(
        self, model: Model, tokens: Sequence[Token], encoded: Encoded, scores: TokenScores
    ) -> None:
        self._model, self._scores = model, scores
        self._forms = [token.form.lower() for token in tokens]
        self._candidates = encoded.candidates
        self._ranked = np.argsort(-scores.lexical)[:, :_TAGS_TRIED].tolist()
        self.best = self._best()

    def rows(self, tagging: Tagging) -> Rows:
        encoder = self._model.encoder
        rows = Rows(self._scores.vectors, [0], [0], [0])
        for token, symbol, word in tagging.nodes():
            rows.tokens.append(token + 1)
            rows.symbols.append(encoder.symbols.get(symbol, 1))
            rows.senses.append(encoder.senses.get(word.sense, 0) if symbol[:1] == "*" else 0)
        return rows

    def changes(self) -> Iterator[Change]:
        """Other parts of speech, constructions, and senses of verbs and prepositions."""
        names = self._model.inventory.phrasal_tags
        for token, old in enumerate(self.best.words):
            for new in self._words(token, -math.inf):
                telling = new.tag != old.tag or new.sense[:1] in ("v", "p")
                # Only a preposition can go without a node: the verb may select it.
                if new[1:] != old[1:] and telling and (new.tag or old.tag == "*p"):
                    yield self._with_neighbours(token, old, new)
            scores = self._scores.phrasal[token]
            for tag in np.argsort(-scores)[:2]:
                if names[tag] != self.best.phrases[token].tag:
                    yield {(True, token): Word(float(scores[tag]), names[tag])}

    def _best(self) -> Tagging:
        words: list[Word] = []
        while len(words) < len(self._forms):
            token = len(words)
            word = max(self._words(token, 0), default=self._empty(token))
            words += [word, *(self._empty(token + i) for i in range(1, word.length))]
        names, scores = self._model.inventory.phrasal_tags, self._scores.phrasal
        best = zip(scores.max(1).tolist(), scores.argmax(1).tolist(), strict=True)
        phrases = [Word(score, names[tag]) for score, tag in best]
        if not any(word.tag for word in (*words, *phrases)):
            phrases[0] = Word(float(scores[0, names.index("unknown")]), "unknown")
        return Tagging(tuple(words), tuple(phrases))

    def _empty(self, token: int) -> Word:
        return Word(float(self._scores.lexical[token, 0]), "")

    def _words(self, token: int, margin: float) -> list[Word]:
        """The token's readings, as long as they can come within `margin` of the best."""
        found: list[Word] = []
        best = -math.inf
        for number in self._ranked[token]:
            score = float(self._scores.lexical[token, number])
            if score < best + margin:
                break
            found += self._named(token, Word(score, self._model.inventory.lexical_tags[number]))
            best = max([best, *(word.score for word in found)])
        return found

    def _named(self, token: int, word: Word) -> Iterator[Word]:
        naming = _NAMING.search(word.tag)
        if not naming:
            yield word
            return
        form, kind = self._forms[token], naming[1][1:]
        if naming[1][0] == "/":
            yield word._replace(predicate=f"_{form}/{kind}_u_unknown")
            return
        rivals = [c for c in self._candidates[token] if c.part_of_speech == kind]
        # The treebank has a few predicates that the SEM-I has since dropped.
        rivals = [c for c in rivals if c.predicate in self._model.inventory.roles]
        if "-_" not in word.tag:  # Only with a prefix's node can the word be a derived one.
            rivals = [c for c in rivals if c.rule != "prefix"] or rivals
        for rival, score in zip(rivals, self._senses(token, rivals), strict=True):
            yield Word(word.score + score, word.tag, rival.predicate, rival.sense, rival.length)
        if not rivals and kind in _GUESSES and form.isalnum():
            guess = next(tag for ending, tag in _GUESSES[kind] if form.endswith(ending))
            yield Word(word.score + _UNLISTED, word.tag, f"_{form}/{guess}_u_unknown", f"{kind}_1")

    def _senses(self, token: int, rivals: list[Candidate]) -> list[float]:
        if len(rivals) < 2:
            return [0.0] * len(rivals)
        model = self._model
        vectors = model.candidates[[model.encoder.describe(rival) for rival in rivals]].sum(1)
        priors = np.array([self._prior(rival) for rival in rivals], np.float32)
        scores = vectors @ self._scores.queries[token] + priors
        return [float(score) for score in log_softmax(scores)]

    def _prior(self, candidate: Candidate) -> float:
        """What the network is slow to learn about rare words."""
        inventory = self._model.inventory
        prior = _PRIOR_WEIGHT * math.log(inventory.counts.get(candidate.predicate, 0) + 0.5)
        named = particles(candidate.sense)
        if named and not any(particle in self._forms for particle in named):
            share = inventory.bare.get(candidate.predicate, inventory.bare.get(candidate.sense, 1))
            prior += _BARE_WEIGHT * math.log(min(1, 5 * share + 1e-4))
        return prior

    def _with_neighbours(self, token: int, old: Word, new: Word) -> Change:
        """A word takes the node of the particles and later words that are part of it."""
        change = {(False, token): new}
        before, after = self._parts(token, old), self._parts(token, new)
        for other in after - before:
            change[False, other] = self._empty(other)
        for other in before - after:
            spoken = [
                word for word in self._words(other, -math.inf) if word.tag and word.length == 1
            ]
            if spoken and not self.best.words[other].tag:
                change[False, other] = max(spoken)
        return change

    def _parts(self, token: int, word: Word) -> set[int]:
        parts = set(range(token + 1, token + word.length))
        ahead = self._forms[token + 1 : token + _PARTICLE_REACH]
        return parts | {token + 1 + ahead.index(p) for p in particles(word.sense) if p in ahead}
