"""CoNLL-U, from any UD parser or treebank. Roles are ``ArgTem=arg0:agt``, as in UD AnCora.

A label that is not annotation has its source beside it, as in ``ArgTemSource=model``.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, tee
from pathlib import Path
from typing import TextIO

from thetamap.core.errors import InputError
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.language import with_language
from thetamap.core.formats.treebanks import columns
from thetamap.core.formats.treebanks.clauses import (
    MAX_WORDS,
    Dependencies,
    TreebankWord,
    WrittenRole,
    plain,
    sentence_of,
)
from thetamap.core.formats.treebanks.conllu_export import universal_rows
from thetamap.core.formats.treebanks.conllu_relations import restructure
from thetamap.core.formats.treebanks.conllu_tags import eagles_tag
from thetamap.core.formats.treebanks.propositions import (
    DECLARED,
    NOT_A_WORD,
    english_sentence,
    standard_lines,
)
from thetamap.core.formats.treebanks.tags import is_participle
from thetamap.core.records import Sentence
from thetamap.core.syntax import Syntax

_NAME = "conllu"
_ROLE, _CLASS, _DISTANT = "ArgTem", "VerbClass", "ArgOf"
"""``ArgOf=7:arg0:agt`` is a role for word 7, which does not govern this word."""
_SOURCE = "Source"
_ERROR = "# error = "
_ID = re.compile(r"#\s*sent_id\s*=")
_VERSION_1 = {"dobj": "obj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "neg": "advmod"}
_VERSION_1 |= {"auxpass": "aux:pass", "mwe": "fixed", "name": "flat", "CONJ": "CCONJ"}
"""The relations and tags that UD has renamed. Universal Propositions 1 has them."""
_UNSTRESSED = str.maketrans("áéíóú", "aeiou")
_UNATTACHED = -1


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    """Spanish and Catalan are read as trees, and English as text."""
    names: list[str] = []

    def tree(lines: list[str]) -> Sentence:
        if declared := DECLARED.match(lines[0]):
            names[:] = declared[1].split()
        if names and "FORM" not in names:
            raise InputError("these propositions have no words: merge them with their treebank")
        return _sentence(standard_lines(lines, names))

    def text(lines: list[str]) -> Sentence:
        return english_sentence(lines, names)

    blocks, again = tee(columns.blocks(path))
    trees = (columns.converted(block, tree, path, _NAME) for block in blocks)
    for sentence, block in zip(with_language(trees, path, options.language), again, strict=True):
        if sentence.language == "en" and (not names or "FORM" in names):
            sentence = columns.converted(block, text, path, _NAME)
        yield sentence


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    identifiers = Identifiers()
    for sentence, syntax in columns.with_syntax(sentences, "CoNLL-U"):
        if syntax is None or sentence.text:
            lines = labelled_lines(sentence, syntax) if syntax else _unparsed_lines(sentence)
            stream.writelines(f"{line}\n" for line in identifiers.with_comments(sentence, lines))
            stream.write("\n")


class Identifiers:
    """UD asks that each sentence have its text, and an id that no other in the file has."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def with_comments(self, sentence: Sentence, lines: Iterable[str]) -> list[str]:
        lines = list(lines)
        comments = columns.comments_of(each for each in lines if each[0] == "#")
        own = "_".join((comments.get("sent_id") or sentence.id).split())
        prefixed = f"{re.sub(r'[/ ]+', '_', sentence.document)}-{own}"
        names = chain((own, prefixed), (f"{prefixed}-{number}" for number in count(2)))
        name = next(each for each in names if each and each not in self._taken)
        self._taken.add(name)
        at = next((at for at, line in enumerate(lines) if _ID.match(line)), None)
        if at is not None:
            lines[at] = f"# sent_id = {name}"
        else:
            text = [] if "text" in comments else [f"# text = {_running_text(lines)}"]
            lines[:0] = [f"# sent_id = {name}", *text]
        return lines


def _running_text(lines: list[str]) -> str:
    """With each contraction in the place of its words."""
    text, last = "", 0
    for cells in (columns.cells_of(line) for line in lines if line[0] != "#"):
        first, _, end = cells[0].partition("-")
        if len(cells) > 1 and first.isdecimal() and int(first) > last:
            last = int(end) if end.isdecimal() else int(first)
            text += cells[1] + ("" if "SpaceAfter=No" in cells[-1] else " ")
    return text.rstrip()


def _sentence(lines: list[str]) -> Sentence:
    rows = [(at, line) for at, line in enumerate(lines) if not NOT_A_WORD.match(line)]
    words = [_word(columns.cells_of(line), index, at) for index, (at, line) in enumerate(rows)]
    if len(words) <= MAX_WORDS:
        restructure(words)
        _attach_roles(words)
    identifier = columns.comments_of(lines).get("sent_id", "")
    kept = [each for each in lines if not (each.startswith(_ERROR) or DECLARED.match(each))]
    return sentence_of(words, identifier, _NAME, kept)


def _word(cells: list[str], index: int, line: int) -> TreebankWord:
    if len(cells) != 10:
        raise InputError(f"{len(cells)} columns, where CoNLL-U has 10", line=line)
    number, form, lemma, upos, xpos, features, head, relation, _, misc = (c or "_" for c in cells)
    if number != str(index + 1):
        raise InputError(f"expected word number {index + 1}, not {number[:20]!r}", line=line)
    lemma = form.lower() if lemma == "_" else lemma
    upos, relation = (_VERSION_1.get(each, each) for each in (upos.upper(), relation.lower()))
    is_verb, notes = upos in ("VERB", "AUX"), columns.pairs_of(misc)
    lemma = _infinitive(lemma) if is_verb else lemma
    tag = eagles_tag(lemma if is_verb else "", upos, xpos, features)
    if upos == "ADJ" and index and form.istitle() and is_participle(tag) and _CLASS not in notes:
        tag = f"{tag[:5]}0"  # Part of a name, such as Estados Unidos, and so no predicate.
    word = TreebankWord(form, lemma, tag, columns.head_of(head, line), relation)
    word.sense = notes.get(_CLASS)
    if not notes:
        return word
    word.sense_source = columns.sources_of(notes.get(_CLASS + _SOURCE, ""), line)[0]
    labels, sources = (
        columns.by_verb(notes.get(_DISTANT + ending, ""))
        | ({_UNATTACHED: notes[_ROLE + ending]} if _ROLE + ending in notes else {})
        for ending in ("", _SOURCE)
    )
    for verb in labels | sources:
        given = columns.sources_of(sources.get(verb, ""), line)
        word.roles[verb] = WrittenRole(labels.get(verb, columns.NO_ROLE), given)
    return word


def _infinitive(lemma: str) -> str:
    """spaCy's lemmas keep a verb's clitics, and the accent of its inflected form.

    >>> [_infinitive(each) for each in ("dar él", "envíar", "oír", "córrer")]
    ['dar', 'enviar', 'oír', 'córrer']
    """
    verb = plain(lemma).partition(" ")[0]
    return verb.translate(_UNSTRESSED) if verb.endswith(("ar", "ir")) else verb


def _attach_roles(words: list[TreebankWord]) -> None:
    """ArgTem stands on a phrase's content word, and does not name the predicate."""
    tree = Dependencies(words)
    for index in tree.top_down:
        word = words[index]
        if word.head is None or word.outside or word.relation == "v":
            continue
        if words[word.head].tag[:1] in ("v", "a") and (label := _take_role(index, words, tree)):
            word.roles[word.head] = label


def _take_role(top: int, words: list[TreebankWord], tree: Dependencies) -> WrittenRole | None:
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


def _unparsed_lines(sentence: Sentence) -> Iterator[str]:
    lines = columns.unparsed_lines(sentence, _NAME, 10)
    yield from (each for each in lines if each.startswith("#") and not each.startswith(_ERROR))
    yield _ERROR + " ".join((sentence.error or "").split())
    yield from (each for each in lines if not each.startswith("#"))


def labelled_lines(sentence: Sentence, syntax: Syntax) -> Iterator[str]:
    tree = Dependencies(syntax.tokens)
    if syntax.format != _NAME:
        rows = universal_rows(syntax)
        notes = _notes(sentence, syntax, tree, list(rows))
        yield from (_with_notes(cells, notes[index]) for index, cells in rows.items())
        return
    table = [columns.cells_of(line) for line in syntax.lines if not NOT_A_WORD.match(line)]
    notes = _notes(sentence, syntax, tree, range(len(table)))
    for index, name in [(at, name) for at, note in notes.items() for name in note]:
        if name.startswith(_ROLE):
            notes[_universal_head(index, syntax, table)][name] = notes[index].pop(name)
    of_nouns = {
        tree.content_word(index)
        for index, token in enumerate(syntax.tokens)
        if token.head is not None and syntax.tokens[token.head].tag[:1] == "n"
    }
    positions = count()
    for line in syntax.lines:
        if NOT_A_WORD.match(line):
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
    for verb, labelled in columns.labelled_verbs(sentence, syntax).items():
        notes[verb][_CLASS] = labelled.verb_class
        notes[verb][_CLASS + _SOURCE] = columns.spelled([labelled.source])
        for top, role in labelled.roles.items():
            note = notes[tree.content_word(top)]
            label = "" if role.label == columns.NO_ROLE else role.label.replace("-", ":", 1)
            for ending, value in ("", label), (_SOURCE, columns.spelled(role.sources)):
                if syntax.tokens[top].head == verb:
                    note[_ROLE + ending] = value
                elif value:
                    both = note.get(_DISTANT + ending), f"{written.index(verb) + 1}:{value}"
                    note[_DISTANT + ending] = ",".join(filter(None, both))
    return notes


def _with_notes(cells: list[str], notes: dict[str, str], of_noun: bool = False) -> str:
    """Labels take the place of the input's own, except a role that a noun gives."""
    names = _CLASS, _DISTANT, *([] if of_noun else [_ROLE])
    dropped = {name + ending: "" for name in names for ending in ("", _SOURCE)}
    return "\t".join([*cells[:9], columns.with_pairs(cells[9], dropped | notes)])
