"""A light MRS, read straight from SimpleMRS.

Labelling decodes every MRS of a corpus, and pydelphin's decoder alone would take most of its
time. This one matches a whole EP at once. The tests hold it to pydelphin's results.
"""

import re
from collections import Counter

from msgspec import Struct

from thetamap.core.errors import InputError
from thetamap.core.records import Span

MAX_EPS = 2000
MAX_CHARACTERS = 1_000_000

# Groups are atomic, (?>(?:…)*), since Python before 3.11.5 mismatches possessive ones, (?:…)*+.
STRING = r'(?<!\\)"(?>[^"\\]*+(?:\\.[^"\\]*+)*)"'
"""A pattern for a string in SimpleMRS and its kin."""
# ACE does not escape the quotes in a constant, so one only ends before a space or a bracket.
_CONSTANT = r'(?<![^\s:])"(?>[^"\\]*+(?:(?:\\.|"(?![\s\]]))[^"\\]*+)*)"'
_LINK = r"<(?:(-?\d+):(-?\d+)|[-\d#@ ]*)>"
_HEAD = re.compile(
    rf"\s*\[\s*(?:<[-\d:#@ ]*>\s*)?(?:{STRING}\s*)?(?:L?TOP\s*:\s*([\w-]+)\s*)?"
    r"(?:INDEX\s*:\s*([\w-]+)\s*(?:\[([^\]]*)\]\s*)?)?RELS\s*:\s*<",
    re.IGNORECASE,
)
# An unknown word may have a no-break space in it, and so may its predicate.
_EP = re.compile(
    rf"\s*\[\s*({STRING}|(?a:\S)+?)\s*(?:{_LINK}\s*)?(?:{STRING}\s*)?\b(?i:LBL)\s*:\s*([\w-]+)"
    rf'((?>[^\]\["]*+(?:(?:\[[^\]\[]*+\]|{_CONSTANT})[^\]\["]*+)*))\]'
)
_ARGUMENT = re.compile(rf"(?<![\w-])([\w-]++)\s*:\s*({_CONSTANT}|[^\s\[]+)(?:\s*\[([^\]]*)\])?")
_TAIL = re.compile(
    r"\s*>\s*(?:HCONS\s*:\s*<([^>]*)>\s*)?(?:ICONS\s*:\s*<([^>]*)>\s*)?\]", re.IGNORECASE
)
_PROPERTIES = re.compile(r"\[[^\]\[]*\]")
_PROPERTY = re.compile(r"(?<![\w.-])([\w.-]++)\s*:\s*(\S+)")
_ESCAPE = re.compile(r"\\(.)")


class EP(Struct, gc=False):
    """An elementary predication."""

    predicate: str
    """In lower case, without quotes or ``_rel``."""
    span: Span | None
    label: str
    arguments: dict[str, str]
    constant: str | None = None

    @property
    def variable(self) -> str | None:
        return self.arguments.get("ARG0")

    @property
    def is_quantifier(self) -> bool:
        return "RSTR" in self.arguments


class Graph(Struct, gc=False):
    """An MRS. Records refer to an EP by its position in `eps`."""

    top: str | None
    index: str | None
    eps: list[EP]
    qeq: dict[str, str]
    icons: list[tuple[str, str, str]]
    property_lists: dict[str, str]
    """Each variable's properties as written. Few are ever needed, so they are split on demand."""

    def properties(self, variable: str | None) -> dict[str, str]:
        written = self.property_lists.get(variable or "", "")
        return {name.upper(): value.lower() for name, value in _PROPERTY.findall(written)}

    @property
    def is_well_formed(self) -> bool:
        """Whether each EP has a variable of its own, and all that is pointed at exists."""
        # The message EPs of old grammars share their verb's event by design.
        owners = Counter(
            ep.variable for ep in self.eps if not ep.is_quantifier and "MARG" not in ep.arguments
        )
        labels = {ep.label for ep in self.eps}
        return (
            None not in owners
            and all(count == 1 for count in owners.values())
            and (self.index is None or self.index in owners)
            and labels.issuperset(self.qeq.values())
        )


def read_mrs(text: str) -> Graph:
    """Decode one SimpleMRS.

    >>> read_mrs('[ RELS: < [ "_rain_v_1_rel"<3:8> LBL: h1 ARG0: e2 ] > ]').eps[0].predicate
    '_rain_v_1'
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the MRS is longer than the limit of {MAX_CHARACTERS:,} characters")
    head = _HEAD.match(text)
    if not head:
        raise _syntax_error(text, 0)
    top, index, index_properties = head.groups()
    properties = {index: index_properties} if index_properties else {}
    eps = []
    position = head.end()
    while match := _EP.match(text, position):
        name, start, end, label, body = match.groups()
        arguments = {}
        for role, value, written in _ARGUMENT.findall(body):
            arguments[role.upper()] = value
            if written:
                properties[value] = written
        constant = arguments.pop("CARG", None)
        span = (int(start), int(end)) if start and 0 <= int(start) < int(end) else None
        predicate = _unquote(name).lower().removesuffix("_rel").removeprefix("'")
        eps.append(EP(predicate, span, label, arguments, constant and _unquote(constant)))
        position = match.end()
    if len(eps) > MAX_EPS:
        raise InputError(f"the MRS has more than the limit of {MAX_EPS:,} predications")
    tail = _TAIL.match(text, position)
    if not tail:
        raise _syntax_error(text, position)
    qeq = {high: low for high, _, low in _triples(tail[1])}
    return Graph(top, index, eps, qeq, _triples(tail[2]), properties)


def split_predicate(predicate: str) -> tuple[str, str, str]:
    """The lemma, part of speech and sense. An abstract predicate has only the first.

    >>> split_predicate("_give_v_up"), split_predicate("_ate/vbd_u_unknown")
    (('give', 'v', 'up'), ('ate/vbd', 'u', 'unknown'))
    """
    if not predicate.startswith("_"):
        return predicate, "", ""
    if predicate.endswith("_u_unknown"):
        return predicate[1 : -len("_u_unknown")], "u", "unknown"
    lemma, _, rest = predicate[1:].partition("_")
    part_of_speech, _, sense = rest.partition("_")
    return lemma, part_of_speech, sense


def _unquote(text: str) -> str:
    return _ESCAPE.sub(r"\1", text[1:-1]) if text.startswith('"') else text


def _triples(constraints: str | None) -> list[tuple[str, str, str]]:
    words = _PROPERTIES.sub(" ", constraints or "").split()
    return list(zip(words[::3], words[1::3], words[2::3], strict=False))


def _syntax_error(text: str, position: int) -> InputError:
    rest = " ".join(text[position : position + 60].split())
    return InputError(f"not valid SimpleMRS at “{rest}”" if rest else "the MRS is cut short")
