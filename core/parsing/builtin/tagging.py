"""Choosing each token's tags, and listing the changes that are worth a reading."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from thetamap.core.parsing.builtin.constraints import NEVER
from thetamap.core.parsing.builtin.demands import Demand
from thetamap.core.parsing.builtin.inventory import Encoded, Scores
from thetamap.core.parsing.builtin.model import ParserModel, Rows, TokenScores
from thetamap.core.parsing.builtin.naming import Namer, TokenReading
from thetamap.core.parsing.builtin.steering import with_verbs, with_whole_verbs
from thetamap.core.tokens import TextToken

_SELDOM_BARE = 0.3
_TAGS_TRIED, _PHRASES_TRIED = 6, 3


class Tagging(NamedTuple):
    words: tuple[TokenReading, ...]
    phrases: tuple[TokenReading, ...]

    @property
    def score(self) -> float:
        return sum(word.score for word in (*self.words, *self.phrases))

    @property
    def size(self) -> int:
        """In nodes."""
        return sum(len(word.tag.split()) for word in (*self.words, *self.phrases))

    def nodes(self) -> Iterator[tuple[int, str, TokenReading]]:
        """The token, the symbol and the word of each of the linker's rows but the root."""
        for token, (word, phrase) in enumerate(zip(self.words, self.phrases, strict=True)):
            for symbol in f"{word.tag} {phrase.tag}".split() or [""]:
                yield token, symbol, word


TagChange = dict[tuple[bool, int], TokenReading]
"""New readings of tokens, keyed by whether the tag is the phrasal one, and by position."""


def changed(tagging: Tagging, change: TagChange) -> Tagging:
    words, phrases = list(tagging.words), list(tagging.phrases)
    for (phrasal, token), word in change.items():
        (phrases if phrasal else words)[token] = word
    return Tagging(tuple(words), tuple(phrases))


class Offer(NamedTuple):
    cost: float
    """In log probability."""
    token: int
    change: TagChange


def is_empty(tagging: Tagging, change: TagChange) -> bool:
    """Whether the change would leave no node at all."""
    if any(word.tag for word in change.values()):
        return False
    return not any(word.tag for layer in changed(tagging, change) for word in layer)


def _likeliest(scores: Scores, count: int) -> list[list[tuple[int, float]]]:
    """For each token, the numbers and scores of its best tags that are not ruled out."""
    numbers = np.argsort(-scores)[:, :count]
    rows = zip(numbers.tolist(), np.take_along_axis(scores, numbers, 1).tolist(), strict=True)
    return [[each for each in zip(*row, strict=True) if each[1] > NEVER / 2] for row in rows]


class Tagger:
    """The choices for one sentence, of which a person may have made `demands`."""

    def __init__(
        self,
        model: ParserModel,
        tokens: Sequence[TextToken],
        encoded: Encoded,
        scores: TokenScores,
        demands: Sequence[Demand] = (),
    ) -> None:
        prefixes = model.speller.hyphenated_prefixes(tokens)
        verbs = [each.tokens for each in demands if each.is_verb]
        hosts = {each.host[0] for each in demands if each.host}
        # A hyphenated verb is read from its first token, whichever part of it was named.
        prefixes += [word[0] for word in verbs if len(word) > 2 and word[0] not in prefixes]
        starts = {word[0] - 2 if word[0] - 2 in prefixes else word[0] for word in verbs}
        scores = with_verbs(scores, starts, model.speller.verb_tags)
        scores = with_whole_verbs(scores, prefixes, model.speller.verb_tags)
        self._model, self._scores = model, scores
        self._namer = Namer(model, tokens, encoded, scores, prefixes, starts, hosts)
        self._ranked = _likeliest(scores.lexical, _TAGS_TRIED)
        self._phrases = _likeliest(scores.phrasal, _PHRASES_TRIED)
        self._known: dict[tuple[int, int], tuple[list[TokenReading], float]] = {}
        """By token and tag, the readings and their best score."""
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
                cost = 0.0
                for (phrasal, at), new in change.items():
                    cost += tagging[phrasal][at].score - new.score
                if cost < room and not is_empty(tagging, change):
                    offers.append(Offer(cost, token, change))
        return offers

    def _other_words(self, tagging: Tagging, token: int, room: float) -> Iterator[TagChange]:
        old = tagging.words[token]
        for new in self._words(token, -room):
            if new.tag == old.tag and new.sense[:1] not in ("v", "p"):
                continue
            # Only a preposition can go without a node: the verb may select it.
            fits = (new.tag or old.tag == "*p") and self._namer.bare_share(new) > _SELDOM_BARE
            if fits and new[1:] != old[1:]:
                yield self._with_neighbours(tagging, token, new)

    def _other_phrases(self, tagging: Tagging, token: int, room: float) -> Iterator[TagChange]:
        old = tagging.phrases[token]
        for number, score in self._phrases[token]:
            if score < old.score - room:
                break
            if (tag := self._model.inventory.phrasal_tags[number]) != old.tag:
                yield {(True, token): TokenReading(score, tag)}

    def _best(self) -> Tagging:
        words: list[TokenReading] = []
        while len(words) < len(self._ranked):
            token = len(words)
            word = max(self._words(token, 0) or [self._empty(token)])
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
        for number, score in self._ranked[token]:
            if score < best + margin:
                break
            if (token, number) not in self._known:
                word = TokenReading(score, self._model.inventory.lexical_tags[number])
                # Tags that differ in their prefix alone come to the same readings.
                seen = {each[1:] for each in found}
                new = [each for each in self._namer.readings(token, word) if each[1:] not in seen]
                self._known[token, number] = new, max(new).score if new else -math.inf
            readings, highest = self._known[token, number]
            found += readings
            best = max(best, highest)
        return found

    def _with_neighbours(self, tagging: Tagging, token: int, new: TokenReading) -> TagChange:
        """A word takes the node of the particles and later words that are part of it."""
        change = {(False, token): new}
        before, after = (
            self._namer.parts(token, tagging.words[token]),
            self._namer.parts(token, new),
        )
        for other in after - before:
            change[False, other] = self._empty(other)
        for other in before - after:
            spoken = [
                word for word in self._words(other, -math.inf) if word.tag and word.length == 1
            ]
            if spoken and not tagging.words[other].tag:
                change[False, other] = max(spoken)
        return change
