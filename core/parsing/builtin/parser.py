"""The built-in parser: a neural one, trained on the Redwoods treebank."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from thetamap.core.files import resource
from thetamap.core.parsing import check_readings, refusal, wait_for
from thetamap.core.parsing.builtin.model import ParserModel
from thetamap.core.parsing.builtin.nodes import write_mrs
from thetamap.core.parsing.builtin.search import ReadingSearch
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
            found = ReadingSearch(model, tokens, tagger, scores, stopped).readings(readings)
            parses = (
                Parse(SOURCE, round(each.score, 3), write_mrs(each.analysis(), tokens))
                for each in found
            )
            results.append(tuple(parses))
        return results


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
