"""PropBank's labels alone, in brackets that never nest, as scorers and trainers expect them.

The words are the input's own, if it had any, so that they line up with a gold file's.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TextIO

from thetamap.core.formats.propbank.conll2012_writer import covered, write_documents, written_verbs
from thetamap.core.records import Predicate, Sentence
from thetamap.core.syntax import Token

_PENN_TOKEN = re.compile(
    r"(?i)\w+?(?=n['’]t\b)|n['’]t|['’](?:s|d|m|re|ve|ll)\b|\w+(?:[-.,&/]\w+)*|\S"
)


class PlainArgument(NamedTuple):
    """Places are those of words."""

    label: str
    first: int
    end: int
    head: int


class PlainProposition(NamedTuple):
    verb: Predicate
    at: int
    lemma: str
    phrases: list[PlainArgument]


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    write_documents(sentences, stream, _lines)


def frames_of(sentence: Sentence) -> tuple[Sequence[Token], list[PlainProposition]]:
    """Its words, and the first reading's verbs in their order."""
    text, verbs = written_verbs(sentence)
    syntax = (sentence.parses[0].syntax if sentence.parses else None) or sentence.unread
    words = [each for each in syntax.tokens if each.span] if syntax else []
    words = words or [Token(e[0], "-", "XX", e.span()) for e in _PENN_TOKEN.finditer(text)]
    frames: dict[int, PlainProposition] = {}
    for verb in verbs if words else ():
        at = covered([each.span or (0, 0) for each in words], verb.span)[0]
        lemma = "_".join((verb.lemma if words[at].lemma in "-_" else words[at].lemma).split())
        frames.setdefault(at, PlainProposition(verb, at, lemma or "_", _phrases(verb, at, words)))
    return words, [frames[at] for at in sorted(frames)]


def column(frame: PlainProposition, size: int) -> list[str]:
    cells = ["*"] * size
    for label, first, end, _ in (
        PlainArgument("V", frame.at, frame.at + 1, frame.at),
        *frame.phrases,
    ):
        cells[first] = f"({label}*"
        cells[end - 1] += ")"
    return cells


def _phrases(verb: Predicate, at: int, words: Sequence[Token]) -> list[PlainArgument]:
    """A phrase that has the verb or a shorter phrase within it is continued after that, as C-."""
    spans = [each.span or (0, 0) for each in words]
    phrases, taken = [], {at}
    labelled = [(range(*covered(spans, e.span)), e) for e in verb.arguments if e.propbank.value]
    for places, argument in sorted(labelled, key=lambda each: len(each[0])):
        label, head = argument.propbank.value or "", covered(spans, argument.head or argument.span)
        runs = [list(run) for is_taken, run in groupby(places, taken.__contains__) if not is_taken]
        worded = [run for run in runs if any(re.search(r"\w", words[e].form) for e in run)]
        for number, run in enumerate(worded or runs[:1]):
            own = head[0] if head[0] in run else run[0]
            phrases.append(PlainArgument("C-" * bool(number) + label, run[0], run[-1] + 1, own))
            taken.update(run)
    return sorted(phrases, key=lambda each: each.first)


def _lines(name: str, sentence: Sentence) -> Iterator[str]:
    words, frames = frames_of(sentence)
    if not words:
        return
    lemmas, columns = {e.at: e.lemma for e in frames}, [column(e, len(words)) for e in frames]
    yield "# source = model"
    for at, word in enumerate(words):
        form = "_".join(word.form.split())
        fixed = [name, "0", str(at), form, "XX", "*", lemmas.get(at, "-"), "-", "-", "-", "*"]
        yield "\t".join([*fixed, *(each[at] for each in columns), "-"])
    yield ""
