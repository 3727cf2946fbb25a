"""Which sentence of the project each incoming one replaces, and which have no successor."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from thetamap.core.files import STDIN
from thetamap.core.pipeline.typed_text import TYPED
from thetamap.core.project.editing.sameness import align
from thetamap.core.project.relabelling.staging import Staged
from thetamap.core.project.storage.history import earlier_name
from thetamap.core.project.storage.sentences import Listing
from thetamap.core.project.storage.sql import Connection

_NAMELESS = (TYPED, STDIN.name)
"""Sentences that are typed or piped in are never a new version of those that were before."""
_COLUMNS = "number, identity, record, document, position, text"


class Listed(NamedTuple):
    """A sentence as the project has it now."""

    link: Listing
    document: str
    position: int
    text: str


@dataclass
class Arrival:
    staged: Staged
    document: str
    is_whole: bool
    """Whether it comes with all of its document, whose positions then count in place of ours."""
    start: int | None = None
    """The number at which that document begins, if the project has it."""
    old: Listed | None = None


def plan_document(
    db: Connection, name: str, incoming: dict[int, Staged], is_file: bool
) -> tuple[list[Arrival], list[Listed]]:
    """The arrivals in their order, and the sentences that the document no longer has.

    An export may have only part of its document. It counts as a new version of the whole if it
    has no gap, and differs from ours.
    """
    if not is_file and (ours := _at_their_positions(db, name, incoming)):
        return [Arrival(incoming[at], name, False, old=each) for at, each in ours.items()], []
    is_whole = (is_file or max(incoming) < len(incoming)) and name not in _NAMELESS
    ours = {each.position: each for each in _listed(db, "document = ?", name)}
    old, new = ({at: each.text for at, each in side.items()} for side in (ours, incoming))
    if is_whole:
        has_words = all(each.has_words for each in incoming.values())
        predecessors = {to: at for at, to in align(old, new, rewording=has_words).items()}
    else:
        predecessors = align(new, old, rewording=False)
    start = min((each.link.number for each in ours.values()), default=None)
    arrivals = [
        Arrival(staged, name, is_whole, start, ours.pop(predecessors.get(at, -1), None))
        for at, staged in sorted(incoming.items())
    ]
    return arrivals, list(ours.values()) if is_whole else []


def follow_strays(db: Connection, arrivals: list[Arrival], dropped: list[Listed]) -> list[Listed]:
    """Pair off a sentence that went to another document, or that is back after it was missed.

    Returns the dropped ones that are left.
    """
    taken = {each.old for each in arrivals}
    earlier = [
        each
        for name in {each.document for each in arrivals if each.is_whole and not each.old}
        for each in _listed(db, "document = ?", earlier_name(name))
        if each not in taken
    ]
    old: dict[str, list[Listed]] = defaultdict(list)
    new: dict[str, list[Arrival]] = defaultdict(list)
    for each in {*dropped, *earlier}:
        old[each.text].append(each)
    for arrival in arrivals:
        if arrival.is_whole and not arrival.old and arrival.staged.text in old:
            new[arrival.staged.text].append(arrival)
    for text, (arrival, *others) in new.items():
        if not others and len(old[text]) == 1:
            arrival.old = old[text][0]
            taken.add(arrival.old)
    return [each for each in dropped if each not in taken]


def _at_their_positions(
    db: Connection, name: str, incoming: dict[int, Staged]
) -> dict[int, Listed]:
    """If all stand where the project has them, the rest of the document need not be read."""
    found = {}
    for at, staged in sorted(incoming.items()):
        same = _listed(db, "document = ? AND position = ? AND text = ?", name, at, staged.text)
        if (listed := next(iter(same), None)) is None:
            return {}
        found[at] = listed
    return found


def _listed(db: Connection, condition: str, *values: object) -> Iterable[Listed]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM sentences WHERE {condition}", values).fetchall()
    return [Listed(Listing(*row[:3]), *row[3:]) for row in rows]
