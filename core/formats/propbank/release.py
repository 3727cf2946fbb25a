"""The PropBank release, whose words are masked, joined with SemLink's classes and roles.

A ``.gold_skel`` file has the spans. A ``.prop`` file numbers the same predicates as SemLink's
``.sl`` does, counting traces, and so ties the two together.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import members
from thetamap.core.formats.propbank.conll2012 import spans
from thetamap.core.formats.propbank.unmasking import unmask
from thetamap.core.records import AnnotatedSpan, Proposition, Sentence, Span

_MISSING = frozenset(("NF", "IN", "null", "None", ""))
_WSJ_ITEM = re.compile(r"2(\d{4})(\d{3})")
_OFFSETS = (0, -1, 1, -2, 2, -3, 3)
"""The treebanks split sentences a little differently, so their numbers drift apart."""
_ARGUMENT = re.compile(r"([\d:*,;]+)-(ARG\w)[^=]*(?:=([^;]*))?")
_SUPPLETIVE = {"be": "aiwm'’rs", "go": "w", "eat": "a"}


@dataclass
class _Pointers:
    """A line of a ``.prop`` or ``.sl`` file."""

    verb_class: str | None
    lemma: str
    arguments: list[tuple[set[str], str, str | None]] = field(default_factory=list)
    """The tree nodes of each, its PropBank label, and its VerbNet role."""


class PropBank:
    """The annotation in some folders or archives, looked up by the ids of Redwoods' WSJ items."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._files: dict[str, bytes] = {}
        for path in paths:
            found = dict(members(path, ".gold_skel", ".prop", ".sl"))
            if not found:
                raise InputError("no PropBank (.gold_skel, .prop) or SemLink (.sl) files", path)
            self._files |= found
        self._document = ""
        self._skeletons: list[list[list[str]]] = []
        self._props: dict[int, dict[int, _Pointers]] = {}
        self._semlink: dict[int, dict[int, _Pointers]] = {}

    @property
    def has_spans(self) -> bool:
        return any(name.endswith(".gold_skel") for name in self._files)

    def article(self, sentence: Sentence) -> str | None:
        """The number that Redwoods gives the sentence's article, if this release annotates it."""
        item = _WSJ_ITEM.fullmatch(sentence.id)
        return f"2{item[1]}" if item and f"wsj_{item[1]}.gold_skel" in self._files else None

    def propositions(self, sentence: Sentence) -> tuple[Proposition, ...] | None:
        """The sentence's verbs, with SemLink's class numbers; None if no skeleton fits it."""
        item = _WSJ_ITEM.fullmatch(sentence.id)
        if not item:
            return None
        self._open(f"wsj_{item[1]}")
        for number in (int(item[2]) - 1 + offset for offset in _OFFSETS):
            if 0 <= number < len(self._skeletons):
                rows = self._skeletons[number]
                tokens = unmask(sentence.text, [row[4] for row in rows])
                if tokens and _lemmas_fit(sentence.text, rows, tokens):
                    return tuple(self._verbs(number, tokens))
        return None

    def _open(self, document: str) -> None:
        if document != self._document:
            self._document = document
            skeleton, prop, semlink = (
                self._files.get(document + ending, b"").decode("utf-8-sig", "replace")
                for ending in (".gold_skel", ".prop", ".sl")
            )
            blocks = re.split(r"\n\s*\n", skeleton.strip()) if skeleton else []
            self._skeletons = [[row.split() for row in block.splitlines()] for block in blocks]
            if any(len(row) < 8 for rows in self._skeletons for row in rows):
                raise InputError("a row has too few columns", f"{document}.gold_skel")
            self._props, self._semlink = _pointers(prop, False), _pointers(semlink, True)

    def _verbs(self, number: int, tokens: list[Span]) -> Iterator[Proposition]:
        rows = self._skeletons[number]
        predicates = [at for at, row in enumerate(rows) if row[7] != "-"]
        props = sorted(self._props[number].items())
        for column, at in enumerate(predicates):
            if not rows[at][4].startswith("VB"):
                continue
            verb_class, roles = None, {}
            if len(props) == len(predicates):
                token, prop = props[column]
                link = self._semlink[number].get(token)
                if link and link.lemma[:2] == prop.lemma[:2]:
                    verb_class, roles = link.verb_class, _roles(prop, link)
            arguments = annotated_spans([row[8 + column] for row in rows], tokens, roles)
            yield Proposition(rows[at][6], tokens[at], rows[at][7], verb_class, arguments)


def _pointers(text: str, semlink: bool) -> dict[int, dict[int, _Pointers]]:
    """The lines of a file, by sentence and token."""
    found: dict[int, dict[int, _Pointers]] = defaultdict(dict)
    for fields in map(str.split, text.splitlines()):
        if len(fields) > 6 and fields[1].isdigit() and fields[2].isdigit():
            line = _Pointers(_known(fields[5]) if semlink else None, fields[4].lower())
            for argument in filter(None, map(_ARGUMENT.match, fields[6:])):
                nodes = set(re.split("[*,;]", argument[1]))
                line.arguments.append((nodes, argument[2], _known(argument[3] or "")))
            found[int(fields[1])][int(fields[2])] = line
    return found


def _known(value: str) -> str | None:
    return None if value in _MISSING else value


def _roles(prop: _Pointers, link: _Pointers) -> dict[str, str]:
    """The role of each PropBank label. Tree nodes join them, as some rolesets were renumbered."""
    return {
        label: role
        for nodes, label, _ in prop.arguments
        for linked, _, role in link.arguments
        if role and nodes & linked
    }


def annotated_spans(
    column: list[str], tokens: list[Span], roles: dict[str, str]
) -> tuple[AnnotatedSpan, ...]:
    pieces: list[tuple[str, list[Span]]] = []
    for written, first, end in spans(column):
        label = written.removeprefix("C-").removesuffix("-DSP")
        span = tokens[first][0], tokens[end - 1][1]
        earlier = [parts for other, parts in pieces if other == label]
        if earlier and written.startswith("C-"):
            earlier[-1].append(span)
        elif label.startswith("ARG"):
            pieces.append((label, [span]))
    return tuple(AnnotatedSpan(tuple(parts), label, roles.get(label)) for label, parts in pieces)


def _lemmas_fit(text: str, rows: list[list[str]], tokens: list[Span]) -> bool:
    return all(
        text[start : start + 1].lower() in row[6][0].lower() + _SUPPLETIVE.get(row[6], "'’")
        for row, (start, _) in zip(rows, tokens, strict=True)
        if row[7] != "-" and row[4].startswith("VB")
    )
