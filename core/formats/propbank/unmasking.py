"""Finding the Penn Treebank tokens of a sentence when only their tags are known."""

import re
from collections.abc import Iterator

from thetamap.core.records import Span

_QUOTE = r"""``|''|["'`“”‘’]"""
_MARKS = {
    tag: re.compile(pattern)
    for tag, pattern in {
        ",": r"[,;]|--?",
        ".": r"\.(?: ?\.){2}|[.?!]",
        ":": r"\.(?: ?\.){2}|--|[-:;–—]",
        "NFP": r"\.(?: ?\.){2}|--|[^\w\s]+",
        "``": _QUOTE,
        "''": _QUOTE,
        "-LRB-": r"[({\[]",
        "-RRB-": r"[)}\]]",
        "HYPH": r"--|[-/]",
        "$": r"[A-Z]*\$|#|[A-Za-z]+",
        "POS": r"['’][sS]?",
    }.items()
}
_CLITIC = re.compile(r"(?i)n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|%|(?<=can)not\b|(?<=gon)na\b")
_CHUNK = re.compile(r"\S+")
_WORD = re.compile(r"[&%@=*/#-]|--|['’.]?\w(?:.*[\w.'’+])?")


def unmask(text: str, tags: list[str]) -> list[Span] | None:
    """One span of `text` for each tag, or None if the text cannot be cut that way.

    >>> unmask("It isn't re-run.", ["PRP", "VBZ", "RB", "AFX", "HYPH", "VBN", "."])
    [(0, 2), (3, 5), (5, 8), (9, 11), (11, 12), (12, 15), (15, 16)]
    """
    # For each place that so many tokens can reach, the first way found to reach it.
    reached: dict[int, list[Span]] = {0: []}
    for number, tag in enumerate(tags):
        after_word = number > 0 and tags[number - 1] not in (*_MARKS, "SYM", "CC", "IN")
        following: dict[int, list[Span]] = {}
        for position, tokens in reached.items():
            for token in _candidates(text, position, tag, after_word):
                following.setdefault(token[1], [*tokens, token])
        reached = following
    return reached.get(len(text.rstrip()))


def _candidates(text: str, position: int, tag: str, after_word: bool) -> Iterator[Span]:
    chunk = _CHUNK.search(text, position)
    start = chunk.start() if chunk else position
    if tag in _MARKS:
        if mark := _MARKS[tag].match(text, start):
            yield start, mark.end()
            if mark.end() - start > 1:
                yield start, start + 1
        elif tag == "." and text[position - 1 : position] == ".":
            yield position, position  # An abbreviation's full stop also ends the sentence.
    elif chunk and start == position and after_word and tag not in ("SYM", "CC", "IN"):
        if clitic := _CLITIC.match(text, start):
            yield start, clitic.end()
    elif chunk:
        for end in range(start + 1, chunk.end() + 1):
            inside_word = text[end - 1 : end + 1].isalnum() and end < chunk.end()
            if (not inside_word or _CLITIC.match(text, end)) and _WORD.fullmatch(text, start, end):
                yield start, end
