"""Further readings: the best one with a few decisions changed, the cheapest changes first."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from thetamap.core.graph import split_predicate
from thetamap.core.parsing.assembling import Assembler
from thetamap.core.parsing.inventory import MOD
from thetamap.core.parsing.linking import Linking, Slot
from thetamap.core.parsing.model import Model
from thetamap.core.parsing.tagging import Change, Tagger, changed
from thetamap.core.parsing.tokens import Token

_MAX_COST = 12.0
"""A reading whose log probability is further below the best one's is no real rival."""
_TRIES_PER_READING = 3


class Reading(NamedTuple):
    score: float
    assembler: Assembler
    linking: Linking


class _Move(NamedTuple):
    cost: float
    change: Change
    forced: dict[Slot, int]


def first_reading(assembler: Assembler) -> Reading:
    linking = assembler.link({})
    return Reading(assembler.tagging.score + linking.score, assembler, linking)


def further_readings(
    model: Model, tokens: Sequence[Token], tagger: Tagger, best: Reading, count: int
) -> list[Reading]:
    """Up to `count` readings that differ from `best` and from each other, best first."""
    moves = [*_tag_moves(tagger), *_link_moves(best.assembler, best.linking)]
    moves = _cheapest(moves, _TRIES_PER_READING * count)
    moves += (
        _Move(a.cost + b.cost, a.change | b.change, a.forced | b.forced)
        for a, b in combinations(moves[:count], 2)
        if not (a.change.keys() & b.change.keys() or a.forced.keys() & b.forced.keys())
    )
    found = {_gist(best): best}
    for move in _cheapest(moves, _TRIES_PER_READING * count):
        scores = sorted((reading.score for reading in found.values()), reverse=True)
        if len(scores) > count and best.score - move.cost < scores[count]:
            break
        assembler, forced = best.assembler, move.forced
        if move.change:
            tagging = changed(tagger.best, move.change)
            if not any(symbol for _, symbol, _ in tagging.nodes()):
                continue
            assembler = Assembler(model, tokens, tagging, *model.link([tagger.rows(tagging)]))
            forced = _carry_over(forced, best.assembler, assembler)
        linking = assembler.link(forced)
        # The first reading stays first however many are asked for.
        score = min(assembler.tagging.score + linking.score, best.score - max(move.cost, 0))
        reading = Reading(score, assembler, linking)
        known = found.get(gist := _gist(reading))
        if score > best.score - _MAX_COST and (known is None or known.score < score):
            found[gist] = reading
    return sorted(list(found.values())[1:], key=lambda reading: -reading.score)[:count]


def _cheapest(moves: list[_Move], count: int) -> list[_Move]:
    return sorted((m for m in moves if m.cost < _MAX_COST), key=lambda move: move.cost)[:count]


def _tag_moves(tagger: Tagger) -> Iterator[_Move]:
    best = tagger.best
    for change in tagger.changes():
        cost = sum(
            best[phrasal][token].score - new.score for (phrasal, token), new in change.items()
        )
        yield _Move(cost, change, {})


def _link_moves(assembler: Assembler, linking: Linking) -> Iterator[_Move]:
    pointers = linking.pointers[:MOD]
    taken = np.zeros(pointers.shape[:2], np.intp)
    for (channel, row), (target, _) in linking.links.items():
        if channel < MOD:
            taken[channel, row] = target
    costs = np.take_along_axis(pointers, taken[:, :, None], 2) - pointers
    for channel, row, target in np.argwhere(np.abs(costs) < _MAX_COST).tolist():
        if target != taken[channel, row] and linking.types.get(row, "q") != "q":
            # Only a verb reads well without an argument.
            if target or split_predicate(assembler.predicates[row])[1] == "v":
                yield _Move(abs(float(costs[channel, row, target])), {}, {(channel, row): target})


def _carry_over(forced: dict[Slot, int], old: Assembler, new: Assembler) -> dict[Slot, int]:
    """The same links in the rows of another tagging, as far as it has their nodes."""
    rows = {(new.anchors[row], predicate): row for row, predicate in new.predicates.items()}
    same = {row: rows.get((old.anchors[row], name)) for row, name in old.predicates.items()}
    return {
        (channel, source): end
        for (channel, row), target in forced.items()
        if (source := same[row]) and (end := same.get(target, 0)) is not None
    }


def _gist(reading: Reading) -> Hashable:
    """What must differ between readings: the verbs' senses, or which word takes which."""
    anchors, predicates = reading.assembler.anchors, reading.assembler.predicates
    verbs = {
        (anchors[row], predicate)
        for row, predicate in predicates.items()
        if "_v_" in predicate or "/vb" in predicate
    }
    links = {
        (anchors[row], channel, anchors[target])
        for (channel, row), (target, _) in reading.linking.links.items()
        if row and channel < MOD and anchors[row] != anchors[target]
    }
    return frozenset(verbs), frozenset(links)
