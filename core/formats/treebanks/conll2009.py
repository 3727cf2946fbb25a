"""CoNLL-2009 columns, as the shared task has them for Spanish and Catalan.

The format has no comments and no spare column, so a label that is not annotation has its source
among the predicted features: ``PredSource=model``, and ``ApredSource=7:model`` for word 7's role.
So has a class that is finer than its sense: ``PredClass=b11``.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from thetamap.core.errors import InputError
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.language import with_language
from thetamap.core.formats.treebanks import columns
from thetamap.core.formats.treebanks.clauses import TreebankWord, WrittenRole, sentence_of
from thetamap.core.formats.treebanks.tags import attributes_of, tag_of
from thetamap.core.records import Sentence
from thetamap.core.schemes.ancora import group_of
from thetamap.core.syntax import Syntax

_NAME = "conll2009"
_PFEAT, _FILLPRED, _PRED = 7, 12, 13
_CLASS, _CLASS_SOURCE, _ROLE_SOURCES = "PredClass", "PredSource", "ApredSource"
_NOTE = re.compile("Source=|PredClass=")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    return with_language(columns.read_blocks(path, _sentence, _NAME), path, options.language)


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    for sentence, syntax in columns.with_syntax(sentences, "CoNLL-2009"):
        lines = _lines(sentence, syntax) if syntax else columns.unparsed_lines(sentence, _NAME, 14)
        stream.writelines(f"{line}\n" for line in lines)
        stream.write("\n")


def _lines(sentence: Sentence, syntax: Syntax) -> Iterator[str]:
    verbs = columns.labelled_verbs(sentence, syntax)
    for index, cells in enumerate(_rows(syntax)):
        notes = {_CLASS: "", _CLASS_SOURCE: "", _ROLE_SOURCES: ""}
        if verb := verbs.get(index):
            whole = verb.verb_class.lower()
            sense = whole if verb.source == "gold" else _sense(whole)
            cells += ["Y", f"{syntax.tokens[index].lemma}.{sense or 0}"]
            notes[_CLASS] = "" if sense == whole else whole
            notes[_CLASS_SOURCE] = columns.spelled([verb.source])
        else:
            cells += ["_", "_"]
        sources = []
        for at, verb in verbs.items():
            role = verb.roles.get(index, WrittenRole(columns.NO_ROLE))
            label = f"{role.label}null" if role.label.endswith("-") else role.label
            cells.append("_" if role.label == columns.NO_ROLE else label)
            if spelled := columns.spelled(role.sources):
                sources.append(f"{at + 1}:{spelled}")
        notes[_ROLE_SOURCES] = ",".join(sources)
        cells[_PFEAT] = columns.with_pairs(cells[_PFEAT], notes)
        yield "\t".join(cells)


def _sense(verb_class: str) -> str:
    """The shared task tells classes apart within A3 alone, and its scorer compares the strings.

    >>> _sense("b11"), _sense("a32")
    ('b1', 'a32')
    """
    return verb_class if verb_class.startswith("a3") else group_of(verb_class)


def _sentence(lines: list[str]) -> Sentence:
    numbered = [(at, line) for at, line in enumerate(lines) if not line.startswith("#")]
    rows = [(at, columns.cells_of(line)) for at, line in numbered]
    verbs = [
        index for index, (_, cells) in enumerate(rows) if set(cells[_FILLPRED : _PRED + 1]) - {"_"}
    ]
    words = [_word(cells, index, at, verbs) for index, (at, cells) in enumerate(rows)]
    return sentence_of(words, format=_NAME, lines=[line for _, line in numbered])


def _word(cells: list[str], index: int, line: int, verbs: list[int]) -> TreebankWord:
    if len(cells) < _FILLPRED:
        raise InputError(f"{len(cells)} columns, where CoNLL-2009 has 12 or more", line=line)
    if cells[0] != str(index + 1):
        raise InputError(f"expected word number {index + 1}, not {cells[0][:20]!r}", line=line)
    # Each column is followed by its predicted twin, which is all that a parser's output has.
    lemma, pos, features, head, relation = (
        cells[at + (cells[at] == "_" and cells[8] == "_")] for at in range(2, 12, 2)
    )
    labels = cells[_PRED + 1 :]
    if set(labels) - {"_"} and len(labels) != len(verbs):
        raise InputError(f"{len(labels)} columns of roles for {len(verbs)} predicates", line=line)
    form = cells[1] or "_"
    word = TreebankWord(form, form if lemma == "_" else lemma, _tag(pos, features))
    word.head = columns.head_of(head, line)
    word.relation = relation if relation == "S" else relation.lower()
    notes = columns.pairs_of(cells[_PFEAT]) if _NOTE.search(cells[_PFEAT]) else {}
    sources = columns.by_verb(notes[_ROLE_SOURCES]) if _ROLE_SOURCES in notes else {}
    for verb, label in zip(verbs, labels, strict=False):
        if label != "_" or "user" in sources.get(verb, ""):
            given = columns.sources_of(sources.get(verb, ""), line)
            word.roles[verb] = WrittenRole(columns.NO_ROLE if label == "_" else label, given)
    if index in verbs:
        word.sense = "".join(cells[_PRED : _PRED + 1]).rpartition(".")[2]
        if _sense(notes.get(_CLASS, "")) == word.sense:  # Or else the sense has been corrected.
            word.sense = notes.get(_CLASS, "")
        word.sense_source = columns.sources_of(notes.get(_CLASS_SOURCE, ""), line)[0]
    return word


@lru_cache(4096)
def _tag(pos: str, features: str) -> str:
    return pos.lower() if len(pos) > 1 else tag_of(pos.lower(), columns.pairs_of(features))


def _rows(syntax: Syntax) -> Iterator[list[str]]:
    """The columns before those of the predicates."""
    if syntax.format == _NAME:
        yield from (columns.cells_of(line)[:_FILLPRED] for line in syntax.lines)
        return
    for number, token in enumerate(syntax.tokens, 1):
        features = "|".join(f"{name}={value}" for name, value in attributes_of(token.tag).items())
        head = "0" if token.head is None else str(token.head + 1)
        twins = (token.lemma, token.tag[:1], features, head, token.relation)
        cells = [str(number), token.form, *(cell for cell in twins for _ in range(2))]
        yield ["_".join(cell.split()) or "_" for cell in cells]
