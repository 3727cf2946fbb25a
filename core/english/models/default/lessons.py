"""What the default model learns from people's decisions, on top of its training.

A class, or a PropBank label alone, counts for every use of the verb. A role counts only for the
uses that have the same slots: the subject of "the wagon was loaded with hay" says nothing of the
object in "she loaded the boxes into the van".
"""

from collections.abc import Callable, Hashable, Iterator, Sequence

from msgspec.structs import replace

from thetamap.core.english.models.default.tables import Tables
from thetamap.core.english.models.instances import PROPBANK, Belief, Instance, best, role_labels
from thetamap.core.english.slots.usage import Usage
from thetamap.core.learning.bayes.counts import ContextCounts
from thetamap.core.records import NO_LABEL
from thetamap.core.schemes.propbank import NUMBERED

Weight = Callable[[Usage], float]


def use_contexts(usage: Usage) -> list[str]:
    """For each filler, a name that it shares with the same slot of uses with the same slots.

    Adverbs and phrases of time come and go freely, so they do not tell two uses apart.
    """
    phrases = sorted(
        each.marker or each.slot
        for each in usage.fillers
        if each.category == "PP" and each.kind != "time" and not each.slot.endswith("_temp")
    )
    use = "\t".join(("use", usage.lemma, usage.sense, usage.valency, " ".join(phrases)))
    return [f"{use}\t{each.marked_slot}" for each in usage.fillers]


def role_context(use_context: str, class_id: str, label: str) -> str:
    return f"{use_context}\t{class_id}\t{label}"


def tally(instances: Sequence[Instance], verb_weight: Weight, use_weight: Weight) -> Tables:
    """The weights are those of one instance among all of its verb's, and among its like."""
    general = list(map(_without_role_decisions, instances))
    propbank, roles = [], []
    for each in instances:
        contexts, weight = use_contexts(each.usage), use_weight(each.usage)
        for number, label, role in _role_decisions(each):
            propbank.append((contexts[number], PROPBANK.index(label), weight))
            context = role_context(contexts[number], each.verb_class or NO_LABEL, label)
            roles.append((context, role_labels().index(role), weight))
    by_use = Tables(
        ContextCounts.tally([], 1),
        ContextCounts.tally(propbank, len(PROPBANK)),
        ContextCounts.tally(roles, len(role_labels())),
    )
    return Tables.tally(general, weights=[verb_weight(e.usage) for e in general]).plus(by_use)


def informative(instances: Sequence[Instance], predicted: Sequence[Instance]) -> list[Instance]:
    """The instances with only the labels that the model has something to learn from.

    Counting what it already gets right would count its own cues twice. So a verb's classes, or
    the labels of one of its slots, are kept only if it gets one of them wrong. Then the right
    ones count too, and keep a single odd use from overturning the rest.
    """
    wrong = {
        group
        for given, guess in zip(instances, predicted, strict=True)
        for (group, label), (_, guessed) in zip(_groups(given), _groups(guess), strict=True)
        if label not in (None, guessed)
    }
    kept = []
    for each in instances:
        verb_class, *labels = (label if g in wrong else None for g, label in _groups(each))
        new = replace(each, verb_class=verb_class, propbank=labels[::2], roles=labels[1::2])
        # A role is counted under its class and its PropBank label, so it keeps both.
        for number, role in enumerate(new.roles):
            if role is not None:
                new.propbank[number] = each.propbank[number]
                new.class_assumed = verb_class is None
        if new.class_assumed:
            new.verb_class = each.verb_class
        kept.append(new)
    return kept


def without_assumed(instance: Instance) -> Instance:
    """Without the PropBank labels that were only assumed."""
    labels = [None if n in instance.assumed else e for n, e in enumerate(instance.propbank)]
    return replace(instance, propbank=labels)


def with_inferred(instance: Instance, belief: Belief) -> Instance:
    """With the PropBank labels that go with its roles in place of the assumed ones."""
    labels = list(instance.propbank)
    for number in instance.assumed:
        labels[number], _ = best(belief.propbank[number])
    return replace(instance, propbank=labels)


def _groups(instance: Instance) -> Iterator[tuple[Hashable, str | None]]:
    """The class, then each filler's PropBank label and role, each with what it is a label of."""
    lemma = instance.usage.lemma
    yield lemma, None if instance.class_assumed else instance.verb_class
    for filler, label, role in zip(
        instance.usage.fillers, instance.propbank, instance.roles, strict=True
    ):
        slot = lemma, filler.marked_slot
        yield (*slot, "propbank"), label
        yield (*slot, "role"), role


def _role_decisions(instance: Instance) -> Iterator[tuple[int, str, str]]:
    """Each filler that a person gave a role, with its numbered label and that role."""
    for number, (label, role) in enumerate(zip(instance.propbank, instance.roles, strict=True)):
        if instance.corrected and label in NUMBERED and role in role_labels():
            yield number, label, role


def _without_role_decisions(instance: Instance) -> Instance:
    if not instance.corrected:
        return instance
    apart = {number for number, _, _ in _role_decisions(instance)} | instance.assumed
    return replace(
        instance,
        propbank=[None if n in apart else label for n, label in enumerate(instance.propbank)],
        roles=[None] * len(instance.roles),
    )
