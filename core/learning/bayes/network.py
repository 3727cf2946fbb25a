"""A discrete Bayesian network, and its explanation of a label."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thetamap.core.errors import InputError
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes.elimination import UNOBSERVED, Posteriors, infer
from thetamap.core.learning.reasons import Reason

Edge = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Floats
    """An axis for each parent, then one for the node's own states."""
    kind: str = ""
    """What sort of node it is to its maker. Pictures style it by that."""
    item: int | None = None
    """The maker's number for what it describes."""
    column: int | None = None
    """Pictures stack the nodes of one column. Those of none stand to their left."""


class Network:
    def __init__(self, name: str, nodes: Iterable[Node], learned: Iterable[Edge] = ()) -> None:
        """`nodes` come parents first. The `learned` edges are those that are not a priori."""
        self.name = name
        self.nodes = {node.name: node for node in nodes}
        self.learned = frozenset(learned)
        place = {each: at for at, each in enumerate(self.nodes)}
        self.families = tuple(
            tuple(place[each] for each in (*node.parents, node.name))
            for node in self.nodes.values()
        )
        self.tables = [node.table for node in self.nodes.values()]

    @property
    def edges(self) -> list[Edge]:
        return [(parent, node.name) for node in self.nodes.values() for parent in node.parents]

    def encode(self, rows: Sequence[Mapping[str, str]]) -> NDArray[np.intp]:
        """Rows of evidence as state numbers. A state that its node lacks counts as unobserved."""
        columns = []
        for name, node in self.nodes.items():
            number = {state: at for at, state in enumerate(node.states)}.get
            columns.append([number(row.get(name), UNOBSERVED) for row in rows])  # type: ignore[arg-type]
        return np.array(columns, np.intp).T

    def infer(self, evidence: NDArray[np.intp]) -> Posteriors:
        """Exact posteriors for each row of encoded evidence."""
        return infer(self.families, self.tables, evidence)

    def posteriors(self, evidence: Mapping[str, str] | None = None) -> dict[str, dict[str, float]]:
        """The exact distribution of every node, given the states of some."""
        for name, state in (evidence or {}).items():
            if name not in self.nodes or state not in self.nodes[name].states:
                raise InputError(f"the network of “{self.name}” has no state “{state}” of “{name}”")
        beliefs = self.infer(self.encode([evidence or {}]))
        if not beliefs.possible[0]:
            raise InputError("the network gives these values no chance of occurring together")
        return {
            name: dict(zip(node.states, beliefs.marginal(at)[0].tolist(), strict=True))
            for at, (name, node) in enumerate(self.nodes.items())
        }

    def to_pgmpy(self) -> Any:
        """The same network as a ``pgmpy.models.DiscreteBayesianNetwork``."""
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork

        model = DiscreteBayesianNetwork()
        model.add_nodes_from(self.nodes)
        model.add_edges_from(self.edges)
        for name, node in self.nodes.items():
            table = TabularCPD(
                name,
                len(node.states),
                node.table.reshape(-1, len(node.states)).T,
                evidence=list(node.parents),
                evidence_card=list(node.table.shape[:-1]),
                state_names={each: list(self.nodes[each].states) for each in (name, *node.parents)},
            )
            model.add_cpds(table)
        return model


@dataclass(frozen=True)
class NetworkExplanation:
    """The network that gave a label, and what it observed."""

    network: Network
    evidence: dict[str, str]
    rival: str | None = None
    """The runner-up."""
    reasons: tuple[Reason, ...] = ()
    """Heaviest first."""
