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
from thetamap.core.formats.mrs.converted import sentence_of
from thetamap.core.graph import MAX_CHARACTERS, STRING
from thetamap.core.records import Sentence, replace

_METADATA = re.compile(r"::(id|snt)\s+(.*?)\s*(?=\s::\w|$)")
_SIMPLE = re.compile(r"(?<![^\s}])(?=dmrs(?:\s+[^\s{]+)?\s*\{)")
_START = re.compile(rf"{_SIMPLE.pattern}|(?<=\)) (?=\(\w+ / )")
_BRACKET = re.compile(rf"(?<= )_\S+_u_unknown|{STRING}|(\()|(\))")
# pydelphin writes unknown words and quotation marks in a way that it cannot read back.
_UNKNOWN_WORD = re.compile(r"(?<=[\[ ])_(?:\S{1,200}?_u_unknown|[\w+-]*'[\w+'-]*)")
_SURFACE = re.compile(r'\A([^{]*\{\s*\[(?:<[^>]*>)?\s*)"(.*?)"(?=(?:\s+\w+=\w+)*\s*\]\s*(?:\d|\}))')

logging.getLogger("penman").setLevel(logging.ERROR)


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for line, piece, metadata in _pieces(path):
        sentence = sentence_of(_decode, piece, f"line {line}")
        yield replace(
            sentence, id=metadata.get("id", sentence.id), text=metadata.get("snt", sentence.text)
        )


def _decode(piece: str) -> Any:
    surface = _SURFACE.match(piece)
    piece = _SURFACE.sub(r"\1", piece)
    stand_ins = {word: f"unknown{n}" for n, word in enumerate(_UNKNOWN_WORD.findall(piece))}
    piece = _UNKNOWN_WORD.sub(lambda word: stand_ins[word[0]], piece)
    graph = (dmrspenman if piece.startswith("(") else simpledmrs).decode(piece)
    words = {stand_in: word for word, stand_in in stand_ins.items()}
    for node in graph.nodes:
        node.predicate = words.get(node.predicate, node.predicate)
    if surface:
        graph.surface = surface[2].replace('\\"', '"')
    return graph


def _pieces(path: Path) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Each graph on its own, so that a damaged one spoils no other."""
    piece, first, depth = "", 0, 0
    metadata: dict[str, str] = {}
    for number, line in numbered_lines(path):
        line = line.strip()
        for part in _START.split(line):
            closed = piece.startswith("(") and depth <= 0
            if piece and (closed or _SIMPLE.match(part) or part.startswith("# ::")):
                yield first, piece, metadata
                piece, depth, metadata = "", 0, {}
            if line.startswith("#"):
                metadata |= dict(_METADATA.findall(line))
            elif part:
                first = first if piece else number
                piece += f"{part}\n"
                depth += sum(len(left) - len(right) for left, right in _BRACKET.findall(part))
        if len(piece) > MAX_CHARACTERS:
            raise InputError(f"longer than the limit of {MAX_CHARACTERS:,} characters", path, first)
    if piece:
        yield first, piece, metadata
