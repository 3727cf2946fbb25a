"""A clause as its features see it."""

import re
from collections.abc import Sequence

from thetamap.core.formats.treebanks.clauses import plain, preposition_of
from thetamap.core.formats.treebanks.tags import attributes_of, is_participle
from thetamap.core.records import Proposition, Sentence
from thetamap.core.syntax import Clause, Sibling, Syntax

ABSENT = "-"
# CESS marks some adjuncts as of place or time. AnCora does not, so features do not.
_PLAIN_FUNCTIONS = {"ccl": "cc", "cct": "cc", "neg": "mod", "": ABSENT}
_ENCLITICS = re.compile(r"(?:[aeiáéí]r|ndo)(se|me|te|nos|os)?(l[aeo])?s?(?:_|$)")
_ENCLITIC_FUNCTIONS = {"lo": "cd", "la": "cd", "le": "ci"}


def syntax_of(sentence: Sentence) -> Syntax | None:
    return sentence.parses[0].syntax if sentence.parses else None


def propositions_of(sentence: Sentence) -> dict[int, Proposition]:
    """Its annotation, by where each verb starts."""
    return {each.span[0]: each for each in sentence.annotation}


def function_of(sibling: Sibling) -> str:
    return _PLAIN_FUNCTIONS.get(sibling.function, sibling.function)


class SentenceWords:
    """A sentence's words. `lemmas` are the model's own: translated, if it is transferred."""

    def __init__(self, syntax: Syntax, lemmas: Sequence[str]) -> None:
        self.tokens, self.lemmas, self.format = syntax.tokens, lemmas, syntax.format
        self.children: list[list[int]] = [[] for _ in lemmas]
        for index, token in enumerate(self.tokens):
            if token.head is not None and token.span:
                self.children[token.head].append(index)

    def form(self, index: int | None) -> str:
        return ABSENT if index is None else plain(self.tokens[index].form).lower()

    def lemma(self, index: int | None) -> str:
        return ABSENT if index is None else self.lemmas[index]

    def pos(self, index: int | None) -> str:
        return ABSENT if index is None else self.tokens[index].tag[:1] or ABSENT

    def kind(self, index: int | None) -> str:
        """Its part of speech with its type or, for a verb, with its mood."""
        if index is None:
            return ABSENT
        tag = self.tokens[index].tag
        if is_participle(tag):
            return "participle"
        if tag[:1] == "v":
            return self.attribute(index, "mood")
        return f"{tag[:1]}.{attributes_of(tag).get('postype', '')}"

    def attribute(self, index: int | None, name: str) -> str:
        return ABSENT if index is None else attributes_of(self.tokens[index].tag).get(name, ABSENT)

    def enclitics(self, index: int) -> list[str]:
        """The pronouns that AnCora leaves joined to an infinitive or a gerund: dár-se-lo."""
        if self.kind(index) not in ("infinitive", "gerund"):
            return []
        match = _ENCLITICS.search(self.form(index))
        return list(filter(None, match.groups())) if match else []

    def preposition(self, sibling: Sibling | None) -> str:
        if sibling is None or not sibling.preposition:
            return ABSENT
        return preposition_of(self.lemmas[sibling.top])

    def starting(self, sibling: Sibling | None, first: int, count: int) -> list[int | None]:
        """So many tokens of a sibling from that one on, with None past its end."""
        end = sibling.last if sibling else -1
        return [index if index <= end else None for index in range(first, first + count)]

    def dependent(self, head: int, parts_of_speech: str) -> int | None:
        """A word's first dependent of these parts of speech."""
        found = (each for each in self.children[head] if self.pos(each) in parts_of_speech)
        return next(found, None)


class ClauseView:
    """Elided siblings are left out of `siblings`, since most formats do not have them."""

    def __init__(self, words: SentenceWords, clause: Clause) -> None:
        self.words, self.clause, self.verb = words, clause, clause.verb
        self.lemma, self.span = words.lemmas[clause.verb], words.tokens[clause.verb].span
        self.siblings = [each for each in clause.siblings if each.span]
        self.functions = [function_of(each) for each in self.siblings]
        self.places = {each.top: place for place, each in enumerate(self.siblings)}
        self.first_with = dict(zip(self.functions[::-1], self.siblings[::-1], strict=True))
        self.after = [each for each in self.siblings if each.top > clause.verb]
        self.auxiliaries = [words.lemmas[each] for each in clause.group if each != clause.verb]
        self.enclitics = [each for word in clause.group for each in words.enclitics(word)]
        self.present = {*self.functions, *map(_ENCLITIC_FUNCTIONS.get, self.enclitics)}
        """The functions of the siblings, and of the pronouns that are joined to the verb."""
        self.pronominal = "se" in self.enclitics or any(
            each.category == "morfema" and not each.function
            for each in self.siblings
            if not words.form(each.top).endswith("hi")  # Catalan "hi ha" is no pronominal verb.
        )
        self.voice = self._voice()

    def _voice(self) -> str:
        if "pass" in self.first_with:
            return "se-passive"
        if "impers" in self.first_with:
            return "impersonal"
        if is_participle(self.words.tokens[self.verb].tag):
            if not self.auxiliaries:
                return "participle"
            if self.auxiliaries[-1] not in ("haber", "haver"):
                return "passive"
        return "pronominal" if self.pronominal else "active"

    def annotation(self, sentence: Sentence) -> Proposition | None:
        """What its sentence's annotation says of its verb."""
        return propositions_of(sentence).get(self.span[0]) if self.span else None

    def side(self, sibling: Sibling | None) -> str:
        if sibling is None:
            return ABSENT
        return "before" if sibling.top < self.verb else "after"

    def sibling(self, place: int) -> Sibling | None:
        return self.siblings[place] if 0 <= place < len(self.siblings) else None

    def head_of(self, function: str) -> int | None:
        sibling = self.first_with.get(function)
        return sibling.head if sibling else None

    def referent(self, head: int | None) -> int | None:
        """The word itself or, for a relative pronoun, the noun that its clause modifies."""
        governor = self.words.tokens[self.verb].head
        if self.words.kind(head) == "p.relative" and self.words.pos(governor) in "nw":
            return governor
        return head

    def marker(self, sibling: Sibling) -> str:
        """The preposition that opens a sibling, or the conjunction that opens a clause."""
        words = self.words
        if sibling.preposition or words.pos(sibling.head) != "v":
            return words.preposition(sibling)
        opens = words.tokens[sibling.first].tag[:2] in ("cs", "pr", "rg", "pt")
        return words.lemma(sibling.first) if opens else ABSENT
