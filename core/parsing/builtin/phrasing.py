"""What it takes for some nodes to be one phrase, and for that phrase to belong to a word.

The nodes of a phrase are connected among themselves, and all links across its edge meet one node,
its head. Only two kinds of link may leave from elsewhere: a verb's or an adjective's to a noun
that it shares ("she tried [to run and hide]"), and a conjunct's ("[in May or in June]").
A phrase that belongs to a word has a link between its head and that word, and modifies no other.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thetamap.core.graph import split_predicate
from thetamap.core.parsing.builtin.assembling import Assembler
from thetamap.core.parsing.builtin.constraints import NEVER, is_main_verb, is_verb
from thetamap.core.parsing.builtin.demands import Demand
from thetamap.core.parsing.builtin.inventory import ARG1, ICONS, INDEX, MOD, Scores
from thetamap.core.parsing.builtin.linking import Linking, LinkSource
from thetamap.core.parsing.builtin.nodes import DisjointSets
from thetamap.core.parsing.predicates import prefix_of

_PLANS = 3
_BETWEEN_NOUNS = ("appos", "compound", "poss")
_WRAPPERS = ("unknown", "eventuality")
"""These stand over their argument, and modify nothing."""
_GOVERNED = 5.0
"""The cost of a head that the linker likes better as a dependent."""
_SPLIT_BINDING = 30.0
"""The cost of a head that leaves a quantifier and its noun on two sides of the edge."""


class PhrasePlan(NamedTuple):
    """A way to link that should obey the demands."""

    cost: float
    """In log probability, roughly."""
    barred: NDArray[np.bool_]
    """By channel, row and target."""
    forced: dict[LinkSource, int]


class Phrase:
    """One demand, among the nodes of one tagging."""

    def __init__(self, demand: Demand, assembler: Assembler) -> None:
        self.demand = demand
        self._possible = possible = assembler.possible
        anchors, names, types = assembler.anchors, assembler.predicates, possible.types
        self._liked = possible.pointers[:MOD].argmax(2)
        inside = {row for row in types if anchors[row] in demand.tokens}
        # The quantifier that "Kim's" brings is its noun's, and no part of "Kim's".
        self._rows = sorted(
            row
            for row in inside
            if names[row][0] == "_" or possible.bindings.get(row, row) in inside
        )
        self._inside = np.zeros(possible.size, np.bool_)
        self._inside[self._rows] = True
        self._hosts = self._word([row for row in types if anchors[row] in demand.host])
        self._may_leave = np.zeros((possible.size, possible.size), np.bool_)
        """By row and target, the links that need not leave from the head."""
        self._nouns = nouns = [row for row, kind in types.items() if kind == "x"]
        self._conjunctions = [row for row in self._rows if _is_conjunction(names[row])]
        self._governors = np.zeros((MOD, possible.size), np.bool_)
        for row in self._rows:
            if split_predicate(names[row])[1] in ("p", "x", "n"):
                self._governors[0 if types[row] == "x" else 1 :, row] = True
            if split_predicate(names[row])[1] == "a" or is_verb(names[row]):
                self._may_leave[row, nouns] = True
            elif row in self._conjunctions:
                conjuncts = [each for each in self._liked[:2, row] if types.get(each, "x") != "x"]
                self._may_leave[conjuncts] = True

    def is_obeyed(self, linking: Linking) -> bool:
        groups, heads = DisjointSets(self._possible.size), set()
        for (channel, row), (target, _) in linking.links.items():
            if channel == ICONS or (channel, row) == (INDEX, 0):
                continue
            if self._inside[row] and self._inside[target]:
                groups.join(row, target)
            elif self._inside[target]:
                heads.add(target)
            elif self._inside[row] and not self._may_leave[row, target]:
                heads.add(row)
        if len(heads) > 1 or len({groups.find(row) for row in self._rows}) != 1:
            return False
        heads = {
            head
            for head in heads or self._rows
            if not (self._governing(head) & (linking.targets[:MOD] == head)).any()
        }
        if not self.demand.host:
            return bool(heads)
        return any(
            self._attaches(linking, head, is_argument)
            for head in heads
            for is_argument in (True, False)
        )

    def plans(self, plan: PhrasePlan) -> Iterator[PhrasePlan]:
        """The likeliest ways to obey this demand as well as those in `plan`."""
        pointers = np.where(plan.barred, np.float32(NEVER), self._possible.pointers)
        best = pointers.max(2)
        ways: list[tuple[float, int, dict[LinkSource, int]]] = []
        for head, cost in zip(self._rows, self._head_costs(pointers, best), strict=True):
            if not self.demand.host:
                ways.append((cost, head, {}))
                continue
            for is_argument in (True, False):
                kept = np.where(self._strays(head, is_argument), NEVER, pointers[:ICONS, head])
                losses = (best[:ICONS, head] - kept.max(1)).tolist()
                for channel, row, target in self._attachments(head, is_argument):
                    loss = float(best[channel, row] - pointers[channel, row, target])
                    loss += sum(losses) - (0 if is_argument else losses[channel])
                    ways.append((cost + loss, head, {(channel, row): target}))
        for cost, head, link in sorted(ways, key=lambda way: way[0])[:_PLANS]:
            barred = plan.barred | self._crossings(head)
            for slot, target in link.items():
                barred[:ICONS, head] |= self._strays(head, is_argument=slot[1] != head)
                barred[slot] = True
                barred[slot][target] = False
            if cost < -NEVER / 2:
                yield PhrasePlan(plan.cost + cost, barred, plan.forced | link)

    def _word(self, rows: list[int]) -> list[int]:
        """Of a word's nodes, those that stand for it and not for a construction or a prefix."""
        names, types = self._possible.predicates, self._possible.types
        own = [row for row in rows if names[row][0] == "_" and not prefix_of(names[row])]
        own = [row for row in own if types[row] != "q"]
        if own:
            return own + [row for row in rows if names[row] == "nominalization"]
        return [row for row in rows if types[row] == "x"] or rows

    def _crossings(self, head: int) -> NDArray[np.bool_]:
        others = self._inside.copy()
        others[head] = False
        outside = ~self._inside
        barred = np.outer(outside, others) | (np.outer(others, outside) & ~self._may_leave)
        barred[:, 0] = False
        by_channel = np.repeat(barred[None], len(self._possible.pointers), 0)
        by_channel[ICONS] = by_channel[INDEX, 0] = False
        by_channel[:MOD, :, head] |= self._governing(head)
        return by_channel

    def _governing(self, head: int) -> NDArray[np.bool_]:
        """By channel and row, the links to a node that would put it below another of the phrase.

        After the node, only a conjunction does: "the house that he lives in" is about a house.
        """
        governing = self._governors & (np.arange(self._possible.size) < head)
        governing[:, self._conjunctions] = True
        return governing

    def _head_costs(self, pointers: Scores, best: Scores) -> list[float]:
        """For each node, what the other links lose if it is the head."""
        rows, inside = self._rows, self._inside
        outer = [0, *(row for row in self._possible.types if not inside[row])]
        entering = pointers[:ICONS, outer]
        elsewhere = entering[:, :, ~inside].max(2, keepdims=True)
        kept = np.maximum(elsewhere, entering[:, :, rows])
        costs = (best[:ICONS, outer, None] - kept).sum((0, 1))
        allowed = inside | self._may_leave[rows]
        allowed[:, 0] = True
        staying = np.where(allowed, pointers[:ICONS, rows], NEVER).max(2)
        losses = (best[:ICONS, rows] - staying).sum(0)
        costs += losses.sum() - losses
        for quantifier, noun in self._possible.bindings.items():
            if inside[quantifier] != inside[noun]:
                costs += _SPLIT_BINDING * np.array([row not in (quantifier, noun) for row in rows])
        governed = (self._governing(row)[self._liked == row].any() for row in rows)
        return [float(cost + _GOVERNED * each) for cost, each in zip(costs, governed, strict=True)]

    def _strays(self, head: int, is_argument: bool) -> NDArray[np.bool_]:
        """The targets that would make the head of a word's phrase part of some other phrase."""
        strays: NDArray[np.bool_] = ~(self._inside | self._may_leave[head])
        strays[0] = False
        # In "put it on the table", "on" is the verb's argument and has "it" as its own.
        if is_argument and split_predicate(self._possible.predicates[head])[1] == "p":
            strays[self._nouns] = False
        return strays

    def _attachments(self, head: int, is_argument: bool) -> Iterator[tuple[int, int, int]]:
        """The channel, row and target of each link that would give the phrase to its word."""
        name, types = self._possible.predicates[head], self._possible.types
        for host in self._hosts:
            if name in _BETWEEN_NOUNS and (is_argument or types[host] != "x"):
                continue
            if is_argument:
                yield from ((channel, host, head) for channel in range(MOD))
            elif is_main_verb(name):  # A relative clause, or "she said" as an aside.
                channels = range(ICONS) if types[host] == "x" else [MOD]
                yield from ((channel, head, host) for channel in channels)
            elif types[head] not in "xq" and name not in _WRAPPERS:
                yield from ((ARG1, head, each) for each in self._with_operators(host))
                if _is_conjunction(name) or is_verb(name):
                    yield MOD, head, host

    def _with_operators(self, host: int) -> list[int]:
        """A word, and what scopes over it: "because" is joined to "may not go" at "may"."""
        found, names = [host], self._possible.predicates
        for below in found:
            for row in np.flatnonzero(self._liked[ARG1] == below).tolist():
                if row in names and not (self._inside[row] or is_main_verb(names[row])):
                    label = self._possible.labels(np.array([(ARG1, row, below)])).argmax()
                    if "/H" in self._possible.label_names[label] and row not in found:
                        found.append(row)
        return found

    def _attaches(self, linking: Linking, head: int, is_argument: bool) -> bool:
        strays = self._strays(head, is_argument)[linking.targets[:ICONS, head]]
        for channel, row, target in self._attachments(head, is_argument):
            taken, label = linking.links.get((channel, row), (0, ""))
            if taken != target or strays.sum() > (not is_argument and strays[channel]):
                continue
            if is_argument:
                return True
            # A verb modifies a noun only if they share a scope. Otherwise the noun is the verb's.
            modifies = label.endswith("/EQ") or not is_main_verb(self._possible.predicates[head])
            if modifies and {target, *linking.first_arguments(target)} & set(self._hosts):
                return True
        return False


def _is_conjunction(predicate: str) -> bool:
    return split_predicate(predicate)[1] == "c" or predicate == "implicit_conj"


def plans(phrases: Sequence[Phrase], assembler: Assembler) -> list[PhrasePlan]:
    """The likeliest ways to obey them all, or else as many as can be. The best is first."""
    found = [PhrasePlan(0, np.zeros(assembler.possible.pointers.shape, np.bool_), {})]
    for phrase in phrases:
        longer = [each for plan in found for each in phrase.plans(plan)]
        found = sorted(longer, key=lambda plan: plan.cost)[:_PLANS] or found
    return found
