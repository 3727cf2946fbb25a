"""The default model's network for one verb, node by node, with a group of nodes for each slot."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import TypeVar

import numpy as np

from thetamap.core.english.models.default import cues
from thetamap.core.english.models.default.cues import REGISTERS
from thetamap.core.english.models.default.scoring import (
    ROW_OF_LABEL,
    Conditionals,
    Scorer,
)
from thetamap.core.english.models.default.tables import VerbPattern, slot_contexts_of
from thetamap.core.english.models.instances import NONE, PROPBANK, role_labels
from thetamap.core.english.slots.usage import Usage
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes.network import Network, Node
from thetamap.core.learning.reasons import Reason
from thetamap.core.records import NO_LABEL

REGISTER, FRAME, CLASS = "Register", "Frame", "Class"
_SEEN = ("seen", "not seen")
_ALTERNATIVES = 5
"""How many other frames and features a node offers, for trying them out."""


def slot_names(slots: Sequence[str]) -> list[str]:
    """A name for each slot's nodes that no other slot of the verb has."""
    return [
        slot if not (earlier := slots[:at].count(slot)) else f"{slot} ({earlier + 1})"
        for at, slot in enumerate(slots)
    ]


def network_of_use(
    scorer: Scorer, found: Conditionals, shown: Mapping[int, int | None]
) -> tuple[Network, dict[str, str]]:
    """The network and its evidence. `shown` maps the fillers to include to their arguments.

    A cue node holds the ratio of what the cues make of a table to the table itself.
    """
    usage, classes = found.options.usage, found.options.classes
    clause, places = VerbPattern.of(usage), slot_contexts_of(usage)
    builder = _Builder(scorer, clause, classes, usage)
    builder.add_cue("Sentence cues", (REGISTER,), found.register)
    builder.add_cue("Class cues", (REGISTER, CLASS), found.classes / builder.class_table[:, 0])
    names = slot_names([usage.fillers[number].slot for number in shown])
    columns = sorted(names, key=lambda name: name if name.startswith("ARG") else "modifier")
    for name, (number, argument) in zip(names, shown.items(), strict=True):
        _, slot, feature = places[number]
        propbank, roles = builder.add_slot(
            name, slot, feature, columns.index(name), number, argument
        )
        wanted = found.roles[number][:, ROW_OF_LABEL][..., builder.role_columns]
        ratio = np.divide(wanted, roles, out=np.zeros_like(wanted), where=roles > 0)
        ratio *= (found.propbank[number] / propbank)[:, None]
        builder.add_cue(f"{name} cues", (CLASS, f"{name} PropBank", f"{name} role"), ratio)
    return Network(usage.lemma, builder.nodes), builder.evidence


def verb_network(scorer: Scorer, lemma: str) -> Network:
    """A verb's network with no sentence: its own slots, and its commonest prepositions."""
    frames = _commonest(scorer.tables.seen_frames(lemma)) or [VerbPattern(lemma, "1", "ARG1 ARG2")]
    senses = {clause.sense for clause in frames}
    classes = sorted({each for sense in senses for each in scorer.classes_of(lemma, sense)})
    builder = _Builder(scorer, frames[0], tuple(classes) or (NO_LABEL,))
    seen = scorer.tables.seen_slots(lemma)
    own = sorted(slot for slot in seen if slot.startswith("ARG") and "?" not in slot)
    prepositions = _commonest({slot: count for slot, count in seen.items() if "_p" in slot})
    for column, slot in enumerate((*(own or ("ARG1", "ARG2")), *prepositions[:2])):
        features = _commonest(scorer.tables.seen_features(lemma, slot))
        builder.add_slot(slot, slot, features[0] if features else "person", column)
    return Network(lemma, builder.nodes)


def reasons(scorer: Scorer, found: Conditionals, chosen: int, rival: int) -> Iterator[Reason]:
    """What speaks for one class against another. Each register counts by its probability."""
    options = found.options
    table = np.log(scorer.class_table(VerbPattern.of(options.usage), options.classes))
    sources = (
        "how often the verb has each class in such a frame in the news",
        "how common each sense is in WordNet",
    )
    totals: dict[str, float] = {}
    for register, share, row, source in zip(REGISTERS, found.register, table, sources, strict=True):
        totals[source] = share * (row[chosen] - row[rival])
        groups = cues.class_cues(options, register)
        for sign, option in ((1, chosen), (-1, rival)):
            weights = scorer.weights["class"].sums([[cue] for cue in groups[option]])[:, 0]
            for cue, weight in zip(groups[option], weights, strict=True):
                scope, _, text = cue.partition("\t")
                if scope in ("", *REGISTERS) and cue not in groups[chosen + rival - option]:
                    text = f"{options.classes[option]}: {text}"
                totals[text] = totals.get(text, 0) + sign * share * weight
    return (Reason(text, float(weight)) for text, weight in totals.items() if abs(weight) >= 0.02)


class _Builder:
    """The first state of each observed node is the one observed."""

    def __init__(
        self,
        scorer: Scorer,
        clause: VerbPattern,
        classes: tuple[str, ...],
        usage: Usage | None = None,
    ) -> None:
        self.scorer, lemma = scorer, clause.lemma
        seen = scorer.tables.seen_frames(lemma)
        self.clauses = list(dict.fromkeys((clause, *_commonest(seen))))
        frames = tuple(f"{each.sense}: {each.valency or 'no slots'}" for each in self.clauses)
        self.class_table = np.stack([scorer.class_table(c, classes) for c in self.clauses], axis=1)
        fillers = len(usage.fillers) if usage else 0
        roles = np.array([[scorer.role_table(lemma, each) for each in classes]] * (fillers or 1))
        if usage and fillers:
            for option, class_id in enumerate(classes):
                scorer.add_role_decisions(usage, class_id, roles[:, option])
        roles = roles[:, :, ROW_OF_LABEL]
        self.role_columns = np.flatnonzero(roles.any(axis=(0, 1, 2)))
        self.role_tables = roles[..., self.role_columns]
        """By filler, class, PropBank label and role."""
        self.evidence = {FRAME: frames[0]}
        self.nodes = [
            Node(REGISTER, REGISTERS, (), np.full(2, 0.5), "context"),
            Node(FRAME, frames, (), _shares([seen.get(c, 0) for c in self.clauses]), "feature"),
            Node(CLASS, _states(classes), (REGISTER, FRAME), self.class_table, "class"),
        ]

    def add_slot(
        self,
        name: str,
        slot: str,
        feature: str,
        column: int,
        number: int = 0,
        argument: int | None = None,
    ) -> tuple[Floats, Floats]:
        """Returns the PropBank table for what is observed, and the role table."""
        seen = self.scorer.tables.seen_features(self.clauses[0].lemma, slot)
        features = tuple(dict.fromkeys((feature, *_commonest(seen))))
        places = [(clause, slot, each) for clause, each in product(self.clauses, features)]
        table = self.scorer.propbank_table(places).reshape(len(self.clauses), len(features), -1)
        roles = _states([role_labels()[column] for column in self.role_columns])
        filler, label = f"{name} feature", f"{name} PropBank"
        self.evidence[filler] = feature
        seen_shares = _shares([seen.get(each, 0) for each in features])
        place = argument, column
        self.nodes += [
            Node(filler, features, (), seen_shares, "feature", *place),
            Node(label, _states(PROPBANK), (FRAME, filler), table, "propbank", *place),
            Node(f"{name} role", roles, (CLASS, label), self.role_tables[number], "role", *place),
        ]
        return table[0, 0], self.role_tables[number]

    def add_cue(self, name: str, parents: tuple[str, ...], ratio: Floats) -> None:
        """Soft evidence: an observed node whose likelihood is in proportion to `ratio`."""
        likelihood = ratio / ratio.max()
        table = np.stack([likelihood, 1 - likelihood], axis=-1)
        last = next(node for node in self.nodes if node.name == parents[-1])
        self.nodes.append(Node(name, _SEEN, parents, table, "cue", last.item, last.column))
        self.evidence[name] = _SEEN[0]


def _states(labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(label or NONE for label in labels)


def _shares(counts: Sequence[float]) -> Floats:
    smoothed = np.array(counts) + 0.5
    shares: Floats = smoothed / smoothed.sum()
    return shares


_Counted = TypeVar("_Counted")


def _commonest(counts: Mapping[_Counted, float]) -> list[_Counted]:
    return sorted(counts, key=counts.__getitem__, reverse=True)[:_ALTERNATIVES]
