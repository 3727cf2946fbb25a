"""CESS and 3LB bracketed trees, with or without roles (``sn-SUJ-Arg0-AGT``, ``grup.verb-a2``)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.language import with_language
from thetamap.core.formats.treebanks.clauses import MAX_WORDS, TOO_LONG, TreebankWord, sentence_of
from thetamap.core.formats.treebanks.trees import MAX_DEPTH, TreeNode, elided, words_of
from thetamap.core.records import Sentence

# Some files of the corpus are padded with NULs.
_PIECES = re.compile(r"[()]|[^() \t\0]+")
_MAX_PIECES = 50 * MAX_WORDS
_BRACKETS = {"-Fpa-": "(", "-Fpt-": ")"}
_CATEGORY = re.compile(r"grup\.\w+|s\.a|morfema\.\w+|morf\.pron|sn|[^.*]*")
_RENAMED = {"espec": "spec", "morf.pron": "morfema.pronominal", "INC": "inc"}
_ROLE = re.compile(r"(?i)-(arg[0-5ml])(?:-([a-z]+))?")
_CLASS = re.compile(r"(?i)-([a-e]\d\d?)$")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    sentences = (_sentence(pieces, path, line) for line, pieces in _trees(path))
    return with_language(sentences, path, options.language)


def _trees(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each tree's first line, and its brackets and words. Text between trees is passed over.

    The corpus has trees with a bracket too few. Only the outermost bracket has no label, so such
    a bracket starts a new tree.
    """
    tree: list[str] = []
    start = opened = depth = 0
    for number, line in numbered_lines(path):
        for piece in _PIECES.findall(line):
            if piece == "(":
                if depth <= 0:
                    if tree:
                        yield start, tree
                    tree, start, depth = [], number, 0
                elif tree[-1] == "(" and ")" in tree[-2:]:
                    yield start, tree[:-1]
                    tree, start, depth = ["("], opened, 1
                opened, depth = number, depth + 1
                if depth > MAX_DEPTH:
                    raise InputError(f"nested deeper than the limit of {MAX_DEPTH}", path, number)
            elif piece == ")" and tree:
                depth -= 1
            elif depth <= 0:
                continue
            tree.append(piece)
            if len(tree) > _MAX_PIECES:
                raise InputError(TOO_LONG, path, start)
    if tree:
        yield start, tree


def _sentence(pieces: list[str], path: Path, line: int) -> Sentence:
    try:
        return sentence_of(words_of(_root(pieces)))
    except InputError as error:
        return Sentence("", error=str(InputError(error.cause, path.name, line)))


def _root(pieces: list[str]) -> TreeNode:
    if unclosed := pieces.count("(") - pieces.count(")"):
        raise InputError(f"this tree has too {'few' if unclosed > 0 else 'many'} closing brackets")
    # Each open bracket's own text, and the constituents that have closed inside it.
    stack: list[tuple[list[str], list[TreeNode]]] = [([], [])]
    for piece in pieces:
        if piece == "(":
            stack.append(([], []))
        elif piece == ")":
            node = _constituent(*stack.pop())
            stack[-1][1].append(node)
        else:
            stack[-1][0].append(piece)
    return stack[0][1][0]


@lru_cache(4096)
def _label(label: str) -> tuple[str, str, str, str]:
    """
    >>> _label("sn.co-SUJ-Arg0-AGT")
    ('sn.co', 'sn', 'suj', 'Arg0-AGT')
    """
    name, _, function = _CLASS.sub("", _ROLE.sub("", label)).partition("-")
    match, role = _CATEGORY.match(name), _ROLE.search(label)
    category = match[0] if match else name
    return (
        name.lower(),
        _RENAMED.get(category, category),
        function.split(".")[0].lower(),
        f"{role[1]}-{role[2] or ''}" if role else "",
    )


def _constituent(text: list[str], children: list[TreeNode]) -> TreeNode:
    label = text[0] if text else "sentence"
    tag, category, function, role = _label(label)
    node = TreeNode(category, function, role)
    if children or len(text) < 2:
        node.children = children
    elif text[1] == "*0*":
        node.word = elided()
    else:
        form, lemma = (_BRACKETS.get(each, each) for each in (text[1], text[:3][-1]))
        node.word = TreebankWord(form, lemma, tag)
        node.category = tag[:1]
    if (verb_class := _CLASS.search(label)) and (verb := _last_word(node)):
        verb.sense = verb_class[1]
    return node


def _last_word(node: TreeNode) -> TreebankWord | None:
    """The lexical verb of a verb group."""
    if node.word:
        return node.word if node.category in ("v", "a") else None
    return next(filter(None, map(_last_word, reversed(node.children))), None)
