"""Files of SimpleMRS: one MRS after another, each on one line or spread over several."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.graph import MAX_CHARACTERS, STRING, read_mrs
from thetamap.core.records import Parse, Sentence

OPENING = re.compile(rf"\s*\[\s*(?:<[-\d:#@ ]*>\s*)?(?:({STRING})\s*)?")
"""The start of an MRS, up to the end of the text that it quotes."""
_START = re.compile(rf"{OPENING.pattern}(?:L?TOP\s*:|INDEX\s*:|RELS\s*:|$)", re.IGNORECASE)
# Strings and unknown words may hold brackets of their own.
_BRACKET = re.compile(rf"(?<!\S)_\S+_u_unknown|{STRING}|(\[)|(\])")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for number, piece in pieces(numbered_lines(path)):
        if not piece.startswith(("#", ";", "NOTE:")):
            yield sentence_of(piece, number)


def sentence_of(mrs: str, line: int) -> Sentence:
    """The record of one MRS, with the text that it quotes, if any."""
    if "ref-ind" in mrs:  # The grammar's full name for the sort x.
        mrs = re.sub(r"(?<=[\s:\[])ref-ind(?=\d|\s)", "x", mrs)
    try:
        read_mrs(mrs)
    except InputError as error:
        return Sentence("", error=f"line {line}: {error}")
    surface = OPENING.match(mrs)
    text = re.sub(r"\\(.)", r"\1", surface[1][1:-1]) if surface and surface[1] else ""
    return Sentence("", text, parses=(Parse("file", mrs=mrs),))


def pieces(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each MRS as one string, and whatever stands between them, with their line numbers.

    An MRS that is cut short ends where the next one starts, so that it spoils no other.
    """
    parts: list[str] = []
    first = depth = size = 0
    for number, line in lines:
        rest = line.strip()
        starts_anew = rest.startswith(("SENT:", "SKIP:")) or (":" in rest and _START.match(rest))
        if parts and (starts_anew or size > MAX_CHARACTERS):
            yield first, " ".join(parts)
            parts, depth, size = [], 0, 0
        while rest:
            if not parts:
                first = number
                if not rest.startswith("["):
                    yield number, rest
                    break
            end, depth = _closing(rest, depth)
            parts.append(rest[:end])
            size += end
            rest = rest[end:].lstrip()
            if not depth:
                yield first, " ".join(parts)
                parts, size = [], 0
    if parts:
        yield first, " ".join(parts)


def _closing(text: str, depth: int) -> tuple[int, int]:
    """Where the brackets that are open close, or the end; and how many are open there."""
    for match in _BRACKET.finditer(text):
        if match.lastindex:
            depth += 1 if match.lastindex == 1 else -1
            if not depth:
                return match.end(), 0
    return len(text), depth
