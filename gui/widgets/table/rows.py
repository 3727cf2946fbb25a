"""What a table shows, as plain values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from thetamap.gui.widgets.runs import UNCERTAIN, Run, percent

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Column:
    title: str
    width: float
    """In characters. Room beyond the columns' widths is shared out by `stretch`."""
    stretch: int = 0


@dataclass(frozen=True, slots=True)
class Cell:
    runs: tuple[Run, ...] = ()
    tip: str = ""
    bar: tuple[float, str] | None = None
    """A share between -1 and 1, and its colour."""
    right: bool = False
    span: int = 1
    below: tuple[Run, ...] = ()
    """A second line, in tables whose rows have two."""

    @property
    def text(self) -> str:
        lines = (self.runs, self.below) if self.below else (self.runs,)
        return "\n".join("".join(run.text for run in line) for line in lines)


@dataclass(frozen=True, slots=True)
class TableRow(Generic[T]):
    value: T
    """What the row stands for."""
    cells: tuple[Cell, ...]
    background: str | None = None


class LazyRows(Generic[T]):
    """Rows that are made only when they scroll into view."""

    def __init__(self, count: int, make: Callable[[int], TableRow[T]]) -> None:
        self._count, self._make = count, lru_cache(256)(make)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: int) -> TableRow[T]:
        if at >= self._count:
            raise IndexError(at)
        return self._make(at)


def cell(*parts: Run | str, tip: str = "", right: bool = False, span: int = 1) -> Cell:
    runs = tuple(Run(part) if isinstance(part, str) else part for part in parts)
    return Cell(runs, tip, right=right, span=span)


def cells(*parts: Run | str) -> tuple[Cell, ...]:
    return tuple(map(cell, parts))


def probability_cell(probability: float | None, colour: str | None = None) -> Cell:
    """A figure on a bar. Without a colour, a low one is a warning."""
    if probability is None:
        return Cell()
    colour = colour or ("warning" if probability < UNCERTAIN else "faint")
    return Cell((Run(percent(probability), "small"),), bar=(probability, colour), right=True)
