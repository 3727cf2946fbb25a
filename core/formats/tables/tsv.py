"""The table of `thetamap.core.formats.tables.table`, with tabs between its cells."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from thetamap.core.formats.tables import table
from thetamap.core.formats.tables.table import read
from thetamap.core.records import Sentence
from thetamap.core.schemes import Layer

__all__ = ["read", "write"]


def write(sentences: Iterable[Sentence], stream: TextIO, own: Sequence[Layer] = ()) -> None:
    table.write(sentences, stream, own, "\t")
