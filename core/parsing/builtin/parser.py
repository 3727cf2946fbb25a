"""The built-in parser: a neural one, trained on the Redwoods treebank."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from thetamap.core.constraints import Constraint, NoSuchReading
from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.parsing import check_readings, refusal, wait_for
from thetamap.core.parsing.builtin.demands import Demand, demands_of
from thetamap.core.parsing.builtin.model import ParserModel
from thetamap.core.parsing.builtin.nodes import write_mrs
from thetamap.core.parsing.builtin.obeying import ObedientSearch, unmet
from thetamap.core.parsing.builtin.search import Reading, ReadingSearch
from thetamap.core.parsing.builtin.steering import with_stand_ins
from thetamap.core.parsing.builtin.tagging import Tagger
from thetamap.core.progress import Waiting
from thetamap.core.records import Parse, Sentence, replace
from thetamap.core.tokens import TextToken, tokenize

SOURCE = "builtin"
_BATCH_TOKENS = 200
_SMALL_WORDS = {"The", "A", "An", "To", "Of", "His", "Her", "Is", "Was"}


class BuiltinParser:
    """Parses with `threads` cores, by default all. `path` is from ``thetamap train parser``.

    >>> [sentence] = BuiltinParser().parse([Sentence("1", "It rained.")], readings=1)
    >>> "_rain_v_1<3:9>" in sentence.parses[0].mrs
    True
    """

    def __init__(
        self, path: Path | None = None, threads: int | None = None, waiting: Waiting = lambda: None
    ) -> None:
        self._waiting = waiting
        self._model = ParserModel(path or resource("parser.model"))
        self._threads = threads or os.cpu_count() or 1

    def parse(self, sentences: Sequence[Sentence], readings: int) -> list[Sentence]:
        check_readings(readings)
        results = [replace(s, parses=(), error=refusal(s.text)) for s in sentences]
        tokens = {i: tokenize(s.text) for i, s in enumerate(results) if s.error is None}
        batches = list(by_length(tokens))
        pool, stopped = ThreadPoolExecutor(self._threads), Event()
        try:
            futures = [
                pool.submit(self._parse_batch, [tokens[i] for i in batch], readings, stopped)
                for batch in batches
            ]
            for batch, future in zip(batches, futures, strict=True):
                wait_for(future, self._waiting)
                for i, parses in zip(batch, future.result(), strict=True):
                    results[i] = replace(results[i], parses=parses)
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
        return results

    def parse_under(self, sentence: Sentence, constraints: Sequence[Constraint]) -> Sentence:
        if cause := refusal(sentence.text):
            raise InputError(cause)
        tokens = tokenize(sentence.text)
        demands = demands_of(sentence.text, tokens, constraints)
        fewest = demands
        for reading in self._obedient_readings(tokens, demands):
            if failing := unmet(reading, demands):
                fewest = min(fewest, failing, key=len)
            elif _is_well_formed(parse := _parse_of(reading, tokens)) or not demands:
                return replace(sentence, parses=(parse,), error=None)
        raise NoSuchReading(sentence.text, [each.constraint for each in fewest])

    def close(self) -> None:
        """There is nothing to release but memory."""

    def _parse_batch(
        self, batch: list[list[TextToken]], readings: int, stopped: Event
    ) -> list[tuple[Parse, ...]]:
        model = self._model
        encoded = [model.encoder.encode(without_title_case(tokens)) for tokens in batch]
        taggers = [
            Tagger(model, *each) for each in zip(batch, encoded, model.tag(encoded), strict=True)
        ]
        linked = model.link([tagger.rows(tagger.best) for tagger in taggers])
        results = []
        for tokens, tagger, scores in zip(batch, taggers, linked, strict=True):
            found = ReadingSearch(model, tokens, tagger, stopped).readings(scores, readings)
            results.append(tuple(_parse_of(each, tokens) for each in found))
        return results

    def _obedient_readings(
        self, tokens: list[TextToken], demands: list[Demand]
    ) -> Iterator[Reading]:
        """The free reading, and then the best attempts to obey, best first."""
        model, shown = self._model, without_title_case(tokens)
        encoded = model.encoder.encode(shown)
        [scores] = model.tag([encoded])
        tagger = Tagger(model, tokens, encoded, scores)
        [linked] = model.link([tagger.rows(tagger.best)])
        [free] = ReadingSearch(model, tokens, tagger, Event()).readings(linked, 1)
        yield free
        missed = [each.tokens[-1] for each in unmet(free, demands) if each.is_verb]
        views = [scores]
        if missed:
            [swapped] = model.tag([model.encoder.encode(with_stand_ins(shown, missed))])
            swapped.queries[missed] = scores.queries[missed]  # The senses are the real word's.
            views.append(swapped)
        found: list[Reading] = []
        for view in views:
            steered = Tagger(model, tokens, encoded, view, demands)
            starts = [steered.best] if missed else [steered.best, free.assembler.tagging]
            search = ObedientSearch(model, tokens, steered, demands, tagger.best.size)
            found += search.climb(starts, 1 / len(views), self._waiting)
        yield from sorted(found, key=lambda reading: -reading.score)


def _parse_of(reading: Reading, tokens: list[TextToken]) -> Parse:
    return Parse(SOURCE, round(reading.score, 3), write_mrs(reading.analysis(), tokens))


def _is_well_formed(parse: Parse) -> bool:
    from delphin import mrs
    from delphin.codecs import simplemrs

    return bool(mrs.is_well_formed(simplemrs.decode(parse.mrs)))


def without_title_case(tokens: list[TextToken]) -> list[TextToken]:
    """In lower case, if every word has a capital: then capitals do not mark names."""
    words = [token.form for token in tokens if token.form[0].isalpha()]
    if len(words) < 3 or not all(word[0].isupper() for word in words):
        return tokens
    if all(map(str.isupper, words)) or not _SMALL_WORDS.isdisjoint(words[1:]):
        return [token._replace(form=token.form.lower()) for token in tokens]
    return tokens


def by_length(tokens: dict[int, list[TextToken]]) -> Iterator[list[int]]:
    """Sentences of like length, the longest first so that all threads finish together."""
    batch: list[int] = []
    for i in sorted(tokens, key=lambda i: -len(tokens[i])):
        if batch and len(batch) * len(tokens[batch[0]]) >= _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch
