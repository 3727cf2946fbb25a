"""Inference by MCMC with evidence. The chains of many networks run side by side in one array.

A step first proposes a whole new state, drawn parents first and accepted by the Metropolis–
Hastings rule, and then makes one Gibbs sweep. The proposal lets a chain cross zero
probabilities, which would trap Gibbs sampling alone.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes.elimination import UNOBSERVED
from thetamap.core.learning.bayes.network import Network
from thetamap.core.progress import Progress, silent

Query = tuple[Network, NDArray[np.intp]]
"""A network, and one row of its encoded evidence."""
_IMPOSSIBLE = -1e4
_BURN_IN = 0.1


class _Member(NamedTuple):
    chain: int
    node: int
    size: int
    strides: NDArray[np.intp]


class _Site(NamedTuple):
    """One hidden node of each of some chains. The last axis is for the chains."""

    chains: NDArray[np.intp]
    nodes: NDArray[np.intp]
    places: NDArray[np.intp]
    """Of the nodes, among the chains' values."""
    families: NDArray[np.intp]
    """The tables that the node occurs in, its own first, as places in the chains' positions."""
    strides: NDArray[np.intp]
    jumps: NDArray[np.intp]
    """By table and state: how far it lies from the node's first state."""
    padding: Floats


@dataclass(frozen=True)
class Sampling:
    """Inference by MCMC, in place of exact inference."""

    steps: int
    seed: int = 0
    progress: Progress = silent

    def run(self, queries: Sequence[Query]) -> list[list[Floats]]:
        """For each query, an estimate of each node's posterior."""
        if not queries:
            return []
        random = np.random.default_rng(self.seed)
        chains = _Chains(queries)
        totals = [np.zeros(site.padding.shape) for site in chains.sites]
        for step in range(self.steps):
            self.progress("Sampling", step, self.steps)
            chains.propose(random, always=step == 0)
            for site, total in zip(chains.sites, totals, strict=True):
                conditional = chains.redraw(site, len(site.families), random)
                if step >= int(self.steps * _BURN_IN):
                    total += conditional
        found: list[list[Floats]] = [
            [np.eye(t.shape[-1])[state] for t, state in zip(network.tables, row, strict=True)]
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
        flat: list[Floats] = [np.ones(1)]
        starts, size = {}, 1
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
        # Nodes of about the same size go together, since a site is padded to its largest.
        members: dict[tuple[int, int], list[_Member]] = defaultdict(list)
        for chain, (network, row) in enumerate(queries):
            sizes = np.array([table.shape[-1] for table in network.tables])
            for turn, node in enumerate(np.flatnonzero((row == UNOBSERVED) & (sizes > 1))):
                size = int(sizes[node])
                member = _Member(chain, int(node), size, strides[network][node])
                members[turn, (size - 1).bit_length()].append(member)
        self.sites = [_site(members[key], width) for key in sorted(members)]

    def redraw(self, site: _Site, tables: int, random: np.random.Generator) -> Floats:
        """Draw one node of each chain from the product of its first so many tables."""
        positions, values = self._positions.ravel(), self._values.ravel()
        first = positions.take(site.families) - site.strides * values.take(site.places)
        cells = first[:tables, None] + site.jumps[:tables]
        scores = self._logs.take(cells).sum(axis=0) + site.padding
        weights = np.exp(scores - scores.max(axis=0))
        # Adding row by row is several times faster than cumsum along the first axis.
        *thresholds, total = accumulate(weights)
        values[site.places] = drawn = (thresholds < random.random(len(total), "f") * total).sum(
            axis=0
        )
        positions[site.families] = first + site.strides * drawn
        conditional: Floats = weights / total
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


def _site(members: list[_Member], width: int) -> _Site:
    chains, nodes, sizes = np.array([each[:3] for each in members]).T
    touched = [np.flatnonzero(each.strides) for each in members]
    families = np.tile(chains * width + width - 1, (max(map(len, touched)), 1))
    steps = np.zeros_like(families)
    for at, (member, tables) in enumerate(zip(members, touched, strict=True)):
        families[: len(tables), at] = member.chain * width + tables
        steps[: len(tables), at] = member.strides[tables]
    states = np.arange(sizes.max())[:, None]
    padding = np.where(states < sizes, 0, -np.inf).astype(np.float32)
    jumps = steps[:, None] * (states * (states < sizes))
    return _Site(chains, nodes, chains * width + nodes, families, steps, jumps, padding)
