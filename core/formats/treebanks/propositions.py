"""Universal Propositions: CoNLL-U with further columns for PropBank's labels.

Version 1 has a roleset's column and then one for each predicate, after the tenth column or, with
a flag in front, after the eighth. Version 2 names its columns, as CoNLL-U Plus does.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.formats.propbank import conll2012
from thetamap.core.formats.treebanks import columns
from thetamap.core.formats.treebanks.clauses import MAX_WORDS, TOO_LONG, Dependencies
from thetamap.core.records import Sentence
from thetamap.core.syntax import Token

STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ADDED = ("UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS")
DECLARED = re.compile(r"#\s*global\.columns\s*=(.*)")
NOT_A_WORD = re.compile(r"#|\d+[-.]\d+\s")

_ROLESET = re.compile(r"\S+\.(?:\d+|[A-Z]{2})")
_ARGUMENT = re.compile(r"([^|:]+):(\d{1,9})(?:-(\d{1,9}))?")
_PENN = {"NOUN": "NN", "PROPN": "NN", "ADJ": "JJ"}


class Columns(NamedTuple):
    standard: list[str]
    """CoNLL-U's ten."""
    propbank: list[str]
    """A roleset, and then version 1's labels, or version 2's heads and spans."""


def split_columns(line: str, names: Sequence[str]) -> Columns:
    """`names` are those that the file declares, if it does."""
    cells = columns.cells_of(line)
    if names:
        named = dict(zip(names, cells, strict=False))
        return Columns([named.get(e, "_") for e in STANDARD], [named.get(e, "_") for e in ADDED])
    if len(cells) > 9 and cells[8] == "Y" and _ROLESET.fullmatch(cells[9]):
        return Columns([*cells[:8], "_", "_"], cells[9:])
    return Columns(cells[:10], cells[10:])


def standard_lines(lines: list[str], names: Sequence[str]) -> list[str]:
    """A sentence's lines as plain CoNLL-U has them."""

    def is_plain(line: str) -> bool:
        return line[0] == "#" or (not names and line.count("\t") < 10 and "\tY\t" not in line)

    return [e if is_plain(e) else "\t".join(split_columns(e, names).standard) for e in lines]


def english_sentence(lines: list[str], names: Sequence[str]) -> Sentence:
    """Its text, which waits for the parser, with any PropBank labels as annotation."""
    table = [split_columns(line, names) for line in lines if not NOT_A_WORD.match(line)]
    if len(table) > MAX_WORDS:
        raise InputError(TOO_LONG)
    if short := [each.standard for each in table if len(each.standard) < len(STANDARD)]:
        raise InputError(f"{len(short[0])} columns, where CoNLL-U has 10")
    labels = [each.propbank for each in table]
    if not names and any(columns.cells_of(line)[8:9] == ["Y"] for line in lines):
        labels = [columns.cells_of(line)[9:] for line in lines if not NOT_A_WORD.match(line)]
    rows = [_row(each.standard, own) for each, own in zip(table, labels, strict=True)]
    verbs = [at for at, own in enumerate(labels) if own and _ROLESET.fullmatch(own[0])]
    phrases = _Phrases([each.standard[6] for each in table])
    found = [
        [("V", verb, verb + 1), *phrases.named(verb, *labels[verb][1:3])]
        if names
        else [("V", verb, verb + 1), *phrases.in_column(verb, [e[n : n + 1] for e in labels])]
        for n, verb in enumerate(verbs, 1)
    ]
    kept = [each for each in standard_lines(lines, names) if not DECLARED.match(each)]
    return conll2012.annotated(columns.comments_of(lines), rows, found, "conllu", kept)


def _row(cells: list[str], labels: list[str]) -> list[str]:
    """The first eight columns of CoNLL-2012."""
    number, form, lemma, upos, xpos, *_ = cells
    roleset = labels[0] if labels and _ROLESET.fullmatch(labels[0]) else "-"
    lemma = roleset.rpartition(".")[0] if lemma == "_" else lemma
    return ["-", "0", number, form or "_", _PENN.get(upos, xpos), "*", lemma or "-", roleset]


class _Phrases:
    """An argument is marked on its head, and stands for all the words below that."""

    def __init__(self, heads: list[str]) -> None:
        self._size = len(heads)
        self._tree = Dependencies([Token("", "", "")] * len(heads))
        with suppress(InputError):  # Without a tree, it is the head alone.
            tokens = [Token("", "", "", head=columns.head_of(each, 0)) for each in heads]
            self._tree = Dependencies(tokens)

    def in_column(self, verb: int, cells: list[list[str]]) -> Iterator[tuple[str, int, int]]:
        for head, cell in enumerate(cells):
            if cell and cell[0] not in ("_", "", "V"):
                yield cell[0], *self._around(head, verb)

    def named(self, verb: int, heads: str, spans: str) -> Iterator[tuple[str, int, int]]:
        for label, first, last in _ARGUMENT.findall(heads if spans == "_" else spans):
            if not 0 < int(first) <= int(last or first) <= self._size:
                raise InputError(f"the words of {label} are not in the sentence")
            start = int(first) - 1
            yield (label, start, int(last)) if last else (label, *self._around(start, verb))

    def _around(self, head: int, verb: int) -> tuple[int, int]:
        """Less the verb's own clause, if that modifies the head."""
        below = (self._tree.below([child]) for child in self._tree.children[head])
        inside = {at for each in below if verb not in each for at in each}
        first, end = head, head + 1
        while first - 1 in inside:
            first -= 1
        while end in inside:
            end += 1
        return first, end
