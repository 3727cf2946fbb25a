"""Reading sentences: finding their verbs, then each verb's sense, then its arguments."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thetamap.core.english.reader import decoding
from thetamap.core.english.reader.evidence import Given, SentenceEvidence, VerbEvidence
from thetamap.core.english.reader.inventory import CLASS, ROLESET, SENSE, Candidates, SenseOption
from thetamap.core.english.reader.model import FILE, Encoding, ReaderModel
from thetamap.core.files import resource
from thetamap.core.lexicon import wordnet
from thetamap.core.lexicon.classes import top_of
from thetamap.core.lexicon.propbank import LIGHT
from thetamap.core.parsing import MAX_CHARACTERS, MAX_TOKENS
from thetamap.core.parsing.builtin.inventory import Scores
from thetamap.core.parsing.builtin.parser import by_length, without_title_case
from thetamap.core.progress import Progress, silent
from thetamap.core.records import NO_LABEL
from thetamap.core.tokens import TextToken, covered, tokenize

LEAST_VERB = 0.25
"""A missed verb costs more than a spurious one, which the parse can still speak against."""


class _Verb(NamedTuple):
    sentence: int
    token: int
    candidates: Candidates
    given: Given | None


class Reader:
    """Reads with `threads` cores, by default all. `path` is from ``thetamap train reader``.

    It finds the words that are main verbs with at least the probability `least`.

    >>> [reading] = Reader().read(["She gave the plan up."])
    >>> [(verb.lemma, [each.propbank for each in verb.phrases]) for verb in reading.verbs]
    [('give_up', ['ARG0', 'ARG1'])]
    """

    def __init__(
        self, path: Path | None = None, threads: int | None = None, least: float = LEAST_VERB
    ) -> None:
        self._least = least
        self.model = ReaderModel(path or resource(FILE))
        self._threads = threads or os.cpu_count() or 1
        self._labels = (NO_LABEL, *self.model.inventory.labels)
        self._roles = tuple(self.model.inventory.roles)

    def read(
        self,
        texts: Sequence[str],
        given: Sequence[Sequence[Given]] | None = None,
        find: bool = True,
        progress: Progress = silent,
    ) -> list[SentenceEvidence]:
        """Evidence on each sentence's `given` verbs and, with `find`, on any that it finds."""
        known = given or [()] * len(texts)
        tokens = {n: tokenize(text) for n, text in enumerate(texts) if len(text) <= MAX_CHARACTERS}
        batches = list(by_length({n: t for n, t in tokens.items() if 0 < len(t) <= MAX_TOKENS}))

        def read_batch(batch: list[int]) -> list[SentenceEvidence]:
            own = [tokens[n] for n in batch]
            encoding = self.model.encode(list(map(without_title_case, own)))
            return self.interpret(own, encoding, [known[n] for n in batch], find)

        nothing = np.zeros(0, np.float32)
        readings = [SentenceEvidence([], nothing, nothing, (), self._labels, self._roles)] * len(
            texts
        )
        pool, done = ThreadPoolExecutor(self._threads), 0
        try:
            for batch, results in zip(batches, pool.map(read_batch, batches), strict=True):
                for n, reading in zip(batch, results, strict=True):
                    readings[n] = reading
                progress("Reading", done := done + len(batch), len(texts))
        finally:
            pool.shutdown(cancel_futures=True)
        return readings

    def interpret(
        self,
        batch: Sequence[list[TextToken]],
        encoding: Encoding,
        given: Sequence[Sequence[Given]],
        find: bool = True,
    ) -> list[SentenceEvidence]:
        """The heads alone, for a batch that has been through the encoder."""
        is_verb = (np.tanh(encoding.odds[:, 1:] / 2) + 1) / 2
        verbs = []
        for number, (tokens, known) in enumerate(zip(batch, given, strict=True)):
            words = [token.form.lower() for token in tokens]
            chances = is_verb[number, : len(tokens)]
            places: dict[int, Given | None] = dict.fromkeys(
                _found(tokens, chances >= self._least) if find else ()
            )
            for each in known:
                if own := covered(tokens, each.span):
                    places[max(reversed(own), key=chances.__getitem__)] = each
            verbs += [
                _Verb(number, at, self.model.lookup.candidates(words, at), places[at])
                for at in sorted(places)
            ]
        evidence: list[list[VerbEvidence]] = [[] for _ in batch]
        if verbs:
            rows = np.array([(verb.sentence, verb.token + 1) for verb in verbs], np.int64)
            senses = self.model.senses(encoding, rows, [verb.candidates for verb in verbs])
            arguments = self.model.arguments(encoding, rows, list(map(_hints, verbs, senses)))
            for verb, options, *scores in zip(verbs, senses, *arguments, strict=True):
                tokens, chance = batch[verb.sentence], float(is_verb[verb.sentence, verb.token])
                tags, roles, heads = (each[1 : len(tokens) + 1] for each in scores)
                lemma, spelled = _spelling(verb, options, tokens)
                evidence[verb.sentence].append(
                    VerbEvidence(
                        lemma,
                        verb.token,
                        (tokens[spelled[0]].start, tokens[verb.token].end),
                        tuple(
                            (tokens[at].start, tokens[at].end) for at in spelled if at > verb.token
                        ),
                        chance,
                        _ranked(verb, options, ROLESET),
                        _ranked(verb, options, CLASS),
                        decoding.label_scores(tags),
                        roles,
                        decoding.phrases(tokens, tags, heads, self._labels[1:]),
                    )
                )
        return [
            SentenceEvidence(
                tokens,
                encoding.vectors[n, 1 : len(tokens) + 1],
                is_verb[n, : len(tokens)],
                tuple(evidence[n]),
                self._labels,
                self._roles,
            )
            for n, tokens in enumerate(batch)
        ]


def _found(tokens: list[TextToken], is_likely: NDArray[np.bool]) -> Iterator[int]:
    """Of "stir-fry", only the last part is the verb."""
    likely = np.flatnonzero(is_likely).tolist()
    for at in likely:
        is_prefix = at + 2 in likely and tokens[at + 1].form == "-" and not tokens[at + 1].spaced
        if any(map(str.isalpha, tokens[at].form)) and not is_prefix:
            yield at


def _best_first(verb: _Verb, scores: Scores, kind: int) -> list[tuple[int, SenseOption]]:
    own = [(n, o) for n, o in enumerate(verb.candidates.choices.options) if o.kind == kind]
    return sorted(own, key=lambda pair: -scores[pair[0]])


def _ranked(verb: _Verb, scores: Scores, kind: int) -> dict[str, float]:
    """Two lemmas may share a roleset or a class, and then their chances add up."""
    names: dict[str, str] = {}
    totals: dict[str, float] = {}
    for n, option in _best_first(verb, scores, kind):
        name = names.setdefault(top_of(option.name) if kind == CLASS else option.name, option.name)
        totals[name] = float(np.logaddexp(totals[name], scores[n]) if name in totals else scores[n])
    return dict(sorted(totals.items(), key=lambda pair: -pair[1]))


def _hints(verb: _Verb, scores: Scores) -> list[int]:
    hints: list[int] = []
    _, roleset, verb_class = verb.given or (None, None, None)
    for kind, wanted in ((ROLESET, roleset), (CLASS, verb_class)):
        options = [option for _, option in _best_first(verb, scores, kind)]
        chosen = (o for o in options if wanted is not None and top_of(o.name) == top_of(wanted))
        hints += next(chosen, options[0]).hints
    return hints


def _spelling(verb: _Verb, scores: Scores, tokens: list[TextToken]) -> tuple[str, tuple[int, ...]]:
    """The lemma and its tokens. For a verb that the lexicons lack, the lemma is a guess."""
    for kind in (ROLESET, SENSE, CLASS):
        for n, option in _best_first(verb, scores, kind):
            if option.name.endswith(LIGHT):
                return option.name.removesuffix(LIGHT), (verb.token,)
            if option.name:
                return option.lemma, verb.candidates.words[n]
    word = tokens[verb.token].form.lower()
    tag = "vbg" if word.endswith("ing") else "vbd" if word.endswith("ed") else "vbz"
    return wordnet.load().verb_lemma(word, "vb" if word.endswith("ss") else tag), (verb.token,)
