"""The default English model: each verb's tables, with log-linear cues as soft evidence.

The network is Register → Class ← Frame → PropBankᵢ ← Featureᵢ and Class → Roleᵢ ← PropBankᵢ.
Given the class the slots are independent, so exact inference for a batch is a few array sums.
`networks` builds the same network node by node, for the window, the sampler and pgmpy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from thetamap.core.english.models.default import cues, slot_cues
from thetamap.core.english.models.default.cues import REGISTERS, ClassOptions
from thetamap.core.english.models.default.lessons import role_context, tally, use_contexts
from thetamap.core.english.models.default.tables import (
    SlotContext,
    Tables,
    VerbPattern,
    slot_contexts_of,
)
from thetamap.core.english.models.instances import PLACE_AND_MANNER, PROPBANK, Instance, role_labels
from thetamap.core.english.slots.usage import Usage
from thetamap.core.learning.arrays import Floats, softmax
from thetamap.core.learning.bayes.counts import posterior_mean
from thetamap.core.learning.linear.loglinear import CueWeights
from thetamap.core.records import NO_LABEL
from thetamap.core.schemes.propbank import NUMBERED

_PLACE_ROW, _OTHER_ROW, ROLE_ROWS = len(NUMBERED), len(NUMBERED) + 1, len(NUMBERED) + 2
"""A role table has a row for each numbered label. The ARGMs share two more: one for place and
manner, which a frame may name, and one for the rest."""
_ROWS = {label: row for row, label in enumerate(NUMBERED)}
_ROWS |= dict.fromkeys(PLACE_AND_MANNER, _PLACE_ROW)
_ROWS["ARGM-PRR"] = _ROWS["ARG1"]  # A light verb's noun has the role of an object.
ROW_OF_LABEL = np.array([_ROWS.get(label, _OTHER_ROW) for label in PROPBANK])

_FRAME_ROLE = 0.75
"""The chance that an ARGM of place or manner has the role that a fitting frame gives it.
SemLink never gives an ARGM a role, so this cannot be learned."""
_FRAME_TRUST, _FRAME_LABEL = 0.9, 2.5
"""SemLink's roles come from a mapping that has errors: it calls the object of *love* an Attribute.
So outside the news, the role in a fitting VerbNet frame gets this share of the probability, and
the PropBank label that goes with it gains these log odds."""
_FRAME_EVIDENCE = 0.5
"""The weight of how usual a verb's frame is, in a reading's score."""
_EVERYDAY, _NEGLIGIBLE = REGISTERS.index(cues.EVERYDAY), 0.05
_HEAVIEST_LESSON, _LIGHTEST_LESSON = 8, 0.25
"""How many training instances a decision is worth: for an unseen verb, and for the commonest."""


@dataclass
class Conditionals:
    """One verb's tables with its cues multiplied in."""

    options: ClassOptions
    register: Floats
    classes: Floats
    """By register and class."""
    propbank: Floats
    """By filler and label."""
    roles: Floats
    """By filler, class, `ROW_OF_LABEL` and role."""


class Scorer:
    """The tables and the weights, and what they say of a batch of verbs."""

    def __init__(
        self, tables: Tables, weights: dict[str, CueWeights], lessons: Tables | None = None
    ) -> None:
        """`lessons` are people's decisions. They count in either register."""
        self.tables, self.weights = tables, weights
        self.lessons = lessons or Tables.tally([])
        self._lesson_verbs = self.lessons.verbs()
        self._taught: dict[str, Tables] = {}
        self._role_tables: dict[tuple[str, str], Floats] = {}
        self._frames: dict[str, dict[VerbPattern, float]] = {}
        self._classes: dict[tuple[str, str], tuple[str, ...]] = {}

    def teach(self, lemma: str, instances: Sequence[Instance]) -> None:
        self._taught.pop(lemma, None)
        if instances:
            self._taught[lemma] = self._tally(instances, _LIGHTEST_LESSON)

    def extended(self, instances: Sequence[Instance]) -> "Scorer":
        """With these instances among its lessons for good, each as at least one whole instance."""
        return Scorer(self.tables, self.weights, self.lessons.plus(self._tally(instances, 1)))

    def _tally(self, instances: Sequence[Instance], least: float) -> Tables:
        """One decision settles a rare verb or use. People correct a common verb's odd uses, so it
        takes several to outweigh what training saw."""

        def weight(seen: float) -> float:
            return max(_HEAVIEST_LESSON / (1 + seen / 2), least)

        return tally(
            instances,
            lambda usage: weight(sum(self.frames(usage.lemma).values())),
            lambda usage: weight(self.frames(usage.lemma).get(VerbPattern.of(usage), 0)),
        )

    def lessons_on(self, lemma: str) -> list[Tables]:
        stored = [self.lessons] if lemma in self._lesson_verbs else []
        return [*stored, self._taught[lemma]] if lemma in self._taught else stored

    def classes_of(self, lemma: str, sense: str) -> tuple[str, ...]:
        if (lemma, sense) not in self._classes:
            found = {*cues.memberships(lemma, sense), *self.tables.seen_classes(lemma)}
            self._classes[lemma, sense] = tuple(sorted(found))
        known = self._classes[lemma, sense]
        for lessons in self.lessons_on(lemma):
            known = tuple(dict.fromkeys((*known, *lessons.seen_classes(lemma))))
        return known

    def options(self, instance: Instance) -> ClassOptions:
        classes = self.classes_of(instance.usage.lemma, instance.usage.sense)
        if instance.verb_class is not None and instance.verb_class not in classes:
            classes = (*classes, instance.verb_class)
        return ClassOptions.of(instance.usage, classes or (NO_LABEL,))

    def frames(self, lemma: str) -> dict[VerbPattern, float]:
        if lemma not in self._frames:
            self._frames[lemma] = self.tables.seen_frames(lemma)
        return self._frames[lemma]

    def is_familiar(self, lemma: str) -> bool:
        return sum(self.frames(lemma).values()) > 3

    def evidence(self, found: Conditionals) -> float:
        """How well a reading suits a verb: how usual its frame is beside the verb's commonest,
        and how likely each of its slots is to be an argument of some kind."""
        usage = found.options.usage
        frames = self.frames(usage.lemma)
        usual = (frames.get(VerbPattern.of(usage), 0) + 1) / (max(frames.values(), default=0) + 1)
        pairs = zip(usage.fillers, found.propbank[:, -1].tolist(), strict=True)
        no_label = (chance for filler, chance in pairs if not filler.understood)
        return _FRAME_EVIDENCE * log(usual) + sum(log(1.01 - chance) for chance in no_label)

    def class_table(self, clause: VerbPattern, classes: tuple[str, ...]) -> Floats:
        """By register and class. Only the news has counts; everyday use follows WordNet's."""
        prior, _ = cues.lexical_prior(clause.lemma, clause.sense, classes)
        table = np.array([self.tables.class_table(prior, clause, classes), prior])
        for lessons in self.lessons_on(clause.lemma):
            table = lessons.class_table(table, clause, classes)
        return table

    def propbank_table(self, places: Sequence[SlotContext]) -> Floats:
        table = self.tables.propbank_table(places)
        for lemma in {clause.lemma for clause, _, _ in places}:
            for lessons in self.lessons_on(lemma):
                rows = [row for row, (clause, _, _) in enumerate(places) if clause.lemma == lemma]
                table[rows] = lessons.propbank_table([places[row] for row in rows], table[rows])
        return table

    def role_table(self, lemma: str, class_id: str) -> Floats:
        """By `ROW_OF_LABEL` and role."""
        roles = self._counted_roles(lemma, class_id).copy()
        self._add_lessons(lemma, class_id, roles)
        return roles

    def conditionals(self, instances: Sequence[Instance]) -> list[Conditionals]:
        if not instances:
            return []
        batch = [self.options(instance) for instance in instances]
        registers = softmax(
            self.weights["register"].sums([cues.register_cues(o.usage) for o in batch])
        )
        classes = self._class_conditionals(batch)
        propbank = self._propbank_conditionals(batch, registers, classes)
        roles = self._role_conditionals(batch, registers[:, _EVERYDAY].tolist())
        return list(map(Conditionals, batch, registers, classes, propbank, roles))

    def _class_conditionals(self, batch: Sequence[ClassOptions]) -> list[Floats]:
        groups = [
            group
            for options in batch
            if len(options.classes) > 1
            for by_class in cues.class_cue_groups(options)
            for group in by_class
        ]
        sums, end = self.weights["class"].sums(groups), 0
        found = []
        for options in batch:
            table: Floats = np.ones((len(REGISTERS), 1))
            if len(options.classes) > 1:
                table = self.class_table(VerbPattern.of(options.usage), options.classes)
                start, end = end, end + table.size + len(options.classes)
                scores = sums[start:end].reshape(-1, len(options.classes))
                table = table * np.exp(scores[0] + scores[1:])
                table /= table.sum(axis=1, keepdims=True)
            found.append(table)
        return found

    def _propbank_conditionals(
        self, batch: Sequence[ClassOptions], registers: Floats, classes: Sequence[Floats]
    ) -> list[Floats]:
        groups = [
            group
            for options in batch
            for group in slot_cues.propbank_cues(options, self.is_familiar(options.usage.lemma))
        ]
        table = self.propbank_table(
            [place for each in batch for place in slot_contexts_of(each.usage)]
        )
        scores = np.log(table) + self.weights["propbank"].sums(groups)
        ends = np.cumsum([len(each.usage.fillers) for each in batch]).tolist()
        for at in np.flatnonzero(registers[:, _EVERYDAY] > _NEGLIGIBLE).tolist():
            option = int((registers[at] @ classes[at]).argmax())
            labels = slot_cues.frame_labels(batch[at], option)
            for row, label in enumerate(labels, ends[at] - len(labels)):
                if label in NUMBERED:
                    scores[row, PROPBANK.index(label)] += _FRAME_LABEL * registers[at, _EVERYDAY]
        found = np.split(softmax(scores), ends[:-1])
        for at, options in enumerate(batch):
            for lessons in self.lessons_on(options.usage.lemma):
                found[at] = posterior_mean(
                    found[at], lessons.propbank[use_contexts(options.usage)], 1
                )
        return found

    def _role_conditionals(
        self, batch: Sequence[ClassOptions], everyday: list[float]
    ) -> list[Floats]:
        labels = role_labels()
        shapes = [(len(each.usage.fillers), len(each.classes)) for each in batch]
        groups, tables, named, trust = [], [], [], []
        for options, share in zip(batch, everyday, strict=True):
            own = [self._counted_roles(options.usage.lemma, each) for each in options.classes]
            for number in range(len(options.usage.fillers)):
                tables += own
                for option in range(len(own)):
                    groups.append(slot_cues.role_cues(options, option, number))
                    role = options.sure_role(option, number)
                    named.append(labels.index(role or NO_LABEL))
                    trust.append(_FRAME_TRUST * share if role else 0.0)
        rows = np.array(tables).reshape(-1, ROLE_ROWS, len(labels))
        by_frame, trusted = np.eye(len(labels))[named], np.array(trust)[:, None]
        numbered = rows[:, :_PLACE_ROW] * np.exp(self.weights["role"].sums(groups))[:, None]
        numbered *= ((1 - trusted) / numbered.sum(axis=-1))[..., None]
        rows[:, :_PLACE_ROW] = numbered + (trusted * by_frame)[:, None]
        rows[:, _PLACE_ROW] = (1 - _FRAME_ROLE) * rows[:, _OTHER_ROW] + _FRAME_ROLE * by_frame
        parts = np.split(rows, np.cumsum([slots * options for slots, options in shapes])[:-1])
        found = [
            part.reshape(*shape, ROLE_ROWS, len(labels))
            for part, shape in zip(parts, shapes, strict=True)
        ]
        for (usage, classes, *_), own_rows in zip(batch, found, strict=True):
            for option, class_id in enumerate(classes if self.lessons_on(usage.lemma) else ()):
                self._add_lessons(usage.lemma, class_id, own_rows[:, option])
                self.add_role_decisions(usage, class_id, own_rows[:, option])
        return found

    def add_role_decisions(self, usage: Usage, class_id: str, roles: Floats) -> None:
        """To a role table for each filler, add what people decided in uses with the same slots."""
        numbered = roles[:, :_PLACE_ROW]
        for lessons in self.lessons_on(usage.lemma):
            contexts = [role_context(s, class_id, n) for s in use_contexts(usage) for n in NUMBERED]
            counts = lessons.roles[contexts].reshape(numbered.shape)
            numbered[:] = posterior_mean(numbered, counts, 1)

    def _counted_roles(self, lemma: str, class_id: str) -> Floats:
        if (lemma, class_id) not in self._role_tables:
            numbered = self.tables.role_table(lemma, class_id)
            # An ARGM has no role, unless a cue says otherwise: a cue cannot raise a zero.
            none = np.eye(len(role_labels()))[-1]
            place = 0.99 * none + 0.01 * (numbered[0] > 0) / (numbered[0] > 0).sum()
            self._role_tables[lemma, class_id] = np.vstack([numbered, place, none])
        return self._role_tables[lemma, class_id]

    def _add_lessons(self, lemma: str, class_id: str, roles: Floats) -> None:
        numbered = roles[..., :_PLACE_ROW, :]
        for lessons in self.lessons_on(lemma):
            numbered[:] = lessons.role_table(lemma, class_id, numbered)
