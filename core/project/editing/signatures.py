"""Who made each of a sentence's decisions, and when."""

from collections.abc import Iterable
from typing import NamedTuple

from thetamap.core.formats.keys import find
from thetamap.core.project.editing.edits import Edit
from thetamap.core.project.editing.overlay import in_force
from thetamap.core.records import Parse, Sentence, replace


class Signature(NamedTuple):
    author: str = ""
    time: str = ""
    """In ISO 8601. Either is empty if it is not known."""


SignedSpot = tuple[int | None, int | None, str]
"""The positions of a verb and of an argument in one reading, and an edit's field."""


def signatures(
    sentence: Sentence, log: Iterable[Edit], reading: int = 0
) -> dict[SignedSpot, Signature]:
    """For a sentence that has this log laid over it."""
    return {
        spot: Signature(edit.author, edit.time or "")
        for parse in sentence.parses[reading : reading + 1]
        for edit in in_force(log, sentence.text).values()
        if edit.is_decision and (spot := spot_of(parse, edit))
    }


def signed(sentence: Sentence, made: Iterable[Edit], log: Iterable[Edit]) -> list[Edit]:
    """Decisions that were read off a sentence, with the authors and times that its log has."""
    known = signatures(sentence, log)
    parse = sentence.parses[0] if sentence.parses else Parse("")
    found = ((each, known.get(spot_of(parse, each) or (None, None, ""))) for each in made)
    return [replace(each, **(signature or Signature())._asdict()) for each, signature in found]


def spot_of(parse: Parse, edit: Edit) -> SignedSpot | None:
    """None if the reading lacks what the edit is about. Removed arguments count after the rest."""
    if edit.verb is None:
        return None, None, edit.field
    if (at := find(parse.predicates, edit.verb_key, edit.verb.name)) is None:
        return None
    if edit.argument is None:
        return at, None, edit.field
    verb = parse.predicates[at]
    slot = find(verb.arguments + verb.removed, edit.argument_key, edit.argument.slot)
    return None if slot is None else (at, slot, edit.field)
