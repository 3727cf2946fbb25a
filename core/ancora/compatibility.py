"""A verb's class and its arguments' roles constrain each other, so they are decided together."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from thetamap.core.ancora.features.clause_view import function_of
from thetamap.core.ancora.features.instances import AnnotatedClause
from thetamap.core.learning.arrays import Floats, Integers
from thetamap.core.learning.bayes.counts import posterior_mean

_SMOOTHING = 5
_STRENGTH = 0.5
"""Below 1, as both classifiers have seen the same clause. Chosen on development documents."""


def count_pairs(
    clauses: Iterable[AnnotatedClause], classes: Sequence[str], roles: Sequence[str]
) -> dict[str, Integers]:
    """For each function, how often each class goes with each role."""
    rows, columns = ({label: at for at, label in enumerate(each)} for each in (classes, roles))
    counts: dict[str, Integers] = {}
    for clause in clauses:
        for sibling, role in clause.roles if clause.verb_class else ():
            if (function := function_of(sibling)) not in counts:
                counts[function] = np.zeros((len(classes), len(roles)), np.int32)
            counts[function][rows[clause.verb_class or ""], columns[role]] += 1
    return counts


class Compatibility:
    def __init__(self, counts: Mapping[str, Integers]) -> None:
        self.counts = counts
        self._lifts = {function: _lift(table) for function, table in counts.items()}

    def factors(
        self, verb_class: Floats, roles: Floats, functions: Sequence[str]
    ) -> tuple[Floats, Floats]:
        """What the others' opinions multiply the class's and each role's by.

        Each role depends on the class alone, so one round of belief propagation is exact.
        """
        neutral = np.ones((len(verb_class), roles.shape[1]))
        lifts = np.array([self._lifts.get(function, neutral) for function in functions])
        from_roles = np.einsum("icr,ir->ic", lifts, roles)
        total = np.log(from_roles).sum(axis=0)
        of_class = np.exp(total - total.max())
        return of_class, np.einsum("ic,icr->ir", verb_class * of_class / from_roles, lifts)


def _lift(counts: Integers) -> Floats:
    """How much likelier each role is with each class than it is overall."""
    overall = (counts.sum(axis=0) + 0.01) / (counts.sum() + 0.01 * counts.shape[1])
    given = posterior_mean(overall, counts.astype(float), _SMOOTHING)
    lift: Floats = (given / overall) ** _STRENGTH
    return lift
