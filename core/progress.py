"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")

Progress = Callable[[str, int, int | None], None]
"""Called as ``progress(stage, done, total)``, several times a second. It may raise `Cancelled`."""


def silent(stage: str, done: int, total: int | None) -> None:
    """The progress callback of callers who do not care."""


def in_batches(
    items: Sequence[_Item], size: int, stage: str = "", progress: Progress = silent
) -> Iterator[Sequence[_Item]]:
    for start in range(0, len(items), size):
        progress(stage, start, len(items))
        yield items[start : start + size]


Waiting = Callable[[], None]
"""Called several times a second by work that has no steps to count. It may raise to stop it."""


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "verb"), counted(2500, "verb")
    ('1 verb', '2,500 verbs')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
