"""MRS, DMRS and Robust MRS in XML, at any depth of any wrapper, or with none."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, cast
from xml.etree import ElementTree
from xml.parsers import expat

from delphin.codecs import dmrx, mrx

from thetamap.core.errors import InputError
from thetamap.core.files import MAX_LINE, open_text
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.mrs import rmrs
from thetamap.core.formats.mrs.converted import sentence_of
from thetamap.core.records import Sentence

MAX_DEPTH = 100

_CHUNK = 1 << 16
_PROLOGUE = re.compile(r"\ufeff|<\?xml[^<>]*\?>|<!DOCTYPE[^<>\[]*(?:\[[^\]]*\]\s*)?>")
_DECODERS = {
    "mrs": lambda element: mrx.decode(ElementTree.tostring(element, "unicode")),
    "dmrs": lambda element: dmrx.decode(ElementTree.tostring(element, "unicode")),
    "rmrs": rmrs.decode,
}


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for number, element in enumerate(_graphs(path), 1):
        yield sentence_of(_DECODERS[element.tag], element, f"<{element.tag}> number {number}")


def _graphs(path: Path) -> Iterator[ElementTree.Element]:
    parser: ElementTree.XMLPullParser[Any] = ElementTree.XMLPullParser(("start", "end"))
    ancestors: list[ElementTree.Element] = []
    size, found = 0, False
    try:
        # Parsers print one graph after another with no root, so they get one.
        for chunk in chain(["<root>"], _chunks(path), ["</root>"]):
            parser.feed(chunk)
            size += len(chunk)
            for event, element in cast(Iterator[tuple[str, Any]], parser.read_events()):
                element.tag = element.tag.rpartition("}")[2].lower()
                if event == "start":
                    ancestors.append(element)
                elif ancestors.pop().tag in _DECODERS:
                    ancestors[-1].remove(element)
                    element.tail, size, found = None, 0, True
                    yield element
                if len(ancestors) > MAX_DEPTH:
                    raise InputError(f"nested deeper than the limit of {MAX_DEPTH}", path)
            if size > MAX_LINE:
                raise InputError(f"no MRS ends within the limit of {MAX_LINE:,} characters", path)
        parser.close()
    except ElementTree.ParseError as error:
        cause = f"not valid XML: {expat.ErrorString(error.code)}"
        raise InputError(cause, path, error.position[0]) from None
    if not found:
        raise InputError("there is no <mrs>, <dmrs> or <rmrs> in this file", path)


def _chunks(path: Path) -> Iterator[str]:
    """The file without declarations, which cannot stand inside a root. No entity is defined."""
    with open_text(path) as stream:
        while chunk := stream.read(_CHUNK):
            chunk += stream.readline(_CHUNK)
            yield _PROLOGUE.sub(lambda match: "\n" * match[0].count("\n"), chunk)
