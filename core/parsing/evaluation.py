"""Scoring a parser against treebanked profiles, with pydelphin's metrics."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from delphin import dmrs, edm, mrs
from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.parsing import Parser
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Sentence, replace

PARTS = ("name", "argument", "property", "constant", "top")
_CHUNK = 500


@dataclass(frozen=True)
class ParserScores:
    """Shares are percentages. A sentence without a parse counts as wrong throughout."""

    sentences: int
    precision: float
    recall: float
    f1: float
    parts: dict[str, float]
    """The F1 of each of `PARTS` alone."""
    parsed: float
    well_formed: float
    sentences_a_second: float


def treebanked(corpus: Path) -> list[Sentence]:
    """The sentences that have both a text and an MRS."""
    found = [s for s in formats.read([corpus]) if s.text and s.parses and s.parses[0].mrs]
    if not found:
        raise InputError("no sentence here has both a text and an MRS to compare with", corpus)
    return found


def evaluate(parser: Parser, gold: Sequence[Sentence], progress: Progress = silent) -> ParserScores:
    """Parse the sentences' text, and compare the first reading with theirs."""
    parsed: list[Sentence] = []
    start = time.perf_counter()
    for done in range(0, len(gold), _CHUNK):
        progress("Parsing", done, len(gold))
        parsed += parser.parse([replace(s, parses=()) for s in gold[done : done + _CHUNK]], 1)
    seconds = time.perf_counter() - start
    expected, found, well_formed = [], [], 0
    for done, (truth, sentence) in enumerate(zip(gold, parsed, strict=True)):
        progress("Comparing", done, len(gold))
        structure, graph = _decode(sentence)
        well_formed += structure is not None and mrs.is_well_formed(structure)
        expected.append(_decode(truth)[1])
        found.append(graph)

    def score(*counted: str) -> list[float]:
        weights = {f"{part}_weight": float(part in counted) for part in PARTS}
        return [100 * share for share in edm.compute(expected, found, **weights)]

    precision, recall, f1 = score(*PARTS)
    return ParserScores(
        len(gold),
        precision,
        recall,
        f1,
        parts={part: score(part)[2] for part in PARTS},
        parsed=100 * sum(bool(sentence.parses) for sentence in parsed) / len(gold),
        well_formed=100 * well_formed / len(gold),
        sentences_a_second=len(gold) / seconds,
    )


def _decode(sentence: Sentence) -> tuple[Any, Any]:
    """The first reading's MRS and DMRS, or None for both."""
    try:
        with warnings.catch_warnings(action="ignore"):
            structure = simplemrs.decode(sentence.parses[0].mrs)
            return structure, dmrs.from_mrs(structure)
    except (PyDelphinException, LookupError):
        return None, None
