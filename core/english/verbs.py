"""A verb of an English reading on its way from the MRS, through a model, to its record."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from thetamap.core.english.models.instances import (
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
from thetamap.core.graph import Graph, read_mrs
from thetamap.core.lexicon import verbnet
from thetamap.core.provenance import is_decided, with_opinion, with_span_labels
from thetamap.core.records import (
    NO_LABEL,
    Argument,
    Label,
    Parse,
    Predicate,
    Proposition,
    Sentence,
    replace,
)
from thetamap.core.schemes.propbank import NUMBERED

NOT_ANNOTATED = "the annotation does not have this verb"


@dataclass
class FoundVerb:
    """A verb with a record for each of its slots, in the order of its usage's fillers."""

    verb: Verb
    usage: Usage
    record: Predicate
    arguments: list[Argument]
    has_record: bool
    """Whether `record` was there before, and so already says which slots are arguments."""

    def evidence(self, decisions: bool = True) -> Instance:
        """All that a model is given, whether it labels, refreshes, explains or ranks choices.

        Labelling leaves out people's decisions, so that each has a prediction beside it.
        """
        evidence = self.instance(_decision) if decisions else Instance.unlabelled(self.usage)
        if evidence.verb_class is None and "class" in self.record.observed:
            evidence.verb_class = self.record.verb_class.gold
        return evidence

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

    def shown(self) -> dict[int, int]:
        """For each filler that is an argument of the record, its position there."""
        positions = (
            (number, _position(each, self.record.arguments))
            for number, each in enumerate(self.arguments)
        )
        return {number: position for number, position in positions if position is not None}


def find_verbs(graph: Graph, text: str, earlier: Sequence[Predicate] = ()) -> list[FoundVerb]:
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


def labelled_verbs(text: str, parse: Parse) -> list[FoundVerb]:
    """The verbs that have records in a reading."""
    if parse.mrs is None or not parse.predicates:
        return []
    found = find_verbs(read_mrs(parse.mrs), text, parse.predicates)
    return [each for each in found if each.has_record]


@lru_cache(maxsize=2000)
def decided_instances(sentence: Sentence, with_gold: bool = False) -> dict[int | None, Instance]:
    """The first reading's verbs that a person has given a label, by their EPs, with the labels."""
    instances = {}
    for verb in labelled_verbs(sentence.text, sentence.parses[0]) if sentence.parses else []:
        instance = verb.instance(_decision)
        if verb.record.status != "rejected" and instance != Instance.unlabelled(verb.usage):
            if with_gold:
                instance = verb.instance(lambda each: each.gold if each.user is None else each.user)
            # A role is learned for a class and a label, so those that stood beside it count too.
            shown = verb.instance(lambda each: each.value)
            for number, role in enumerate(instance.roles):
                if role is not None and instance.verb_class is None:
                    instance.verb_class = shown.verb_class
                    instance.class_assumed = True
                if role is not None and instance.propbank[number] is None:
                    instance.propbank[number] = shown.propbank[number]
                    instance.assumed |= {number}
            instance.document = f"{sentence.document} {sentence.position}"
            instance.corrected = True
            instances[verb.record.node] = instance
    return instances


def _decision(label: Label) -> str | None:
    return label.user


def add_annotation(verbs: Sequence[FoundVerb], annotation: Sequence[Proposition]) -> None:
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

    def labelled(number: int) -> Argument:
        argument = found.arguments[number]
        return replace(
            argument,
            propbank=opinion(argument.propbank, belief.propbank[number]),
            role=opinion(argument.role, belief.roles[number], roles),
            feature=found.usage.fillers[number].feature,
        )

    record, roles = found.record, possible_roles(belief)
    verb_class = opinion(record.verb_class, belief.classes)
    if found.has_record:
        arguments = list(record.arguments)
        for number, position in found.shown().items():
            arguments[position] = labelled(number)
    else:
        arguments = list(map(labelled, _slots_to_show(found, belief)))
    successor = verbnet.load().successor(record.lemma, verb_class.value)
    return replace(
        record,
        verb_class=verb_class,
        arguments=tuple(arguments),
        successor=successor,
        backoff=belief.backoff,
    )


def _slots_to_show(found: FoundVerb, belief: Belief) -> Iterator[int]:
    """All slots, but one guess at an understood subject: a person's, or the best if likely."""
    chances = {}
    for number, filler in enumerate(found.usage.fillers):
        if filler.understood:
            label, chance = best(belief.propbank[number])
            if is_decided(found.arguments[number]):
                chances[number] = math.inf
            elif label in NUMBERED and chance and chance > 0.5:
                chances[number] = chance
    if chances:
        yield max(chances, key=chances.__getitem__)
    yield from (
        number for number, filler in enumerate(found.usage.fillers) if not filler.understood
    )


def _same(one: Argument, other: Argument) -> bool:
    return (one.slot, one.node, one.via) == (other.slot, other.node, other.via)


def _position(argument: Argument, among: Sequence[Argument]) -> int | None:
    return next((at for at, other in enumerate(among) if _same(argument, other)), None)
