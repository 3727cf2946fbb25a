"""A reading with its labels as a networkx graph."""

from collections.abc import Iterator
from typing import Any

import networkx as nx

from thetamap.core.errors import InputError
from thetamap.core.graph import Graph, read_mrs
from thetamap.core.records import Argument, Predicate, Sentence
from thetamap.core.schemes import layer_names


def to_networkx(sentence: Sentence, reading: int = 0) -> "nx.MultiDiGraph[Any]":
    """A node for each EP or token, by its position; an edge for each link and each argument."""
    if not 0 <= reading < len(sentence.parses):
        raise InputError(sentence.error or f"sentence {sentence.id} has no reading {reading}")
    parse = sentence.parses[reading]
    graph: nx.MultiDiGraph[Any] = nx.MultiDiGraph(id=sentence.id, text=sentence.text)
    if parse.mrs:
        mrs = read_mrs(parse.mrs)
        for at, ep in enumerate(mrs.eps):
            graph.add_node(at, predicate=ep.predicate, span=ep.span, constant=ep.constant)
        for source, target, relation in _links(mrs):
            graph.add_edge(source, target, kind="grammar", relation=relation)
    for at, token in enumerate(parse.syntax.tokens if parse.syntax else ()):
        graph.add_node(at, lemma=token.lemma, span=token.span, tag=token.tag)
        if token.head is not None:
            graph.add_edge(token.head, at, kind="grammar", relation=token.relation)
    of_verbs, of_arguments = layer_names(sentence, "verb"), layer_names(sentence, "argument")
    for verb in parse.verbs:
        source = _node(graph, verb)
        graph.add_node(source, lemma=verb.lemma, **_values(verb, of_verbs))
        for each in verb.arguments:
            values = _values(each, of_arguments)
            about = {"kind": "argument", "slot": each.slot, "span": each.span}
            graph.add_edges_from([(source, _node(graph, each), about | values)])
    for _, about in graph.nodes(data=True):
        about["text"] = sentence.text[slice(*about["span"])] if about["span"] else ""
    return graph


def _links(mrs: Graph) -> Iterator[tuple[int, int, str]]:
    """A variable leads to the EP that it belongs to, and a handle to each EP under it."""
    targets: dict[str | None, list[int]] = {}
    for at, ep in enumerate(mrs.eps):
        targets.setdefault(ep.label, []).append(at)
        if not ep.is_quantifier:
            targets.setdefault(ep.variable, []).append(at)
    for at, ep in enumerate(mrs.eps):
        for relation, value in ep.arguments.items():
            if relation != "ARG0":
                yield from ((at, e, relation) for e in targets.get(mrs.qeq.get(value, value), ()))


def _node(graph: "nx.MultiDiGraph[Any]", item: Predicate | Argument) -> Any:
    """Its position. Words that the parse has no node for get one, named by their span."""
    span = item.span if isinstance(item, Predicate) else item.head
    node = (span or item) if item.node is None else item.node
    if node not in graph:
        graph.add_node(node, span=span)
    return node


def _values(item: Predicate | Argument, layers: list[str]) -> dict[str, Any]:
    return {layer: item.label(layer).value for layer in layers}
