"""Comparing two wordings of a sentence, word by word."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from difflib import SequenceMatcher
from functools import lru_cache

from thetamap.core.errors import InputError
from thetamap.core.graph import read_mrs, split_predicate
from thetamap.core.records import Sentence, Span

ALIKE = 0.8
"""The share of words that a sentence keeps, or of letters that a word keeps, if it is the same."""
_MAX_TOKENS = 2000
_PLAIN = str.maketrans("‘’“”–—", "''\"\"--")
_TOKEN = re.compile(r"[\w\u0300-\u036f]+|\S")


def fold(text: str) -> str:
    """Text as it is compared and searched.

    >>> fold("Don’t  CAFE\\u0301")
    "don't café"
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return " ".join(text.casefold().split())


def display_text(sentence: Sentence) -> str:
    """The text, or the lemmas of an MRS that came without any."""
    if sentence.text or not sentence.parses:
        return sentence.text
    try:
        eps = read_mrs(sentence.parses[0].mrs or "").eps
    except InputError:
        return ""
    named = (ep for ep in eps if ep.constant or ep.predicate.startswith("_"))
    return " ".join(ep.constant or split_predicate(ep.predicate)[0] for ep in named)


class Rewording:
    """Where the words of one text are in another. A word whose spelling was mended is the same.

    >>> change = Rewording("She hit it with a hamer.", "She then hit it with a hammer.")
    >>> change.words((18, 23)), change.likeness > ALIKE
    ((23, 29), True)
    >>> Rewording("She broke the vase.", "She broke the news.").words((14, 18)) is None
    True
    """

    def __init__(self, old: str, new: str) -> None:
        self._old, old_forms = _tokens(old)
        self._new, new_forms = _tokens(new)
        self._starts = [start for start, _ in self._old]
        self._pairs = _paired(old_forms, new_forms)
        words = sum(form[0].isalnum() for form in (*old_forms, *new_forms))
        kept = sum(old_forms[at][0].isalnum() for at in self._pairs)
        self.likeness = 2 * kept / words if words else 0.0
        """The share of the words of both that have a counterpart."""

    def words(self, span: Span) -> Span | None:
        """The new place of a verb or a head, if both its ends are still there."""
        start, end = self._offset(span[0], False), self._offset(span[1], True)
        return None if start is None or end is None else (start, end)

    def phrase(self, span: Span) -> Span | None:
        """The new place of a phrase, from the first to the last of its words that are left."""
        if exact := self.words(span):
            return exact
        inside = range(bisect_left(self._starts, span[0]), bisect_left(self._starts, span[1]))
        left = [self._new[self._pairs[at]] for at in inside if at in self._pairs]
        return (left[0][0], left[-1][1]) if left else None

    def _offset(self, offset: int, is_end: bool) -> int | None:
        at = bisect_right(self._starts, offset - is_end) - 1
        if at not in self._pairs:
            return None
        old, new = self._old[at], self._new[self._pairs[at]]
        if offset >= old[1]:
            return new[1] if is_end else None
        return min(new[0] + offset - old[0], new[1])


rewording = lru_cache(maxsize=64)(Rewording)


def _tokens(text: str) -> tuple[list[Span], list[str]]:
    matches = list(_TOKEN.finditer(text[: 50 * _MAX_TOKENS]))[:_MAX_TOKENS]
    return [each.span() for each in matches], [fold(each[0]) or each[0] for each in matches]


def _paired(old: list[str], new: list[str]) -> dict[int, int]:
    pairs: dict[int, int] = {}
    for kind, *ends in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        ours, theirs = range(*ends[:2]), range(*ends[2:])
        if kind == "equal":
            pairs.update(zip(ours, theirs, strict=True))
        elif len(ours) * len(theirs) <= 100:
            for at in ours:
                for other in theirs:
                    if _is_respelling(old[at], new[other]):
                        pairs[at], theirs = other, range(other + 1, theirs.stop)
                        break
    return pairs


def _is_respelling(old: str, new: str) -> bool:
    """
    >>> _is_respelling("hamer", "hammer"), _is_respelling("teh", "the")
    (True, True)
    >>> _is_respelling("vase", "case"), _is_respelling("he", "she")
    (False, False)
    """
    if not (old.isalpha() and new.isalpha()) or max(len(old), len(new)) > 50:
        return False
    if len(old) == len(new):  # Another letter mostly makes another word, but two swapped do not.
        differing = [at for at in range(len(old)) if old[at] != new[at]]
        if len(differing) == 2 and differing[1] - differing[0] == 1 and sorted(old) == sorted(new):
            return True
    ratio = SequenceMatcher(None, old, new).ratio()
    return max(len(old), len(new)) > 3 and ratio > ALIKE
