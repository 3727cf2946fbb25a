"""A person's constraints in terms of tokens, with those refused that no reading could obey."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from thetamap.core.constraints import BelongsTo, Constraint, IsVerb, NoSuchReading
from thetamap.core.errors import InputError
from thetamap.core.records import Span, overlap
from thetamap.core.tokens import TextToken

MAX_CONSTRAINTS = 20


class Demand(NamedTuple):
    constraint: Constraint
    tokens: range
    """The verb, or the phrase."""
    host: range = range(0)
    """The word that the phrase belongs to, if that is said."""

    @property
    def is_verb(self) -> bool:
        return isinstance(self.constraint, IsVerb)


def demands_of(
    text: str, tokens: Sequence[TextToken], constraints: Sequence[Constraint]
) -> list[Demand]:
    if len(constraints) > MAX_CONSTRAINTS:
        raise InputError(f"a sentence has more than the limit of {MAX_CONSTRAINTS} constraints")
    demands = [_demand(text, tokens, each) for each in dict.fromkeys(constraints)]
    for one, other in combinations((each for each in demands if not each.is_verb), 2):
        ours, theirs = set(one.tokens), set(other.tokens)
        crosses = ours & theirs and ours - theirs and theirs - ours
        is_circular = set(one.host) & theirs and set(other.host) & ours
        if crosses or is_circular:
            raise NoSuchReading(text, [one.constraint, other.constraint])
    return demands


def _demand(text: str, tokens: Sequence[TextToken], constraint: Constraint) -> Demand:
    if isinstance(constraint, IsVerb):
        word = _tokens_in(text, tokens, constraint.word)
        if any(tokens[at].spaced for at in word[1:]):
            raise InputError(
                f"a verb is one word, so it cannot be that {constraint.describe(text)}"
            )
        return Demand(constraint, word)
    phrase = _tokens_in(text, tokens, constraint.phrase)
    if not isinstance(constraint, BelongsTo):
        return Demand(constraint, phrase)
    host = _tokens_in(text, tokens, constraint.word)
    if set(host) & set(phrase):
        raise InputError(
            f"a phrase cannot belong to a word of its own: {constraint.describe(text)}"
        )
    return Demand(constraint, phrase, host)


def _tokens_in(text: str, tokens: Sequence[TextToken], span: Span) -> range:
    """A word counts if the span touches it. Marks at the edges, which are easily caught, do not."""
    start, end = span
    if not 0 <= start < end <= len(text):
        raise InputError(f"characters {start} to {end} are not in a sentence of {len(text)}")
    touched = [at for at, token in enumerate(tokens) if overlap((token.start, token.end), span)]
    words = [at for at in touched if tokens[at].form.strip(".,;:!?\"'()[]-")]
    if not words:
        raise InputError(f"there is no word at characters {start} to {end}")
    return range(words[0], words[-1] + 1)
