"""CoNLL-2012-style columns: a word on each line, and a bracketed column for each verb.

A label may carry a VerbNet role or class as SemLink writes them, ``(ARG0=Agent*`` and
``(V=break-45.1*)``, and who gave it, ``(ARG0=Agent:user*``. Writing is in `conll2012_writer`.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast, get_args

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.corpora.annotated import detokenise
from thetamap.core.formats.keys import Key
from thetamap.core.formats.propbank.conll2012_writer import write
from thetamap.core.records import (
    NO_LABEL,
    AnnotatedSpan,
    Language,
    Proposition,
    Sentence,
    Source,
    Span,
    replace,
)
from thetamap.core.syntax import Syntax, Token

__all__ = ["annotated", "read", "spans", "write"]

MAX_WORDS = 2000

Brackets = list[tuple[str, int, int]]

_WORD, _TAG, _LEMMA, _ROLESET, _FIRST_PROPOSITION = 3, 4, 6, 7, 8
_CELL = re.compile(r"((?:\([^()*]+)*)(?:\*|(?<=[^)])(?=\)))(\)*)")
_VERB = re.compile(r"\([Vv][*=:()]")
_COMMENT = re.compile(r"#\s*(\w+)\s*=\s?(.*)")
_MISSING = {"", "-", "_", "NF", "IN", "null", "None"}


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for line, comments, rows in _blocks(path):
        if rows[0][_WORD] == "[WORD]":
            raise InputError("its words are masked, so it can only annotate a profile", path, line)
        try:
            sentence = _sentence(comments, rows)
        except InputError as error:
            sentence = replace(annotated({}, rows, []), error=f"line {line}: {error}")
            sentence = replace(sentence, id=comments.get("sent_id", ""))
        try:
            yield _with_class_names(sentence)
        except InputError as error:
            raise InputError(error.cause, path, line) from None


def spans(column: Sequence[str]) -> Brackets:
    """Each label of a bracketed column with its first token and its end, in order of opening.

    >>> spans(["(ARG0*", "*)", "(V)", "*"])
    [('ARG0', 0, 2), ('V', 2, 3)]
    """
    found: Brackets = []
    unclosed: list[int] = []
    for token, cell in enumerate(column):
        if cell == "*":
            continue
        match = _CELL.fullmatch(cell)
        if not match:
            raise InputError(f"“{cell}” is not a bracketed label")
        for label in match[1].split("(")[1:]:
            unclosed.append(len(found))
            found.append((label, token, token))
        for _ in match[2]:
            if not unclosed:
                raise InputError(f"the bracket at word {token} closes nothing")
            index = unclosed.pop()
            found[index] = (*found[index][:2], token + 1)
    if unclosed:
        raise InputError(f"the bracket of {found[unclosed[-1]][0]} is never closed")
    return found


def _blocks(path: Path) -> Iterator[tuple[int, dict[str, str], list[list[str]]]]:
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    first = 0
    for number, line in numbered_lines(path):
        line = line.lstrip(" \t")
        cells = [] if line.startswith("#") else line.split()
        if cells and (len(cells) < _FIRST_PROPOSITION or not cells[2].isdecimal()):
            cause = "expected document, part, word number, word, tag, tree, lemma and roleset"
            raise InputError(cause, path, number)
        # Word numbers tell the sentences apart, so blank lines may be missing or doubled.
        if rows and (line.startswith("#") or (cells and int(cells[2]) <= int(rows[-1][2]))):
            yield first, comments, rows
            comments, rows = {}, []
        if cells:
            first = first if rows else number
            rows.append(cells)
            if len(rows) > MAX_WORDS:
                raise InputError(f"more than the limit of {MAX_WORDS:,} words", path, first)
        elif comment := _COMMENT.fullmatch(line):
            comments[comment[1].lower()] = comment[2]
    if rows:
        yield first, comments, rows


def _sentence(comments: dict[str, str], rows: list[list[str]]) -> Sentence:
    if len({len(row) for row in rows}) > 1:
        raise InputError("the lines of this sentence differ in their number of columns")
    columns = list(zip(*rows, strict=True))[_FIRST_PROPOSITION:]
    found = [spans(column) for column in columns if any(map(_VERB.search, column))]
    return annotated(comments, rows, list(_with_own_verbs(found, rows)))


def _with_own_verbs(columns: list[Brackets], rows: list[list[str]]) -> Iterator[Brackets]:
    """Some files mark coordinated verbs in each other's columns. The nth has the nth verb."""
    marked = sorted({each for column in columns for each in column if _VERB.match(f"({each[0]}*")})
    verbs = sorted({first for _, first, _ in marked})
    if len(verbs) != len(columns):  # A particle may be marked too, and it has no lemma.
        verbs = [at for at in verbs if rows[at][_LEMMA] != "-"]
    for number, column in enumerate(columns):
        own = verbs[number] if len(verbs) == len(columns) else None
        yield sorted(column, key=lambda each: not (each in marked and each[1] == own))


def annotated(
    comments: dict[str, str],
    rows: list[list[str]],
    columns: list[Brackets],
    format: str = "",
    lines: Sequence[str] = (),
) -> Sentence:
    """From the words' first eight cells, and each verb's `spans`. `lines` are kept."""
    try:
        given = json.loads(comments["text_json"]) if "text_json" in comments else None
        key = Key.parse(comments["key"].strip()) if "key" in comments else Key("", 0)
    except ValueError:
        raise InputError("the comments above this sentence are damaged") from None
    text, offsets = _locate(str(given or comments.get("text", "")), rows) or _detokenise(rows)
    stated = comments.get("source", "gold").strip()
    # In CoNLL-U, that comment may just as well name a book.
    source = "gold" if format and stated not in get_args(Source) else _source(stated)
    propositions = (_proposition(column, rows, offsets, source) for column in columns)
    language = comments.get("language", "").strip()
    words = (
        Token(e[_WORD], e[_LEMMA], e[_TAG], span) for e, span in zip(rows, offsets, strict=True)
    )
    return Sentence(
        comments.get("sent_id", "").strip(),
        text,
        cast(Language, language) if language in get_args(Language) else "en",
        key.document,
        key.position,
        annotation=tuple(filter(None, propositions)),
        unread=Syntax(tuple(words), format=format, lines=tuple(lines)),
    )


def _with_class_names(sentence: Sentence) -> Sentence:
    """A class may be given by its number. One of VerbNet 3.4 is refused."""
    if sentence.language != "en" or not any(each.verb_class for each in sentence.annotation):
        return sentence
    from thetamap.core.lexicon import verbnet

    lexicon = verbnet.load()

    def named(given: str | None) -> str | None:
        if not given or (found := lexicon.find(given)):
            return given and found
        is_later = verbnet.number_of(given) in map(verbnet.number_of, lexicon.later_classes)
        return lexicon.resolve(given) if is_later else given

    renamed = (replace(each, verb_class=named(each.verb_class)) for each in sentence.annotation)
    return replace(sentence, annotation=tuple(renamed))


def _proposition(
    column: Brackets, rows: list[list[str]], offsets: list[Span], default: Source
) -> Proposition | None:
    verb: Proposition | None = None
    arguments: list[AnnotatedSpan] = []
    for label, first, end in column:
        left, _, right = label.partition("=")
        (written, source), (second, second_source) = _marked(left, default), _marked(right, default)
        name = re.sub(r"\bA(?=\d|M\b|L\b)", "ARG", (written or "").upper()).removesuffix("-DSP")
        span = offsets[first][0], offsets[end - 1][1]
        if name == "V" and not verb:
            at = next((at for at in range(first, end) if rows[at][_LEMMA] != "-"), first)
            if rows[at][_TAG].upper().startswith(("NN", "JJ")):
                return None
            lemma = rows[at][_WORD].lower() if rows[at][_LEMMA] == "-" else rows[at][_LEMMA]
            sense = rows[at][_ROLESET]
            is_missing = sense in _MISSING or sense.endswith(".XX")
            roleset = None if is_missing else sense if "." in sense else f"{lemma}.{sense}"
            verb = Proposition(lemma, offsets[at], roleset, second, source=second_source)
        elif name not in ("V", "C-V") and not name.startswith(("R-", "LINK")):
            plain = name.removeprefix("C-")
            earlier = [at for at, each in enumerate(arguments) if each.propbank == plain]
            if name != plain and earlier:
                whole = arguments[earlier[-1]]
                arguments[earlier[-1]] = replace(whole, spans=(*whole.spans, span))
            else:
                other = second_source if second is not None and second_source != source else None
                arguments.append(AnnotatedSpan((span,), written and plain, second, source, other))
    return verb and replace(verb, arguments=tuple(arguments))


def _marked(text: str, default: Source) -> tuple[str | None, Source]:
    """A label and its source. A missing one with a source says that there is no label."""
    value, _, source = text.partition(":")
    if source:
        return NO_LABEL if value in _MISSING else value, _source(source)
    return None if value in _MISSING else value, default


def _source(text: str) -> Source:
    if text.lower() not in get_args(Source):
        raise InputError(f"the source “{text}” is not model, gold or user")
    return cast(Source, text.lower())


def _locate(text: str, rows: list[list[str]]) -> tuple[str, list[Span]] | None:
    """Where each word is in the text of the comment, if they all are."""
    offsets, end = [], 0
    for row in rows:
        start = text.find(row[_WORD], end)
        if start < 0:
            return None
        end = start + len(row[_WORD])
        offsets.append((start, end))
    return text, offsets


def _detokenise(rows: list[list[str]]) -> tuple[str, list[Span]]:
    """Penn Treebank tokens as running text, which is what parsers expect."""
    return detokenise([row[_WORD] for row in rows], [row[_TAG] == "HYPH" for row in rows])
