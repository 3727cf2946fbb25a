"""The table of `thetamap.core.formats.table`, with tabs between its cells."""

from collections.abc import Iterable
from typing import TextIO

from thetamap.core.formats import table
from thetamap.core.formats.table import read
from thetamap.core.records import Sentence

__all__ = ["read", "write"]


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    table.write(sentences, stream, "\t")
