"""Inference by MCMC with evidence. The chains of many networks run side by side in one array.

A step first proposes a whole new state, drawn parents first and accepted by the Metropolis–
Hastings rule, and then makes one Gibbs sweep. The proposal lets a chain cross zero
probabilities, which would trap Gibbs sampling alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thetamap.core.bayes.elimination import UNOBSERVED
from thetamap.core.bayes.loglinear import Floats
from thetamap.core.bayes.network import Network
from thetamap.core.progress import Progress, silent

Query = tuple[Network, NDArray[np.intp]]
"""A network, and one row of its encoded evidence."""
_IMPOSSIBLE = -1e4
_BURN_IN = 0.1


class _Site(NamedTuple):
    """The n-th hidden node of each chain that has one. The last axis is for the chains."""

    chains: NDArray[np.intp]
    nodes: NDArray[np.intp]
    families: NDArray[np.intp]
    """The tables that the node occurs in, its own first, as places in the chains' positions."""
    strides: NDArray[np.intp]
    states: NDArray[np.intp]
    """Each state's number, or 0 for padding."""
    padding: Floats


def sample(
    queries: Sequence[Query], steps: int, seed: int = 0, progress: Progress = silent
) -> list[list[Floats]]:
    """For each query, an estimate of each node's posterior."""
    if not queries:
        return []
    random = np.random.default_rng(seed)
    chains = _Chains(queries)
    totals = [np.zeros(site.padding.shape) for site in chains.sites]
    for step in range(steps):
        progress("Sampling", step, steps)
        chains.propose(random, always=step == 0)
        for site, total in zip(chains.sites, totals, strict=True):
            conditional = chains.redraw(site, len(site.families), random)
            if step >= int(steps * _BURN_IN):
                total += conditional
    found = [
        [np.eye(table.shape[-1])[state] for table, state in zip(network.tables, row, strict=True)]
        for network, row in queries
    ]
    for site, total in zip(chains.sites, totals, strict=True):
        for chain, node, sums in zip(site.chains, site.nodes, total.T, strict=True):
            found[chain][node] = sums[: len(found[chain][node])] / sums.sum()
    return found


class _Chains:
    """All tables lie in one flat array, and a chain's state is its position in each table."""

    def __init__(self, queries: Sequence[Query]) -> None:
        width = max(len(row) for _, row in queries) + 1
        # Position 0 holds log 1, and stands in wherever a chain has no table.
        flat, starts, size = [np.ones(1)], {}, 1
        for network in dict.fromkeys(network for network, _ in queries):
            flat += [table.ravel() for table in network.tables]
            starts[network] = size + np.cumsum([0, *(table.size for table in network.tables)])
            size = starts[network][-1]
        with np.errstate(divide="ignore"):
            self._logs = np.log(np.concatenate(flat)).clip(_IMPOSSIBLE).astype(np.float32)
        self._positions = np.zeros((len(queries), width), np.intp)
        self._values = np.zeros((len(queries), width), np.intp)
        self._observed = np.zeros((len(queries), width), np.bool_)
        strides = {network: _strides(network) for network in starts}
        for chain, (network, row) in enumerate(queries):
            self._observed[chain, : len(row)] = row != UNOBSERVED
            self._positions[chain, : len(row)] = (
                starts[network][:-1] + row.clip(0) @ strides[network]
            )
        hidden = [np.flatnonzero(row == UNOBSERVED) for _, row in queries]
        self.sites = [
            _site(
                [
                    (c, nodes[n], strides[queries[c][0]], queries[c][0])
                    for c, nodes in enumerate(hidden)
                    if n < len(nodes)
                ],
                width,
            )
            for n in range(max(map(len, hidden)))
        ]

    def redraw(self, site: _Site, tables: int, random: np.random.Generator) -> Floats:
        """Draw one node of each chain from the product of its first so many tables."""
        positions = self._positions.ravel()
        first = positions[site.families] - site.strides * self._values[site.chains, site.nodes]
        cells = first[:tables, None] + site.strides[:tables, None] * site.states
        scores = self._logs[cells].sum(axis=0) + site.padding
        weights = np.exp(scores - scores.max(axis=0))
        conditional: Floats = weights / weights.sum(axis=0)
        ladder = conditional.cumsum(axis=0)
        values = (ladder < random.random(len(site.chains)) * ladder[-1]).sum(axis=0)
        self._values[site.chains, site.nodes] = values
        positions[site.families] = first + site.strides * values
        return conditional

    def propose(self, random: np.random.Generator, always: bool) -> None:
        positions, values, before = self._positions.copy(), self._values.copy(), self._likelihood()
        for site in self.sites:
            self.redraw(site, 1, random)
        if not always:
            refused = -random.exponential(size=len(before)) > self._likelihood() - before
            self._positions[refused], self._values[refused] = positions[refused], values[refused]

    def _likelihood(self) -> Floats:
        likelihood: Floats = (self._logs[self._positions] * self._observed).sum(axis=1)
        return likelihood


def _strides(network: Network) -> NDArray[np.intp]:
    """By node and table: how far a step in the node's state moves through the table."""
    strides = np.zeros((len(network.tables),) * 2, np.intp)
    for at, (family, table) in enumerate(zip(network.families, network.tables, strict=True)):
        strides[list(family), at] = np.cumprod([1, *table.shape[:0:-1]])[::-1]
    return strides


def _site(members: list[tuple[int, int, NDArray[np.intp], Network]], width: int) -> _Site:
    sizes = np.array([network.tables[node].shape[-1] for _, node, _, network in members])
    touched = [np.flatnonzero(strides[node]) for _, node, strides, _ in members]
    chains = np.array([chain for chain, *_ in members])
    families = np.tile(chains * width + width - 1, (max(map(len, touched)), 1))
    steps = np.zeros_like(families)
    for at, ((chain, node, strides, _), tables) in enumerate(zip(members, touched, strict=True)):
        families[: len(tables), at] = chain * width + tables
        steps[: len(tables), at] = strides[node, tables]
    states = np.arange(sizes.max())[:, None]
    padding = np.where(states < sizes, 0, -np.inf).astype(np.float32)
    nodes = np.array([node for _, node, *_ in members])
    return _Site(chains, nodes, families, steps, states * (states < sizes), padding)
