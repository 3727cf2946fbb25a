"""Names for verbs and arguments that outlive re-parsing: their places in the text.

A key is the offset of the verb, or of the argument's head, or ``n`` and the EP's position
where there are no offsets. Those that share a place add their SEM-I name or slot, and a count.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from thetamap.core.records import Argument, Predicate


class Key(NamedTuple):
    """An argument's or a verb's name in a whole corpus.

    >>> Key.parse(str(Key("wsj#20", 3, "8", "0")))
    Key(document='wsj#20', position=3, verb='8', argument='0')
    """

    document: str
    position: int
    verb: str = ""
    argument: str = ""

    def __str__(self) -> str:
        return f"{self.document}#{self.position}#{self.verb}#{self.argument}"

    @classmethod
    def parse(cls, text: str) -> "Key":
        """Raises ValueError if this is not a key."""
        document, position, verb, argument = text.rsplit("#", 3)
        if not 0 <= int(position) < 2**63:
            raise ValueError(position)
        return cls(document, int(position), verb, argument)


def keys(items: Sequence[Predicate | Argument]) -> list[str]:
    """
    >>> he = (0, 2)
    >>> keys([Argument("ARG1", head=he), Argument("ARG2", head=he), Argument("neg", node=4)])
    ['0/ARG1', '0/ARG2', 'n4']
    """
    places = [_place(item) for item in items]
    if len(set(places)) == len(places):
        return places
    sharing = Counter(places)
    seen: Counter[str] = Counter()
    result = list(places)
    for index in sorted(range(len(items)), key=lambda index: _rank(items[index])):
        if sharing[places[index]] > 1:
            key = f"{places[index]}/{_name(items[index])}"
            seen[key] += 1
            result[index] = key if seen[key] == 1 else f"{key}/{seen[key]}"
    return result


def argument_keys(predicate: Predicate) -> list[str]:
    """Of its arguments and then of those removed, which keep their keys."""
    return keys(predicate.arguments + predicate.removed)


def find(items: Sequence[Predicate | Argument], key: str, name: str = "") -> int | None:
    """The item that `key` names, even if it has since begun or ceased to share its place."""
    known = keys(items)
    if key in known:
        return known.index(key)
    for index, item in enumerate(items):
        if f"{known[index]}/{_name(item)}" == key:
            return index
    sharing = [index for index, item in enumerate(items) if _place(item) == key]
    return min(sharing, key=lambda index: _name(items[index]) != name, default=None)


def _place(item: Predicate | Argument) -> str:
    span = item.span if isinstance(item, Predicate) else item.head
    return str(span[0]) if span else f"n{'' if item.node is None else item.node}"


def _name(item: Predicate | Argument) -> str:
    name = (item.name or item.lemma) if isinstance(item, Predicate) else item.slot
    return name.replace("#", "")


def _rank(item: Predicate | Argument) -> tuple[int, int]:
    via = item.via if isinstance(item, Argument) else None
    return item.node or 0, via or 0
