"""The Parallel Meaning Bank: short sentences with WordNet's senses and VerbNet-style roles.

A verb's `sense` is as the bank writes it, ``lose.v.06``, which WordNet turns into a key.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.files import members
from thetamap.core.formats.corpora.annotated import AnnotatedFiller, AnnotatedText, AnnotatedVerb
from thetamap.core.records import Span

_PLACE = re.compile(r"\[(\d+)\.\.\.(\d+)\]")
_SENSE = re.compile(r'"[nvar]\.\d\d"')
_ROLE = re.compile(r"[A-Z][a-z][\w-]*")
_BOUNDARIES = (".", ",", "conj")
_NOUNS = ("n", "np", "n/pp")
_BEFORE_NOUNS = ("np/n", "n/n", "np/(n/pp)", "(n/pp)/(n/pp)", "(n/n)/(n/n)")
_BEFORE_VERBS = re.compile(r"\(s(:\w+)?\\np\)[/\\]\(s(:\w+)?\\np\)")
_PREPOSITIONS = (r"((s\np)\(s\np))/np", "pp/np")


def read_clauses(path: Path, part: str) -> Iterator[AnnotatedText]:
    """The documents of ``PART.txt``, whose offsets count in the lines of ``PART.txt.raw``."""
    clauses, raw = _texts(path, f"{part}.txt", f"{part}.txt.raw")
    documents, lines = re.split(r"\n\s*\n", clauses.strip()), raw.rstrip("\n").split("\n")
    if len(documents) != len(lines):
        raise InputError(f"{part}.txt and {part}.txt.raw differ in their documents", path)
    for document, text in zip(documents, lines, strict=True):
        yield AnnotatedText(text, tuple(_verbs(document)))


def _verbs(document: str) -> Iterator[AnnotatedVerb]:
    words: dict[str, list[Span]] = defaultdict(list)
    roles = defaultdict(list)
    events = []
    for line in document.split("\n"):
        clause, _, comment = line.partition("%")
        fields = clause.split()
        places = [(int(start), int(end)) for start, end in _PLACE.findall(comment)]
        if len(fields) == 4 and _SENSE.fullmatch(fields[2]):
            words[fields[3]] += places
            if fields[2][1] == "v" and places:
                events.append((fields[1], fields[2].strip('"'), fields[3], places[0]))
        elif len(fields) == 4 and _ROLE.fullmatch(fields[1]):
            roles[fields[2]].append((fields[1], fields[3]))
    for lemma, number, event, place in events:
        fillers = (
            AnnotatedFiller(tuple(words[x]), role=role) for role, x in roles[event] if words[x]
        )
        yield AnnotatedVerb(lemma, place, sense=f"{lemma}.{number}", fillers=tuple(fillers))


class _Word(NamedTuple):
    place: Span
    category: str
    sense: str
    roles: list[str]


def read_columns(path: Path, part: str) -> Iterator[AnnotatedText]:
    """The documents of ``PART.conll``. It has no trees, so only adjacent fillers are found."""
    [content] = _texts(path, f"{part}.conll")
    for block in re.split(r"\n(?=# newdoc)", content):
        raw = re.search(r"(?m)^# raw sent = (.*)", block)
        rows = [line.split("\t") for line in block.split("\n") if not line.startswith("#")]
        if raw and (words := _located(raw[1], [row for row in rows if len(row) == 7])):
            verbs = (
                AnnotatedVerb(
                    word.sense[:-5], word.place, sense=word.sense, fillers=_fillers(words, at)
                )
                for at, word in enumerate(words)
                if ".v." in word.sense
            )
            yield AnnotatedText(raw[1], tuple(verbs))


def _located(text: str, rows: list[list[str]]) -> list[_Word]:
    words, end = [], 0
    for form, _, _, _, category, sense, roles in rows:
        first = re.split("[~ ]", form)[0]
        start = text.find(first, end)
        if start < 0:
            return []
        end = start + len(first)
        words.append(_Word((start, end), category, sense, _ROLE.findall(roles)))
    return words


def _fillers(words: list[_Word], at: int) -> tuple[AnnotatedFiller, ...]:
    found = [*_subject(words, at), *_complements(words, at)]
    return tuple(AnnotatedFiller((words[noun].place,), role=role) for noun, role in found)


def _subject(words: list[_Word], at: int) -> Iterator[tuple[int, str]]:
    """A noun that opens the clause, or a name or a pronoun just before a finite verb."""
    verb, before = words[at], at - 1
    while before >= 0 and _BEFORE_VERBS.fullmatch(words[before].category):
        before -= 1
    if before >= 0 and verb.roles and verb.category.lstrip("(").startswith("s:"):
        opening = max((n + 1 for n in range(at) if words[n].category in _BOUNDARIES), default=0)
        is_finite = words[before + 1].category.lstrip("(").startswith("s:dcl")
        if _noun(words, opening) == before or (words[before].category == "np" and is_finite):
            yield before, verb.roles[-1]


def _complements(words: list[_Word], at: int) -> Iterator[tuple[int, str]]:
    """A verb's roles are in the order of its category's arguments. A preposition has its own."""
    following, roles = at + 1, words[at].roles[:-1]
    for argument in reversed(re.findall(r"/(np|pp|pr|[s(])", words[at].category)):
        if argument == "pr":
            following += following < len(words) and words[following].category == "pr"
        elif argument == "np" and roles and (noun := _noun(words, following)) is not None:
            yield noun, roles.pop(0)
            following = noun + 1
        else:
            break
    while following < len(words) and words[following].category in _PREPOSITIONS:
        noun = _noun(words, following + 1)
        if noun is None or not words[following].roles:
            break
        yield noun, words[following].roles[0]
        following = noun + 1


def _noun(words: list[_Word], start: int) -> int | None:
    """The head of the simple noun phrase that begins at `start`."""
    for at in range(start, len(words)):
        if words[at].category in _NOUNS:
            owns = at + 1 < len(words) and words[at + 1].category.startswith("(np/")
            if not owns:
                return at
        elif words[at].category not in _BEFORE_NOUNS and not words[at].category.startswith("(np/"):
            break
    return None


def _texts(path: Path, *names: str) -> list[str]:
    files = dict(members(path, *names))
    if missing := [name for name in names if name not in files]:
        raise InputError(f"there is no {missing[0]} here", path)
    return [files[name].decode("utf-8-sig").replace("\r\n", "\n") for name in names]
