"""Choosing links under MRS's constraints: bound variables, scopes in a tree, one connected whole.

Links are taken greedily, the surest first. One that would break a constraint gives way to its
runner-up. Nodes are named by their rows among the linker's scores; row 0 means no target.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from thetamap.core.parsing.constraints import NEVER, OPEN_ROLES, ScopeTree, allowed_labels
from thetamap.core.parsing.inventory import ARG1, ICONS, INDEX, LINKS, MOD, TOP
from thetamap.core.parsing.model import Model, RowScores, Scores
from thetamap.core.parsing.nodes import Groups

Slot = tuple[int, int]
"""A channel and a row."""
Link = tuple[int, str]
"""A target row and a label."""
_TARGETS_TRIED = 4


class Linking:
    """The best links that the constraints allow, given those in `forced`."""

    def __init__(
        self,
        model: Model,
        scores: RowScores,
        predicates: Mapping[int, str],
        types: dict[int, str],
        forced: Mapping[Slot, int],
    ) -> None:
        self._model, self._scores = model, scores
        self._names = tuple(model.inventory.labels)
        self.types = dict(types)
        """Each node's variable type, or "q". A quantifier with nothing to bind is left out."""
        self.links: dict[Slot, Link] = {}
        self.bound: set[int] = set()
        """The nodes that a quantifier node binds."""
        size = len(scores.sorts)
        self._allowed = np.full((size, LINKS, len(self._names)), NEVER, np.float32)
        self._arguments: list[list[int]] = [[] for _ in range(size)]
        self._tree = ScopeTree(size + 1)
        self._binder = size  # Stands for any quantifier, as the root does for the top handle.
        self._bind()
        for row, kind in self.types.items():
            roles = "" if kind == "q" else model.inventory.roles.get(predicates[row], OPEN_ROLES)
            self._allowed[row] = allowed_labels(self._names, roles)
        self.pointers = self._possible_pointers(forced)
        self._link()
        self._connect()

    @property
    def score(self) -> float:
        """The log probability of all the nodes' links, and of the absence of the rest."""
        pointers = self._scores.pointers
        empty = pointers[:LINKS, list(self.types), 0].sum()
        taken = (
            pointers[channel, row, target] - (pointers[channel, row, 0] if row else 0)
            for (channel, row), (target, _) in self.links.items()
        )
        return float(empty + sum(taken))

    def _bind(self) -> None:
        quantifiers = [row for row, kind in self.types.items() if kind == "q"]
        nouns = [row for row, kind in self.types.items() if kind == "x"]
        if quantifiers and nouns:
            # A quantifier gains most by a noun that expects no other.
            binders = self._scores.binders[nouns]
            gain = (binders[:, 0] - binders[:, 1:].max(1)).clip(-4, 4)
            table = self._scores.pointers[ARG1][np.ix_(quantifiers, nouns)] + gain
            for cell in np.argsort(-table, axis=None).tolist():
                row, noun = quantifiers[cell // len(nouns)], nouns[cell % len(nouns)]
                if (ARG1, row) not in self.links and noun not in self.bound:
                    self.links[ARG1, row] = noun, "RSTR/H"
                    self.bound.add(noun)
                    self._tree.add(row, noun, "RSTR/H")
                    if len(self.bound) == len(quantifiers):
                        break
        for row in quantifiers:
            if (ARG1, row) not in self.links:
                del self.types[row]
        for noun in nouns:
            self._tree.add(self._binder, noun, "RSTR/H")

    def _possible_pointers(self, forced: Mapping[Slot, int]) -> Scores:
        pointers = self._scores.pointers[:LINKS].copy()
        size = pointers.shape[1]
        fillers = np.full((LINKS, 1, size), NEVER, np.float32)
        fillers[:, 0, [0, *(row for row, kind in self.types.items() if kind != "q")]] = 0
        fillers[MOD, 0, list(self.types)] = 0
        pointers += fillers
        pointers[:, range(size), range(size)] = NEVER
        pointers[:, 1:, 1:] += self._allowed[1:].max(2).T[:, :, None]
        for (channel, row), target in forced.items():
            pointers[channel, row] += NEVER / 100
            pointers[channel, row, target] = 1
        return pointers

    def _link(self) -> None:
        best = self.pointers.argmax(2)
        best[:, 0] = 0
        channels, rows = best.nonzero()
        links = np.stack([channels, rows, best[channels, rows]], 1)
        labels = self._model.labels(self._scores, links) + self._allowed[rows, channels]
        sureness = self.pointers[channels, rows, links[:, 2]] + labels.max(1)
        queue = [
            *zip(sureness.tolist(), links.tolist(), labels.argmax(1).tolist(), strict=True),
            (float(self.pointers[TOP, 0].max()), [TOP, 0, 0], 0),
        ]
        for _, (channel, row, target), label in sorted(queue, reverse=True):
            if not row:
                self._choose_top()
            elif not self._take(channel, row, target, self._names[label]):
                for target, name in self._options(channel, row):
                    if not target or self._take(channel, row, target, name):
                        break
        self.links[INDEX, 0] = int(self.pointers[INDEX, 0].argmax()), ""

    def _choose_top(self) -> None:
        ranked = np.argsort(-self.pointers[TOP, 0]).tolist()
        rows = (row for row in ranked[:_TARGETS_TRIED] if self.types.get(row, "q") != "q")
        self.links[TOP, 0] = next((r for r in rows if self._tree.add(0, r, "/H")), ranked[0]), ""

    def _take(self, channel: int, row: int, target: int, label: str) -> bool:
        if channel < MOD and (target in self._arguments[row] or row in self._below(target)):
            return False
        if not self._tree.add(row, target, label):
            return False
        self.links[channel, row] = target, label
        if channel < MOD:
            self._arguments[row].append(target)
        return True

    def _below(self, row: int) -> set[int]:
        """The node's arguments, their arguments, and so on. No node may be among its own."""
        found, waiting = set(), [row]
        while waiting:
            new = [target for target in self._arguments[waiting.pop()] if target not in found]
            found.update(new)
            waiting += new
        return found

    def _options(self, channel: int, row: int) -> Iterator[Link]:
        """The likeliest targets and labels for one slot, best first."""
        pointers = self.pointers[channel, row]
        targets = np.argsort(-pointers)[:_TARGETS_TRIED]
        links = np.array([(channel, row, target) for target in targets])
        labels = self._model.labels(self._scores, links) + self._allowed[row, channel]
        labels[targets == 0] = 0
        table = labels + pointers[targets, None]
        for cell in np.argsort(-table, axis=None).tolist():
            if table.flat[cell] > NEVER / 20:
                yield int(targets[cell // len(self._names)]), self._names[cell % len(self._names)]

    def _connect(self) -> None:
        """Join separate pieces by the links that cost least."""
        while True:
            groups = Groups(len(self._allowed))
            for (channel, row), (target, _) in self.links.items():
                if row and channel != ICONS:
                    groups.join(row, target)
            pieces = np.array([groups.find(row) for row in range(len(self._allowed))])
            rows = list(self.types)
            if len(set(pieces[rows].tolist())) < 2 or not self._bridge(pieces):
                return

    def _bridge(self, pieces: Scores) -> bool:
        pointers = self.pointers[:ICONS]
        gains = pointers - self._scores.pointers[:ICONS, :, :1]
        gains[:, pieces[:, None] == pieces] = NEVER
        gains[:, 0] = gains[:, :, 0] = NEVER
        for channel, row in self.links:
            if channel < ICONS:
                gains[channel, row] = NEVER
        for cell in np.argsort(-gains, axis=None)[:200].tolist():
            if gains.flat[cell] < NEVER / 2:
                break
            link = np.array(np.unravel_index(cell, gains.shape))
            channel, row, target = link.tolist()
            labels = self._model.labels(self._scores, link[None])[0] + self._allowed[row, channel]
            for label in np.argsort(-labels)[:2]:
                if labels[label] > NEVER / 2 and self._take(
                    channel, row, target, self._names[label]
                ):
                    return True
        return False
