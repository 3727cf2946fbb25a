"""CoNLL-2009 columns, as the shared task has them for Spanish and Catalan."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from thetamap.core.errors import InputError
from thetamap.core.formats import ReadOptions
from thetamap.core.formats import ancora_columns as columns
from thetamap.core.formats.ancora_clauses import Word, sentence_of
from thetamap.core.formats.ancora_language import with_language
from thetamap.core.formats.ancora_tags import attributes_of, tag_of
from thetamap.core.records import Sentence
from thetamap.core.syntax import Syntax

_NAME = "conll2009"
_FILLPRED, _PRED = 12, 13


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    return with_language(columns.read_blocks(path, _sentence), path, options.language)


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    for sentence, syntax in columns.with_syntax(sentences, "CoNLL-2009"):
        verbs = columns.labelled_verbs(sentence, syntax)
        for index, cells in enumerate(_rows(syntax)):
            if index in verbs:
                cells += ["Y", f"{syntax.tokens[index].lemma}.{verbs[index][0].lower() or 0}"]
            else:
                cells += ["_", "_"]
            labels = (roles.get(index, "_") for _, roles in verbs.values())
            cells += (f"{label}null" if label.endswith("-") else label for label in labels)
            stream.write("\t".join(cells) + "\n")
        stream.write("\n")


def _sentence(lines: list[str]) -> Sentence:
    numbered = [(at, line) for at, line in enumerate(lines) if not line.startswith("#")]
    rows = [(at, columns.cells_of(line)) for at, line in numbered]
    verbs = [
        index for index, (_, cells) in enumerate(rows) if set(cells[_FILLPRED : _PRED + 1]) - {"_"}
    ]
    words = [_word(cells, index, at, verbs) for index, (at, cells) in enumerate(rows)]
    return sentence_of(words, format=_NAME, lines=[line for _, line in numbered])


def _word(cells: list[str], index: int, line: int, verbs: list[int]) -> Word:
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
    word = Word(form, form if lemma == "_" else lemma, _tag(pos, features))
    word.head = columns.head_of(head, line)
    word.relation = relation if relation == "S" else relation.lower()
    word.roles = {verb: label for verb, label in zip(verbs, labels, strict=False) if label != "_"}
    if index in verbs:
        word.sense = "".join(cells[_PRED : _PRED + 1]).rpartition(".")[2]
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
