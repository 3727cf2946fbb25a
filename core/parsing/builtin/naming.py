"""From a token's tag to its predicate: the senses that spell the word, and their scores."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from thetamap.core.learning.arrays import log_softmax
from thetamap.core.parsing.builtin.constraints import is_main_verb
from thetamap.core.parsing.builtin.dictionary import Candidate, particles
from thetamap.core.parsing.builtin.inventory import Encoded
from thetamap.core.parsing.builtin.model import ParserModel, TokenScores
from thetamap.core.parsing.builtin.morphology import verb_tag
from thetamap.core.parsing.builtin.spelling import (
    Spelling,
    naming_symbol,
    whole_word,
    without_prefixes,
)
from thetamap.core.parsing.predicates import prefix_of
from thetamap.core.tokens import TextToken

_PRIOR_WEIGHT = 0.3
_BARE_WEIGHT = 2.0
_PARTICLE_WEIGHT = 5.0
_UNLISTED = -2.0
"""The score of taking a word in a part of speech that the SEM-I does not give it."""
_NEW_FRAME = -6.0
"""And, on top of that, of doing so for a verb that the SEM-I has."""
_PARTICLE_REACH = 12
_GUESSES = {
    "v": (("", "vb"),),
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


@cache
def _surface_symbols(tag: str) -> tuple[str, ...]:
    return tuple(symbol for symbol in tag.split() if symbol[0] == "_")


class Namer:
    """The predicates of one sentence's words.

    `prefixes` are the tokens like "co" in "co-wrote", `verbs` those that must be main verbs, and
    `hosts` those that may need an argument for which the SEM-I has no room.
    """

    def __init__(
        self,
        model: ParserModel,
        tokens: Sequence[TextToken],
        encoded: Encoded,
        scores: TokenScores,
        prefixes: Sequence[int],
        verbs: Collection[int],
        hosts: Collection[int],
    ) -> None:
        self._model, self._tokens, self._scores, self._prefixes = model, tokens, scores, prefixes
        self._forms = [token.form.lower() for token in tokens]
        self._candidates, self._verbs, self._hosts = encoded.candidates, verbs, hosts
        self._spelled: dict[int, list[Spelling]] = {}
        self._sense_scores: dict[tuple[int, str, bool], list[float]] = {}

    def readings(self, token: int, word: TokenReading) -> Iterator[TokenReading]:
        """The readings with this tag in which predicates and prefixes spell the word."""
        form, naming = self._forms[token], naming_symbol(word.tag)
        tag = without_prefixes(word.tag, form) if naming else word.tag
        if not all(self._spells(token, symbol) for symbol in _surface_symbols(tag)):
            return
        kind = naming[1:]
        if not naming:
            yield word
        elif kind.startswith("vb") and self._rivals(token, "v", has_prefix=False):
            yield from self.readings(token, word._replace(tag=word.tag.replace(naming, "*v")))
        elif naming[0] == "/":
            yield from self._unknown(token, word._replace(tag=tag), kind)
        elif rivals := self._rivals(token, kind, has_prefix=tag != word.tag):
            speller, scores = self._model.speller, self._scores.lexical[token]
            if (key := (token, kind, tag != word.tag)) not in self._sense_scores:
                self._sense_scores[key] = self._senses(token, [rival.candidate for rival in rivals])
            for rival, score in zip(rivals, self._sense_scores[key], strict=True):
                own = speller.with_prefixes(word.tag, form, rival, scores)
                predicate, _, sense, _, length = rival.candidate
                yield TokenReading(word.score + score, own, predicate, sense, length)
            if kind == "v" and self._has_misnamed_sense(token):
                yield from self._unlisted(token, word._replace(tag=tag), kind)
            elif kind == "v" and token in self._hosts:
                yield from self._unlisted(token, TokenReading(word.score + _NEW_FRAME, tag), kind)
        else:
            yield from self._unlisted(token, word._replace(tag=tag), kind)

    def _has_misnamed_sense(self, token: int) -> bool:
        """The grammar's only transitive "screen" is `_scroll_v_cause`, which does not spell it."""
        return any(
            each.rule == "same" and each.part_of_speech == "v" and not self._spells(token, each[0])
            for each in self._candidates[token]
        )

    def _unlisted(self, token: int, word: TokenReading, kind: str) -> Iterator[TokenReading]:
        form = self._forms[token]
        if kind in _GUESSES and form.isalnum():
            guess = next(each for ending, each in _GUESSES[kind] if form.endswith(ending))
            unlisted = TokenReading(word.score + _UNLISTED, word.tag, sense=f"{kind}_1")
            yield from self._unknown(token, unlisted, guess)

    def _spells(self, token: int, predicate: str) -> bool:
        form = self._forms[token]
        own = (each.candidate.predicate for each in self._spellings(token))
        return prefix_of(predicate, form) == form or predicate in own

    def _spellings(self, token: int) -> list[Spelling]:
        if token not in self._spelled:
            self._spelled[token] = self._model.speller.spellings(
                self._tokens, token, self._candidates
            )
        return self._spelled[token]

    def _rivals(self, token: int, kind: str, has_prefix: bool) -> list[Spelling]:
        rivals = [each for each in self._spellings(token) if each.candidate.part_of_speech == kind]
        if kind == "v" and token in self._prefixes:
            rivals = [each for each in rivals if each.candidate.length > 1]
        if token in self._verbs:
            rivals = [each for each in rivals if is_main_verb(each.candidate.predicate)]
        for verb in self._verbs:  # No phrase may swallow one.
            rivals = [each for each in rivals if not token < verb < token + each.candidate.length]
        if has_prefix:
            return [each for each in rivals if each.prefixes] or rivals
        return [each for each in rivals if not each.prefixes] or rivals

    def _unknown(self, token: int, word: TokenReading, penn_tag: str) -> Iterator[TokenReading]:
        form, length = self._forms[token], 1
        if penn_tag.startswith("vb"):
            form, length = whole_word(self._tokens, token)
            if not any(map(str.isalpha, form)):
                return
            penn_tag = verb_tag(form, "" if word.sense else penn_tag)
        yield word._replace(predicate=f"_{form}/{penn_tag}_u_unknown", length=length)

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
        normalized: list[float] = log_softmax(scores).tolist()
        return normalized

    def _prior(self, candidate: Candidate) -> float:
        """From counts, since the network learns little about rare words."""
        count = self._model.inventory.counts.get(candidate.predicate, 0)
        bare = self.bare_share(candidate)
        return _PRIOR_WEIGHT * math.log(count + 0.5) + _BARE_WEIGHT * math.log(
            min(1, 5 * bare + 1e-4)
        )

    def _particle_bonus(self, token: int, verb: Candidate) -> float:
        """How sure the tagger is that the sense's particles have no node: a verb must own them."""
        parts = self.parts(token, TokenReading(0, "", sense=verb.sense))
        return sum(math.exp(self._scores.lexical[part, 0]) - 0.5 for part in parts)

    def bare_share(self, verb: TokenReading | Candidate) -> float:
        """If the sentence lacks the particle of a verb's sense, how often the verb does without."""
        named = particles(verb.sense)
        if not named or any(particle in self._forms for particle in named):
            return 1.0
        shares = self._model.inventory.bare
        return shares.get(verb.predicate, shares.get(verb.sense, 1.0))

    def parts(self, token: int, word: TokenReading) -> set[int]:
        parts = set(range(token + 1, token + word.length))
        if not particles(word.sense):
            return parts
        ahead = self._forms[token + 1 : token + _PARTICLE_REACH]
        return parts | {token + 1 + ahead.index(p) for p in particles(word.sense) if p in ahead}
