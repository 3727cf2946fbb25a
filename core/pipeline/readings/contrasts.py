"""The decisions that tell a sentence's readings apart, in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, get_args

from thetamap.core.errors import InputError
from thetamap.core.graph import EP, Graph, read_mrs, split_predicate
from thetamap.core.records import Parse, Sentence, Span
from thetamap.core.tokens import blank_markup

Kind = Literal["attachment", "class", "complement", "role", "sense", "link"]
_PARTS_OF_SPEECH = {
    "n": "a noun",
    "v": "a verb",
    "a": "an adjective or adverb",
    "p": "a preposition",
    "q": "a determiner",
    "c": "a conjunction",
}
_CONSTRUCTIONS = {
    "compound": "{ARG2} forms a compound with {ARG1}",
    "appos": "{ARG2} is in apposition to {ARG1}",
    "subord": "{ARG2} attaches to {ARG1}",
    "loc_nonsp": "{ARG2} attaches to {ARG1}",
    "implicit_conj": "{ARG1} is coordinated with {ARG2}",
    "poss": "{ARG1} belongs to {ARG2}",
}


class Decision(NamedTuple):
    text: str
    """Plain text, such as: “with” attaches to “watch”."""
    kind: Kind
    spans: tuple[Span, ...]
    """The words that it speaks of."""
    readings: frozenset[int]
    """The readings that make it."""


_Fact = tuple[str, Kind, tuple[Span, ...]]


def decisions(sentence: Sentence, among: Iterable[int] | None = None) -> list[Decision]:
    """What some of the readings `among` say and others do not, in the order of `Kind`."""
    text = blank_markup(sentence.text)
    made: dict[_Fact, set[int]] = defaultdict(set)
    for reading, parse in enumerate(sentence.parses):
        for fact in (*_label_facts(parse, text), *_graph_facts(parse, text)):
            made[fact].add(reading)
    left = frozenset(range(len(sentence.parses)) if among is None else among)
    found = [Decision(*fact, frozenset(readings)) for fact, readings in made.items()]
    found.sort(key=lambda decision: (get_args(Kind).index(decision.kind), decision.spans))
    kept = []
    splits = {frozenset[int](), left}
    for decision in found:
        split = decision.readings & left
        # Rival attachments and classes are all shown. The rest only if they divide in a new way.
        if split not in splits or (
            decision.kind in ("attachment", "class") and 0 < len(split) < len(left)
        ):
            kept.append(decision)
            splits.add(split)
    return kept


def _quote(text: str, span: Span | None, fallback: str) -> str:
    words = text[span[0] : span[1]].split() if span else []
    if len(words) > 4:
        words[2:-1] = ["…"]
    return f"“{' '.join(words) or fallback}”"


def _spans(*spans: Span | None) -> tuple[Span, ...]:
    return tuple(filter(None, spans))


def _label_facts(parse: Parse, text: str) -> Iterator[_Fact]:
    for predicate in parse.predicates:
        verb = _quote(text, predicate.span, predicate.lemma)
        if predicate.verb_class.value:
            yield f"{verb} is {predicate.verb_class.value}", "class", _spans(predicate.span)
        for argument in predicate.arguments:
            head = _quote(text, argument.head, argument.filler)
            spans = _spans(argument.head, predicate.span)
            if argument.via is None:
                part = "an argument" if argument.slot == "ARG1" else "a complement"
                yield f"{head} is {part} of {verb}", "complement", spans
            if role := argument.role.value or argument.propbank.value:
                yield f"{head} is the {role} of {verb}", "role", spans


def _graph_facts(parse: Parse, text: str) -> Iterator[_Fact]:
    try:
        graph = read_mrs(parse.mrs or "")
    except InputError:
        return
    targets = _targets(graph)

    # A predicative complement, as in "stay in Oslo", has the verb's subject as its own ARG1.
    governors = {
        id(targets[value]): verb
        for verb in graph.eps
        for role, value in verb.arguments.items()
        if "_v_" in verb.predicate and role != "ARG1" and value[0] == "h" and value in targets
    }

    def name(ep: EP) -> str:
        return _quote(text, ep.span, ep.constant or split_predicate(ep.predicate)[0])

    def filler_name(ep: EP) -> str:
        """A coordination goes by its conjuncts, and not by its conjunction."""
        conjuncts = (targets.get(ep.arguments.get(role, "")) for role in ("ARG1", "ARG2"))
        first, second = (each and each.span for each in conjuncts)
        if split_predicate(ep.predicate)[1] == "c" and first and second:
            return _quote(text, (first[0], second[1]), split_predicate(ep.predicate)[0])
        return name(ep)

    for ep in graph.eps:
        if ep.is_quantifier:
            continue
        part_of_speech = split_predicate(ep.predicate)[1]
        fillers = {r: targets[v] for r, v in ep.arguments.items() if r != "ARG0" and v in targets}
        names = {role: filler_name(filler) for role, filler in fillers.items()}
        spans = _spans(ep.span, *(filler.span for filler in fillers.values()))
        binary = "ARG1" in fillers and "ARG2" in fillers
        if part_of_speech in ("p", "a") and (verb := governors.get(id(ep))):
            sides = _spans(ep.span, verb.span)
            yield f"{name(ep)} is a complement of {name(verb)}", "attachment", sides
        elif part_of_speech in ("p", "a", "x") and "ARG1" in fillers:
            sides = _spans(ep.span, fillers["ARG1"].span)
            yield f"{name(ep)} attaches to {names['ARG1']}", "attachment", sides
        elif part_of_speech == "c" and binary:
            yield f"{name(ep)} joins {names['ARG1']} and {names['ARG2']}", "attachment", spans
        elif ep.predicate in _CONSTRUCTIONS and binary:
            sides = _spans(fillers["ARG2"].span, fillers["ARG1"].span)
            yield _CONSTRUCTIONS[ep.predicate].format(**names), "attachment", sides
        if part_of_speech in _PARTS_OF_SPEECH:
            yield f"{name(ep)} is {_PARTS_OF_SPEECH[part_of_speech]}", "sense", _spans(ep.span)
        kind: Kind = "sense" if part_of_speech else "link"
        yield (
            f"{name(ep)} is {'a name' if ep.predicate == 'named' else ep.predicate}",
            kind,
            _spans(ep.span),
        )
        for role, filler in fillers.items():
            yield f"{names[role]} is {role} of {name(ep)}", "link", _spans(filler.span, ep.span)


def _targets(graph: Graph) -> dict[str, EP]:
    """The EP that each variable, label and hole stands for."""
    eps = [ep for ep in graph.eps if not ep.is_quantifier]
    labels = {ep.variable: ep.label for ep in eps}

    def modifies(ep: EP) -> bool:
        return any(labels.get(v) == ep.label for r, v in ep.arguments.items() if r != "ARG0")

    targets = {ep.label: ep for ep in sorted(eps, key=modifies)[::-1]}
    targets |= {hole: targets[label] for hole, label in graph.qeq.items() if label in targets}
    return targets | {ep.variable: ep for ep in eps if ep.variable}
