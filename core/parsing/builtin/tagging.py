"""Choosing each token's tags and predicate, and listing the changes that are worth a reading."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thetamap.core.learning.arrays import log_softmax
from thetamap.core.parsing.builtin.dictionary import Candidate, particles
from thetamap.core.parsing.builtin.inventory import Encoded
from thetamap.core.parsing.builtin.model import ParserModel, Rows, TokenScores
from thetamap.core.tokens import TextToken

_PRIOR_WEIGHT = 0.3
_BARE_WEIGHT = 2.0
_SELDOM_BARE = 0.3
_PARTICLE_WEIGHT = 5.0
_UNLISTED = -2.0
"""The score of taking a word in a part of speech that the SEM-I does not give it."""
_TAGS_TRIED, _PHRASES_TRIED = 6, 3
_PARTICLE_REACH = 12
_NAMING = re.compile(r"(?:^| )([*/]\S*)")
_GUESSES = {
    "v": (("ed", "vbd"), ("ing", "vbg"), ("ss", "vb"), ("s", "vbz"), ("", "vb")),
    "n": (("ss", "nn"), ("s", "nns"), ("", "nn")),
    "a": (("ly", "rb"), ("", "jj")),
}


class TokenReading(NamedTuple):
    """One way to read a token."""

    score: float
    tag: str
    predicate: str = ""
    """What the tag's ``*`` or ``/`` symbol stands for."""
    sense: str = ""
    length: int = 1


class Tagging(NamedTuple):
    words: tuple[TokenReading, ...]
    phrases: tuple[TokenReading, ...]

    @property
    def score(self) -> float:
        return sum(word.score for word in (*self.words, *self.phrases))

    def nodes(self) -> Iterator[tuple[int, str, TokenReading]]:
        """The token, the symbol and the word of each of the linker's rows but the root."""
        for token, (word, phrase) in enumerate(zip(self.words, self.phrases, strict=True)):
            for symbol in f"{word.tag} {phrase.tag}".split() or [""]:
                yield token, symbol, word


Change = dict[tuple[bool, int], TokenReading]
"""New readings of tokens, keyed by whether the tag is the phrasal one, and by position."""


def changed(tagging: Tagging, change: Change) -> Tagging:
    words, phrases = list(tagging.words), list(tagging.phrases)
    for (phrasal, token), word in change.items():
        (phrases if phrasal else words)[token] = word
    return Tagging(tuple(words), tuple(phrases))


class Offer(NamedTuple):
    cost: float
    """In log probability."""
    token: int
    change: Change


def is_empty(tagging: Tagging, change: Change) -> bool:
    """Whether the change would leave no node at all."""
    if any(word.tag for word in change.values()):
        return False
    return not any(word.tag for layer in changed(tagging, change) for word in layer)


class Tagger:
    """The choices for one sentence."""

    def __init__(
        self, model: ParserModel, tokens: Sequence[TextToken], encoded: Encoded, scores: TokenScores
    ) -> None:
        self._model, self._scores = model, scores
        self._forms = [token.form.lower() for token in tokens]
        self._candidates = encoded.candidates
        self._ranked = np.argsort(-scores.lexical)[:, :_TAGS_TRIED].tolist()
        self._phrases = np.argsort(-scores.phrasal)[:, :_PHRASES_TRIED].tolist()
        self._known: dict[tuple[int, int], list[TokenReading]] = {}
        self.best = self._best()

    def rows(self, tagging: Tagging) -> Rows:
        encoder = self._model.encoder
        rows = Rows(self._scores.vectors, [0], [0], [0])
        for token, symbol, word in tagging.nodes():
            rows.tokens.append(token + 1)
            rows.symbols.append(encoder.symbols.get(symbol, 1))
            rows.senses.append(encoder.senses.get(word.sense, 0) if symbol[:1] == "*" else 0)
        return rows

    def changes(self, tagging: Tagging, rooms: Sequence[float]) -> list[Offer]:
        """Other parts of speech, constructions, and senses of verbs and prepositions, where they
        cost less log probability than `rooms` allows their token."""
        offers = []
        inside = {at + i for at, word in enumerate(tagging.words) for i in range(1, word.length)}
        for token, room in enumerate(rooms):
            changes = list(self._other_phrases(tagging, token, room))
            if token not in inside:
                changes += self._other_words(tagging, token, room)
            for change in changes:
                cost = sum(
                    tagging[phrasal][at].score - new.score for (phrasal, at), new in change.items()
                )
                if cost < room and not is_empty(tagging, change):
                    offers.append(Offer(cost, token, change))
        return offers

    def _other_words(self, tagging: Tagging, token: int, room: float) -> Iterator[Change]:
        old = tagging.words[token]
        for new in self._words(token, -room):
            telling = new.tag != old.tag or new.sense[:1] in ("v", "p")
            # Only a preposition can go without a node: the verb may select it.
            fits = (new.tag or old.tag == "*p") and self._bare_share(new) > _SELDOM_BARE
            if new[1:] != old[1:] and telling and fits:
                yield self._with_neighbours(tagging, token, new)

    def _other_phrases(self, tagging: Tagging, token: int, room: float) -> Iterator[Change]:
        old = tagging.phrases[token]
        for number in self._phrases[token]:
            score = float(self._scores.phrasal[token, number])
            if score < old.score - room:
                break
            if (tag := self._model.inventory.phrasal_tags[number]) != old.tag:
                yield {(True, token): TokenReading(score, tag)}

    def _best(self) -> Tagging:
        words: list[TokenReading] = []
        while len(words) < len(self._forms):
            token = len(words)
            word = max(self._words(token, 0), default=self._empty(token))
            words += [word, *(self._empty(token + i) for i in range(1, word.length))]
        names, scores = self._model.inventory.phrasal_tags, self._scores.phrasal
        best = zip(scores.max(1).tolist(), scores.argmax(1).tolist(), strict=True)
        phrases = [TokenReading(score, names[tag]) for score, tag in best]
        if not any(word.tag for word in (*words, *phrases)):
            phrases[0] = phrases[0]._replace(tag="unknown")
        return Tagging(tuple(words), tuple(phrases))

    def _empty(self, token: int) -> TokenReading:
        return TokenReading(float(self._scores.lexical[token, 0]), "")

    def _words(self, token: int, margin: float) -> list[TokenReading]:
        """The token's readings, as long as they can come within `margin` of the best."""
        found: list[TokenReading] = []
        best = -math.inf
        for number in self._ranked[token]:
            score = float(self._scores.lexical[token, number])
            if score < best + margin:
                break
            if (token, number) not in self._known:
                word = TokenReading(score, self._model.inventory.lexical_tags[number])
                self._known[token, number] = list(self._named(token, word))
            found += self._known[token, number]
            best = max([best, *(word.score for word in found)])
        return found

    def _named(self, token: int, word: TokenReading) -> Iterator[TokenReading]:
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
            yield TokenReading(
                word.score + score, word.tag, rival.predicate, rival.sense, rival.length
            )
        if not rivals and kind in _GUESSES and form.isalnum():
            guess = next(tag for ending, tag in _GUESSES[kind] if form.endswith(ending))
            yield TokenReading(
                word.score + _UNLISTED, word.tag, f"_{form}/{guess}_u_unknown", f"{kind}_1"
            )

    def _senses(self, token: int, rivals: list[Candidate]) -> list[float]:
        if len(rivals) < 2:
            return [0.0] * len(rivals)
        model = self._model
        vectors = model.candidates[[model.encoder.describe(rival) for rival in rivals]].sum(1)
        priors = np.array(
            [
                self._prior(rival) + _PARTICLE_WEIGHT * self._particle_bonus(token, rival)
                for rival in rivals
            ],
            np.float32,
        )
        scores = vectors @ self._scores.queries[token] + priors
        return [float(score) for score in log_softmax(scores)]

    def _prior(self, candidate: Candidate) -> float:
        """From counts, since the network learns little about rare words."""
        count = self._model.inventory.counts.get(candidate.predicate, 0)
        bare = self._bare_share(candidate)
        return _PRIOR_WEIGHT * math.log(count + 0.5) + _BARE_WEIGHT * math.log(
            min(1, 5 * bare + 1e-4)
        )

    def _particle_bonus(self, token: int, verb: Candidate) -> float:
        """How sure the tagger is that the sense's particles have no node: a verb must own them."""
        parts = self._parts(token, TokenReading(0, "", sense=verb.sense))
        return sum(math.exp(self._scores.lexical[part, 0]) - 0.5 for part in parts)

    def _bare_share(self, verb: TokenReading | Candidate) -> float:
        """If the sentence lacks the particle of a verb's sense, how often the verb does without."""
        named = particles(verb.sense)
        if not named or any(particle in self._forms for particle in named):
            return 1.0
        shares = self._model.inventory.bare
        return shares.get(verb.predicate, shares.get(verb.sense, 1.0))

    def _with_neighbours(self, tagging: Tagging, token: int, new: TokenReading) -> Change:
        """A word takes the node of the particles and later words that are part of it."""
        change = {(False, token): new}
        before, after = self._parts(token, tagging.words[token]), self._parts(token, new)
        for other in after - before:
            change[False, other] = self._empty(other)
        for other in before - after:
            spoken = [
                word for word in self._words(other, -math.inf) if word.tag and word.length == 1
            ]
            if spoken and not tagging.words[other].tag:
                change[False, other] = max(spoken)
        return change

    def _parts(self, token: int, word: TokenReading) -> set[int]:
        parts = set(range(token + 1, token + word.length))
        ahead = self._forms[token + 1 : token + _PARTICLE_REACH]
        return parts | {token + 1 + ahead.index(p) for p in particles(word.sense) if p in ahead}
