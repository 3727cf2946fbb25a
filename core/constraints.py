"""What a person may say of a sentence's structure, for the parser to obey.

Each names words by their characters in the sentence's text. They are tagged, so a list of them
can be stored:

>>> import msgspec
>>> stored = msgspec.json.encode([IsVerb((0, 6))])
>>> stored
b'[{"type":"verb","word":[0,6]}]'
>>> msgspec.json.decode(stored, type=list[Constraint])
[IsVerb(word=(0, 6))]
"""

from collections.abc import Sequence

from msgspec import Struct

from thetamap.core.errors import ThetamapError
from thetamap.core.records import Span
from thetamap.core.tokens import plain


class IsVerb(Struct, frozen=True, tag="verb"):
    """This word is a verb, and neither a modal nor an auxiliary."""

    word: Span

    def describe(self, text: str) -> str:
        return f"{_quoted(text, self.word)} is a verb"


class OnePhrase(Struct, frozen=True, tag="phrase"):
    """These words hang together, and join the rest of the sentence through one head."""

    phrase: Span

    def describe(self, text: str) -> str:
        return f"{_quoted(text, self.phrase)} is one phrase"


class BelongsTo(Struct, frozen=True, tag="belongs"):
    """These words are one phrase, which is an argument or a modifier of that word."""

    phrase: Span
    word: Span

    def describe(self, text: str) -> str:
        return f"{_quoted(text, self.phrase)} belongs to {_quoted(text, self.word)}"


Constraint = IsVerb | OnePhrase | BelongsTo


class NoSuchReading(ThetamapError):
    """The parser found no reading that obeys these `constraints` along with the others."""

    def __init__(self, text: str, constraints: Sequence[Constraint]) -> None:
        super().__init__(text, constraints)
        self.text, self.constraints = text, tuple(constraints)

    def __str__(self) -> str:
        said = " and ".join(each.describe(self.text) for each in self.constraints)
        return f"the parser finds no reading in which {said}"


def _quoted(text: str, span: Span) -> str:
    return f"“{plain(text[span[0] : span[1]])}”"
