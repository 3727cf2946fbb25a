"""Saved output of the ACE parser. pydelphin's reader of it drops sentences and scores."""

import re
from collections.abc import Iterator
from pathlib import Path

from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.mrs.simplemrs import pieces
from thetamap.core.records import Parse, Sentence, replace

# The score of the whole reading is that of the derivation's first edge.
_SCORE = re.compile(r"(?:\(\S+\s+)?\(\d+\s+\S+\s+(-?\d+\.\d+)\s")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    text: str | None = None
    parses: list[Parse] = []
    for _, piece in pieces(numbered_lines(path)):
        if piece.startswith(("SENT:", "SKIP:")):
            if text is not None or parses:
                yield _sentence(text, parses)
            text, parses = piece[len("SENT: ") :], []
        elif piece.startswith("["):
            parses.append(Parse("ace", mrs=piece))
        elif parses and (derivation := piece.lstrip("; ")).startswith("("):
            score = _SCORE.match(derivation)
            parses[-1] = replace(parses[-1], derivation=derivation, score=score and float(score[1]))
    if text is not None or parses:
        yield _sentence(text, parses)


def _sentence(text: str | None, parses: list[Parse]) -> Sentence:
    error = None if parses else "ACE found no parse"
    return Sentence("", text or "", parses=tuple(parses), error=error)
