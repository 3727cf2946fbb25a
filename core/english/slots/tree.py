"""An MRS seen as a dependency tree: what heads a filler, and what hangs under it."""

from collections import defaultdict

from thetamap.core.graph import EP, Graph, split_predicate

_CONJUNCTS = ("ARG1", "L-INDEX", "L-HNDL"), ("ARG2", "R-INDEX", "R-HNDL")
_NOT_DEPENDENTS = frozenset(("ARG0", "RSTR", "BODY"))
_WRAPPERS = frozenset(("nominalization", "eventuality", "prpstn_to_prop"))


class MrsTree:
    """EPs go by their positions. Each has one parent, though a variable may have many users."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.eps = graph.eps
        self.parts = [split_predicate(ep.predicate) for ep in graph.eps]
        self._owner: dict[str | None, int] = {}
        self._labelled: dict[str, list[int]] = defaultdict(list)
        for node, ep in enumerate(graph.eps):
            if "RSTR" not in ep.arguments:
                self._labelled[ep.label].append(node)
                if "MARG" not in ep.arguments:
                    self._owner.setdefault(ep.arguments.get("ARG0"), node)
        self._owner.pop(None, None)
        self._joined = {
            self._owner.get(value)
            for node, ep in enumerate(graph.eps)
            if self.is_conjunction(node)
            for role, value in ep.arguments.items()
            if role != "ARG0"
        }
        self._label_head = {label: self._head_of(nodes) for label, nodes in self._labelled.items()}
        self.parent: list[int | None] = [None] * len(graph.eps)
        self.children: list[list[int]] = [[] for _ in graph.eps]
        self._grow()
        self.passives = {event for event, relation, _ in graph.icons if relation == "topic"}
        self.passives.update(
            e.arguments.get("ARG1", "") for e in self.eps if e.predicate == "parg_d"
        )

    def target(self, variable: str | None) -> int | None:
        """The EP that an argument points at; None if the argument is unfilled."""
        if variable in self._owner:
            return self._owner[variable]
        return self._label_head.get(self.graph.qeq.get(variable or "", variable or ""))

    def argument(self, node: int, role: str) -> int | None:
        return self.target(self.eps[node].arguments.get(role))

    def tense(self, node: int) -> str:
        return self.graph.properties(self.eps[node].variable).get("TENSE", "untensed")

    def is_under(self, node: int, ancestor: int) -> bool:
        return self._entered[ancestor] <= self._entered[node] < self._left[ancestor]

    def is_verb(self, node: int) -> bool:
        lemma, part_of_speech, sense = self.parts[node]
        if part_of_speech == "u":
            return lemma.rpartition("/")[2].startswith("vb")
        return part_of_speech == "v" and not sense.endswith("modal")

    def is_conjunction(self, node: int) -> bool:
        return self.parts[node][1] == "c" or self.eps[node].predicate == "implicit_conj"

    def is_entity(self, node: int) -> bool:
        return self.eps[node].arguments.get("ARG0", "").startswith("x")

    def is_operator(self, node: int) -> bool:
        """Whether it scopes over a clause as negation, modals, adverbs and subordinators do."""
        ep, (_, part_of_speech, sense) = self.eps[node], self.parts[node]
        if not ep.arguments.get("ARG1", "").startswith("h") or self.is_entity(node):
            return False
        if part_of_speech == "v":
            return sense.endswith("modal")
        if part_of_speech in ("a", "u"):
            # "It is probable that…" is a clause with a tense; "probably" has none.
            return self.tense(node) == "untensed"
        return not self.is_conjunction(node)

    def conjuncts(self, node: int) -> list[int]:
        found = []
        for roles in _CONJUNCTS:
            targets = (self.argument(node, role) for role in roles)
            found += [target for target in targets if target is not None][:1]
        return found

    def mains(self, node: int) -> list[int]:
        """The EPs that carry a phrase's meaning: below its operators, one for each conjunct."""
        found, waiting, seen = [], [node], {node}
        while waiting:
            current = waiting.pop()
            below = [each for each in self._inner(current) if each not in seen]
            seen.update(below)
            waiting += below[::-1]
            if not below:
                found.append(current)
        return found

    def _inner(self, node: int) -> list[int]:
        ep = self.eps[node]
        if self.is_conjunction(node):
            return self.conjuncts(node)
        inner = None
        if "MARG" in ep.arguments:
            inner = self.argument(node, "MARG")
        elif ep.predicate == "unknown":
            inner = self.argument(node, "ARG")
        elif ep.predicate in _WRAPPERS or self.is_operator(node):
            inner = self.argument(node, "ARG1")
        return [] if inner is None else [inner]

    def _head_of(self, nodes: list[int]) -> int:
        """Of the EPs that share a label: the noun, or else the one that modifies no other."""
        if len(nodes) == 1:
            return nodes[0]
        variables = {self.eps[node].variable for node in nodes}

        def rank(node: int) -> tuple[bool, ...]:
            modifies = not self.is_conjunction(node) and _modified(self.eps[node], variables)
            return not self.is_entity(node), node in self._joined, modifies, not self.is_verb(node)

        return min(nodes, key=rank)

    def _grow(self) -> None:
        """Depth first from the top, so that a shared subject goes to the main verb."""
        count = len(self.eps)
        dependents = self._dependents()
        self._entered, self._left = [0] * count, [0] * count
        claimed = [False] * count
        order: list[int] = []
        has_governor = {node for nodes in dependents for node in nodes}
        top = self.target(self.graph.top)
        roots = sorted(range(count), key=lambda node: (node != top, node in has_governor))
        for root in roots:
            waiting = [] if claimed[root] else [root]
            claimed[root] = True
            while waiting:
                node = waiting.pop()
                self._entered[node] = len(order)
                order.append(node)
                for child in dependents[node]:
                    if not claimed[child]:
                        claimed[child] = True
                        self.parent[child] = node
                        self.children[node].append(child)
                waiting += self.children[node][::-1]
        for node in reversed(order):
            children = self.children[node]
            self._left[node] = self._left[children[-1]] if children else self._entered[node] + 1

    def _dependents(self) -> list[list[int]]:
        """What may hang under each EP: its arguments, then what modifies it."""
        dependents: list[list[int]] = []
        for ep in self.eps:
            values = (value for role, value in ep.arguments.items() if role not in _NOT_DEPENDENTS)
            dependents.append([node for node in map(self.target, values) if node is not None])
        quantifiers = {ep.label: node for node, ep in enumerate(self.eps) if ep.is_quantifier}
        for node, ep in enumerate(self.eps):
            host = self._host(node)
            if host is None:  # As "nearly" in "nearly all".
                host = quantifiers.get(ep.label)
            if host is not None:
                dependents[host].append(node)
        return dependents

    def _host(self, node: int) -> int | None:
        """The EP that this one modifies, if it is a modifier."""
        ep = self.eps[node]
        if ep.is_quantifier:
            return self._owner.get(ep.variable)
        if node in self._joined:
            return None
        first = None if self.is_conjunction(node) else self._owner.get(ep.arguments.get("ARG1"))
        if first is not None and (
            ep.predicate in ("appos", "parenthetical")
            or self.eps[first].label == ep.label
            or (self.parts[node][1] in ("p", "a", "x") and not self.is_entity(first))
        ):
            return first
        head = self._label_head[ep.label]
        return None if head == node else head


def _modified(ep: EP, variables: set[str | None]) -> bool:
    own = ep.variable
    return any(value in variables and value != own for value in ep.arguments.values())
