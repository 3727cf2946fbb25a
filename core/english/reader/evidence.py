"""What the reader makes of a sentence. Scores are natural logarithms of probabilities."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from thetamap.core.parsing.builtin.inventory import Scores
from thetamap.core.records import Span
from thetamap.core.tokens import TextToken, covered


class Given(NamedTuple):
    """A word that is to be read as a verb, whatever the reader thinks.

    Its arguments are read in the light of `roleset` and `verb_class`, if those are among its
    candidates. The evidence on rolesets and classes does not change.
    """

    span: Span
    roleset: str | None = None
    verb_class: str | None = None


class ArgumentPhrase(NamedTuple):
    """An argument or a modifier."""

    spans: tuple[Span, ...]
    """More than one if it is discontinuous."""
    head: Span
    propbank: str
    probability: float
    """Of the label, at the head."""


@dataclass(frozen=True)
class VerbEvidence:
    lemma: str
    """That of the likeliest roleset, so "give_up" where it is one."""
    token: int
    span: Span
    """Of the verb itself, with any hyphenated prefix."""
    particles: tuple[Span, ...]
    probability: float
    """That the word is a main verb."""
    rolesets: dict[str, float]
    """The likeliest first. `NO_LABEL` is a sense that PropBank lacks."""
    classes: dict[str, float]
    """The likeliest first, with one id for each top class. `NO_LABEL` is no class."""
    labels: Scores
    """By token and `SentenceEvidence.label_names`."""
    roles: Scores
    """By token and `SentenceEvidence.role_names`, given that the token is in an argument."""
    phrases: tuple[ArgumentPhrase, ...]
    """The best labelling in which no number is used twice."""

    @property
    def roleset(self) -> str:
        return next(iter(self.rolesets))

    @property
    def verb_class(self) -> str:
        return next(iter(self.classes))


@dataclass(frozen=True)
class SentenceEvidence:
    """A sentence that is empty, or longer than the parsers' limit, has no tokens and no verbs."""

    tokens: list[TextToken]
    vectors: Scores
    """One for each token. A verb's or a filler's is that of its head."""
    is_verb: Scores
    """Each token's probability of being a main verb."""
    verbs: tuple[VerbEvidence, ...]
    label_names: tuple[str, ...]
    """The first is `NO_LABEL`: outside any argument."""
    role_names: tuple[str, ...]

    def token_at(self, head: Span) -> int | None:
        return next(iter(covered(self.tokens, head)), None)

    def verb_at(self, span: Span) -> VerbEvidence | None:
        own = covered(self.tokens, span)
        return next((verb for verb in self.verbs if verb.token in own), None)

    def labels_at(self, verb: VerbEvidence, head: Span) -> dict[str, float]:
        """The PropBank labels of the filler with this head, the likeliest first."""
        return self._ranked(self.label_names, verb.labels, head)

    def roles_at(self, verb: VerbEvidence, head: Span) -> dict[str, float]:
        """The VerbNet roles of the filler with this head, the likeliest first."""
        return self._ranked(self.role_names, verb.roles, head)

    def _ranked(self, names: tuple[str, ...], scores: Scores, head: Span) -> dict[str, float]:
        at = self.token_at(head)
        if at is None:
            return {}
        return {names[n]: float(scores[at, n]) for n in np.argsort(-scores[at], kind="stable")}
