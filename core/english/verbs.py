"""A verb of an English reading on its way from the MRS, through a model, to its record."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from thetamap.core.english.models.instances import (
    NUMBERED,
    Belief,
    Distribution,
    Instance,
    best,
    possible_roles,
)
from thetamap.core.english.slots import alignment
from thetamap.core.english.slots.extract import Verb, extract
from thetamap.core.english.slots.phrases import added_slot, argument_of
from thetamap.core.english.slots.usage import Usage, describe
from thetamap.core.graph import Graph
from thetamap.core.lexicon import verbnet
from thetamap.core.provenance import is_decided, with_opinion, with_span_labels
from thetamap.core.records import NO_LABEL, Argument, Label, Predicate, Proposition, replace

NOT_ANNOTATED = "the annotation does not have this verb"


@dataclass
class FoundVerb:
    """A verb with a record for each of its slots, in step with its usage's fillers."""

    verb: Verb
    usage: Usage
    record: Predicate
    arguments: list[Argument]
    settled: bool
    """Whether `record` already says which slots are arguments."""

    def instance(self, opinion: Callable[[Label], str | None]) -> Instance:
        """With the labels that `opinion` picks. What a person removed has no label."""
        gone = [any(_same(each, other) for other in self.record.removed) for each in self.arguments]
        propbank, roles = (
            [
                NO_LABEL if removed else opinion(getattr(each, layer))
                for each, removed in zip(self.arguments, gone, strict=True)
            ]
            for layer in ("propbank", "role")
        )
        return Instance(self.usage, opinion(self.record.verb_class), propbank, roles)

    def shown(self) -> dict[int, int | None]:
        """For each filler that is an argument of the record, its position there."""
        positions = (
            (number, _position(each, self.record.arguments))
            for number, each in enumerate(self.arguments)
        )
        return {number: position for number, position in positions if position is not None}


def find(graph: Graph, text: str, earlier: Sequence[Predicate] = ()) -> list[FoundVerb]:
    """The verbs of a reading. Those that have records already keep what the records say."""
    verbs = extract(graph, text)
    records = {each.node: each for each in earlier}
    kept: list[dict[int, Argument]] = []
    for verb in verbs:
        own = [argument_of(verb.words, slot) for slot in verb.slots]
        known = dict(enumerate(own))
        for argument in records[verb.node].arguments if verb.node in records else ():
            number = _position(argument, own)
            anchor = argument.node if argument.via is None else argument.via
            if number is None and argument.added and anchor is not None and anchor < len(graph.eps):
                number = len(verb.slots)
                verb.slots.append(added_slot(verb.words, verb.node, anchor))
            if number is not None:
                known[number] = argument
        kept.append(known)
    return [
        FoundVerb(
            verb,
            usage,
            records.get(verb.node) or Predicate(verb.lemma, verb.span, verb.name, verb.node),
            list(known.values()),
            verb.node in records,
        )
        for verb, usage, known in zip(verbs, describe(verbs), kept, strict=True)
    ]


def annotate(verbs: Sequence[FoundVerb], annotation: Sequence[Proposition]) -> None:
    """Lay a corpus's labels on the verbs and slots that align, and say why the others do not."""
    owners = {id(alignment.find_verb([each.verb for each in verbs], p)): p for p in annotation}
    for found in verbs:
        proposition = owners.get(id(found.verb))
        if proposition is None:
            found.arguments = [replace(each, note=NOT_ANNOTATED) for each in found.arguments]
            continue
        verb_class = with_opinion(
            found.record.verb_class, proposition.verb_class, proposition.source
        )
        found.record = replace(found.record, verb_class=verb_class)
        aligned = alignment.align(found.verb, proposition)
        for number, (span, note) in enumerate(zip(aligned.spans, aligned.notes, strict=True)):
            argument = replace(found.arguments[number], note=note)
            found.arguments[number] = with_span_labels(argument, span) if span else argument


def decide(found: FoundVerb, belief: Belief, keep_decided: bool = False) -> Predicate:
    """The verb's record with the model's opinions. A role is always one of the class's own.

    With `keep_decided`, labels that a person gave keep the opinion that the model had before.
    """

    def opinion(label: Label, distribution: Distribution, among: set[str] | None = None) -> Label:
        if keep_decided and label.user is not None:
            return label
        return Label(*best(distribution, among), label.gold, label.user)

    record, lexicon = found.record, verbnet.load()
    verb_class = opinion(record.verb_class, belief.classes)
    roles = possible_roles(belief)
    labelled = {
        number: replace(
            found.arguments[number],
            propbank=opinion(found.arguments[number].propbank, belief.propbank[number]),
            role=opinion(found.arguments[number].role, belief.roles[number], roles),
            feature=found.usage.fillers[number].feature,
        )
        for number in (found.shown() if found.settled else _worth_showing(found, belief))
    }
    arguments = list(record.arguments) if found.settled else list(labelled.values())
    for number, position in found.shown().items() if found.settled else ():
        arguments[position or 0] = labelled[number]
    successor = lexicon.successor(record.lemma, verb_class.value)
    return replace(
        record,
        verb_class=verb_class,
        arguments=tuple(arguments),
        successor=successor,
        backoff=belief.backoff,
    )


def _worth_showing(found: FoundVerb, belief: Belief) -> Iterator[int]:
    """All slots, but one guess at an understood subject: a person's, or the best if likely."""
    chances = {}
    for number, filler in enumerate(found.usage.fillers):
        if filler.path:
            label, chance = best(belief.propbank[number])
            if is_decided(found.arguments[number]):
                chances[number] = math.inf
            elif label in NUMBERED and chance and chance > 0.5:
                chances[number] = chance
    if chances:
        yield max(chances, key=chances.__getitem__)
    yield from (number for number, filler in enumerate(found.usage.fillers) if not filler.path)


def _same(one: Argument, other: Argument) -> bool:
    return (one.slot, one.node, one.via) == (other.slot, other.node, other.via)


def _position(argument: Argument, among: Sequence[Argument]) -> int | None:
    return next((at for at, other in enumerate(among) if _same(argument, other)), None)
