"""The probability tables of every verb's network, from counts that back off step by step.

What is known of all verbs is the prior for a class, and what is known of a class is the prior
for its verbs. So each table exists for any verb, class or feature, seen or not.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from thetamap.core.english.models.instances import PROPBANK, Instance, role_labels
from thetamap.core.english.slots.usage import Usage
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes.counts import ContextCounts, posterior_mean
from thetamap.core.lexicon import verbnet
from thetamap.core.records import NO_LABEL
from thetamap.core.schemes.propbank import NUMBERED

_STRENGTH = 4.0
"""How many observations the more general table is worth."""
_ANY = "*"


class VerbPattern(NamedTuple):
    """What the class table conditions on."""

    lemma: str
    sense: str
    valency: str

    @classmethod
    def of(cls, usage: Usage) -> "VerbPattern":
        return cls(usage.lemma, usage.sense, usage.valency)


SlotContext = tuple[VerbPattern, str, str]
"""What the PropBank table conditions on: the clause, a slot and the feature of its filler."""


def slot_contexts_of(usage: Usage) -> list[SlotContext]:
    clause = VerbPattern.of(usage)
    return [(clause, each.marked_slot, each.feature) for each in usage.fillers]


class Tables(NamedTuple):
    classes: ContextCounts
    propbank: ContextCounts
    roles: ContextCounts

    @classmethod
    def tally(
        cls,
        instances: Sequence[Instance],
        shares: Iterable[Mapping[str, float]] | None = None,
        weights: Sequence[float] | None = None,
    ) -> "Tables":
        """`shares` spreads each instance over the classes that it may have."""
        shares = shares or (
            {e.verb_class: 1} if e.verb_class and not e.class_assumed else {} for e in instances
        )
        weighed = list(zip(instances, weights or [1] * len(instances), strict=True))
        classes = (
            (context + class_id, 0, share * weight)
            for (each, weight), spread in zip(weighed, shares, strict=True)
            for class_id, share in spread.items()
            for context in _class_contexts(VerbPattern.of(each.usage))
        )
        return cls(
            ContextCounts.tally(classes, 1),
            ContextCounts.tally(_propbank_entries(weighed), len(PROPBANK)),
            ContextCounts.tally(_role_entries(weighed), len(role_labels())),
        )

    def without(self, part: "Tables") -> "Tables":
        return Tables(*map(ContextCounts.without, self, part))

    def plus(self, more: "Tables") -> "Tables":
        return Tables(*map(ContextCounts.plus, self, more))

    def class_table(self, prior: Floats, clause: VerbPattern, classes: Sequence[str]) -> Floats:
        counts = self.classes[[c + each for c in _class_contexts(clause) for each in classes]]
        for level in counts.reshape(-1, len(classes)):
            prior = posterior_mean(prior, level, _STRENGTH / 2)
        return prior

    def propbank_table(self, places: Sequence[SlotContext], prior: Floats | None = None) -> Floats:
        """A row for each place. Given a prior, only the verb's own counts are added to it."""
        levels = list(zip(*map(_propbank_contexts, places), strict=True))
        table = np.full((len(places), len(PROPBANK)), 1 / len(PROPBANK)) if prior is None else prior
        for contexts in levels[0 if prior is None else _SHARED_LEVELS :]:
            table = posterior_mean(table, self.propbank[contexts], _STRENGTH)
        return table

    def role_table(self, lemma: str, class_id: str, prior: Floats | None = None) -> Floats:
        """A row for each numbered PropBank label. Only the class's own roles have a chance."""
        top = verbnet.load().top_class(class_id)

        def counted(verb: str, group: str) -> Floats:
            return self.roles[[f"{verb}\t{group}\t{label}" for label in NUMBERED]]

        if prior is None:
            own = np.isin(role_labels(), (*verbnet.load().roles_of(class_id), NO_LABEL))
            general = posterior_mean(own / own.sum(), counted(_ANY, _ANY) * own, 100)
            # A class's counts come mostly from one or two verbs, so they say less than they seem.
            damped = np.sqrt(counted(_ANY, top) + _mapped(_ANY, top))
            prior = posterior_mean(general, damped * own, 1)
            prior = posterior_mean(prior, _mapped(lemma, top) * own, 1)
        return posterior_mean(prior, counted(lemma, class_id), 1)

    def seen_classes(self, lemma: str) -> list[str]:
        return [class_id for class_id, _ in self.classes.below(f"{lemma}\t\t\t")]

    def seen_frames(self, lemma: str) -> dict[VerbPattern, float]:
        """How often the verb has each sense and valency."""
        found = self.propbank.below(f"frame\t{lemma}\t")
        return {VerbPattern(lemma, *rest.split("\t")): total for rest, total in found}

    def has_frame(self, clause: VerbPattern) -> bool:
        return "\t".join(("frame", *clause)) in self.propbank

    def seen_slots(self, lemma: str) -> dict[str, float]:
        return dict(self.propbank.below(f"verb\t{lemma}\t"))

    def seen_features(self, lemma: str, slot: str) -> dict[str, float]:
        return dict(self.propbank.below(f"feature\t{lemma}\t{slot}\t"))

    def verbs(self) -> set[str]:
        return {rest.partition("\t")[0] for rest, _ in self.propbank.below("frame\t")}


def _class_contexts(clause: VerbPattern) -> tuple[str, ...]:
    lemma, sense, valency = clause
    return f"{lemma}\t\t\t", f"{lemma}\t={sense}\t\t", f"{lemma}\t={sense}\t={valency}\t"


_SHARED_LEVELS = 2
"""How many of the contexts below are the same for all verbs."""


def _propbank_contexts(place: SlotContext) -> tuple[str, ...]:
    (lemma, sense, valency), slot, feature = place
    return (
        f"all\t{slot}",
        f"valency\t{slot}\t{valency if slot.startswith('ARG') else ' ' + feature}",
        f"verb\t{lemma}\t{slot}",
        f"feature\t{lemma}\t{slot}\t{feature}",
        f"sense\t{lemma}\t{sense}\t{valency}\t{slot}" if slot.startswith("ARG") else "",
    )


def _propbank_entries(
    weighed: Iterable[tuple[Instance, float]],
) -> Iterator[tuple[str, int, float]]:
    for each, weight in weighed:
        yield "\t".join(("frame", *VerbPattern.of(each.usage))), 0, weight
        for place, label in zip(slot_contexts_of(each.usage), each.propbank, strict=True):
            if label in PROPBANK:
                column = PROPBANK.index(label)
                yield from (
                    (context, column, weight) for context in _propbank_contexts(place) if context
                )


def _role_entries(weighed: Iterable[tuple[Instance, float]]) -> Iterator[tuple[str, int, float]]:
    labels = role_labels()
    for each, weight in weighed:
        if not each.verb_class:
            continue
        top = verbnet.load().top_class(each.verb_class)
        for label, role in zip(each.propbank, each.roles, strict=True):
            if label in NUMBERED and role in labels:
                for verb, group in ((_ANY, _ANY), (_ANY, top), (each.usage.lemma, each.verb_class)):
                    yield f"{verb}\t{group}\t{label}", labels.index(role), weight


def _mapped(lemma: str, top: str) -> Floats:
    """How often SemLink's roleset map ties each numbered label to each role."""
    counts = np.zeros((len(NUMBERED), len(role_labels())))
    for (label, role), count in verbnet.load().mapped_roles.get((lemma, top), {}).items():
        if label in NUMBERED:
            counts[NUMBERED.index(label), role_labels().index(role)] = count
    return counts
