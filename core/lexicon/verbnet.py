"""VerbNet 3.2, from the compiled table that ships with thetamap."""

import re
import zlib
from collections import Counter, defaultdict
from functools import cache, cached_property

import msgspec
from msgspec import Struct

from thetamap.core.archive import read_archive
from thetamap.core.errors import InputError
from thetamap.core.files import resource

KIND, VERSION, FILE = "VerbNet table", 1, "verbnet.zip"


class Constituent(Struct, frozen=True, array_like=True):
    """One element of a frame's syntax."""

    category: str
    """NP, VERB, PREP, ADJ, ADV or LEX."""
    value: str
    """An NP's role; the words that a PREP or LEX may be."""
    restrictions: tuple[str, ...]

    def __str__(self) -> str:
        limits = " ".join(self.restrictions)
        if self.category == "PREP":
            return f"{{{self.value or limits}}}"
        name = self.value or ("V" if self.category == "VERB" else self.category)
        return f"{name}<{limits}>" if limits else name


class Frame(Struct, frozen=True, array_like=True):
    pattern: str
    constituents: tuple[Constituent, ...]

    @property
    def syntax(self) -> str:
        return " ".join(map(str, self.constituents))


class VerbClass(Struct, frozen=True):
    """A class or subclass, with the roles and frames that it inherits as well as its own."""

    id: str
    parent: str | None
    members: tuple[str, ...]
    roles: dict[str, str]
    """Each role's selectional restrictions, such as "+animate | +organization"."""
    frames: tuple[Frame, ...]


class Membership(Struct, frozen=True, array_like=True):
    """What WordNet knows of the senses in which a verb belongs to a class."""

    senses: tuple[str, ...]
    """WordNet sense keys."""
    frequency: int
    """Of those senses, in WordNet's tagged texts."""
    rank: int
    """Of the commonest of them among the verb's senses, from 1; 0 if there are none."""
    successor: str | None
    """The verb's class in VerbNet 3.4, if there is just one candidate."""


class RolesetMap(Struct, frozen=True, array_like=True):
    """SemLink's map from a PropBank roleset to one class."""

    name: str
    verb_class: str
    roles: dict[str, str]


class VerbNet(Struct, dict=True):
    classes: dict[str, VerbClass]
    verbs: dict[str, dict[str, Membership]]
    rolesets: dict[str, tuple[RolesetMap, ...]]
    later_classes: tuple[str, ...]
    """The classes of VerbNet 3.4, to recognise them when they are given by mistake."""
    examples: tuple[int, ...] = ()
    """The `fingerprint` of each example sentence. They are a test, which training must avoid."""

    def classes_of(self, lemma: str) -> tuple[str, ...]:
        return tuple(self.verbs.get(lemma, ()))

    def lineage(self, class_id: str) -> tuple[str, ...]:
        """The class itself, then its ancestors."""
        known = self.classes.get(class_id)
        return (class_id, *self.lineage(known.parent)) if known and known.parent else (class_id,)

    def top_class(self, class_id: str) -> str:
        return self.lineage(class_id)[-1]

    def roles_of(self, class_id: str | None) -> tuple[str, ...]:
        """No roles, if VerbNet lacks the class."""
        known = self.classes.get(class_id or "")
        return tuple(known.roles) if known else ()

    def successor(self, lemma: str, class_id: str | None) -> str | None:
        """The class that the verb has in VerbNet 3.4 in place of this one, if there is just one."""
        top = class_id and self.top_class(class_id)
        related = {c: m for c, m in self.verbs.get(lemma, {}).items() if self.top_class(c) == top}
        membership = related.get(class_id or "") or next(iter(related.values()), None)
        return membership.successor if membership else None

    def is_example(self, sentence: str) -> bool:
        return fingerprint(sentence) in self._fingerprints

    @cached_property
    def _fingerprints(self) -> frozenset[int]:
        return frozenset(self.examples)

    @cached_property
    def sizes(self) -> Counter[str]:
        """The number of members of each top-level class, with its subclasses."""
        return Counter(self.top_class(each) for classes in self.verbs.values() for each in classes)

    @cached_property
    def role_names(self) -> tuple[str, ...]:
        return tuple(sorted({role for each in self.classes.values() for role in each.roles}))

    @cached_property
    def mapped_roles(self) -> dict[tuple[str, str], Counter[tuple[str, str]]]:
        """For a verb ("*" for any) and a top class, the rolesets that tie a label to a role."""
        counts: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
        for lemma, rolesets in self.rolesets.items():
            for roleset in rolesets:
                top = self.top_class(roleset.verb_class)
                for pair in roleset.roles.items():
                    counts[lemma, top][pair] += 1
                    counts["*", top][pair] += 1
        return dict(counts)

    @cached_property
    def _by_number(self) -> dict[str, str]:
        return {number_of(each): each for each in self.classes}

    def find(self, name: str) -> str | None:
        """The id of a class given by its id or by its number alone, if there is one."""
        name = name.strip().lower()
        found = self._by_number.get(number_of(name))
        return found if found and name in (found.lower(), number_of(found)) else None

    def resolve(self, name: str) -> str:
        """As `find`, but refusing what is no class of VerbNet 3.2.

        >>> load().resolve("45.1")
        'break-45.1'
        """
        if found := self.find(name):
            return found
        known = {number_of(each): each for each in self.later_classes}.get(number_of(name.strip()))
        hint = f" ({known} is a class of VerbNet 3.4)" if known else ""
        raise InputError(f"“{name}” is not a class of VerbNet 3.2{hint}")


def number_of(class_id: str) -> str:
    """
    >>> number_of("give-13.1-1"), number_of("114-1")
    ('13.1-1', '114-1')
    """
    return re.sub(r"^\D*", "", class_id)


def fingerprint(sentence: str) -> int:
    """
    >>> fingerprint("The vase broke.") == fingerprint("the vase broke")
    True
    """
    return zlib.crc32("".join(filter(str.isalpha, sentence.lower())).encode())


@cache
def load() -> VerbNet:
    with read_archive(resource(FILE), KIND, VERSION) as (data, _):
        return msgspec.convert(data, VerbNet)
