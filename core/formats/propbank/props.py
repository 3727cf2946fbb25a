"""CoNLL-2005's propositions, which ``srl-eval.pl`` scores: the verbs, then a column for each."""

from collections.abc import Iterable
from typing import TextIO

from thetamap.core.formats.propbank.plain import column, frames_of
from thetamap.core.records import Sentence


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    for words, frames in map(frames_of, sentences):
        lemmas = {each.at: each.lemma for each in frames}
        verbs = [lemmas.get(at, "-") for at in range(len(words))]
        for row in zip(verbs, *(column(each, len(words)) for each in frames), strict=True):
            stream.write("\t".join(row) + "\n")
        stream.write("\n" * bool(words))
