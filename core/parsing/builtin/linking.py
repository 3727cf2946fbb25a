"""Choosing links under MRS's constraints: bound variables, scopes in a tree, one connected whole.

Links are taken greedily, the surest first. One that would break a constraint gives way to its
runner-up.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from thetamap.core.parsing.builtin.constraints import NEVER, ScopeTree, may_share
from thetamap.core.parsing.builtin.inventory import ARG1, ICONS, INDEX, LINKS, MOD, TOP
from thetamap.core.parsing.builtin.nodes import DisjointSets, reachable
from thetamap.core.parsing.builtin.possibilities import Possibilities

LinkSource = tuple[int, int]
"""A channel and a row."""
Link = tuple[int, str]
"""A target row and a label."""
_TARGETS_TRIED, _BRIDGES_TRIED = 4, 200


class Linking:
    """The best links that the constraints allow, with those in `forced` and none in `barred`."""

    def __init__(
        self,
        possible: Possibilities,
        anchors: Sequence[int],
        forced: Mapping[LinkSource, int],
        barred: NDArray[np.bool_] | None = None,
    ) -> None:
        self._possible, self._anchors = possible, anchors
        self._names, self._types = possible.label_names, possible.types
        self.links: dict[LinkSource, Link] = {}
        self._arguments: dict[int, list[int]] = defaultdict(list)
        self._fillers: set[int] = set()
        self._governors: dict[int, str] = {}
        self._label_costs = np.zeros(possible.size, np.float32)
        self._tree = ScopeTree(possible.size + 1)
        self._wanted = possible.pointers.copy()
        if barred is not None:
            self._wanted[barred] = NEVER
        for (channel, row), target in forced.items():
            self._wanted[channel, row] += NEVER / 100
            self._wanted[channel, row, target] = 1
        self._quantify()
        self._link()
        self.is_connected = self._connect()
        self.targets = np.zeros((LINKS, possible.size), np.intp)
        """By channel and row, the target that was taken."""
        for slot, (target, _) in self.links.items():
            self.targets[slot] = target
        self.strains = possible.strains(self.targets) + self._label_costs
        """By row, the log probability that was given up, to the constraints or to `forced`."""

    def first_arguments(self, row: int) -> set[int]:
        """The node's ARG1, the ARG1 of that, and so on."""
        edges = {source: [link[0]] for (c, source), link in self.links.items() if c == ARG1}
        return reachable(edges, row)

    def _quantify(self) -> None:
        for row, noun in self._possible.bindings.items():
            self.links[ARG1, row] = noun, "RSTR/H"
            self._tree.add(row, noun, "RSTR/H")
        binder = self._possible.size  # Stands for any quantifier, as row 0 does for the top handle.
        for row, kind in self._types.items():
            if kind == "x":
                self._tree.add(binder, row, "RSTR/H")

    def _link(self) -> None:
        best = self._wanted.argmax(2)
        best[:, 0] = 0
        channels, rows = best.nonzero()
        links = np.stack([channels, rows, best[channels, rows]], 1)
        labels = self._possible.labels(links)
        sureness = self._wanted[channels, rows, links[:, 2]] + labels.max(1)
        queue = [
            *zip(sureness.tolist(), links.tolist(), labels.argmax(1).tolist(), strict=True),
            (float(self._wanted[TOP, 0].max()), [TOP, 0, 0], 0),
        ]
        for _, (channel, row, target), label in sorted(queue, reverse=True):
            if not row:
                self._choose_top()
            elif not self._take(channel, row, target, self._names[label]):
                for target, name, cost in self._options(channel, row):
                    if not target or self._take(channel, row, target, name):
                        self._label_costs[row] += cost
                        break
        self.links[INDEX, 0] = int(self._wanted[INDEX, 0].argmax()), ""

    def _choose_top(self) -> None:
        ranked = np.argsort(-self._wanted[TOP, 0]).tolist()
        rows = (row for row in ranked[:_TARGETS_TRIED] if self._types.get(row, "q") != "q")
        self.links[TOP, 0] = next((r for r in rows if self._tree.add(0, r, "/H")), ranked[0]), ""

    def _take(self, channel: int, row: int, target: int, label: str) -> bool:
        # No node fills two roles of another, or is among its own arguments' arguments.
        arguments = self._arguments
        if channel < MOD and target in arguments[row]:
            return False
        may_circle = channel < MOD and row in self._fillers and arguments[target]
        if may_circle and row in reachable(arguments, target):
            return False
        # A noun is the object of one word before it, unless that word shares it.
        governs = label.endswith("/NEQ") and self._anchors[row] < self._anchors[target]
        governs = governs and self._types[target] == "x"
        own, rival = self._possible.predicates[row], self._governors.get(target)
        if (governs and rival and not may_share(own, rival)) or not self._tree.add(
            row, target, label
        ):
            return False
        if governs and not may_share(own, ""):
            self._governors[target] = own
        self.links[channel, row] = target, label
        if channel < MOD:
            self._arguments[row].append(target)
            self._fillers.add(target)
        return True

    def _options(self, channel: int, row: int) -> Iterator[tuple[int, str, float]]:
        """The likeliest targets and labels for one slot, best first, with the label's cost."""
        pointers = self._wanted[channel, row]
        targets = np.argsort(-pointers)[:_TARGETS_TRIED]
        links = np.array([(channel, row, target) for target in targets])
        labels = self._possible.labels(links)
        labels[targets == 0] = 0
        table = labels + pointers[targets, None]
        for cell in np.argsort(-table, axis=None).tolist():
            if table.flat[cell] > NEVER / 20:
                place, label = divmod(cell, len(self._names))
                cost = labels[place].max() - labels[place, label]
                yield int(targets[place]), self._names[label], float(cost)

    def _connect(self) -> bool:
        """Join separate pieces by the links that cost least, and say whether one is left."""
        groups, joined = DisjointSets(self._possible.size), 0
        while True:
            for (channel, row), (target, _) in islice(self.links.items(), joined, None):
                if row and channel != ICONS:
                    groups.join(row, target)
            joined = len(self.links)
            pieces = np.array([groups.find(row) for row in range(self._possible.size)])
            rows = list(self._types)
            if len(set(pieces[rows].tolist())) < 2:
                return True
            if not self._bridge(pieces):
                return False

    def _bridge(self, pieces: NDArray[np.intp]) -> bool:
        gains = self._wanted[:ICONS] - self._possible.pointers[:ICONS, :, :1]
        gains[:, pieces[:, None] == pieces] = NEVER
        gains[:, 0] = gains[:, :, 0] = NEVER
        for channel, row in self.links:
            if channel < ICONS:
                gains[channel, row] = NEVER
        cells = np.flatnonzero(gains > NEVER / 2)
        for cell in cells[np.argsort(-gains.ravel()[cells])[:_BRIDGES_TRIED]].tolist():
            link = np.array(np.unravel_index(cell, gains.shape))
            channel, row, target = link.tolist()
            labels = self._possible.labels(link[None])[0]
            for label in np.argsort(-labels)[:2]:
                if labels[label] > NEVER / 2 and self._take(
                    channel, row, target, self._names[label]
                ):
                    return True
        return False
