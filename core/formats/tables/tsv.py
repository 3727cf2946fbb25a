"""The table of `thetamap.core.formats.tables.table`, with tabs between its cells."""

from collections.abc import Iterable
from typing import TextIO

from thetamap.core.formats.tables import table
from thetamap.core.formats.tables.table import read
from thetamap.core.records import Sentence

__all__ = ["read", "write"]


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    table.write(sentences, stream, "\t")
