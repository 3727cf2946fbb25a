"""The one way from sentences to labels, for the window, the command and the API alike."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.pipeline.readings import rerank
from thetamap.core.provenance import with_unaligned_decisions, without_predictions
from thetamap.core.records import Language, Predicate, Sentence, replace

if TYPE_CHECKING:
    from thetamap.core.ancora.labeller import AncoraLabeller
    from thetamap.core.english.labeller import EnglishLabeller
    from thetamap.core.learning.bayes.network import Network, NetworkExplanation
    from thetamap.core.learning.ib1.explanation import VoteExplanation as Votes
    from thetamap.core.parsing import Parser

Layer = Literal["class", "role", "propbank"]
_NO_PARSER = "Spanish and Catalan need syntax: parse the text with a UD parser and give its CoNLL-U"


@dataclass(frozen=True)
class Settings:
    model: Path | None = None
    """A user's model. It takes the place of the shipped one for its own language."""
    readings: int | None = None
    """By default: all stored readings, and one from a parser."""
    ace_grammar: Path | None = None
    ace_executable: str = "ace"
    ace_seconds: int = 60
    ace_megabytes: int = 1500
    steps: int | None = None
    """Infer by MCMC with this many steps, in place of exact inference."""
    seed: int = 0
    class_given: bool = False
    """Take annotated classes as observed."""
    threads: int | None = None
    """For the built-in parser; by default, all cores."""
    parser: Path | None = None
    """A user's model for the built-in parser."""
    rerank: bool = False
    """Order a sentence's readings by the parser's score plus the networks' evidence."""

    def __post_init__(self) -> None:
        # API users give paths as strings.
        for name in ("model", "ace_grammar", "parser"):
            if path := getattr(self, name):
                object.__setattr__(self, name, Path(path))
        if self.readings is not None and self.readings < 1:
            raise InputError("the number of readings must be at least 1")


class Choice(NamedTuple):
    value: str
    probability: float | None
    own: bool
    """Whether it is one of the verb's own classes, or of the class's own roles."""


class Engine:
    """Cheap to make: models and parsers load when they are first needed.

    `waiting` is called often while a parser or the sampler works, and may raise to stop it.
    """

    def __init__(
        self, settings: Settings | None = None, waiting: Callable[[], None] = lambda: None
    ) -> None:
        self.settings, self._waiting = settings or Settings(), waiting
        self._treebank_labellers: dict[Language, AncoraLabeller] = {}

    def label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Parse what waits for the parser, and predict every label. What annotation or people
        say is kept beside the predictions. A sentence that fails gets its `error` set."""
        results = list(map(without_predictions, sentences))
        groups: dict[tuple[Language, bool], list[int]] = defaultdict(list)
        for at, sentence in enumerate(sentences):
            if sentence.parses or not sentence.error:
                groups[sentence.language, bool(sentence.parses)].append(at)
        for (language, parsed), members in groups.items():
            batch = self._label([results[at] for at in members], language, parsed)
            for at, sentence in zip(members, batch, strict=True):
                results[at] = with_unaligned_decisions(sentence)
        return results

    def refresh(self, sentence: Sentence) -> Sentence:
        """Infer the open labels anew, given a person's decisions and what was taught."""
        return self._english.refresh(sentence) if sentence.language == "en" else sentence

    def teach(self, lemma: str, sentences: Iterable[Sentence]) -> None:
        """Replace what people have taught about a verb by their decisions in these sentences."""
        self._english.teach(lemma, (each for each in sentences if each.language == "en"))

    def choices(
        self,
        sentence: Sentence,
        reading: int,
        predicate: Predicate,
        argument: int | None,
        layer: Layer,
    ) -> list[Choice]:
        """The labels that a person may give, the verb's or the class's own first."""
        if sentence.language == "en":
            return [
                Choice(*each)
                for each in self._english.choices(sentence, reading, predicate, argument, layer)
            ]
        ranked = self._treebank(sentence.language).choices(sentence, predicate, argument, layer)
        return [Choice(value, probability, bool(probability)) for value, probability in ranked]

    def explain(
        self, sentence: Sentence, reading: int, predicate: Predicate
    ) -> "NetworkExplanation | Votes":
        """What produced a verb's labels: its network, or the neighbours that voted."""
        if sentence.language == "en":
            return self._english.explain(sentence, reading, predicate)
        return self._treebank(sentence.language).explain(sentence, predicate)

    def network(self, lemma: str) -> "Network":
        """Any English verb's network, with no sentence."""
        return self._english.model.network(lemma)

    def verbs(self) -> list[str]:
        return self._english.model.verbs()

    def frames(self, lemma: str, language: Language) -> list[tuple[str, int]]:
        """The classes and arguments that training saw with a Spanish or Catalan verb."""
        return self._treebank(language).frames(lemma)

    def check(self) -> None:
        """Refuse bad settings now, and not in the middle of a corpus."""
        self._own_model("en")

    def close(self) -> None:
        if parser := self.__dict__.pop("_parser", None):
            parser.close()

    def _label(self, sentences: list[Sentence], language: Language, parsed: bool) -> list[Sentence]:
        limit = self.settings.readings
        if language != "en":
            if not parsed:
                return [replace(each, error=_NO_PARSER) for each in sentences]
            return self._treebank(language).label(sentences)
        if parsed:
            sentences = [replace(each, parses=each.parses[:limit]) for each in sentences]
        else:
            sentences = self._parser.parse(sentences, limit or 1)
        labelled = self._english.label(sentences)
        return list(map(rerank, labelled)) if self.settings.rerank else labelled

    @cached_property
    def _english(self) -> "English":
        from thetamap.core.english.labeller import EnglishLabeller, load_model
        from thetamap.core.english.models.instances import Sampling

        steps, seed = self.settings.steps, self.settings.seed
        sampling = Sampling(steps, seed, lambda *_: self._waiting()) if steps else None
        return EnglishLabeller(
            load_model(self._own_model("en")), sampling, self.settings.class_given
        )

    @cached_property
    def _parser(self) -> "Parser":
        given = self.settings
        if given.ace_grammar:
            from thetamap.core.parsing.ace import AceParser

            limits = given.ace_seconds, given.ace_megabytes
            return AceParser(given.ace_grammar, given.ace_executable, *limits, self._waiting)
        from thetamap.core.parsing.builtin.parser import BuiltinParser

        return BuiltinParser(given.parser, given.threads, self._waiting)

    def _treebank(self, language: Language) -> "AncoraLabeller":
        from thetamap.core.ancora.labeller import AncoraLabeller

        if language not in self._treebank_labellers:
            self._treebank_labellers[language] = AncoraLabeller(language, self._own_model(language))
        return self._treebank_labellers[language]

    def _own_model(self, language: Language) -> Path | None:
        """The user's model, if it is for this language."""
        from thetamap.core.archive import archive_kind

        path = self.settings.model
        if path is None or archive_kind(path).endswith("English model"):
            return path if language == "en" else None
        from thetamap.core.ancora.labeller import model_language

        return path if model_language(path) == language else None


def shared_engine(settings: Settings) -> Engine:
    """An engine that stays loaded from one call to the next, until its model is trained anew."""
    model = settings.model
    return _engine(settings, model.stat().st_mtime_ns if model and model.exists() else 0)


@lru_cache(maxsize=1)
def _engine(settings: Settings, version: int) -> Engine:
    return Engine(settings)
