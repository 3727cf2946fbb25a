"""Adding annotation to English sentences, from PropBank and SemLink or from annotated files."""

import tarfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.formats.propbank.release import PropBank
from thetamap.core.lexicon import verbnet
from thetamap.core.progress import Progress, silent
from thetamap.core.provenance import without_predictions
from thetamap.core.records import Proposition, Sentence, Span, replace


class Annotation:
    """The PropBank and SemLink releases are matched by WSJ item id, other files by their words."""

    def __init__(self, paths: Sequence[Path], progress: Progress = silent) -> None:
        progress("Reading annotation", 0, None)
        releases = [path for path in paths if _is_release(path)]
        self.bank, self._progress = PropBank(releases), progress
        if releases and not self.bank.has_spans:
            raise InputError("SemLink has no spans of its own: give PropBank too", releases[0])
        files = map(without_predictions, formats.read(p for p in paths if p not in releases))
        self._by_words = {_letters(each.text): each for each in files if each.annotation}

    def add_to(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Set each sentence's `annotation`, where one of the sources has it."""
        for done, sentence in enumerate(sentences):
            self._progress("Joining annotation", done, None)
            if source := self._by_words.get(_letters(sentence.text)):
                found: tuple[Proposition, ...] | None = _moved(source, sentence.text)
            else:
                found = self.bank.propositions(sentence)
            if found is not None:
                sentence = replace(sentence, annotation=tuple(map(_named, found)))
            yield sentence


def annotate(
    sentences: Iterable[Sentence], paths: Sequence[Path], progress: Progress = silent
) -> Iterator[Sentence]:
    """`Annotation.add_to`. The sources are read when the first sentence is asked for."""
    yield from Annotation(paths, progress).add_to(sentences)


def _is_release(path: Path) -> bool:
    if path.is_dir():
        return any(file.suffix in (".gold_skel", ".sl") for file in path.rglob("*"))
    return path.is_file() and tarfile.is_tarfile(path)


def _named(proposition: Proposition) -> Proposition:
    """With its class's name as well as its number. A number that is no class is missing data."""
    if not proposition.verb_class:
        return proposition
    return replace(proposition, verb_class=verbnet.load().find(proposition.verb_class))


def _letters(text: str) -> str:
    """What stays the same however a sentence is tokenised, and its quotes are written."""
    return "".join(filter(str.isalnum, text))


def _moved(source: Sentence, text: str) -> tuple[Proposition, ...]:
    """The source's annotation, with offsets into another spelling of the same words."""
    if source.text == text:
        return source.annotation
    places = [at for at, character in enumerate(text) if character.isalnum()]

    def move(span: Span) -> Span:
        first, end = (len(_letters(source.text[:offset])) for offset in span)
        if first == end:
            return 0, 0
        start, stop = places[first], places[end - 1] + 1
        # Signs such as "$" and "%" are words, and often heads.
        while start and text[start - 1] in "$€£#":
            start -= 1
        return start, stop + (text[stop : stop + 1] == "%")

    return tuple(
        replace(
            each,
            span=move(each.span),
            arguments=tuple(replace(a, spans=tuple(map(move, a.spans))) for a in each.arguments),
        )
        for each in source.annotation
    )
