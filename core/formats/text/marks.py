"""What stands in a text and is no part of its sentences: emphasis, footnote marks, numbering."""

import re
from itertools import pairwise, starmap

_MAY_HAVE_MARKS = re.compile(r"[_*\[¹²³⁰-⁹]")
_EMPHASIS = re.compile(
    r"(?<![\w*])(\*{1,3})(?=[^\s*])([^*]{1,1000}+)(?<=[^\s(])\1(?![\w*])"
    r"|(?<!\w)(_{1,3})(?=[^\s_])([^_]{1,1000}+)(?<=\S)\3(?![^\W_]{0,30}+_)"
)
_LINK = re.compile(r"!?\[([^\[\]]{1,500}+)\]\((?:https?:|www\.|[#./])[^()\s]{1,2000}+\)")
_FOOTNOTE = re.compile(
    r"(?<=\S)\[(?:\d{1,3}(?:[,–-] ?\d{1,3}){0,9}|\^\w{1,20}|(?:note|nb) \d{1,3}|citation needed)\]"
    r"|(?<=[.,;:!?”\"\]])\[[a-z]\]"
    r"|(?:(?<=[.,;:!?”\")])|(?<=[a-z]{4}))[¹²³⁰⁴-⁹]++"
)
_NUMBER = r"(?:\d{1,3}[a-z]?['′’]?|[a-z]|[ivx]{2,4})"
_LEAD = re.compile(
    rf"\s*(?:(?:\({_NUMBER}\)|\[{_NUMBER}\]|(?!(?:p|v)\.){_NUMBER}[.)]|[-*•–>]|#{{1,6}})\s+){{0,3}}"
    r"(?:\(?[*?#%✓]{1,3}\)?(?:\s*(?=[A-Z“\"\[])|(?=[a-z])))?"
)
_BROKEN = re.compile(r"(-?)([^\W\d_]{1,30})[-‐]$")
_REST = re.compile(r"[^\W\d_]*")
# WordNet's table has only nouns and verbs. These start or end compounds too.
_IN_COMPOUNDS = {"self", "non", "ex", "all", "old", "new", "than", "to", "of", "looking", "like"}


def without_marks(text: str) -> str:
    """
    >>> without_marks("She _broke_ the **vase**.[2]")
    'She broke the vase.'
    """
    if not _MAY_HAVE_MARKS.search(text):
        return text
    text = _FOOTNOTE.sub("", _LINK.sub(r"\1", text))
    count = 1
    while count:  # Emphasis nests.
        text, count = _EMPHASIS.subn(lambda match: match[2] or match[4], text)
    return text


def lead_of(sentence: str) -> str:
    """An example's number, letter and judgement, or a list's bullet.

    >>> lead_of("(1) a. *John donated Mary the money.")
    '(1) a. *'
    """
    match = _LEAD.match(sentence)
    return match[0] if match and match.end() < len(sentence) else ""


def blank_lead(sentence: str) -> str:
    """With spaces in the place of its lead, so that offsets hold."""
    size = len(lead_of(sentence))
    return " " * size + sentence[size:]


def is_broken(line: str, following: str) -> bool:
    """Whether a word runs on from the one line to the next."""
    return line[-1] == "\xad" or (
        line[-1] in "-‐" and following[0].islower() and line[-2:-1].isalpha()
    )


def unwrapped(lines: list[str]) -> str:
    """The lines of a paragraph as one. A word broken between two keeps only a hyphen of its own.

    >>> unwrapped(["It de-", "stroyed a well-", "known pier"])
    'It destroyed a well-known pier'
    """
    return "".join([*starmap(_continued, pairwise(lines)), lines[-1]])


def _continued(line: str, following: str) -> str:
    if line[-1:] == "\xad":
        return line[:-1]
    if line[-1:] not in ("-", "‐") or not (broken := _BROKEN.search(line[-40:])):
        return f"{line} "
    from thetamap.core.lexicon import wordnet

    rest = match[0] if (match := _REST.match(following)) else ""
    after, first, knows = following[len(rest) :], broken[2].lower(), wordnet.load().knows
    if rest in ("and", "or") and after.startswith(" "):
        return f"{line} "  # Pre- and post-war.
    is_compound = (
        broken[1]
        or after.startswith("-")
        or all(e in _IN_COMPOUNDS or (len(e) > 3 and knows(e)) for e in (first, rest))
    )
    return line if not rest.islower() or (is_compound and not knows(first + rest)) else line[:-1]
