"""Catalan words as a Spanish model knows them: from a glossary, or as cognates."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache, partial

from thetamap.core.ancora.features.clause_view import function_of
from thetamap.core.ancora.features.lemmas import infinitives, plain_lemma
from thetamap.core.ancora.features.lexicon import Lexicon
from thetamap.core.formats.treebanks.clauses import preposition_of
from thetamap.core.formats.treebanks.tags import attributes_of, is_participle
from thetamap.core.syntax import Clause, Sibling, Syntax, Token

_LIKENESS = 0.84
_LONGEST_WORD = 40
_BEFORE_INFINITIVE = {"per": "para", "en": "al"}
# Regular differences between the two languages' spelling, applied to both.
_SOUNDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[ds]ad$|tat$|tad$|dat$", "t"),
        (r"(?:mient|ment)[oe]?$", "ment"),
        (r"(?<=[cstxgn])ion$", "io"),
        (r"it?zar$", "isar"),
        (r"(?:ecer|eixer|er|ir|re)$", "r"),
        (r"(?<=[aiu])do$", "t"),
        (r"atge$|aje$", "aj"),
        (r"(?<=...)[oe]$", ""),
        (r"l·l|ll", "l"),
        (r"ny", "n"),
        (r"ue", "o"),
        (r"ie", "e"),
        (r"ç|ss|z|c(?=[ei])", "s"),
        (r"qu(?=[ao])", "cu"),
        (r"t[jg]|i?x|g(?=[ei])", "j"),
        (r"v", "b"),
        (r"mm", "nm"),
    )
]


def cognate_key(lemma: str) -> str:
    """What cognates have in common.

    >>> cognate_key("organització") == cognate_key("organización")
    True
    >>> cognate_key("porta") == cognate_key("puerta")
    True
    """
    letters = unicodedata.normalize("NFD", lemma.replace("ç", "s").replace("itz", "iz"))
    word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    for pattern, replacement in _SOUNDS:
        word = pattern.sub(replacement, word)
    return word


def read_glossary(text: str) -> dict[str, dict[str, str]]:
    """
    >>> read_glossary("[v]\\nfer:hacer dir:decir")
    {'v': {'fer': 'hacer', 'dir': 'decir'}}
    """
    _, *sections = re.split(r"(?m)^\[(\w)\]$", text)
    return {
        part: dict(pair.split(":") for pair in pairs.split())
        for part, pairs in zip(sections[::2], sections[1::2], strict=True)
    }


class Translator:
    """`vocabulary` has the Spanish lemmas of each part of speech, commonest first."""

    def __init__(
        self,
        glossary: Mapping[str, Mapping[str, str]],
        vocabulary: Mapping[str, Sequence[str]],
        lexicon: Lexicon,
    ) -> None:
        self._glossary, self._vocabulary, self._lexicon = glossary, vocabulary, lexicon
        self.translate = lru_cache(2**16)(self._translate)

    def lemmas(self, syntax: Syntax) -> list[str]:
        lemmas = list(map(self._lemma, syntax.tokens))
        for clause in syntax.clauses:
            for sibling in clause.siblings:
                if sibling.preposition:
                    lemmas[sibling.top] = self._preposition(syntax, clause, sibling, lemmas)
        return lemmas

    def _preposition(
        self, syntax: Syntax, clause: Clause, sibling: Sibling, lemmas: Sequence[str]
    ) -> str:
        """Three common prepositions each do the work of two Spanish ones."""
        own, after = sibling.preposition, sibling.top + 1
        if own == "per" and lemmas[after : after + 1] in (["a"], ["al"]):
            return "para"
        if attributes_of(syntax.tokens[sibling.head].tag).get("mood") == "infinitive":
            return _BEFORE_INFINITIVE.get(own, lemmas[sibling.top])
        if own == "a" and function_of(sibling) == "cc":
            marks = partial(self._lexicon.marks, lemmas[clause.verb])
            possible = ("cc", *sibling.alternatives)
            if marks("cc", "en") >= sum(marks(function, "a") for function in possible):
                return "en"
        return lemmas[sibling.top]

    def _lemma(self, token: Token) -> str:
        if token.tag[:1] == "a" and is_participle(token.tag):
            guesses = list(infinitives(token.lemma.lower()))
            listed = (guess for guess in guesses if guess in self._glossary.get("v", {}))
            found = (self.translate(guess, "v") for guess in (*listed, *guesses))
            return next(filter(None, found), token.lemma.lower())
        lemma = plain_lemma(token, ())
        if token.tag[:1] == "s":
            return self.translate(preposition_of(lemma), "s") or lemma
        return lemma if token.tag[:2] == "np" else self.translate(lemma, token.tag[:1]) or lemma

    @cached_property
    def _known(self) -> dict[str, frozenset[str]]:
        return {part: frozenset(lemmas) for part, lemmas in self._vocabulary.items()}

    @cached_property
    def _cognate_keys(self) -> dict[tuple[str, str], dict[str, str]]:
        """By part of speech and first letter."""
        table: dict[tuple[str, str], dict[str, str]] = {}
        for part, lemmas in self._vocabulary.items():
            for lemma in lemmas:
                key = cognate_key(lemma)
                table.setdefault((part, key[:1]), {}).setdefault(key, lemma)
        return table

    def _translate(self, lemma: str, part: str) -> str | None:
        if listed := self._glossary.get(part, {}).get(lemma):
            return listed
        if lemma in self._known.get(part, ()):
            return lemma
        if part not in self._vocabulary or len(lemma) > _LONGEST_WORD:
            return None
        key = cognate_key(lemma)
        candidates = self._cognate_keys.get((part, key[:1]), {})
        close = [key] if key in candidates else get_close_matches(key, candidates, 1, _LIKENESS)
        return candidates[close[0]] if close else None
