"""Learning a network from a table with gaps: maximum likelihood, and structural EM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes.elimination import UNOBSERVED, Family, infer

_PSEUDO_COUNT = 0.01
"""Just enough that no combination of values is impossible."""
_NEGLIGIBLE = 1e-3
_ROUNDS, _EM_STEPS, _MAX_PARENTS = 3, 3, 3
_FEW_ROWS = 10
"""Below this, no further edge could pay for its parameters, so the search is not run."""


@dataclass(frozen=True)
class Sample:
    """Weighted rows of state numbers, with `UNOBSERVED` for what is missing."""

    rows: NDArray[np.intp]
    weights: Floats
    sizes: tuple[int, ...]

    def counts(self, family: Family) -> Floats:
        """Over the rows that have the whole family."""
        shape = [self.sizes[variable] for variable in family]
        columns = self.rows[:, family].T
        whole = (columns != UNOBSERVED).all(axis=0)
        cells = np.ravel_multi_index(tuple(columns), shape, mode="clip")
        return np.bincount(cells, self.weights * whole, prod(shape)).astype(float).reshape(shape)


def maximum_likelihood(sample: Sample, families: Sequence[Family]) -> list[Floats]:
    tables = [sample.counts(family) + _PSEUDO_COUNT for family in families]
    return [table / table.sum(axis=-1, keepdims=True) for table in tables]


def complete(sample: Sample, families: tuple[Family, ...], tables: Sequence[Floats]) -> Sample:
    """The E step: each row with gaps becomes its completions, weighted by their posterior."""
    rows, weights = sample.rows, sample.weights
    shares = np.ones(len(rows))
    for variable in np.flatnonzero((rows == UNOBSERVED).any(axis=0)).tolist():
        gaps = rows[:, variable] == UNOBSERVED
        posterior = infer(families, tables, rows[gaps]).marginal(variable)
        likeliest = posterior == posterior.max(axis=1, keepdims=True)
        posterior = posterior * (likeliest | (posterior * shares[gaps, None] > _NEGLIGIBLE))
        source, state = np.nonzero(posterior)
        chance = (posterior / posterior.sum(axis=1, keepdims=True))[source, state]
        filled = rows[gaps][source]
        filled[:, variable] = state
        rows = np.vstack([rows[~gaps], filled])
        weights = np.concatenate([weights[~gaps], weights[gaps][source] * chance])
        shares = np.concatenate([shares[~gaps], shares[gaps][source] * chance])
    return Sample(rows, weights, sample.sizes)


def structural_em(sample: Sample, prior: tuple[Family, ...]) -> tuple[tuple[Family, ...], Sample]:
    """The structure, which keeps the edges of `prior`, and the sample as the last E step left it.

    Family n is that of variable n. After Friedman (1997): EM on the parameters, then a search
    on the expected counts, until the structure stays the same.
    """
    families, completed = prior, sample
    for _ in range(_ROUNDS):
        for _ in range(_EM_STEPS):
            completed = complete(sample, families, maximum_likelihood(completed, families))
        if sample.weights.sum() < _FEW_ROWS:
            break
        before, families = families, search(completed, prior, families)
        if families == before:
            break
    return families, completed


def search(
    sample: Sample, required: Sequence[Family], start: Sequence[Family]
) -> tuple[Family, ...]:
    """pgmpy's hill climbing, with a BIC that is fast and takes weighted rows."""
    import pandas as pd
    from pgmpy.base import DAG
    from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch

    def edges(families: Sequence[Family]) -> list[tuple[int, int]]:
        return [(parent, family[-1]) for family in families for parent in family[:-1]]

    variables = range(len(sample.sizes))
    graph = DAG()
    graph.add_nodes_from(variables)
    graph.add_edges_from(edges(start))
    climber = HillClimbSearch(
        _score_type()(sample),
        graph,
        max_indegree=_MAX_PARENTS,
        expert_knowledge=ExpertKnowledge(required_edges=edges(required)),
        return_type="dag",
        show_progress=False,
    )
    # The score holds the data; the search only wants to know the variables.
    found = climber.fit(pd.DataFrame(np.zeros((2, len(variables))))).causal_graph_
    return tuple((*sorted(found.predecessors(variable)), variable) for variable in variables)


def bic(sample: Sample, family: Family) -> float:
    counts = sample.counts(family).reshape(-1, sample.sizes[family[-1]])
    totals = counts.sum(axis=1)
    cells, totals = counts[counts > 0], totals[totals > 0]
    parameters = len(counts) * (counts.shape[1] - 1)
    return (
        float(cells @ np.log(cells) - totals @ np.log(totals)) - parameters * log(totals.sum()) / 2
    )


@cache
def _score_type() -> Any:
    """pgmpy takes seconds to import, so its subclass is made on demand."""
    from pgmpy.structure_score import BaseStructureScore

    class WeightedBIC(BaseStructureScore):  # type: ignore[misc]
        def __init__(self, sample: Sample) -> None:
            self._score = cache(lambda family: bic(sample, family))

        def local_score(self, variable: int, parents: tuple[int, ...]) -> float:
            return self._score((*sorted(parents), variable))

    return WeightedBIC
