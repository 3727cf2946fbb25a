"""Where a sentence, a verb or an argument is in a project, as it is shown now."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, overload

from thetamap.core.records import Argument, Predicate, Sentence

# A place packs into one integer, so that a sentence's rows lie together in the file.
VERB_SHIFT = 12
SENTENCE_SHIFT = 24
MAX_ITEMS = (1 << VERB_SHIFT) - 1
IN_SENTENCE = f"place > ?1 << {SENTENCE_SHIFT} AND place < (?1 + 1) << {SENTENCE_SHIFT}"


class Place(NamedTuple):
    """A sentence's number, and positions in the record that `Project.sentence` gives."""

    sentence: int
    verb: int | None = None
    argument: int | None = None
    reading: int = 0

    @property
    def code(self) -> int:
        """
        >>> Place.decode(Place(7, 0, 2).code)
        Place(sentence=7, verb=0, argument=2, reading=0)
        """
        verb, argument = (0 if each is None else each + 1 for each in (self.verb, self.argument))
        return self.sentence << SENTENCE_SHIFT | verb << VERB_SHIFT | argument

    @classmethod
    def decode(cls, code: int) -> "Place":
        verb, argument = code >> VERB_SHIFT & MAX_ITEMS, code & MAX_ITEMS
        return cls(
            code >> SENTENCE_SHIFT, verb - 1 if verb else None, argument - 1 if argument else None
        )

    def verb_in(self, sentence: Sentence) -> Predicate:
        """For a place that is known to have a verb."""
        return sentence.parses[self.reading].predicates[self.verb or 0]

    def items(self, sentence: Sentence) -> tuple[Predicate | None, Argument | None]:
        """The verb and the argument here. Either is None if it is not, or no longer, there."""
        verbs = sentence.parses[self.reading].predicates if sentence.parses[self.reading :] else ()
        if self.verb is None or self.verb >= len(verbs):
            return None, None
        verb = verbs[self.verb]
        if self.argument is None:
            return verb, None
        return (
            (verb, verb.arguments[self.argument])
            if verb.arguments[self.argument :]
            else (None, None)
        )


class Hits(Sequence[Place]):
    """Many places, unpacked only when they are looked at."""

    def __init__(self, codes: list[int]) -> None:
        self._codes = codes

    def __len__(self) -> int:
        return len(self._codes)

    @overload
    def __getitem__(self, index: int) -> Place: ...
    @overload
    def __getitem__(self, index: slice) -> "Hits": ...
    def __getitem__(self, index: int | slice) -> "Place | Hits":
        if isinstance(index, slice):
            return Hits(self._codes[index])
        return Place.decode(self._codes[index])

    @cached_property
    def sentences(self) -> list[int]:
        """Each sentence once, in the order of its first hit."""
        return list(dict.fromkeys(code >> SENTENCE_SHIFT for code in self._codes))
