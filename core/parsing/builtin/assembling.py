"""From a tagging and the linker's scores to a whole analysis, with spans and properties."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from thetamap.core.graph import split_predicate
from thetamap.core.parsing.builtin.constraints import NEVER, is_main_verb, required_roles
from thetamap.core.parsing.builtin.inventory import INDEX, START, TOP, Scores
from thetamap.core.parsing.builtin.linking import Linking, LinkSource
from thetamap.core.parsing.builtin.model import ParserModel, RowScores
from thetamap.core.parsing.builtin.naming import TokenReading
from thetamap.core.parsing.builtin.nodes import Analysis, AnchoredNode
from thetamap.core.parsing.builtin.possibilities import Possibilities
from thetamap.core.parsing.builtin.spans import Spans
from thetamap.core.parsing.builtin.tagging import Tagging
from thetamap.core.parsing.predicates import NON, prefix_of
from thetamap.core.tokens import TextToken, spell


@cache
def _agreement(sorts: tuple[str, ...]) -> Scores:
    """For each true sort and each chosen one: the right properties, less a cost for each."""
    properties = [
        {sort[0:1], *zip(sort.split()[1::2], sort.split()[2::2], strict=True)} for sort in sorts
    ]
    return np.array([[len(a & b) - 0.47 * len(a) for a in properties] for b in properties], "f")


@cache
def _is_quantifier(predicate: str) -> bool:
    return split_predicate(predicate)[1] == "q" or predicate.endswith(("_q", "_q_i"))


def _is_part_of_word(symbol: str, word: TokenReading) -> bool:
    """A verb spans just the words that it spells, and a prefix spans the same as its stem."""
    if prefix_of(symbol, NON):
        return not word.sense.endswith("modal")
    has_prefix = "-_a" in word.tag
    return symbol[0] in "*/" and (has_prefix or is_main_verb(word.predicate))


class Assembler:
    """Holds what does not depend on the links: predicates and their variables."""

    def __init__(
        self, model: ParserModel, tokens: Sequence[TextToken], tagging: Tagging, scores: RowScores
    ) -> None:
        self._model, self._tokens, self.scores = model, tokens, scores
        self.tagging = tagging
        rows = list(tagging.nodes())
        self.anchors = [-1, *(token for token, _, _ in rows)]
        """The token of each row."""
        self.predicates = {
            row: word.predicate if symbol[0] in "*/" else symbol
            for row, (_, symbol, word) in enumerate(rows, 1)
            if symbol
        }
        self._words = {
            row: (token, token + word.length - 1)
            for row, (token, symbol, word) in enumerate(rows, 1)
            if symbol and word.predicate and _is_part_of_word(symbol, word)
        }
        """The spans that are not the linker's to choose."""
        names = model.inventory.sorts
        expected = np.einsum("ij,jk->ik", np.exp(scores.sorts), _agreement(tuple(names)))
        expected[:, [0, names.index("q")]] = NEVER
        best = expected.argmax(1).tolist()
        self._sorts = {
            row: "q" if _is_quantifier(predicate) else names[best[row]]
            for row, predicate in self.predicates.items()
        }
        if not any(sort != "q" for sort in self._sorts.values()):
            row = min(self.predicates)
            self.predicates[row], self._sorts[row] = "unknown", "e"
        self.possible = Possibilities(model, scores, self.predicates, self._sorts)

    def link(
        self, forced: Mapping[LinkSource, int], barred: NDArray[np.bool_] | None = None
    ) -> Linking:
        return Linking(self.possible, self.anchors, forced, barred)

    def analysis(self, linking: Linking) -> Analysis:
        inventory = self._model.inventory
        positions = {row: position for position, row in enumerate(self.possible.types)}
        binders = (self.scores.binders[:, 1:].argmax(1) + 1).tolist()
        spans = Spans(self.scores.pointers[START:], self.anchors, linking.links)
        nodes = []
        for row, kind in self.possible.types.items():
            first, last = self._words.get(row) or spans.of_node(row, self.predicates[row])
            node = AnchoredNode(
                self.predicates[row], self.anchors[row], (first, last), self._sorts[row]
            )
            if kind == "x" and row not in self.possible.bindings.values():
                node.binder = inventory.binders[binders[row]]
                node.binder_stretch = spans.of_binder(row, node.binder)
            if node.predicate in inventory.constants:
                words = spell(self._tokens[first : last + 1])
                usual = (
                    words.capitalize() if node.predicate == "named" and words.islower() else words
                )
                node.constant = inventory.constants[node.predicate].get(words.lower(), usual)
            node.unfilled = required_roles(inventory.roles.get(node.predicate, ""))
            nodes.append(node)
        for (channel, row), (target, label) in linking.links.items():
            if row:
                nodes[positions[row]].links[channel] = positions[target], label
        top, index = (positions[linking.links[channel, 0][0]] for channel in (TOP, INDEX))
        return Analysis(nodes, top, index)
