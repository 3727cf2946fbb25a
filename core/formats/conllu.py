"""CoNLL-U, from any UD parser or treebank. Roles are ``ArgTem=arg0:agt``, as in UD AnCora."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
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
_ROLE, _CLASS, _DISTANT = "ArgTem", "VerbClass", "ArgOf"
_DISTANT_ROLE = re.compile(r"(\d{1,9}):([^,]+)")
"""``ArgOf=7:arg0:agt`` is a role for word 7, which does not govern this word."""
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
    upos = upos.upper()
    tag = eagles_tag(lemma if upos in ("VERB", "AUX") else "", upos, xpos, features)
    word = Word(form, lemma, tag, columns.head_of(head, line), relation.lower())
    notes = columns.pairs_of(misc)
    word.sense = notes.get(_CLASS)
    distant = _DISTANT_ROLE.findall(notes.get(_DISTANT, ""))
    word.roles = {int(verb) - 1: label for verb, label in distant if int(verb)}
    if _ROLE in notes:
        word.roles[_UNATTACHED] = notes[_ROLE]
    return word


def _attach_roles(words: list[Word]) -> None:
    """ArgTem stands on a phrase's content word, and does not name the predicate."""
    tree = Dependencies(words)
    for index in tree.top_down:
        word = words[index]
        if word.head is None or word.outside or word.relation == "v":
            continue
        if words[word.head].tag[:1] in ("v", "a") and (label := _take_role(index, words, tree)):
            word.roles[word.head] = label


def _take_role(top: int, words: list[Word], tree: Dependencies) -> str | None:
    """UD AnCora also has a phrase's role on its auxiliary and, in "el que ve", on its verb."""
    content = tree.content_word(top)
    is_determiner = words[content].tag[:1] == "d"
    others = (
        each
        for each in tree.children[content]
        if words[each].relation == "v" or (is_determiner and words[each].tag[:1] == "v")
    )
    labels = (words[each].roles.pop(_UNATTACHED, None) for each in (content, top, *others))
    return next(filter(None, labels), None)


def _lines(sentence: Sentence, syntax: Syntax) -> Iterator[str]:
    tree = Dependencies(syntax.tokens)
    if syntax.format != _NAME:
        yield f"# sent_id = {' '.join(sentence.id.split())}"
        yield f"# text = {' '.join(sentence.text.split())}"
        rows = universal_rows(syntax)
        notes = _notes(sentence, syntax, tree, list(rows))
        yield from (_with_notes(cells, notes[index]) for index, cells in rows.items())
        return
    table = [columns.cells_of(line) for line in syntax.lines if not _NOT_A_WORD.match(line)]
    notes = _notes(sentence, syntax, tree, range(len(table)))
    for index in [at for at, note in notes.items() if _ROLE in note]:
        notes[_universal_head(index, syntax, table)][_ROLE] = notes[index].pop(_ROLE)
    of_nouns = {
        tree.content_word(index)
        for index, token in enumerate(syntax.tokens)
        if token.head is not None and syntax.tokens[token.head].tag[:1] == "n"
    }
    positions = count()
    for line in syntax.lines:
        if _NOT_A_WORD.match(line):
            yield line
        else:
            index = next(positions)
            yield _with_notes(table[index], notes[index], index in of_nouns)


def _universal_head(index: int, syntax: Syntax, table: list[list[str]]) -> int:
    """A periphrasis is headed by its last verb here, and in the file by its first."""
    group = next((each.group for each in syntax.clauses if each.verb == index), ())
    while (head := int(table[index][6]) - 1) in group:
        index = head
    return index


def _notes(
    sentence: Sentence, syntax: Syntax, tree: Dependencies, written: Sequence[int]
) -> defaultdict[int, dict[str, str]]:
    """The labels that go in each token's last column."""
    notes: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for verb, (verb_class, roles) in columns.labelled_verbs(sentence, syntax).items():
        if verb_class:
            notes[verb][_CLASS] = verb_class
        for top, label in roles.items():
            note, role = notes[tree.content_word(top)], label.replace("-", ":", 1)
            if syntax.tokens[top].head == verb:
                note[_ROLE] = role
            else:
                distant = f"{written.index(verb) + 1}:{role}"
                note[_DISTANT] = ",".join(filter(None, (note.get(_DISTANT), distant)))
    return notes


def _with_notes(cells: list[str], notes: dict[str, str], of_noun: bool = False) -> str:
    """Labels take the place of the input's own, except a role that a noun gives."""
    dropped = {"", "_", _CLASS, _DISTANT, *notes, *([] if of_noun else [_ROLE])}
    kept = [each for each in cells[9].split("|") if each.partition("=")[0] not in dropped]
    added = [f"{name}={value}" for name, value in sorted(notes.items())]
    return "\t".join([*cells[:9], "|".join(kept + added) or "_"])
