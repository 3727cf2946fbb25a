"""Searching for readings: the tagger's and the linker's first choices, with a few changed.

The tagger chooses before it knows the links. Where its choice strains the constraints, as the
intransitive sense of "melt" does before an object, a runner-up may make a better whole.
"""

import heapq
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from threading import Event
from typing import NamedTuple

import numpy as np

from thetamap.core.graph import split_predicate
from thetamap.core.parsing.builtin.assembling import Assembler
from thetamap.core.parsing.builtin.constraints import is_verb
from thetamap.core.parsing.builtin.inventory import MOD
from thetamap.core.parsing.builtin.linking import Linking, LinkSource
from thetamap.core.parsing.builtin.model import ParserModel, RowScores
from thetamap.core.parsing.builtin.nodes import Analysis
from thetamap.core.parsing.builtin.tagging import TagChange, Tagger, Tagging, changed, is_empty
from thetamap.core.tokens import TextToken

_MAX_COST = 11.0
"""A reading whose log probability is further below the best one's is no real rival."""
_LEAST_COST = 0.001
"""A rival ranks below the reading that it comes from, so that the first stays first."""
_TRIES_PER_READING = 4
_STRAIN, _DOUBT, _NODE = 0.6, 0.8, 0.2
"""A reading's score is its tags' log probability, less its strain (what the constraints cost its
links) and the linker's doubt, plus a bonus for each node. These weights were chosen on WSJ 19."""
_MAX_GAIN = 6.0
_REPAIR_TOKENS, _FEWEST_REPAIRS = 100, 3
"""Each try at a repair links the whole sentence again, so a short one gets more tries."""


class Reading(NamedTuple):
    score: float
    assembler: Assembler
    linking: Linking
    forced: dict[LinkSource, int]

    @property
    def strain(self) -> float:
        return float(self.linking.strains.sum())

    def analysis(self) -> Analysis:
        return self.assembler.analysis(self.linking)


class _Move(NamedTuple):
    """A reading yet to be built: `parent` with other tags, or with one more link forced."""

    cost: float
    """The negative of the score that it can reach at best."""
    order: int
    parent: Reading
    change: TagChange
    link: dict[LinkSource, int]


class ReadingSearch:
    """The readings of one sentence. Once `stopped` is set, it looks for no more."""

    def __init__(
        self, model: ParserModel, tokens: Sequence[TextToken], tagger: Tagger, stopped: Event
    ) -> None:
        self._model, self._tokens, self._tagger, self._stopped = model, tokens, tagger, stopped
        self._order = count()
        self._assembled: dict[Tagging, Assembler] = {}
        self._nodes = tagger.best.size

    def readings(self, scores: RowScores, wanted: int) -> list[Reading]:
        """Best first. The first is the same however many are wanted.

        `scores` are the linker's, for the tagger's best tagging.
        """
        assembler = Assembler(self._model, self._tokens, self._tagger.best, scores)
        best = self._repaired(self._linked(assembler, {}))
        return [best, *self._rivals(best, wanted - 1)] if wanted > 1 else [best]

    def _linked(self, assembler: Assembler, forced: dict[LinkSource, int]) -> Reading:
        return self._scored(assembler, assembler.link(forced), forced)

    def _scored(
        self, assembler: Assembler, linking: Linking, forced: dict[LinkSource, int]
    ) -> Reading:
        cost = _STRAIN * float(linking.strains.sum()) + _DOUBT * assembler.possible.doubt()
        # Each node adds to the doubt, so without a bonus the search would leave words out.
        gained = len(assembler.predicates) - self._nodes
        return Reading(assembler.tagging.score - cost + _NODE * gained, assembler, linking, forced)

    def _assemblers(self, taggings: list[Tagging]) -> list[Assembler]:
        linked = self._model.link([self._tagger.rows(each) for each in taggings])
        pairs = zip(taggings, linked, strict=True)
        return [Assembler(self._model, self._tokens, *pair) for pair in pairs]

    def _repaired(self, reading: Reading) -> Reading:
        """Climb to a better reading by changing tags near the strains."""
        tries = max(_FEWEST_REPAIRS, _REPAIR_TOKENS // len(self._tokens))
        while tries > 0 and (changes := self._repairs(reading)[:tries]):
            tries -= len(changes)
            tagging = reading.assembler.tagging
            results = self._readings([changed(tagging, change) for change in changes])
            pairs = sorted(zip(results, changes, strict=True), key=lambda pair: -pair[0].score)
            better = [change for result, change in pairs if result.score > reading.score]
            if not better:
                break
            reading, together = pairs[0][0], better[0]
            for change in better[1:]:
                if all(abs(at - other) > 2 for _, at in change for _, other in together):
                    together = together | change
            if together != better[0] and not is_empty(tagging, together):
                [joint] = self._readings([changed(tagging, together)])
                reading = max(reading, joint, key=lambda each: each.score)
        return reading

    def _repairs(self, reading: Reading, extra_rooms: Sequence[float] = ()) -> list[TagChange]:
        """The changes that may gain more than they cost, the most promising first."""
        assembler, linking = reading.assembler, reading.linking
        size = len(self._tokens)
        strains = np.zeros(size)
        for row in np.flatnonzero(linking.strains > 0.1):
            liked = assembler.scores.pointers[:MOD, row].argmax(1)
            ends = {
                assembler.anchors[end] for end in (row, *linking.targets[:, row], *liked) if end
            }
            strains[list(ends)] += linking.strains[row]
        gains = np.minimum(_STRAIN * strains, _MAX_GAIN).tolist()
        slack = min(12 / size, 2.0)
        rooms = [max(gains[max(0, at - 2) : at + 3]) + slack for at in range(size)]
        for at, extra in enumerate(extra_rooms):
            rooms[at] += extra
        found = self._tagger.changes(assembler.tagging, rooms)
        found.sort(key=lambda each: each.cost - rooms[each.token])
        return [each.change for each in found]

    def _readings(self, taggings: list[Tagging]) -> list[Reading]:
        return [self._linked(assembler, {}) for assembler in self._assemblers(taggings)]

    def _rivals(self, best: Reading, wanted: int) -> list[Reading]:
        """Best-first search, in which each new reading offers its own changes."""
        floor = best.score - _MAX_COST
        found = {_distinguishing_links(best): best}
        queue = sorted(self._moves(best, floor, is_first=True))
        tried: set[Hashable] = set()
        while queue and len(tried) < _TRIES_PER_READING * wanted and not self._stopped.is_set():
            move = heapq.heappop(queue)
            if -move.cost < floor:
                break
            tagging = changed(move.parent.assembler.tagging, move.change)
            key = tagging, _in_words(move.parent.forced | move.link, move.parent.assembler)
            if key in tried:
                continue
            tried.add(key)
            reading = self._moved(move, tagging)
            known = found.get(gist := _distinguishing_links(reading))
            if reading.score > (known.score if known else floor):
                found[gist] = reading
                if len(found) > wanted:
                    floor = heapq.nlargest(wanted + 1, (r.score for r in found.values()))[-1]
                for further in () if known else self._moves(reading, floor):
                    heapq.heappush(queue, further)
        return sorted(found.values(), key=lambda reading: -reading.score)[1 : wanted + 1]

    def _moves(self, reading: Reading, floor: float, is_first: bool = False) -> Iterator[_Move]:
        room = reading.score - floor
        rooms = [room] * len(self._tokens)
        for cost, _, change in self._tagger.changes(reading.assembler.tagging, rooms):
            if cost < 0 and not is_first:  # It would only undo an earlier move.
                continue
            # A construction that the tagger doubts is hardly ever right.
            doubted = any(phrasal and word.tag for (phrasal, _), word in change.items())
            cost = max(cost * (2 if doubted else 1), _LEAST_COST)
            yield _Move(cost - reading.score, next(self._order), reading, change, {})
        for cost, link in _other_links(reading, room):
            yield _Move(
                max(cost, _LEAST_COST) - reading.score, next(self._order), reading, {}, link
            )

    def _moved(self, move: _Move, tagging: Tagging) -> Reading:
        assembler, forced = move.parent.assembler, move.parent.forced | move.link
        if move.change:
            if tagging not in self._assembled:  # Other links may lead to the same tags.
                [self._assembled[tagging]] = self._assemblers([tagging])
            assembler = self._assembled[tagging]
            forced = _carry_over(forced, move.parent.assembler, assembler)
        reading = self._linked(assembler, forced)
        # What the change does to other links counts in full, which keeps nonsense out.
        score = reading.score - (1 - _STRAIN) * max(reading.strain - move.parent.strain, 0)
        return reading._replace(score=min(score, -move.cost))


def _other_links(reading: Reading, room: float) -> Iterator[tuple[float, dict[LinkSource, int]]]:
    possible = reading.assembler.possible
    pointers, taken = possible.pointers[:MOD], reading.linking.targets[:MOD]
    costs = np.abs(np.take_along_axis(pointers, taken[:, :, None], 2) - pointers)
    for channel, row, target in np.argwhere(costs < room).tolist():
        is_open = (channel, row) not in reading.forced and possible.types.get(row, "q") != "q"
        # Only a verb reads well without an argument.
        if (
            is_open
            and target != taken[channel, row]
            and (target or is_verb(possible.predicates[row]))
        ):
            yield float(costs[channel, row, target]), {(channel, row): target}


def _in_words(forced: dict[LinkSource, int], assembler: Assembler) -> Hashable:
    anchors = assembler.anchors
    return frozenset((c, anchors[row], anchors[target]) for (c, row), target in forced.items())


def _carry_over(
    forced: dict[LinkSource, int], old: Assembler, new: Assembler
) -> dict[LinkSource, int]:
    """The same links in the rows of another tagging, as far as it has their nodes."""
    rows = {(new.anchors[row], predicate): row for row, predicate in new.predicates.items()}
    same = {row: rows.get((old.anchors[row], name)) for row, name in old.predicates.items()}
    return {
        (channel, source): end
        for (channel, row), target in forced.items()
        if (source := same[row]) and (end := same.get(target, 0)) is not None
    }


@lru_cache(20_000)
def _is_relation(predicate: str) -> bool:
    return split_predicate(predicate)[1] in ("p", "c")


def _distinguishing_links(reading: Reading) -> Hashable:
    """What must differ between readings: a verb's sense or slots, or the place of a preposition
    or a conjunction. How a noun phrase is built inside is not enough."""
    anchors, predicates = reading.assembler.anchors, reading.assembler.predicates
    verbs = {row for row, predicate in predicates.items() if is_verb(predicate)}
    relations = {row for row, name in predicates.items() if _is_relation(name)}
    links = frozenset(
        (anchors[row], channel, anchors[target])
        for (channel, row), (target, _) in reading.linking.links.items()
        if row and channel < MOD and (row in verbs or row in relations or target in verbs)
    )
    # An unknown verb has no senses, only guesses at its tense.
    return links, frozenset((anchors[row], predicates[row].partition("/")[0]) for row in verbs)
