"""Writing Universal Propositions 2, in CoNLL-U Plus. The reader is CoNLL-U's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from thetamap.core.formats.propbank.plain import PlainProposition, frames_of
from thetamap.core.formats.treebanks import columns, conllu
from thetamap.core.formats.treebanks.conllu import read
from thetamap.core.formats.treebanks.propositions import ADDED, NOT_A_WORD, STANDARD
from thetamap.core.records import Sentence
from thetamap.core.syntax import Token

__all__ = ["read", "write"]

_NONE = "\t_" * len(ADDED)


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    stream.write(f"# global.columns = {' '.join(STANDARD + ADDED)}\n")
    identifiers = conllu.Identifiers()
    for sentence in sentences:
        words, frames = frames_of(sentence)
        if not words:
            continue
        lines = identifiers.with_comments(sentence, _standard_lines(sentence, words))
        added = {str(each.at + 1): _cells(each) for each in frames}
        comments = [e for e in lines if e[0] == "#" and not re.match(r"#\s*source\s*=", e)]
        stream.writelines(f"{line}\n" for line in (*comments, "# source = model"))
        for line in (each for each in lines if each[0] != "#"):
            cells = columns.cells_of(line)
            own = _NONE if NOT_A_WORD.match(line) else added.get(cells[0], _NONE)
            stream.write("\t".join((cells + ["_"] * 10)[:10]) + own + "\n")
        stream.write("\n")


def _standard_lines(sentence: Sentence, words: Sequence[Token]) -> Iterator[str]:
    """An English sentence has a tree only if its input had one."""
    if sentence.parses and sentence.parses[0].syntax:
        yield from conllu.labelled_lines(sentence, sentence.parses[0].syntax)
    elif sentence.unread and sentence.unread.format == "conllu":
        yield from sentence.unread.lines
    else:
        for number, word in enumerate(words, 1):
            is_glued = sentence.text[(word.span or (0, 0))[1] :][:1].strip()
            yield "\t".join(
                [str(number), word.form, *"_" * 7, "SpaceAfter=No" if is_glued else "_"]
            )


def _cells(frame: PlainProposition) -> str:
    # XX is PropBank's sense for a verb whose roleset is not known.
    roleset = frame.verb.label("roleset").value or f"{frame.lemma}.XX"
    phrases = [each._replace(label=each.label.replace("ARG", "A")) for each in frame.phrases]
    heads = "|".join(f"{each.label}:{each.head + 1}" for each in phrases)
    spans = "|".join(f"{each.label}:{each.first + 1}-{each.end}" for each in phrases)
    return f"\t{roleset}\t{heads or '_'}\t{spans or '_'}"
