"""EAGLES tags, and the attributes that AnCora XML and CoNLL-2009 spell them out with."""

from collections.abc import Mapping
from functools import lru_cache

_GENDER = {"m": "m", "f": "f", "c": "c"}
_NUMBER = {"s": "s", "p": "p", "c": "c"}
_PERSON = {"1": "1", "2": "2", "3": "3"}
_KINDS = {
    "d": "demonstrative",
    "e": "exclamative",
    "i": "indefinite",
    "n": "numeral",
    "t": "interrogative",
}
_MOODS = {
    "i": "indicative",
    "s": "subjunctive",
    "m": "imperative",
    "n": "infinitive",
    "g": "gerund",
    "p": "pastparticiple",
}
_TENSES = {"p": "present", "i": "imperfect", "f": "future", "s": "past", "c": "conditional"}
_ENTITIES = {"p": "person", "l": "location", "o": "organization", "a": "other"}
_UNUSED: tuple[str, dict[str, str]] = ("", {})
_AGREEMENT = (("gen", _GENDER), ("num", _NUMBER))

# For each part of speech, what each further letter of its tag stands for.
_POSITIONS: dict[str, tuple[tuple[str, dict[str, str]], ...]] = {
    "a": (
        ("postype", {"q": "qualificative", "o": "ordinal"}),
        _UNUSED,
        *_AGREEMENT,
        ("posfunction", {"p": "participle"}),
    ),
    "c": (("postype", {"c": "coordinating", "s": "subordinating"}),),
    "d": (
        ("postype", {**_KINDS, "a": "article", "p": "possessive"}),
        ("person", _PERSON),
        *_AGREEMENT,
    ),
    "n": (
        ("postype", {"c": "common", "p": "proper"}),
        *_AGREEMENT,
        _UNUSED,
        _UNUSED,
        ("ne", _ENTITIES),
    ),
    "p": (
        ("postype", {**_KINDS, "p": "personal", "r": "relative", "x": "possessive"}),
        ("person", _PERSON),
        *_AGREEMENT,
        ("case", {"n": "nominative", "a": "accusative", "d": "dative", "o": "oblique"}),
    ),
    "r": (("postype", {"n": "negative"}),),
    "s": (("postype", {"p": "preposition"}), ("contracted", {"c": "yes"}), *_AGREEMENT),
    "v": (
        ("postype", {"m": "main", "a": "auxiliary", "s": "semiauxiliary"}),
        ("mood", _MOODS),
        ("tense", _TENSES),
        ("person", _PERSON),
        ("num", _NUMBER),
        ("gen", _GENDER),
    ),
    "z": (("postype", {"m": "currency", "p": "percentage"}),),
}


@lru_cache(4096)
def attributes_of(tag: str) -> Mapping[str, str]:
    """
    >>> attributes_of("ncfs000")
    {'postype': 'common', 'gen': 'f', 'num': 's'}
    """
    positions = zip(_POSITIONS.get(tag[:1], ()), tag[1:], strict=False)
    return {name: values[letter] for (name, values), letter in positions if letter in values}


def tag_of(part_of_speech: str, attributes: Mapping[str, str]) -> str:
    """
    >>> tag_of("v", {"postype": "main", "mood": "gerund"})
    'vmg0000'
    """
    letters = (
        next((letter for letter, value in values.items() if value == attributes.get(name)), "0")
        for name, values in _POSITIONS.get(part_of_speech, ())
    )
    return part_of_speech + "".join(letters)


def is_participle(tag: str) -> bool:
    """Whether it is tagged as a verb or, as AnCora has it outside verb groups, an adjective."""
    return (tag[:1] == "v" and tag[2:3] == "p") or (tag[:1] == "a" and tag[5:6] == "p")
