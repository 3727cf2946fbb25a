"""From a treebank's MRS to nodes anchored on tokens, with their tags."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import NamedTuple

from thetamap.core.graph import EP, Graph, split_predicate
from thetamap.core.parsing.builtin.inventory import ARG1, ARG2, ARG3, ARG4, ICONS, MOD
from thetamap.core.parsing.builtin.nodes import Analysis, AnchoredNode, Stretch, scopes
from thetamap.core.records import Span
from thetamap.core.tokens import TextToken

_CHANNELS = {"ARG": ARG1, "RSTR": ARG1, "ARG1": ARG1, "ARG2": ARG2, "ARG3": ARG3, "ARG4": ARG4}
_PROPERTIES = ("SF", "TENSE", "MOOD", "PROG", "PERF", "PERS", "NUM", "GEND", "IND", "PT")
# These are constructions even where they cover a single word.
_CONSTRUCTIONS = {
    *("appos", "compound", "implicit_conj", "loc_nonsp"),
    *("nominalization", "subord", "unknown"),
}


class AnchoredParse(NamedTuple):
    tokens: list[TextToken]
    analysis: Analysis
    """Its nodes are in the order of their tokens and tags."""
    symbols: list[str]
    phrasal: list[bool]

    def tags(self, phrasal: bool) -> list[str]:
        tags: list[list[str]] = [[] for _ in self.tokens]
        for node, symbol, kind in zip(self.analysis.nodes, self.symbols, self.phrasal, strict=True):
            if kind == phrasal:
                tags[node.token].append(symbol)
        return [" ".join(tag) for tag in tags]


def anchor(graph: Graph, tokens: list[TextToken]) -> AnchoredParse | None:
    """None if the MRS has no offsets, no top, or a quantifier that binds nothing."""
    spans = [ep.span for ep in graph.eps if ep.span]
    if not tokens or not spans:
        return None
    # The grammar gives a few EPs no span, as in "one o'clock": they take their neighbour's.
    span = spans[0]
    nodes = [_node(graph, ep, span := ep.span or span, tokens) for ep in graph.eps]
    owners = {ep.variable: i for i, ep in enumerate(graph.eps) if not ep.is_quantifier}
    heads = _link(graph, nodes, owners)
    top = heads.get(graph.qeq.get(graph.top or "", ""))
    if top is None or any(node.sort == "q" and ARG1 not in node.links for node in nodes):
        return None
    phrasal = _place(nodes)
    folded = _fold_quantifiers(nodes, top)
    kept = sorted(
        (i for i in range(len(nodes)) if i not in folded),
        key=lambda i: (nodes[i].token, phrasal[i], _rank(nodes[i], phrasal[i])),
    )
    renumbered = {old: new for new, old in enumerate(kept)}
    nodes = [nodes[i] for i in kept]
    symbols = []
    named = -1  # One node on each token takes its predicate from the word.
    for node in nodes:
        node.links = {c: (renumbered[target], label) for c, (target, label) in node.links.items()}
        lemma, part_of_speech, _ = split_predicate(node.predicate)
        if part_of_speech and node.token != named and not lemma.endswith("-"):
            named = node.token
            unknown = node.predicate.endswith("_u_unknown")
            symbols.append("/" + lemma.rpartition("/")[2] if unknown else "*" + part_of_speech)
        else:
            symbols.append(node.predicate)
    analysis = Analysis(nodes, renumbered[top], renumbered[owners.get(graph.index, top)])
    return AnchoredParse(tokens, analysis, symbols, [phrasal[i] for i in kept])


def _node(graph: Graph, ep: EP, span: Span, tokens: list[TextToken]) -> AnchoredNode:
    start, end = span
    first = min(bisect_right(tokens, start, key=lambda token: token.end), len(tokens) - 1)
    last = max(first, bisect_left(tokens, end, key=lambda token: token.start) - 1)
    properties = graph.properties(ep.variable)
    written = [f"{name}: {properties[name]}" for name in _PROPERTIES if name in properties]
    sort = "q" if ep.is_quantifier else " ".join([(ep.variable or "i")[0], *written])
    word = next((i for i in range(first, last + 1) if tokens[i].form[-1].isalnum()), first)
    return AnchoredNode(ep.predicate, word, (first, last), sort, ep.constant)


def _link(graph: Graph, nodes: list[AnchoredNode], owners: dict[str | None, int]) -> dict[str, int]:
    """Add the links, and return the node that represents each label."""
    eps = graph.eps
    members = defaultdict(list)
    for position, ep in enumerate(eps):
        members[ep.label].append(position)
        for role, value in ep.arguments.items():
            if role in _CHANNELS and owners.get(value, position) != position:
                post = "EQ" if eps[owners[value]].label == ep.label else "NEQ"
                nodes[position].links[_CHANNELS[role]] = owners[value], f"{role}/{post}"

    def priority(position: int) -> tuple[bool, bool, bool, int]:
        node = nodes[position]
        modifies = any(label.endswith("/EQ") for _, label in node.links.values())
        untensed = "TENSE" not in node.sort or "untensed" in node.sort
        return modifies, node.sort[0] not in "qx", untensed, position

    ranked = {label: sorted(group, key=priority) for label, group in members.items()}
    heads = {label: group[0] for label, group in ranked.items()}
    groups = scopes(nodes)
    for head, *others in ranked.values():
        for position in others:
            if groups.find(position) != groups.find(head):
                groups.join(position, head)
                nodes[position].links[MOD] = head, "MOD/EQ"
    for node, ep in zip(nodes, eps, strict=True):
        for role, value in ep.arguments.items():
            if role == "RSTR" and ep.variable in owners:
                node.links[ARG1] = owners[ep.variable], "RSTR/H"
            elif role != "RSTR" and role in _CHANNELS and graph.qeq.get(value, value) in heads:
                post = "H" if value in graph.qeq else "HEQ"
                node.links[_CHANNELS[role]] = heads[graph.qeq.get(value, value)], f"{role}/{post}"
    # A passive's topic comes last, and so wins over a focus.
    for left, relation, right in sorted(graph.icons, key=lambda icon: icon[1] == "topic"):
        if left in owners and right in owners and left != right:
            nodes[owners[left]].links[ICONS] = owners[right], f"{relation}/"
    return heads


def _place(nodes: list[AnchoredNode]) -> list[bool]:
    """Move each construction to the token of an argument, and say which nodes those are."""
    phrasal = [
        not node.predicate.startswith("_")
        and node.constant is None
        and node.sort != "q"
        and (
            node.predicate in _CONSTRUCTIONS
            or any(
                _covers(node.stretch, nodes[target].token) and nodes[target].token != node.token
                for target, _ in node.links.values()
            )
        )
        for node in nodes
    ]

    def token_of(position: int, depth: int) -> int:
        node = nodes[position]
        if phrasal[position] and depth < len(nodes):
            for channel in (ARG1, ARG2) if node.predicate == "implicit_conj" else (ARG2, ARG1):
                if channel in node.links:
                    token = token_of(node.links[channel][0], depth + 1)
                    if _covers(node.stretch, token):
                        return token
        return node.token

    for node, token in zip(nodes, [token_of(i, 0) for i in range(len(nodes))], strict=True):
        node.token = token
    return phrasal


def _fold_quantifiers(nodes: list[AnchoredNode], top: int) -> set[int]:
    """Make each abstract quantifier that covers its noun an attribute of that noun."""
    targets = {top, *(target for node in nodes for target, _ in node.links.values())}
    folded = set()
    for position, node in enumerate(nodes):
        if node.sort == "q" and node.predicate[0] != "_" and position not in targets:
            bound = nodes[node.links[ARG1][0]]
            if node.predicate in ("udef_q", "proper_q") or _covers(node.stretch, bound.token):
                bound.binder, bound.binder_stretch = node.predicate, node.stretch
                folded.add(position)
    return folded


def _rank(node: AnchoredNode, phrasal: bool) -> tuple[int, str]:
    """Constructions from the inside out; of a word's own nodes, the surface one first."""
    width = node.stretch[1] - node.stretch[0]
    return width if phrasal else not node.predicate.startswith("_"), node.predicate


def _covers(stretch: Stretch, token: int) -> bool:
    return stretch[0] <= token <= stretch[1]
