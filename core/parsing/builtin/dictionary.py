"""Which of the SEM-I's predicates a word, or a run of words, can stand for."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from thetamap.core.graph import split_predicate

_LONGEST = 5
_PREFIXES = ("un", "re", "mis", "pre", "co", "non", "out", "over", "under", "counter", "anti")
# An ending, what the stem has in its place, and the parts of speech that take it.
_ENDINGS = (
    ("s", ("",), "nv"),
    ("es", ("",), "nv"),
    ("ies", ("y",), "nv"),
    ("ed", ("", "e"), "v"),
    ("ied", ("y",), "v"),
    ("ing", ("", "e"), "v"),
    ("ying", ("ie",), "v"),
    ("er", ("", "e"), "a"),
    ("ier", ("y",), "a"),
    ("est", ("", "e"), "a"),
    ("iest", ("y",), "a"),
    ("ly", ("", "le", "l"), "a"),
    ("ily", ("y",), "a"),
    ("ally", ("",), "a"),
)
RULES = ("same", "irregular", "prefix", "phrase", *(ending for ending, _, _ in _ENDINGS))


class Candidate(NamedTuple):
    predicate: str
    part_of_speech: str
    sense: str
    """With the part of speech: ``v_up``."""
    rule: str
    """How the word comes from the lemma: one of `RULES`."""
    length: int
    """In tokens."""


@cache
def particles(sense: str) -> tuple[str, ...]:
    """The words that a verb's sense may name.

    >>> particles("v_up-with")
    ('up', 'with')
    """
    return tuple(re.split("[-+]", sense[2:])) if sense.startswith("v_") else ()


def key_of(words: str) -> str:
    """The spelling under which a lemma, or a stretch of text, is entered.

    >>> key_of("at+least"), key_of("Write-down")
    ('at least', 'write down')
    """
    return " ".join(re.split(r"[-+ ]+", words.lower())).strip() or words


class Dictionary:
    """Lemmas and irregular forms. Values are joined by spaces, which loads quickly."""

    def __init__(self, entries: dict[str, str], irregular: dict[str, str]) -> None:
        self.entries = entries
        self.irregular = irregular
        self._alone = lru_cache(20_000)(self._single)
        self._begins = {
            " ".join(words[:size]) + " "
            for words in (key.split() for key in entries if " " in key)
            for size in range(1, len(words))
        }

    def candidates(self, words: Sequence[str], position: int) -> list[Candidate]:
        """What can begin at `position` among the lower-case `words`."""
        word = words[position]
        found = list(self._alone(word))
        if (before := word + " ") in self._begins:
            for length, last in enumerate(words[position + 1 : position + _LONGEST], 2):
                if last != "-":
                    found += [
                        c._replace(rule="phrase") for c in self._look_up(before, last, length)
                    ]
                    before += last + " "
                    if before not in self._begins:
                        break
        unique: dict[str, Candidate] = {}
        for candidate in found:
            known = unique.get(candidate.predicate)
            if known is None or known.length < candidate.length:
                unique[candidate.predicate] = candidate
        return list(unique.values())

    def _single(self, word: str) -> tuple[Candidate, ...]:
        found = list(self._look_up("", word, 1))
        for prefix in _PREFIXES:
            if word.startswith(prefix) and len(word) > len(prefix) + 2:
                stems = self._look_up("", word[len(prefix) :], 1)
                found += [c._replace(rule="prefix") for c in stems if c.part_of_speech in "nva"]
        return tuple(found)

    def _look_up(self, before: str, word: str, length: int) -> Iterator[Candidate]:
        for stem, rule, allowed in self.stems(word):
            for predicate in self.entries.get(before + stem, "").split():
                _, part_of_speech, sense = split_predicate(predicate)
                if not allowed or part_of_speech in allowed:
                    yield Candidate(
                        predicate, part_of_speech, f"{part_of_speech}_{sense}", rule, length
                    )

    def stems(self, word: str) -> Iterator[tuple[str, str, str]]:
        """Each stem that the word may have, its rule, and its parts of speech if not any."""
        yield word, "same", ""
        yield from regular_stems(word)
        for entry in self.irregular.get(word, "").split():
            stem, _, allowed = entry.partition("/")
            yield stem, "irregular", allowed


def regular_stems(word: str) -> Iterator[tuple[str, str, str]]:
    for ending, replacements, allowed in _ENDINGS:
        if word.endswith(ending) and len(word) > len(ending):
            stem = word[: -len(ending)]
            for replacement in replacements:
                if len(stem + replacement) > 1:
                    yield stem + replacement, ending, allowed
            if len(stem) > 2 and stem[-1] == stem[-2] and ending[0] in "ei":
                yield stem[:-1], ending, allowed
