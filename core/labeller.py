"""What a language offers the engine. `english` and `ancora` each have one implementation."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, TypeAlias

from thetamap.core.constraints import Constraint
from thetamap.core.errors import InputError
from thetamap.core.progress import Waiting
from thetamap.core.records import Argument, Language, Predicate, Sentence, Span
from thetamap.core.schemes import Scheme
from thetamap.core.settings import Settings

if TYPE_CHECKING:
    from thetamap.core.learning.bayes.network import Network, NetworkExplanation
    from thetamap.core.learning.ib1.explanation import VoteExplanation


Explanation: TypeAlias = "NetworkExplanation | VoteExplanation"
"""A verb's network, or the neighbours that voted."""


class Choice(NamedTuple):
    """A label that a person may give."""

    value: str
    probability: float | None
    own: bool
    """Whether it is one of the verb's own classes, or of the class's own roles."""


class Labeller(Protocol):
    """Cheap to make: its model and its parser load when they are first needed.

    One that has no parser and does not learn inherits `close`, `refresh` and `teach`.
    """

    scheme: ClassVar[Scheme]
    parses_text: ClassVar[bool]
    """If not, `parse` gives each sentence an error that says what to do."""
    learns: ClassVar[bool]
    """Whether decisions change its suggestions at once, through `teach` and `refresh`."""

    def __init__(self, language: Language, settings: Settings, waiting: Waiting) -> None:
        """`settings.model` is None, or a file that `reads_model`."""

    @staticmethod
    def reads_model(path: Path, language: Language) -> bool: ...

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Give plain text its readings, or else an `error`."""

    def parse_under(self, sentence: Sentence, constraints: Sequence[Constraint]) -> Sentence:
        """Give it the best reading that obeys a person's constraints, in place of any others."""
        raise InputError("only English can be parsed under constraints")

    def label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Predict every label of parsed sentences. Annotation and decisions stay beside them."""

    def refresh(self, sentence: Sentence) -> Sentence:
        """Infer the open labels anew, given a person's decisions and what was taught."""
        return sentence

    def teach(self, lemma: str, sentences: Iterable[Sentence]) -> None:
        """Replace what people have taught about a verb by their decisions in these sentences."""
        return

    def explain(self, sentence: Sentence, reading: int, predicate: Predicate) -> Explanation:
        """What produced a verb's labels."""

    def choices(
        self,
        sentence: Sentence,
        reading: int,
        predicate: Predicate,
        argument: int | None,
        layer: str,
    ) -> list[Choice]:
        """The values of one of its layers, likeliest first. The present decision does not count."""

    @staticmethod
    def head_node(sentence: Sentence, reading: int, span: Span) -> int | None:
        """The EP or token that heads some words."""

    @staticmethod
    def argument_at(sentence: Sentence, reading: int, predicate: Predicate, node: int) -> Argument:
        """An unlabelled argument for the phrase that an EP or a token heads."""

    def verbs(self) -> list[str]:
        """The lemmas that the model knows."""

    def frames(self, lemma: str) -> list[tuple[str, int]]:
        """The labels that a verb is known with, and how often."""

    def network(self, lemma: str) -> "Network":
        """A verb's network with no sentence. Raises `InputError` if the model has none."""

    def close(self) -> None:
        """Stop the parser, if it is a process."""
        return
