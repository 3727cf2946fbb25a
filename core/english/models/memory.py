"""The memory-based learner on English slots: a class, then PropBank labels, then roles."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from thetamap.core.archive import packed, unpacked
from thetamap.core.english.models import english_format
from thetamap.core.english.models.default import cues
from thetamap.core.english.models.instances import NONE, Belief, Distribution, Instance
from thetamap.core.english.slots.usage import Filler, Usage
from thetamap.core.errors import InputError
from thetamap.core.learning.bayes.network import Network
from thetamap.core.learning.bayes.sampling import Sampling
from thetamap.core.learning.ib1.explanation import Share, VoteExplanation, explain_votes
from thetamap.core.learning.ib1.learner import IB1
from thetamap.core.learning.ib1.votes import VoteOptions
from thetamap.core.lexicon import verbnet
from thetamap.core.progress import Progress, silent
from thetamap.core.records import NO_LABEL
from thetamap.core.schemes.propbank import NUMBERED

FORMAT = english_format("memory-based English model")
_OPTIONS = {
    "class": VoteOptions("overlap", 3),
    "propbank": VoteOptions(),
    "role": VoteOptions("overlap", 3),
}
_NO_VOTE = 1e-3
"""What a label that is possible gets if no neighbour has it."""
_Row = dict[str, str]


class MemoryModel:
    def __init__(self, memories: dict[str, IB1], classes: dict[str, list[str]]) -> None:
        """`classes` are those that training saw with each verb."""
        self._memories, self._classes = memories, classes

    @classmethod
    def fit(cls, instances: Sequence[Instance], progress: Progress = silent) -> "MemoryModel":
        stored: dict[str, list[tuple[_Row, str]]] = defaultdict(list)
        classes: dict[str, set[str]] = {each.usage.lemma: set() for each in instances}
        for done, each in enumerate(instances):
            progress("Storing instances", done, len(instances))
            usage = each.usage
            if each.verb_class:
                stored["class"].append((_class_row(usage), each.verb_class))
                classes[usage.lemma].add(each.verb_class)
            for filler, label, role in zip(usage.fillers, each.propbank, each.roles, strict=True):
                if label is not None:
                    stored["propbank"].append((_slot_row(usage, filler), label))
                if role and label and each.verb_class:
                    stored["role"].append((_role_row(usage, filler, each.verb_class, label), role))
        memories = {
            layer: IB1(
                [tuple(row.values()) for row, _ in own],
                [label for _, label in own],
                _OPTIONS[layer],
            )
            for layer, own in stored.items()
        }
        return cls(memories, {lemma: sorted(seen) for lemma, seen in classes.items()})

    def infer(
        self, instances: Sequence[Instance], sampling: Sampling | None = None
    ) -> list[Belief]:
        beliefs = []
        votes = self._votes("class", [_class_row(each.usage) for each in instances])
        for each, own in zip(instances, votes, strict=True):
            classes = _among(own, self._classes_of(each.usage), each.verb_class)
            roles = [_among({}, (), given) for given in each.roles]
            backoff = "" if each.usage.lemma in self._classes else "training never saw this verb"
            beliefs.append(Belief(classes, [], roles, backoff))

        pairs = zip(instances, beliefs, strict=True)
        slots = [(each, belief, n) for each, belief in pairs for n in range(len(each.roles))]
        rows = [_slot_row(each.usage, each.usage.fillers[n]) for each, _, n in slots]
        for (each, belief, n), own in zip(slots, self._votes("propbank", rows), strict=True):
            belief.propbank.append(_among(own, list(own), each.propbank[n]))

        slots = [(each, b, n) for each, b, n in slots if _winner(b.propbank[n]) in NUMBERED]
        rows = [
            _role_row(each.usage, each.usage.fillers[n], _winner(b.classes), _winner(b.propbank[n]))
            for each, b, n in slots
        ]
        for (each, belief, n), own in zip(slots, self._votes("role", rows), strict=True):
            possible = verbnet.load().roles_of(_winner(belief.classes))
            belief.roles[n] = _among(own, possible, each.roles[n])
        return beliefs

    def explain(self, instance: Instance, shown: Mapping[int, int | None]) -> VoteExplanation:
        """The neighbours behind the class, and behind each argument's PropBank label."""
        usage, (belief,) = instance.usage, self.infer([instance])
        found = []

        def add(layer: str, row: _Row, item: int | None, title: str, outcome: Distribution) -> None:
            if memory := self._memories.get(layer):
                found.append(explain_votes(memory, row, _shares(outcome), item, title, _caption))

        add("class", _class_row(usage), None, usage.lemma, belief.classes)
        for number, argument in shown.items():
            filler = usage.fillers[number]
            title = f"{filler.slot} {filler.lemma}"
            add("propbank", _slot_row(usage, filler), argument, title, belief.propbank[number])
        return VoteExplanation(tuple(found))

    def network(self, lemma: str) -> Network:
        raise InputError("a memory-based model has no networks")

    def verbs(self) -> list[str]:
        return sorted(self._classes)

    def teach(self, lemma: str, instances: Sequence[Instance]) -> None:
        """Corrections reach this model only when it is trained again."""

    def save(self, path: Path) -> None:
        memories, arrays = packed(self._memories, " ")
        FORMAT.write(path, {"classes": self._classes, "memories": memories}, arrays)

    @classmethod
    def load(cls, path: Path) -> "MemoryModel":
        with FORMAT.read(path) as (data, arrays):
            stored = data["memories"]
            memories = {name: IB1.load(*unpacked(name, stored, arrays, " ")) for name in stored}
            return cls(memories, dict(data["classes"]))

    def _classes_of(self, usage: Usage) -> list[str]:
        return self._classes.get(usage.lemma) or list(cues.memberships(usage.lemma, usage.sense))

    def _votes(self, layer: str, rows: Sequence[_Row]) -> list[dict[str, float]]:
        if layer not in self._memories:
            return [{} for _ in rows]
        memory = self._memories[layer]
        _, shares = memory.classify([tuple(row.values()) for row in rows])
        return [{memory.labels[at]: row[at] for at in np.flatnonzero(row)} for row in shares]


def _among(votes: Mapping[str, float], possible: Sequence[str], given: str | None) -> Distribution:
    labels = [given] if given is not None else possible or [NO_LABEL]
    shares = np.array([votes.get(each, _NO_VOTE) for each in labels])
    return labels, shares / shares.sum()


def _winner(distribution: Distribution) -> str:
    return distribution[0][int(distribution[1].argmax())]


def _shares(distribution: Distribution) -> list[Share]:
    ranked = sorted(zip(*distribution, strict=True), key=lambda each: -each[1])
    return [Share(label, float(share), float(share), None) for label, share in ranked]


def _caption(row: Mapping[str, str]) -> str:
    names = "verb lemma", "function", "marker", "preposition", "head lemma"
    return " · ".join(dict.fromkeys(row[name] for name in names if name in row))


def _class_row(usage: Usage) -> _Row:
    own = {each.slot: each for each in usage.fillers if each.own and not each.path}
    row = {"verb lemma": usage.lemma, "predicate": usage.name, "slots": usage.valency}
    for slot in ("ARG1", "ARG2", "ARG3"):
        row[f"{slot} kind"] = own[slot].feature if slot in own else NONE
    row["object"] = own["ARG2"].lemma if "ARG2" in own else NONE
    markers = (each.marker for each in usage.fillers if each.category == "PP" and each.distance > 0)
    return row | {"preposition": next(markers, NONE)}


def _slot_row(usage: Usage, filler: Filler) -> _Row:
    slot = filler.marked_slot
    return {
        "verb lemma": usage.lemma,
        "function": slot,
        "predicate and slot": f"{usage.name} {slot}",
        "predicate, slot and slots": f"{usage.name} {slot} {usage.valency}",
        "slot and slots": f"{slot} {usage.valency}",
        "slot and kind": f"{slot} {filler.kind}",
        "slot and phrase": f"{slot} {filler.category} {filler.attachment}",
        "marker": filler.marker or NONE,
        "head lemma": filler.lemma,
        "side": f"{filler.own} {max(-3, min(filler.distance, 3))}",
        "path": " ".join(filler.path.split()[::2]) or NONE,
    }


def _role_row(usage: Usage, filler: Filler, class_id: str, label: str) -> _Row:
    return {
        "class and label": f"{class_id} {label}",
        "verb, class and label": f"{usage.lemma} {class_id} {label}",
        "label": label,
        "marker": filler.marker,
        "kind": filler.kind,
    }
