"""Choosing where each node's span ends, so that spans tend to agree with the links."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from thetamap.core.parsing.builtin.constraints import NEVER
from thetamap.core.parsing.builtin.inventory import ARG1, ICONS, Scores
from thetamap.core.parsing.builtin.linking import Link, LinkSource
from thetamap.core.parsing.builtin.nodes import Stretch, reachable

_OVERREACH, _LATE_START = 2.0, 3.0
"""The costs of taking in a node that is no dependent, and of leaving out an earlier one."""


class Spans:
    """`pointers` are the linker's for the span channels, and `anchors` the token of each row."""

    def __init__(
        self, pointers: Scores, anchors: Sequence[int], links: Mapping[LinkSource, Link]
    ) -> None:
        self._pointers, self._anchors = pointers, anchors
        self._tokens = tokens = np.array(anchors)
        self._dependents: dict[int, list[int]] = defaultdict(list)
        self._links = {slot: link for slot, link in links.items() if slot[1] and slot[0] != ICONS}
        for (_, row), (target, label) in self._links.items():
            modifies = label.endswith("/EQ") or label.startswith("RSTR")
            self._dependents[target if modifies else row].append(row if modifies else target)
        ends = (row for (_, source), (target, _) in self._links.items() for row in (source, target))
        self._spoken = sorted({anchors[row] for row in ends})
        # A span has its node's anchor inside. A quantifier's need not: in "$2 a share" it is "a".
        self._own = pointers[:2] + NEVER * np.array(
            [tokens[:, None] < tokens, tokens[:, None] > tokens]
        )
        self._likeliest = tokens[self._own.argmax(2)].T.tolist()

    def of_node(self, row: int, predicate: str) -> Stretch:
        if predicate in ("compound", "appos"):
            return self._fitted(self._own[:, row], row, predicate == "appos")
        first, last = self._likeliest[row]
        return first, last

    def of_binder(self, row: int, binder: str) -> Stretch:
        """Of the quantifier without a word of its own that binds this row."""
        scores = self._pointers[2:, row]
        if binder in ("udef_q", "proper_q"):
            first, last = self._fitted(scores, row, binder == "proper_q")
        else:
            first, last = self._tokens[scores.argmax(1)].tolist()
        return (first, last) if first <= last else (self._anchors[row],) * 2

    def _fitted(self, scores: Scores, row: int, starts_early: bool) -> Stretch:
        covered = [self._anchors[each] for each in self._phrase(row)]
        low, high, tokens = min(covered), max(covered), self._tokens
        before = max((token for token in self._spoken if token < low), default=-1)
        after = min((token for token in self._spoken if token > high), default=len(tokens))
        starts = scores[0] - _OVERREACH * (tokens <= before)
        starts -= _LATE_START * starts_early * (tokens > low)
        ends = scores[1] - _OVERREACH * (tokens >= after)
        return self._anchors[starts.argmax()], self._anchors[ends.argmax()]

    def _phrase(self, row: int) -> set[int]:
        """The node, its dependents, theirs, and so on."""
        found = reachable(self._dependents, row) | {row}
        head = self._links.get((ARG1, row))  # A compound modifies its head, and still spans it.
        return found | {head[0]} if head else found
