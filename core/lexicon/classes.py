"""VerbNet 3.4's classes, and WordNet's verb senses that lead to them, from a compiled table."""

from functools import cache, cached_property

import msgspec
from msgspec import Struct

from thetamap.core.archive import read_archive
from thetamap.core.files import resource
from thetamap.core.lexicon.verbnet import number_of

KIND, VERSION, FILE = "VerbNet 3.4 table", 1, "verbnet-3.4.zip"


class Classes(Struct, dict=True):
    roles: dict[str, tuple[str, ...]]
    """The roles of each class and subclass, inherited ones included."""
    verbs: dict[str, tuple[str, ...]]
    """The classes that have each verb as a member. Multiwords are joined by "_"."""
    senses: dict[str, tuple[str, ...]]
    """The classes that list each WordNet sense key, such as ``give%2:40:00``."""

    def find(self, name: str) -> str | None:
        """The class meant by an id or a number, also if its subclass or its number has changed.

        >>> load().find("13.1-1"), load().find("give-13.1-7"), load().find("0.0")
        ('give-13.1-1', 'give-13.1', None)
        """
        if name in self.roles:
            return name
        number = number_of(name)
        found = self._by_number.get(number) or self._by_number.get(number.partition("-")[0])
        if name == number or (found and name_of(found) == name_of(name)):
            return found
        return self._by_name.get(name_of(name), found)

    @cached_property
    def role_names(self) -> tuple[str, ...]:
        return tuple(sorted({role for roles in self.roles.values() for role in roles}))

    @cached_property
    def _by_number(self) -> dict[str, str]:
        return {number_of(each): each for each in self.roles}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {name_of(each): top_of(each) for each in self.roles}


def name_of(class_id: str) -> str:
    """
    >>> name_of("give-13.1-1")
    'give'
    """
    return class_id.partition("-")[0]


def top_of(class_id: str) -> str:
    """
    >>> top_of("give-13.1-1")
    'give-13.1'
    """
    return "-".join(class_id.split("-")[:2])


@cache
def load() -> Classes:
    with read_archive(resource(FILE), KIND, VERSION) as (data, _):
        return msgspec.convert(data, Classes)
