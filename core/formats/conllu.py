"""CoNLL-U, from any UD parser or treebank. Roles are ``ArgTem=arg0:agt``, as in UD AnCora."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from thetamap.core.errors import InputError
from thetamap.core.formats import ReadOptions
from thetamap.core.formats import ancora_columns as columns
from thetamap.core.formats.ancora_clauses import MAX_WORDS, Dependencies, Word, sentence_of
from thetamap.core.formats.ancora_language import with_language
from thetamap.core.formats.conllu_export import universal_rows
from thetamap.core.formats.conllu_relations import restructure
from thetamap.core.formats.conllu_tags import eagles_tag
from thetamap.core.records import Sentence
from thetamap.core.syntax import Syntax

_NAME = "conllu"
_ROLE, _CLASS = "ArgTem", "VerbClass"
_IDENTIFIER = re.compile(r"#\s*sent_id\s*=\s*(.*)")
_NOT_A_WORD = re.compile(r"#|\d+[-.]\d+\s")
_UNATTACHED = -1


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    return with_language(columns.read_blocks(path, _sentence), path, options.language)


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    for sentence, syntax in columns.with_syntax(sentences, "CoNLL-U"):
        if sentence.text:
            stream.writelines(f"{line}\n" for line in _lines(sentence, syntax))
            stream.write("\n")


def _sentence(lines: list[str]) -> Sentence:
    rows = [(at, line) for at, line in enumerate(lines) if not _NOT_A_WORD.match(line)]
    words = [_word(columns.cells_of(line), index, at) for index, (at, line) in enumerate(rows)]
    if len(words) <= MAX_WORDS:
        restructure(words)
        _attach_roles(words)
    identifier = next((match[1] for line in lines if (match := _IDENTIFIER.match(line))), "")
    return sentence_of(words, identifier, _NAME, lines)


def _word(cells: list[str], index: int, line: int) -> Word:
    if len(cells) != 10:
        raise InputError(f"{len(cells)} columns, where CoNLL-U has 10", line=line)
    number, form, lemma, upos, xpos, features, head, relation, _, misc = (c or "_" for c in cells)
    if number != str(index + 1):
        raise InputError(f"expected word number {index + 1}, not {number[:20]!r}", line=line)
    lemma = form.lower() if lemma == "_" else lemma
    tag = eagles_tag(lemma if upos in ("VERB", "AUX") else "", upos, xpos, features)
    word = Word(form, lemma, tag, columns.head_of(head, line), relation.lower())
    notes = columns.pairs_of(misc)
    word.sense = notes.get(_CLASS)
    if _ROLE in notes:
        word.roles[_UNATTACHED] = notes[_ROLE]
    return word


def _attach_roles(words: list[Word]) -> None:
    """ArgTem stands on a phrase's content word, and does not name the predicate."""
    tree = Dependencies(words)
    for index in tree.below(at for at, word in enumerate(words) if word.head is None):
        word = words[index]
        if word.head is not None and not word.outside and words[word.head].tag[:1] in ("v", "a"):
            content = words[tree.content_word(index)]
            label = content.roles.pop(_UNATTACHED, None) or word.roles.pop(_UNATTACHED, None)
            if label and word.relation != "v":
                word.roles[word.head] = label


def _lines(sentence: Sentence, syntax: Syntax) -> Iterator[str]:
    tree = Dependencies(syntax.tokens)
    notes: dict[int, list[str]] = {}
    for verb, (verb_class, roles) in columns.labelled_verbs(sentence, syntax).items():
        if verb_class:
            notes.setdefault(verb, []).append(f"{_CLASS}={verb_class}")
        for top, label in roles.items():
            note = f"{_ROLE}={label.replace('-', ':', 1)}"
            notes.setdefault(tree.content_word(top), []).insert(0, note)
    if syntax.format == _NAME:
        positions = iter(range(len(syntax.tokens)))
        for line in syntax.lines:
            if _NOT_A_WORD.match(line):
                yield line
            else:
                yield _with_notes(columns.cells_of(line), notes.get(next(positions), []))
    else:
        yield f"# sent_id = {' '.join(sentence.id.split())}"
        yield f"# text = {' '.join(sentence.text.split())}"
        for index, cells in universal_rows(syntax).items():
            yield _with_notes(cells, notes.get(index, []))


def _with_notes(cells: list[str], notes: list[str]) -> str:
    kept = [each for each in cells[9].split("|") if each.split("=")[0] not in ("_", _ROLE, _CLASS)]
    return "\t".join([*cells[:9], "|".join(kept + notes) or "_"])
