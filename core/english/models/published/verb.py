"""What the published model learns of one verb: a structure, and the rows to count."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
from msgspec import Struct

from thetamap.core.english.models.instances import NONE, Instance
from thetamap.core.english.models.published.rows import CLASS, NULL, SLOTS, NetworkDesign, rows_of
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes import estimation
from thetamap.core.learning.bayes.elimination import UNOBSERVED, Family
from thetamap.core.learning.bayes.estimation import Sample
from thetamap.core.learning.bayes.network import Network, Node


class LearnedVerb(Struct):
    """A verb's structure and its weighted rows. Tables are counted from them on demand."""

    parents: dict[str, tuple[str, ...]]
    rows: list[tuple[str | None, ...]]
    weights: list[float]

    @classmethod
    def collect(
        cls, parents: dict[str, tuple[str, ...]], rows: Iterable[tuple[Mapping[str, Any], float]]
    ) -> "LearnedVerb":
        totals: dict[tuple[str | None, ...], float] = defaultdict(float)
        for row, weight in rows:
            totals[tuple(map(row.get, parents))] += weight
        return cls(parents, list(totals), list(totals.values()))

    def plus(self, more: "LearnedVerb") -> "LearnedVerb":
        """With more rows. It keeps its structure, unless they have a node that it lacks."""
        rows = (
            (dict(zip(part.parents, row, strict=True)), weight)
            for part in (self, more)
            for row, weight in zip(part.rows, part.weights, strict=True)
        )
        has_all = self.parents.keys() >= more.parents.keys()
        return LearnedVerb.collect(self.parents if has_all else more.parents, rows)

    def encoded(self) -> tuple[list[tuple[str, ...]], Sample, tuple[Family, ...]]:
        """Each node's states, the rows as numbers, and each node's family."""
        states, columns = [], []
        for column in zip(*self.rows, strict=True):
            states.append(tuple(sorted(set(filter(None, column)))) or (NONE,))
            number: dict[str | None, int] = {state: at for at, state in enumerate(states[-1])}
            columns.append([number.get(value, UNOBSERVED) for value in column])
        place = {name: at for at, name in enumerate(self.parents)}
        families = tuple(
            tuple(place[n] for n in (*parents, name)) for name, parents in self.parents.items()
        )
        table = Sample(np.array(columns).T, np.array(self.weights), tuple(map(len, states)))
        return states, table, families

    def refined(self) -> "LearnedVerb":
        """After structural EM."""
        states, table, prior = self.encoded()
        families, completed = estimation.structural_em(table, prior)
        names = list(self.parents)
        parents = {names[family[-1]]: tuple(names[v] for v in family[:-1]) for family in families}
        parents = {name: parents[name] for name in TopologicalSorter(parents).static_order()}
        rows = (
            {names[v]: states[v][state] for v, state in enumerate(row)}
            for row in completed.rows.tolist()
        )
        return LearnedVerb.collect(parents, zip(rows, completed.weights.tolist(), strict=True))

    def network(self, verb: str, design: NetworkDesign) -> Network:
        states, table, families = self.encoded()
        tables = estimation.maximum_likelihood(table, families)
        nodes = map(_node, self.parents, states, self.parents.values(), tables)
        prior = design.structure(SLOTS, CLASS in self.parents)
        edges = ((parent, name) for name, parents in self.parents.items() for parent in parents)
        return Network(verb, nodes, [edge for edge in edges if edge[0] not in prior[edge[1]]])


def collect(
    instances: Iterable[Instance], design: NetworkDesign, any_verb: bool = False
) -> LearnedVerb:
    """Some instances' rows under the a priori structure."""
    rows = [
        (row, 1 / len(own))
        for own in (rows_of(each, design) for each in instances)
        for row, _ in own
    ]
    slots = tuple(
        s for s in SLOTS if s != "ARG4" or any(row["ARG4 feature"] != NULL for row, _ in rows)
    )
    with_class = design.class_node and not any_verb and any(CLASS in row for row, _ in rows)
    return LearnedVerb.collect(design.structure(slots, with_class), rows)


def _node(name: str, states: tuple[str, ...], parents: tuple[str, ...], table: Floats) -> Node:
    slot, _, kind = name.rpartition(" ")
    column = SLOTS.index(slot) if slot else None
    return Node(name, states, parents, table, kind.lower(), column=column)
