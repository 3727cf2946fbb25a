"""The predicates and prefixes that spell a word. The parser builds its nodes from these alone.

The dictionary offers whatever a word might come from, and the network was trained on that. It
also chooses a tag's prefix apart from its predicate, and so might read "unlocked" as *re-lock*.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from thetamap.core.graph import split_predicate
from thetamap.core.parsing.builtin.constraints import is_verb
from thetamap.core.parsing.builtin.dictionary import Candidate, key_of
from thetamap.core.parsing.builtin.inventory import Inventory, Scores
from thetamap.core.parsing.builtin.morphology import inflects, is_variant, known_verbs, letters
from thetamap.core.parsing.predicates import COLON, NON, prefix_of
from thetamap.core.tokens import TextToken

_BOUND = ("de", "dis", "e", "inter")
"""The grammar lacks these prefixes, which are no words either."""
_MOST_PREFIXES = 2


class Spelling(NamedTuple):
    candidate: Candidate
    prefixes: tuple[str, ...]


class Speller:
    def __init__(self, inventory: Inventory) -> None:
        self._dictionary, self._roles = inventory.dictionary, inventory.roles
        self._prefixes: dict[str, dict[str, dict[str, list[int]]]] = defaultdict(dict)
        """By part of speech, prefix and its predicate: the numbers of the tags that have it."""
        for number, tag in enumerate(inventory.lexical_tags):
            kind = naming_symbol(tag)[1:] if "*" in tag else ""
            for symbol in tag.split() if kind in ("n", "v", "a") else ():
                if prefix := prefix_of(symbol, NON):
                    table = self._prefixes[kind].setdefault(prefix, {})
                    table.setdefault(symbol, []).append(number)
        self._joining = {*self._prefixes["v"], *_BOUND} - {NON}
        self.verb_tags = np.array(
            [naming_symbol(tag).startswith(("*v", "/vb")) for tag in inventory.lexical_tags]
        )
        """Which of the lexical tags make their token a verb."""
        self._spelled = lru_cache(50_000)(self._spell)

    def hyphenated_prefixes(self, tokens: Sequence[TextToken]) -> list[int]:
        """Where a prefix of verbs is joined to a word by a hyphen: "co-wrote", "ad-libbed"."""
        return [
            at
            for at in range(len(tokens) - 2)
            if _is_hyphenated(tokens, at)
            and (tokens[at].form.lower() in self._joining or known_verbs(whole_word(tokens, at)[0]))
            and not (at > 1 and _is_hyphenated(tokens, at - 2))
        ]

    def spellings(
        self, tokens: Sequence[TextToken], at: int, offered: Sequence[Sequence[Candidate]]
    ) -> list[Spelling]:
        """What the words from `at` on can be, given what the dictionary `offered` for each."""
        candidates = list(offered[at])
        if _is_hyphenated(tokens, at):
            solid = tokens[at].form.lower() + tokens[at + 2].form.lower()
            # "Up-front" needs no rival in "upfront", but "re-order" has more senses than one.
            entered = [each for each in candidates if each.length == 3]
            others = [] if entered else self._dictionary.candidates([solid], 0)
            taken = {each.predicate for each in entered}
            for each in (*others, *offered[at + 2]):
                if each.length == 1 and each.predicate not in taken:
                    taken.add(each.predicate)
                    candidates.append(each._replace(rule="phrase", length=3))
        found = []
        for each in candidates:
            # The treebank has a few predicates that the SEM-I has since dropped.
            if each.predicate in self._roles:
                words = tokens[at].form
                if each.length > 1:
                    words = " ".join(token.form for token in tokens[at : at + each.length])
                if (prefixes := self._spelled(words, each.predicate)) is not None:
                    found.append(Spelling(each, prefixes))
        return found

    def with_prefixes(self, tag: str, word: str, spelling: Spelling, scores: Scores) -> str:
        """The tag with the word's prefixes in place of its own.

        Where a prefix has several predicates and the tag none of them, the tags' `scores` choose.
        """
        if not spelling.prefixes:
            return without_prefixes(tag, word)
        symbols, naming = without_prefixes(tag, word).split(), naming_symbol(tag)
        for prefix in spelling.prefixes:
            senses = self._prefixes[spelling.candidate.part_of_speech][prefix]
            ranks = [(each in tag, scores[tags].max(), each) for each, tags in senses.items()]
            symbols.append(max(ranks)[-1])
        # As in training: the surface predicates in alphabetical order, then the abstract ones.
        names = {each: spelling.candidate.predicate if each == naming else each for each in symbols}
        return " ".join(sorted(symbols, key=lambda each: (names[each][0] != "_", names[each])))

    def _spell(self, words: str, predicate: str) -> tuple[str, ...] | None:
        """The prefixes with which the predicate spells the words, or None if it does not."""
        lemma, kind, sense = split_predicate(predicate)
        written, lemma = key_of(words), letters(lemma)
        if written == lemma:
            return ()
        is_modal = sense.endswith("modal")
        splits = list(self._splits(written, kind, 0 if is_modal else _MOST_PREFIXES))
        for prefixes, rest in splits:
            if any(letters(stem) == lemma for stem in self._stems(rest, kind)):
                # "Relent" is a verb of its own, and no form of *re-lend*.
                known = known_verbs(letters(written)) if prefixes and kind == "v" else ()
                return prefixes if not known or "".join(prefixes) + lemma in known else None
        for prefixes, rest in reversed(splits):
            for stem in [rest] if is_modal else self._stems(rest, kind):
                entered = predicate in self._dictionary.entries.get(stem, "").split()
                if entered and self._stands_for(stem, predicate):
                    return prefixes
        return None

    def _splits(self, written: str, kind: str, most: int) -> Iterator[tuple[tuple[str, ...], str]]:
        yield (), written
        for prefix in self._prefixes.get(kind, ()) if most else ():
            if written.startswith(prefix) and len(rest := written[len(prefix) :].lstrip()) > 1:
                for others, stem in self._splits(rest, kind, most - 1):
                    yield (prefix, *others), stem

    def _stems(self, written: str, kind: str) -> Iterator[str]:
        before, space, last = written.rpartition(" ")
        for stem, rule, allowed in self._dictionary.stems(last):
            if (not allowed or kind in allowed) and inflects(last, stem, rule):
                yield before + space + stem

    def _stands_for(self, key: str, predicate: str) -> bool:
        """Whether to trust what the treebank taught: "isn't" is *be*, "screen" is not *scroll*."""
        lemma, kind, sense = split_predicate(predicate)
        if kind not in ("n", "v", "a") or sense.endswith("modal"):
            return True  # The grammar paraphrases function words: "why" is "for which reason".
        if not any(map(str.isalpha, key)):
            return not is_verb(predicate) or predicate == COLON
        word, lemma = letters(key), letters(lemma)
        if word.endswith(lemma) and word != lemma and not key.startswith("the "):
            return False  # A prefix would be lost.
        return is_variant(word, lemma) or not self._has_own_lemma(key, kind)

    def _has_own_lemma(self, written: str, kind: str) -> bool:
        return any(
            letters(split_predicate(predicate)[0]) == letters(stem)
            for stem in self._stems(written, kind)
            for predicate in self._dictionary.entries.get(stem, "").split()
        )


@cache
def naming_symbol(tag: str) -> str:
    """The symbol that takes its predicate from the word, if the tag has one."""
    return next((symbol for symbol in tag.split() if symbol[0] in "*/"), "")


def without_prefixes(tag: str, word: str) -> str:
    """
    >>> without_prefixes("*v _re-_a_again pron", "unwrap"), without_prefixes("*v neg", "isn't")
    ('*v pron', '*v neg')
    """
    if "-_" not in tag and not word.startswith(NON):
        return tag
    return " ".join(symbol for symbol in tag.split() if not prefix_of(symbol, word))


def whole_word(tokens: Sequence[TextToken], at: int) -> tuple[str, int]:
    """The word with all that hyphens join to it, and its length in tokens."""
    end = at
    while _is_hyphenated(tokens, end):
        end += 2
    return "".join(token.form for token in tokens[at : end + 1]).lower(), end + 1 - at


def _is_hyphenated(tokens: Sequence[TextToken], at: int) -> bool:
    if at + 2 >= len(tokens) or tokens[at + 1].form != "-":
        return False
    first, hyphen, second = tokens[at : at + 3]
    return not (hyphen.spaced or second.spaced) and (first.form + second.form).isalpha()
