"""Annotated text, tied to the tokens that the reader sees."""

from typing import NamedTuple

from thetamap.core.formats.corpora.annotated import AnnotatedText, AnnotatedVerb
from thetamap.core.tokens import TextToken, covered, tokenize

_LONGEST = 90


class Example(NamedTuple):
    tokens: list[TextToken]
    words: list[str]
    """In lower case."""
    verbs: dict[int, AnnotatedVerb]
    """By token. That of "co-wrote" is "wrote"."""
    undecided: list[int]
    """The tokens that may or may not be verbs."""


def anchor(sentence: AnnotatedText) -> Example | None:
    """None if it has nothing to teach, or is too long to be worth its time."""
    tokens = tokenize(sentence.text)
    verbs = {own[-1]: verb for verb in sentence.verbs if (own := covered(tokens, verb.span))}
    if not 0 < len(tokens) <= _LONGEST or not (verbs or sentence.undecided is not None):
        return None
    undecided = list(range(len(tokens)))
    if sentence.undecided is not None:
        undecided = [at for span in sentence.undecided for at in covered(tokens, span)]
    return Example(tokens, [token.form.lower() for token in tokens], verbs, undecided)
