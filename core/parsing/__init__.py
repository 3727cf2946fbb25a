"""Text to MRS: what every parser offers, and the limits that they share."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import Any, Protocol

from thetamap.core.constraints import Constraint
from thetamap.core.errors import ThetamapError
from thetamap.core.progress import Waiting
from thetamap.core.records import Sentence
from thetamap.core.tokens import tokenize

MAX_READINGS = 50
MAX_TOKENS = 250
"""Words and punctuation marks in one sentence."""
MAX_CHARACTERS = 10_000


class Parser(Protocol):
    def parse(self, sentences: Sequence[Sentence], readings: int) -> list[Sentence]:
        """Give each sentence up to `readings` parses, best first, or else an `error`."""

    def parse_under(self, sentence: Sentence, constraints: Sequence[Constraint]) -> Sentence:
        """Give it the best well-formed reading that obeys them all, or raise `ThetamapError`."""

    def close(self) -> None: ...


def wait_for(future: Future[Any], waiting: Waiting) -> None:
    waiting()
    while wait([future], 0.1).not_done:
        waiting()


def check_readings(readings: int) -> None:
    if not 1 <= readings <= MAX_READINGS:
        raise ThetamapError(f"a parser gives 1 to {MAX_READINGS} readings, not {readings:,}")


def refusal(text: str) -> str | None:
    """Why a sentence is not to be parsed, if it is not."""
    if len(text) > MAX_CHARACTERS:
        return f"the sentence is longer than the limit of {MAX_CHARACTERS:,} characters"
    count = len(tokenize(text))
    if count > MAX_TOKENS:
        return f"the sentence has more than the limit of {MAX_TOKENS} words and punctuation marks"
    return None if count else "there are no words to parse"
