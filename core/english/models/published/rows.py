"""A verb's instances as the rows that Roa, Kordoni and Zhang (2008) learn from."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from thetamap.core.english.models.instances import NONE, Instance
from thetamap.core.english.slots.usage import PRONOUNS, Filler, Usage
from thetamap.core.lexicon import semi, verbnet, wordnet
from thetamap.core.schemes.propbank import NUMBERED

CLASS, MODIFIER, NULL = "Class", "ARGM", "null"
SLOTS = ("ARG1", "ARG2", "ARG3", "ARG4", MODIFIER)
States = dict[str, str]
"""The state of each node. A node that is left out is missing data."""
FilledRow = tuple[States, dict[str, int]]
"""A row, and the number of the filler that stands in each slot."""


@dataclass(frozen=True)
class NetworkDesign:
    """The options of the published model."""

    learner: Literal["ML", "SEM"] = "ML"
    features: Literal["naive", "complete"] = "naive"
    labels: Literal["both", "verbnet", "propbank"] = "both"
    class_node: bool = True
    class_edges: bool = False
    """Edges from the class to the features, for inferring the class."""

    @property
    def layers(self) -> tuple[str, ...]:
        return {"both": ("PropBank", "role"), "verbnet": ("role",), "propbank": ("PropBank",)}[
            self.labels
        ]

    def structure(self, slots: tuple[str, ...], with_class: bool) -> dict[str, tuple[str, ...]]:
        """The a priori parents of each node, parents first."""
        top = (CLASS,) if with_class else ()
        parents: dict[str, tuple[str, ...]] = dict.fromkeys(top, ())
        for slot in slots:
            first, *rest = (f"{slot} {layer}" for layer in self.layers)
            parents[first] = top
            parents.update(dict.fromkeys(rest, (*top, first)))
            parents[f"{slot} feature"] = (*top, first) if self.class_edges else (first,)
        return parents


def rows_of(instance: Instance, design: NetworkDesign) -> list[FilledRow]:
    """The network has one pair of nodes for modifiers, so a verb has a row for each modifier."""
    fillers = instance.usage.fillers
    own = {each.slot: number for number, each in enumerate(fillers) if each.own and not each.path}
    modifiers = [{MODIFIER: number} for number, each in enumerate(fillers) if not each.own]
    rows = []
    for modifier in modifiers or [{}]:
        filled = own | modifier
        row = {CLASS: instance.verb_class} if instance.verb_class else {}
        for slot in SLOTS:
            labels: dict[str, str | None] = dict.fromkeys(("feature", *design.layers), NULL)
            if (number := filled.get(slot)) is not None:
                propbank, role = instance.propbank[number], instance.roles[number]
                if role is None and propbank is not None and propbank not in NUMBERED:
                    role = NONE
                labels = {
                    "feature": feature(instance.usage, fillers[number], design),
                    "PropBank": propbank,
                    "role": role,
                }
            row |= {
                f"{slot} {layer}": state or NONE
                for layer, state in labels.items()
                if state is not None
            }
        rows.append((row, filled))
    return rows


def feature(usage: Usage, filler: Filler, design: NetworkDesign) -> str:
    if not filler.own and "_p" in filler.slot:
        return semi.supertype(filler.slot)
    if filler.category in ("S", "WH", "INF", "ING"):
        return "verbal" if filler.category == "ING" else "propositional"
    if filler.category in ("ADJ", "ADV"):
        return "verbal" if filler.kind == "verb" else "adjectival"
    if filler.own and filler.category == "PP" and filler.slot != "ARG1":
        return semi.supertype(f"_{filler.marker.replace(' ', '+')}_p")
    if filler.kind in PRONOUNS or filler.kind == "name":
        return "name" if filler.kind == "name" else "pronoun"
    if design.features == "naive" or not filler.hypernyms:
        return "noun"
    others = tuple(
        each.lemma
        for each in usage.fillers
        if each is not filler and each.hypernyms and not each.understood
    )
    return _hypernym(filler.lemma, others, usage.lemma)


@lru_cache(maxsize=100_000)
def _hypernym(noun: str, others: tuple[str, ...], verb: str) -> str:
    """The fifth synset on the path of the noun's most related sense, or the last if it is short."""
    senses = (
        key for member in verbnet.load().verbs.get(verb, {}).values() for key in member.senses
    )
    sense = wordnet.glosses().choose_sense(noun, others, senses)
    return "noun" if sense is None else wordnet.load().path(sense)[:5][-1]
