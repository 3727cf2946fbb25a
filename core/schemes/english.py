"""The English scheme: VerbNet 3.2's classes and roles, and PropBank's labels."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from thetamap.core.errors import InputError
from thetamap.core.schemes.layers import Layer, Scheme
from thetamap.core.schemes.propbank import MODIFIERS, NUMBERED, PropBankLayer

if TYPE_CHECKING:
    from thetamap.core.lexicon.verbnet import VerbNet


class VerbNetClasses(Layer):
    def values(self) -> Sequence[str]:
        return tuple(_verbnet().classes)

    def resolve(self, text: str) -> str:
        return _verbnet().resolve(text.lower())

    def describe(self, value: str) -> str:
        return ", ".join(_verbnet().roles_of(value))

    def search_names(self, value: str) -> Iterable[str]:
        """
        >>> list(ENGLISH["class"].search_names("give-13.1-1"))
        ['give', 'give-13', 'give-13.1', 'give-13.1-1', '13', '13.1', '13.1-1']
        """
        for name in (value, value.partition("-")[2]):
            yield from (name[: end.start()] for end in re.finditer(r"[-.]|$", name))


class VerbNetRoles(Layer):
    def values(self) -> Sequence[str]:
        return _verbnet().role_names

    def resolve(self, text: str) -> str:
        try:
            return super().resolve(text)
        except InputError:
            raise InputError(f"“{text.lower()}” is not a role of VerbNet") from None


def _verbnet() -> "VerbNet":
    from thetamap.core.lexicon import verbnet

    return verbnet.load()


ENGLISH = Scheme(
    "VerbNet and PropBank",
    1,
    (
        VerbNetClasses("class", "class", "verb"),
        PropBankLayer(
            "propbank", "PropBank label", "argument", dict.fromkeys(NUMBERED, "") | MODIFIERS
        ),
        VerbNetRoles("role", "role", "argument"),
    ),
)
