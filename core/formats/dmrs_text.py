"""DMRS as text: SimpleDMRS, or PENMAN."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from delphin.codecs import dmrspenman, simpledmrs

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.converted import sentence_of
from thetamap.core.graph import MAX_CHARACTERS
from thetamap.core.records import Sentence, replace

_MARK = re.compile(r'"(?:[^"\\]|\\.)*+"|_\S+?_u_unknown|([({])|([)}])')
_METADATA = re.compile(r"::(id|snt)\s+(.*?)\s*(?=\s::\w|$)")
_START = re.compile(r"\s*dmrs\b[^{\[]*\{")

logging.getLogger("penman").setLevel(logging.ERROR)


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for line, piece, metadata in _pieces(path):
        sentence = sentence_of(_decode, piece, f"line {line}")
        yield replace(
            sentence, id=metadata.get("id", sentence.id), text=metadata.get("snt", sentence.text)
        )


def _decode(piece: str) -> Any:
    return (dmrspenman if piece.startswith("(") else simpledmrs).decode(piece)


def _pieces(path: Path) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each graph on its own, so that a damaged one spoils no other."""
    piece, first, depth = "", 0, 0
    metadata: dict[str, str] = {}
    for number, line in numbered_lines(path):
        comment = line.lstrip().startswith("#")
        if piece and (_START.match(line) or line.startswith("# ::")):
            yield first, piece.strip(), metadata
            piece, depth, metadata = "", 0, {}
        if comment:
            metadata |= dict(_METADATA.findall(line))
            continue
        start = 0
        for mark in (mark for mark in _MARK.finditer(line) if mark.lastindex):
            depth += 1 if mark.lastindex == 1 else -1
            if depth <= 0:
                yield (
                    first if piece else number,
                    (piece + line[start : mark.end()]).strip(),
                    metadata,
                )
                piece, depth, start, metadata = "", 0, mark.end(), {}
        if line[start:].strip():
            first = first if piece else number
            piece += line[start:] + "\n"
        if len(piece) > MAX_CHARACTERS:
            raise InputError(f"longer than the limit of {MAX_CHARACTERS:,} characters", path, first)
    if piece:
        yield first, piece.strip(), metadata
