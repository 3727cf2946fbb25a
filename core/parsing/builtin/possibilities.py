"""The links that one tagging's nodes may have, and their scores under the SEM-I's constraints.

Nodes are named by their rows among the linker's scores; row 0 means no target.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from thetamap.core.parsing.builtin.constraints import NEVER, TYPES
from thetamap.core.parsing.builtin.inventory import ARG1, ICONS, INDEX, LINKS, MOD, TOP, Scores
from thetamap.core.parsing.builtin.model import ParserModel, RowScores

_IDLE_QUANTIFIER = 6.0
"""The cost, in log probability, of a quantifier that has nothing to bind."""


class Possibilities:
    """Quantifiers are bound here, once and for all: no reading differs by them."""

    def __init__(
        self,
        model: ParserModel,
        scores: RowScores,
        predicates: Mapping[int, str],
        sorts: Mapping[int, str],
    ) -> None:
        self._model, self._scores = model, scores
        self.size = len(scores.sorts)
        self.predicates = predicates
        self.label_names = model.inventory.labels
        self.types = {row: sort[0] for row, sort in sorts.items()}
        """Each node's variable type, or "q". A quantifier with nothing to bind is left out."""
        self.bindings = self._bind()
        """The noun of each quantifier."""
        self._strains = self._binding_strains()
        self._kinds = np.zeros(self.size, np.intp)
        self._allowed = np.full((self.size, LINKS, len(TYPES), len(self.label_names)), NEVER, "f")
        self.pointers = self._pointers(sorts)
        """By channel, row and target."""

    def labels(self, links: NDArray[np.intp]) -> Scores:
        """The score of each label, for links given as channel, row and target."""
        channels, rows, targets = links.T
        barred = self._allowed[rows, channels, self._kinds[targets]] < NEVER / 2
        scores: Scores = self._model.labels(self._scores, links) + barred * np.float32(NEVER)
        return scores

    def strains(self, targets: NDArray[np.intp]) -> Scores:
        """By row, the log probability that is given up by taking these targets, which are by
        channel and row, in place of those that the linker likes best."""
        free = self._scores.pointers[:LINKS]
        taken, unchecked = (
            np.take_along_axis(each, targets[:, :, None], 2)[:, :, 0]
            for each in (self.pointers, free)
        )
        # A quantifier's own link is not among the pointers.
        taken = np.where(taken > NEVER / 2, taken, unchecked)
        strains: Scores = self._strains + ((free.max(2) - taken) * self._slots()).sum(0)
        return strains

    def doubt(self) -> float:
        """How far the linker is from certain of the links that it likes best."""
        return -float(self._scores.pointers[:LINKS].max(2)[self._slots()].sum())

    def _slots(self) -> NDArray[np.bool_]:
        slots = np.zeros((LINKS, self.size), np.bool_)
        slots[:, list(self.types)] = slots[[TOP, INDEX], 0] = True
        return slots

    def _rows(self, kind: str) -> list[int]:
        return [row for row, own in self.types.items() if own == kind]

    def _bind(self) -> dict[int, int]:
        quantifiers, nouns = self._rows("q"), self._rows("x")
        bindings: dict[int, int] = {}
        if quantifiers and nouns:
            # A quantifier gains most by a noun that expects no other.
            binders = self._scores.binders[nouns]
            gain = (binders[:, 0] - binders[:, 1:].max(1)).clip(-4, 4)
            table = self._scores.pointers[ARG1][np.ix_(quantifiers, nouns)] + gain
            for cell in np.argsort(-table, axis=None).tolist():
                row, noun = quantifiers[cell // len(nouns)], nouns[cell % len(nouns)]
                if row not in bindings and noun not in bindings.values():
                    bindings[row] = noun
                    if len(bindings) == min(len(quantifiers), len(nouns)):
                        break
        return bindings

    def _binding_strains(self) -> Scores:
        """Drops the quantifiers that bind nothing."""
        strains = np.zeros(self.size, np.float32)
        for row in set(self._rows("q")) - set(self.bindings):
            del self.types[row]
            strains[row] = _IDLE_QUANTIFIER
        nouns = self._rows("x")
        binders = self._scores.binders[nouns]
        is_bound = [noun in self.bindings.values() for noun in nouns]
        strains[nouns] = binders.max(1) - np.where(is_bound, binders[:, 0], binders[:, 1:].max(1))
        return strains

    def _pointers(self, sorts: Mapping[int, str]) -> Scores:
        pointers = self._scores.pointers[:LINKS].copy()
        has_topic = pointers[ICONS].argmax(1).tolist()  # As a passive does.
        rows = [row for row, kind in self.types.items() if kind != "q"]
        gaps = np.zeros((self.size, LINKS), np.float32)
        targets = np.full((self.size, LINKS, len(TYPES)), NEVER, np.float32)
        for row in rows:
            needs_subject = "TENSE" in sorts[row] and "untensed" not in sorts[row]
            self._allowed[row], gaps[row], targets[row] = self._model.valences.of(
                self.predicates[row], needs_subject and not has_topic[row]
            )
            self._kinds[row] = TYPES.index(self.types[row] if self.types[row] in TYPES else "i")
        fillers = np.full((LINKS, 1, self.size), NEVER, np.float32)
        fillers[:, 0, [0, *rows]] = fillers[MOD, 0, list(self.types)] = 0
        pointers += fillers
        pointers[:, range(self.size), range(self.size)] = NEVER
        pointers[:, 1:, 1:] += targets[1:, :, self._kinds[1:]].swapaxes(0, 1)
        pointers[:, :, 0] += gaps.T
        return pointers
