"""CESS and 3LB bracketed trees, with or without roles (``sn-SUJ-Arg0-AGT``, ``grup.verb-a2``)."""

import re
from collections.abc import Iterator
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import MAX_LINE, open_text
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.ancora_clauses import Word, sentence_of
from thetamap.core.formats.ancora_language import with_language
from thetamap.core.formats.ancora_trees import MAX_DEPTH, Constituent, elided, words_of
from thetamap.core.records import Sentence

# The corpus is distributed in Latin-1, some files padded with NULs; editors save it as UTF-8.
_LATIN_1 = {0xDC00 + byte: byte for byte in range(128, 256)} | {0: ord(" ")}
_PIECES = re.compile(r"[()]|[^() \t\r\n]+")
_BRACKETS = {"-Fpa-": "(", "-Fpt-": ")"}
_CATEGORY = re.compile(r"grup\.\w+|s\.a|morfema\.\w+|morf\.pron|sn|[^.*]*")
_RENAMED = {"espec": "spec", "morf.pron": "morfema.pronominal", "INC": "inc"}
_ROLE = re.compile(r"(?i)-(arg[0-5ml])(?:-([a-z]+))?")
_CLASS = re.compile(r"(?i)-([a-e]\d\d?)$")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    return with_language(_sentences(path), path, options.language)


def _sentences(path: Path) -> Iterator[Sentence]:
    # Each open bracket's own text, and the constituents that have closed inside it.
    stack: list[tuple[list[str], list[Constituent]]] = []
    start = 0
    for number, piece in _pieces(path):
        if piece == "(":
            start = start if stack else number
            stack.append(([], []))
            if len(stack) > MAX_DEPTH:
                raise InputError(f"nested deeper than the limit of {MAX_DEPTH}", path, number)
        elif not stack:
            raise InputError(f"{piece[:20]!r} stands outside any tree", path, number)
        elif piece != ")":
            stack[-1][0].append(piece)
        else:
            node = _constituent(*stack.pop())
            if stack:
                stack[-1][1].append(node)
            else:
                yield _sentence(node, path, start)
    if stack:
        raise InputError("this tree is never closed", path, start)


def _pieces(path: Path) -> Iterator[tuple[int, str]]:
    with open_text(path, errors="surrogateescape") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(f"longer than the limit of {MAX_LINE:,} characters", path, number)
            for piece in _PIECES.findall(line.translate(_LATIN_1)):
                yield number, piece


def _sentence(root: Constituent, path: Path, line: int) -> Sentence:
    try:
        return sentence_of(words_of(root))
    except InputError as error:
        return Sentence("", error=str(InputError(error.cause, path.name, line)))


def _constituent(text: list[str], children: list[Constituent]) -> Constituent:
    label = text[0] if text else "sentence"
    name, _, function = _CLASS.sub("", _ROLE.sub("", label)).partition("-")
    match = _CATEGORY.match(name)
    category = match[0] if match else name
    node = Constituent(_RENAMED.get(category, category), function.split(".")[0].lower())
    if role := _ROLE.search(label):
        node.role = f"{role[1]}-{role[2] or ''}"
    if children or len(text) < 2:
        node.children = children
    elif text[1] == "*0*":
        node.word = elided()
    else:
        form, lemma = (_BRACKETS.get(each, each) for each in (text[1], text[:3][-1]))
        node.word = Word(form, lemma, name.lower())
        node.category = name[:1].lower()
    if (verb_class := _CLASS.search(label)) and (verb := _last_word(node)):
        verb.sense = verb_class[1]
    return node


def _last_word(node: Constituent) -> Word | None:
    """The lexical verb of a verb group."""
    if node.word:
        return node.word if node.category in ("v", "a") else None
    return next(filter(None, map(_last_word, reversed(node.children))), None)
