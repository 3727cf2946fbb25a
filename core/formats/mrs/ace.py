"""Saved output of the ACE parser. pydelphin's reader of it drops sentences and scores."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.mrs.simplemrs import pieces
from thetamap.core.graph import STRING
from thetamap.core.records import Parse, Sentence, replace

# The score of the whole reading is that of the derivation's first edge.
_SCORE = re.compile(r"(?:\(\S+\s+)?\(\d+\s+\S+\s+(-?\d+\.\d+)\s")
_END = "END:"
_TOKEN = re.compile(rf"<(\d{{1,5}}):(\d{{1,5}})>, \d+, ({STRING})")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    text: str | None = None
    parses: list[Parse] = []
    is_announced = False
    for line, piece in pieces(_with_ends(numbered_lines(path))):
        starts = piece.startswith(("SENT:", "SKIP:", "(:"))
        if starts or (piece == _END and not is_announced):
            if parses or (text is not None and not piece.startswith("(:")):
                yield _sentence(text, parses)
            text, parses = None, []
        if piece.startswith("(:"):
            yield _from_tsdb(piece, line)
        elif starts:
            text, is_announced = piece[len("SENT: ") :], piece.startswith("SENT:")
        elif piece.startswith("["):
            parses.append(Parse("ace", mrs=piece))
        elif parses and (derivation := piece.lstrip("; ")).startswith("("):
            score = _SCORE.match(derivation)
            parses[-1] = replace(parses[-1], derivation=derivation, score=score and float(score[1]))
    if text is not None or parses:
        yield _sentence(text, parses)


def _with_ends(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Under -q, nothing but two empty lines parts one sentence's readings from the next's."""
    was_empty = False
    for number, line in lines:
        is_empty = not line.strip()
        yield number, _END if is_empty and was_empty else line
        was_empty = is_empty


def _from_tsdb(answer: str, line: int) -> Sentence:
    """What --tsdb-stdout prints. It has no text, but it has the tokens and their places."""
    from delphin.util import SExpr

    try:
        fields: dict[str, Any] = dict(SExpr.parse(f"({answer})").data)
        results = [dict(each) for each in fields.get(":results") or ()]
        parses = [
            Parse(
                "ace",
                dict(each.get(":flags", ())).get(":ascore"),
                each[":mrs"].strip(),
                derivation=each.get(":derivation"),
            )
            for each in results
        ]
        tokens = _TOKEN.findall(fields.get(":p-input", ""))
    except (LookupError, ValueError, TypeError, AttributeError):
        return Sentence("", error=f"line {line}: this answer of ACE is cut short")
    text = ""
    for start, end, form in sorted((int(a), int(b), form) for a, b, form in tokens):
        if start >= len(text):
            text = text.ljust(start) + re.sub(r"\\(.)", r"\1", form[1:-1])[: end - start]
            text = text.ljust(end)
    return _sentence(text, parses)


def _sentence(text: str | None, parses: list[Parse]) -> Sentence:
    error = None if parses else "ACE found no parse"
    return Sentence("", text or "", parses=tuple(parses), error=error)
