"""What a label scheme is made of."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal, get_args

from thetamap.core.errors import InputError
from thetamap.core.records import NO_LABEL, Argument, Label, Predicate
from thetamap.core.schemes.colours import role_colour

Owner = Literal["verb", "argument"]

_BLANKS = {"", "-", "_", "none", "null", "na", "n/a", "#n/a", "nan"}
_SUFFIXES = ("_probability", "_source", "_opinions", "_exported")
_TAKEN = {
    *Predicate.__struct_fields__,
    *Argument.__struct_fields__,
    *("document", "key", "id", "text", "predicate", "language", "parser", "exported", "index"),
    *("start", "end", "verb_start", "verb_end", "head_start", "head_end"),
    *("argument", "alignment", "reading", "sentence"),
    *("word", "has", "is", "p", "pb", "pred", "doc", "verb", "certainty"),
} - {"propbank", "role"}
"""What stands beside a layer's name: keys and columns of exports, kinds of edit, search terms."""


@dataclass(frozen=True)
class Layer:
    """One kind of label, which each verb or each argument has.

    This is enough for a list of tags. A layer whose values come from a lexicon, or form a
    hierarchy, is a subclass.

    >>> aspect = Layer("aspect", "aspect", "verb", {"Telic": "has an end", "Atelic": "has none"})
    >>> aspect.parse(" telic"), aspect.parse("N/A"), aspect.describe("Telic")
    ('Telic', '', 'has an end')
    """

    name: str
    """Its key in JSON Lines, tables and searches."""
    title: str
    """What messages call one of its labels."""
    on: Owner
    meanings: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Each value with its description. A layer that has no values takes any text."""

    def __post_init__(self) -> None:
        if not re.fullmatch("[a-z][a-z0-9_]*", self.name):
            cause = "write a lower-case letter, and then such letters, digits or _"
            raise InputError(f"“{self.name}” cannot name a layer: {cause}")
        if self.name in _TAKEN or self.name.endswith(_SUFFIXES):
            raise InputError(
                f"“{self.name}” cannot name a layer: exports or searches use that name"
            )

    def values(self) -> Sequence[str]:
        return tuple(self.meanings)

    def parse(self, text: str) -> str:
        """The value that a person means by this text; `NO_LABEL` for a blank or "none"."""
        text = " ".join(text.split())
        if text.casefold() in _BLANKS and text not in self.meanings:
            return NO_LABEL
        return self.resolve(text)

    def resolve(self, text: str) -> str:
        """`parse`, for text that is not blank. Raises `InputError` if it names no value."""
        values = self.values()
        if not values or text in values:
            return text
        for value in values:
            if _spelling(value) == _spelling(text):
                return value
        raise InputError(f"“{text}” is not a {self.title}. Known: {', '.join(values)}")

    def describe(self, value: str) -> str:
        return self.meanings.get(value, "")

    def colour(self, value: str | None, dark: bool = False) -> str:
        return role_colour(value, dark)

    def agree(self, annotated: str, predicted: str) -> bool:
        return annotated == predicted

    def disagrees(self, label: Label) -> bool:
        """Whether prediction and annotation both exist, and differ."""
        if label.gold is None or label.model is None:
            return False
        return not self.agree(label.gold, label.model)

    def matches(self, query: str, value: str) -> bool:
        """Whether a search for `query` finds this value. Case is ignored, and * is any text."""
        query, value = re.sub(r"[\[?]", r"[\g<0>]", query.casefold()), value.casefold()
        return any(fnmatchcase(each, query) for each in self.search_names(value))

    def search_names(self, value: str) -> Iterable[str]:
        """The names that find a lower-case value: its own, and those of what it is a kind of."""
        return (value,)


@dataclass(frozen=True)
class Scheme:
    """The layers that one labeller fills.

    The version goes up when values change their meaning, and then stored models need a
    migration. Adding a layer leaves it as it is.
    """

    name: str
    version: int
    layers: tuple[Layer, ...]

    def __post_init__(self) -> None:
        names = [layer.name for layer in self.layers]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"there is a layer called “{twice[0]}” already")

    @property
    def id(self) -> tuple[str, int]:
        """What models and projects record."""
        return self.name, self.version

    def __getitem__(self, name: str) -> Layer:
        for layer in self.layers:
            if layer.name == name:
                return layer
        known = ", ".join(layer.name for layer in self.layers)
        raise InputError(f"there is no layer called “{name}”. Known: {known}")

    def on(self, owner: Owner) -> tuple[Layer, ...]:
        return self._by_owner[owner]

    @cached_property
    def _by_owner(self) -> dict[Owner, tuple[Layer, ...]]:
        return {on: tuple(e for e in self.layers if e.on == on) for on in get_args(Owner)}

    def with_layers(self, more: Iterable[Layer]) -> "Scheme":
        """With further layers, such as a project's own."""
        return replace(self, layers=(*self.layers, *more))


def _spelling(text: str) -> str:
    return re.sub("[ _]", "-", text.casefold())
