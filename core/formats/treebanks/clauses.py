"""From the words of any treebank to a sentence with clauses: its verbs and their siblings."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.formats.treebanks.tags import is_participle
from thetamap.core.records import (
    NO_LABEL,
    AnnotatedSpan,
    Parse,
    Proposition,
    Sentence,
    Source,
    Span,
)
from thetamap.core.syntax import (
    ARGUMENT_FUNCTIONS,
    ROLELESS_FUNCTIONS,
    Clause,
    Sibling,
    Syntax,
    Token,
)

MAX_WORDS = 2000
TOO_LONG = f"longer than the limit of {MAX_WORDS:,} words"
ELIDED = "_"
FUNCTIONS = frozenset(ARGUMENT_FUNCTIONS + ROLELESS_FUNCTIONS)
# Constituents that stand in a clause without a function. Other dependents of a verb belong to
# its verb group, or to a phrase or coordination around the clause.
_FUNCTIONLESS = frozenset(
    ["conj", "inc", "interjeccio", "morfema.pronominal", "morfema.verbal", "relatiu"]
) | {"sa", "s.a", "sadv", "sn", "sp"}
_CATEGORIES = {"s": "sp", "v": "S", "a": "sa", "r": "sadv", "c": "conj", "i": "interjeccio"}
_SEPARATORS = frozenset([",", ".", ";", ":", "-", "–", "—"])
_ROLE = re.compile(r"(?i)arg([0-5ml]?)(?:[-:](\w*))?")
_CLASS = re.compile(r"(?i)([a-e]\d\d?)(?:\..*)?")
_CONTRACTIONS = {"al": "a", "als": "a", "del": "de", "dels": "de", "pel": "per", "pels": "per"}


def plain(text: str) -> str:
    """One spelling for what editors store in several ways.

    >>> plain("l’e\\u0301s")
    "l'és"
    """
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("’", "'")


class WrittenRole(NamedTuple):
    """A number and a role as a treebank writes them, such as ``arg0-agt``, and who gave each."""

    label: str
    sources: tuple[Source, Source] = ("gold", "gold")


@dataclass(slots=True)
class TreebankWord:
    """A token while its reader is still at work on it."""

    form: str
    lemma: str
    tag: str
    head: int | None = None
    relation: str = ""
    alternatives: tuple[str, ...] = ()
    outside: bool = False
    """It depends on a verb only because that verb's clause heads a larger phrase."""
    roles: dict[int, WrittenRole] = field(default_factory=dict)
    """Its annotated role, by the position of each predicate."""
    sense: str | None = None
    """Its annotated class, or any other text if it is just marked as a predicate."""
    sense_source: Source = "gold"
    rest: int | None = None
    """The word that heads the other part, if it heads a discontinuous phrase."""

    def __post_init__(self) -> None:
        self.lemma = plain(self.lemma)


class Dependencies:
    """A tree's children and subtrees. Refuses heads that form no tree."""

    def __init__(self, tokens: Sequence[TreebankWord | Token]) -> None:
        self.tokens = tokens
        self.children: list[list[int]] = [[] for _ in tokens]
        roots = []
        for index, token in enumerate(tokens):
            if token.head is None:
                roots.append(index)
            elif 0 <= token.head < len(tokens):
                self.children[token.head].append(index)
            else:
                raise InputError(f"the head of word {index + 1} is not in the sentence")
        self.top_down = self.below(roots)
        if len(self.top_down) < len(tokens):
            raise InputError("the heads form a cycle")

    def below(self, tops: Iterable[int]) -> list[int]:
        """These tokens and all that depend on them, heads before their dependents."""
        found = list(tops)
        for index in found:
            found += self.children[index]
        return found

    def content_word(self, top: int) -> int:
        """The object, if the token is a preposition, or else the token itself."""
        while self.tokens[top].tag[:1] == "s":
            objects = [
                child
                for child in self.children[top]
                if child > top
                and self.tokens[child].form != ELIDED
                and self.tokens[child].tag[:1] not in ("f", "c")
                and self.tokens[child].relation not in ("s", "fixed")
            ]
            if not objects:
                break
            top = next((each for each in objects if self.tokens[each].tag[:1] != "r"), objects[0])
        return top


def sentence_of(
    words: Sequence[TreebankWord], identifier: str = "", format: str = "", lines: Sequence[str] = ()
) -> Sentence:
    """Raises `InputError`, without a place, if the words form no tree."""
    if len(words) > MAX_WORDS:
        raise InputError(TOO_LONG)
    tree = Dependencies(words)
    tokens, offset = [], 0
    for word in words:
        span = None if word.form == ELIDED else (offset, offset + len(word.form))
        offset = span[1] + 1 if span else offset
        tokens.append(Token(word.form, word.lemma, word.tag, span, word.head, word.relation))
    clauses = tuple(
        _clause(index, words, tokens, tree)
        for index in range(len(words))
        if _is_predicate(index, words)
    )
    syntax = Syntax(tuple(tokens), clauses, format, tuple(lines))
    return Sentence(
        identifier,
        " ".join(token.form for token in tokens if token.span),
        "es",
        parses=(Parse("treebank", syntax=syntax),),
        annotation=_annotation(clauses, words, tokens, tree),
    )


def _is_predicate(index: int, words: Sequence[TreebankWord]) -> bool:
    word = words[index]
    if word.form == ELIDED or not (word.tag[:1] == "v" or is_participle(word.tag)):
        return False
    return word.sense is not None or not _is_auxiliary(index, word)


def _is_auxiliary(index: int, word: TreebankWord) -> bool:
    if word.relation in ("infinitiu", "gerundi"):
        return word.head is not None and 0 < word.head - index <= 2
    return word.relation in ("v", "fixed", "flat")


def _clause(
    verb: int, words: Sequence[TreebankWord], tokens: Sequence[Token], tree: Dependencies
) -> Clause:
    group, siblings = [verb], []
    for top in tree.children[verb]:
        word = words[top]
        if word.outside:
            continue
        if word.relation in FUNCTIONS or word.relation in _FUNCTIONLESS:
            siblings.append(sibling_at(top, tokens, tree, word.alternatives))
        elif _is_auxiliary(top, word) or word.relation in ("s", "c"):
            group.append(top)
    return Clause(verb, tuple(sorted(group)), tuple(siblings))


def sibling_at(
    top: int, tokens: Sequence[Token], tree: Dependencies, alternatives: tuple[str, ...] = ()
) -> Sibling:
    """The phrase that a token heads."""
    word = tokens[top]
    inside = _words_below([top], tokens, tree) or [top]
    start, end = tokens[inside[0]].span, tokens[inside[-1]].span
    return Sibling(
        function=word.relation if word.relation in FUNCTIONS else "",
        category=category_of(word),
        top=top,
        head=tree.content_word(top),
        first=inside[0],
        last=inside[-1],
        span=(start[0], end[1]) if start and end else None,
        preposition=preposition_of(word.lemma) if word.tag[:1] == "s" else "",
        alternatives=alternatives,
    )


def category_of(word: TreebankWord | Token) -> str:
    """The category of the phrase that a word heads."""
    if word.relation in ("pass", "impers") or word.relation.startswith("morfema"):
        return "morfema"
    if is_participle(word.tag):
        return "S"
    return "relatiu" if word.tag[:2] == "pr" else _CATEGORIES.get(word.tag[:1], "sn")


def preposition_of(lemma: str) -> str:
    """
    >>> preposition_of("dentro_del")
    'dentro_de'
    """
    *start, last = lemma.lower().split("_")
    return "_".join([*start, _CONTRACTIONS.get(last, last)])


def _words_below(tops: list[int], tokens: Sequence[Token], tree: Dependencies) -> list[int]:
    """In order, without placeholders and without the commas that set the phrase off."""
    inside = sorted(index for index in set(tree.below(tops)) if tokens[index].span)
    kept = [at for at, index in enumerate(inside) if tokens[index].form not in _SEPARATORS]
    return inside[kept[0] : kept[-1] + 1] if kept else inside


def _runs(inside: list[int], tokens: Sequence[Token]) -> tuple[Span, ...]:
    runs: list[Span] = []
    for span in filter(None, (tokens[index].span for index in inside)):
        if runs and runs[-1][1] + 1 == span[0]:
            runs[-1] = (runs[-1][0], span[1])
        else:
            runs.append(span)
    return tuple(runs)


def _annotation(
    clauses: Sequence[Clause],
    words: Sequence[TreebankWord],
    tokens: Sequence[Token],
    tree: Dependencies,
) -> tuple[Proposition, ...]:
    arguments: dict[int, list[AnnotatedSpan]] = {clause.verb: [] for clause in clauses}
    for top, word in enumerate(words):
        for verb, (label, (source, role_source)) in word.roles.items():
            if verb in arguments and (match := _ROLE.fullmatch(label)):
                parts = [top] if word.rest is None else [top, word.rest]
                role = (match[2] or "").lower()
                unnumbered = NO_LABEL if source == "user" else None
                arguments[verb].append(
                    AnnotatedSpan(
                        _runs(_words_below(parts, tokens, tree), tokens),
                        f"ARG{match[1].upper()}" if match[1] else unnumbered,
                        NO_LABEL if role in ("", "null") else role,
                        source,
                        None if role_source == source else role_source,
                    )
                )
    propositions = []
    for verb, found in arguments.items():
        word, span = words[verb], tokens[verb].span
        match = _CLASS.fullmatch(word.sense or "")
        source = word.sense_source
        verb_class = match[1].upper() if match else NO_LABEL if source == "user" else None
        if span and (found or verb_class is not None):
            propositions.append(
                Proposition(word.lemma, span, None, verb_class, tuple(found), source)
            )
    return tuple(propositions)
