"""The cues for the register and the class. A cue is a feature that is too sparse for a table.

A class cue is a scope (the register, verb or class whose weight it is), a tab, and a statement
that the window shows as it is. Models store cues by these strings, so they must not change.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from thetamap.core.english.models.default.frames import Fit, Shape, best_fit, shape_of
from thetamap.core.english.slots.usage import Usage
from thetamap.core.learning.arrays import Floats
from thetamap.core.lexicon import verbnet
from thetamap.core.lexicon.verbnet import Membership

_SOMEONE = frozenset(("person", "name", "personal pronoun", "they"))
REGISTERS = NEWS, EVERYDAY = "news", "everyday"


class ClassOptions(NamedTuple):
    """A usage with the classes that it may have, and how each one's frames fit it."""

    usage: Usage
    classes: tuple[str, ...]
    fits: list[Fit]
    shape: Shape
    places: list[int | None]

    @classmethod
    def of(cls, usage: Usage, classes: tuple[str, ...]) -> "ClassOptions":
        shape, places = shape_of(usage)
        return cls(usage, classes, [best_fit(each, shape) for each in classes], shape, places)

    def frame_role(self, option: int, filler: int) -> str | None:
        place = self.places[filler]
        return None if place is None else self.fits[option].roles[place]

    def sure_role(self, option: int, filler: int) -> str | None:
        return self.frame_role(option, filler) if self.fits[option].is_sound else None


def memberships(lemma: str, sense: str) -> dict[str, tuple[Membership, bool]]:
    """The verb's VerbNet classes, and whether it has each only with its particle."""
    verbs = verbnet.load().verbs
    found = {class_id: (member, False) for class_id, member in verbs.get(lemma, {}).items()}
    for particle in dict.fromkeys((sense.partition("-")[0], sense.replace("-", "_"))):
        found |= {c: (member, True) for c, member in verbs.get(f"{lemma}_{particle}", {}).items()}
    return found


@lru_cache(maxsize=20_000)
def lexical_prior(
    lemma: str, sense: str, classes: tuple[str, ...]
) -> tuple[Floats, list[list[str]]]:
    """What the lexicons alone say for each class: a prior, and statements."""
    lexicon, members = verbnet.load(), memberships(lemma, sense)
    total = sum(member.frequency for member, _ in members.values())
    ranks = sorted({member.rank for member, _ in members.values() if member.rank})
    mapped = {lexicon.top_class(each.verb_class) for each in lexicon.rolesets.get(lemma, ())}
    prior, statements = [], []
    for class_id in classes:
        top = lexicon.top_class(class_id)
        said = []
        if class_id not in members:
            prior.append(0.2)
            said.append("VerbNet does not list the verb in the class")
        else:
            member, phrasal = members[class_id]
            prior.append((1 + member.frequency) ** 0.5)
            said.append(
                f"the class has {size_band(len(member.senses))} of the verb's WordNet senses"
            )
            size = lexicon.sizes[top]
            said.append(f"the class has {size_band(size) if size > 8 else 'up to 8'} members")
            if phrasal:
                said.append("the class lists the verb with its particle")
            if member.rank:
                place = min(ranks.index(member.rank) + 1, 4)
                said.append(f"its commonest sense ranks {place} among the classes")
                said.append(f"its commonest sense ranks {size_band(member.rank)} in WordNet")
            if total:
                share = 25 * round(4 * member.frequency / total)
                said.append(f"it has about {share}% of the verb's uses in WordNet")
        if top.partition("-")[0] == lemma:
            said.append("the class is named after the verb")
        if top in mapped:
            said.append("PropBank has a roleset for the class")
        statements.append(said)
    return np.array(prior) / (sum(prior) or 1), statements


def class_cues(options: ClassOptions, register: str, verb_specific: bool = True) -> list[list[str]]:
    """All the cues for each class. `verb_specific` cues have weights for this verb alone."""
    common, specific = class_cue_groups(options, (register,), verb_specific)
    return [first + second for first, second in zip(common, specific, strict=True)]


def class_cue_groups(
    options: ClassOptions, registers: Sequence[str] = REGISTERS, verb_specific: bool = True
) -> list[list[list[str]]]:
    """For each class the cues that hold in any register, and then those of each register."""
    usage = options.usage
    shared, particular = clause_statements(options)
    _, lexical = lexical_prior(usage.lemma, usage.sense, options.classes)
    least = min(fit.cost for fit in options.fits)
    general = [
        [
            *fit_statements(fit),
            f"its best frame is {min(round(fit.cost - least), 4)} steps from the best of all",
            *said,
        ]
        for fit, said in zip(options.fits, lexical, strict=True)
    ]
    pairs = zip(options.classes, options.fits, strict=True)
    groups = [[class_level_cues(class_id, fit, shared) for class_id, fit in pairs]]
    for register in registers:
        context = usage.context if register == NEWS else ()
        statements = [*shared, *particular, *(f"the sentence has {each}" for each in context)]
        groups.append([])
        for class_id, said in zip(options.classes, general, strict=True):
            scope = f"{register} {usage.lemma} {class_id}\t"
            cues = [f"{register}\t{statement}" for statement in said]
            groups[-1].append(cues + [scope + each for each in statements if verb_specific])
    return groups


def class_level_cues(class_id: str, fit: Fit, statements: Sequence[str]) -> list[str]:
    """The cues that hold for a class whatever the verb."""
    scope = verbnet.load().top_class(class_id) + "\t"
    return [scope + each for each in statements] + ["\t" + each for each in fit_statements(fit)]


def fit_statements(fit: Fit) -> list[str]:
    misfit = f"its best frame is {min(round(fit.cost), 5)} steps from the clause"
    return [misfit, *(f"its best frame {remark}" for remark in fit.remarks)]


def clause_statements(options: ClassOptions) -> tuple[list[str], list[str]]:
    """What is true of the clause: what says something for any verb, then the rest."""
    usage = options.usage
    phrases = (
        each.marker if each.category == "PP" else each.category
        for each in options.shape.complements
    )
    shared = [
        "the class as such",
        f"the slots are {usage.valency}",
        f"the clause is V {' '.join(phrases)}",
    ]
    particular = [
        f"the predicate is {usage.name}",
        f"the predicate is {usage.name} with {usage.valency}",
        f"the verb form is {usage.form}",
        f"the verb depends on {usage.governor or 'nothing'}",
    ]
    for filler, place in zip(usage.fillers, options.places, strict=True):
        if filler.understood:
            continue
        name = (
            filler.slot
            if filler.own and filler.category != "PP"
            else f"the {filler.marker or filler.slot}-phrase"
        )
        if place is None:
            particular.append(f"there is {filler.slot}")
            continue
        if place == 0:
            name = "the subject" if options.shape.complements else "the lone subject"
        shared += [
            f"{name} is {filler.category}",
            f"{name} is {filler.kind}",
            f"{name} is “{filler.lemma}”",
        ]
        if filler.kind in _SOMEONE:
            shared.append(f"{name} is someone")
        shared += [f"{name} is a kind of {hypernym}" for hypernym in filler.hypernyms]
        particular += [f"{name} has {each}" for each in filler.dependents]
    return shared, particular


def register_cues(usage: Usage) -> list[str]:
    kinds = (f"{each.own and each.slot} {each.kind}" for each in usage.fillers)
    length = f"length {size_band(len(usage.context))}"
    return ["bias", length, f"verb {usage.name}", *kinds, *usage.context]


def size_band(number: int) -> str:
    """
    >>> [size_band(number) for number in (0, 2, 3, 7, 40)]
    ['0', '2', '3–4', '5–8', '33–64']
    """
    high = 1 << max(number - 1, 0).bit_length()
    return str(number) if number < 3 else f"{high // 2 + 1}–{high}"
