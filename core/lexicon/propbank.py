"""PropBank's rolesets with their links to VerbNet 3.4, from a compiled table."""

from collections import defaultdict
from functools import cache, cached_property

import msgspec
from msgspec import Struct

from thetamap.core.archive import read_archive
from thetamap.core.files import resource

KIND, VERSION, FILE = "PropBank table", 1, "propbank.zip"
AUXILIARIES = frozenset(("be.03", "have.01", "do.01"))
LIGHT = ".LV"
"""How the name of a light verb's roleset ends."""


class Role(Struct, frozen=True, array_like=True):
    description: str
    function: str
    """PropBank's function tag: PAG for the most agent-like, PPT, GOL, LOC and so on."""


class Roleset(Struct, frozen=True, array_like=True):
    """One sense of a verb."""

    definition: str
    aliases: tuple[str, ...]
    """The verbs that can have this sense. Multiwords are joined by "_"."""
    roles: dict[str, Role]
    """By label, such as ARG1."""
    links: dict[str, dict[str, str]]
    """For each linked VerbNet 3.4 class, the labels' roles. Both are incomplete."""
    earlier_links: tuple[str, ...] = ()
    """The other classes that the frames link it to, for VerbNet 3.3, under their names there."""

    def describe(self, label: str) -> str:
        """
        >>> load().rolesets["carry.01"].describe("ARG1")
        'ARG1: thing carried'
        """
        role = self.roles.get(label)
        return f"{label}: {role.description}" if role and role.description else label


class Rolesets(Struct, dict=True):
    rolesets: dict[str, Roleset]
    light_verbs: dict[str, tuple[str, ...]]
    """For each light verb, nouns that it is known to go with: "look" for "take"."""

    def of(self, lemma: str) -> tuple[str, ...]:
        """
        >>> load().of("give_up")
        ('give_up.07', 'give_up.08')
        """
        return tuple(self._by_alias.get(lemma, ()))

    def links(self, roleset: str | None) -> dict[str, dict[str, str]]:
        known = self.rolesets.get(roleset or "")
        return known.links if known else {}

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, roleset in self.rolesets.items():
            for alias in roleset.aliases:
                found[alias].append(name)
        return found


@cache
def load() -> Rolesets:
    with read_archive(resource(FILE), KIND, VERSION) as (data, _):
        return msgspec.convert(data, Rolesets)
