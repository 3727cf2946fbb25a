"""Raw text with whatever a corpus says about its verbs. None always means that it does not say."""

import re
from collections.abc import Sequence

from msgspec import Struct

from thetamap.core.records import Span

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES |= {"``": "“", "''": "”", "/.": ".", "/?": "?", "/-": "-"}
_JOINS_LEFT = re.compile(r"(?i)[.,;:!?%)\]}”]+|n['’]t|['’](?:s|re|ve|ll|d|m)?")


class AnnotatedFiller(Struct, frozen=True):
    spans: tuple[Span, ...]
    """The whole phrase and its continuations; or, without `propbank`, just the heads."""
    propbank: str | None = None
    role: str | None = None
    head: Span | None = None


class AnnotatedVerb(Struct, frozen=True):
    lemma: str
    """Multiwords are joined by "_"."""
    span: Span
    """Of the verb itself, without particles."""
    roleset: str | None = None
    sense: str | None = None
    """A WordNet sense key, as VerbNet writes them: ``give%2:40:00``."""
    verb_class: str | None = None
    """In VerbNet 3.4."""
    fillers: tuple[AnnotatedFiller, ...] | None = None
    """With a roleset, these are all the arguments. Without, they are only some."""


class AnnotatedText(Struct, frozen=True):
    text: str
    verbs: tuple[AnnotatedVerb, ...]
    """Main verbs only."""
    undecided: tuple[Span, ...] | None = None
    """The other words that may be main verbs. The rest are not."""


def detokenise(words: Sequence[str], hyphens: Sequence[bool]) -> tuple[str, list[Span]]:
    """Penn Treebank tokens as running text, with their places. `hyphens` join their neighbours.

    >>> detokenise(["It", "is", "n't", "re", "-", "run", "."], [n == 4 for n in range(7)])[0]
    "It isn't re-run."
    """
    text, offsets, glued = "", [], True
    for written, hyphen in zip(words, hyphens, strict=True):
        word = _ESCAPES.get(written.upper(), written)
        if not (glued or hyphen or _JOINS_LEFT.fullmatch(word)):
            text += " "
        offsets.append((len(text), len(text) + len(word)))
        text += word
        glued = hyphen or word in ("(", "[", "{", "“", "$")
    return text, offsets
