"""Labelling Spanish and Catalan clauses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NoReturn, Self

from thetamap.core.ancora.explaining import explain_verdict
from thetamap.core.ancora.features.clause_view import ClauseView
from thetamap.core.ancora.functions import with_functions_chosen
from thetamap.core.ancora.model import FORMAT, AncoraModel, load_model, shipped_model
from thetamap.core.ancora.predicates import (
    argument_at,
    head_node,
    in_place_of,
    marginals,
    predicate_of,
    syntax_of,
)
from thetamap.core.ancora.verdicts import ClauseVerdicts, Verdict, class_verdicts, decide
from thetamap.core.archive import archive_kind
from thetamap.core.errors import InputError
from thetamap.core.labeller import Choice, Labeller
from thetamap.core.learning.ib1.explanation import VoteExplanation
from thetamap.core.progress import Progress, Waiting, silent
from thetamap.core.records import Language, Predicate, Sentence, replace
from thetamap.core.schemes import ANCORA, Scheme
from thetamap.core.settings import Settings

_BATCH = 1000
_LEAST_PROBABILITY = 1e-4
_NO_PARSER = "Spanish and Catalan need syntax: parse the text with a UD parser and give its CoNLL-U"


class AncoraLabeller(Labeller):
    scheme: ClassVar[Scheme] = ANCORA
    parses_text: ClassVar[bool] = False
    learns: ClassVar[bool] = False

    head_node = staticmethod(head_node)
    argument_at = staticmethod(argument_at)

    def __init__(self, language: Language, settings: Settings, waiting: Waiting) -> None:
        self._language, self._path = language, settings.model or shipped_model(language)

    @classmethod
    def of(cls, model: AncoraModel) -> Self:
        """With a model that is in no file."""
        labeller = cls(model.language, Settings(), lambda: None)
        labeller.model = model
        return labeller

    @staticmethod
    def reads_model(path: Path, language: Language) -> bool:
        return archive_kind(path) == FORMAT.kind and load_model(path).language == language

    @cached_property
    def model(self) -> AncoraModel:
        return load_model(self._path)

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return [replace(each, error=_NO_PARSER) for each in sentences]

    def label(self, sentences: Sequence[Sentence], progress: Progress = silent) -> list[Sentence]:
        """Sentences without a tree come back as they are."""
        if not any(map(syntax_of, sentences)):
            return list(sentences)
        labelled: list[Sentence] = []

        def report(*_: object) -> None:
            progress("Labelling", len(labelled), len(sentences))

        for start in range(0, len(sentences), _BATCH):
            labelled.extend(self._label(sentences[start : start + _BATCH], report))
        return labelled

    def refresh(self, sentence: Sentence) -> Sentence:
        return sentence

    def teach(self, lemma: str, sentences: Iterable[Sentence]) -> None:
        """Corrections reach this model only when it is trained on them."""

    def explain(self, sentence: Sentence, reading: int, predicate: Predicate) -> VoteExplanation:
        decisions = []
        for place, verdict in self._verdicts(sentence, predicate).items():
            title = f"class of {predicate.lemma}"
            if place is not None:
                argument = predicate.arguments[place]
                start, end = argument.span or (0, 0)
                title = f"{argument.slot}: {sentence.text[start:end]}"
            decisions.append(explain_verdict(verdict, place, title))
        return VoteExplanation(tuple(decisions))

    def choices(
        self,
        sentence: Sentence,
        reading: int,
        predicate: Predicate,
        argument: int | None,
        layer: str,
    ) -> list[Choice]:
        verdict = self._verdicts(sentence, predicate).get(None if layer == "class" else argument)
        ranked = Counter(marginals(verdict, layer) if verdict else {}).most_common()
        likely = {value: p for value, p in ranked if value and p >= _LEAST_PROBABILITY}
        return [
            *(Choice(value, probability, True) for value, probability in likely.items()),
            *(Choice(e, None, False) for e in self.scheme[layer].values() if e not in likely),
        ]

    def verbs(self) -> list[str]:
        return sorted(self.model.vocabulary.get("v", ()))

    def frames(self, lemma: str) -> list[tuple[str, int]]:
        return self.model.lexicon.frames(self.model.verb(lemma.lower()))

    def network(self, lemma: str) -> NoReturn:
        raise InputError("a memory-based model has no networks")

    def close(self) -> None:
        """There is no parser to stop."""

    def _label(self, sentences: Sequence[Sentence], progress: Progress) -> Iterator[Sentence]:
        sentences = [self._with_functions_chosen(sentence) for sentence in sentences]
        verdicts = iter(self._decide(sentences, progress))
        for sentence in sentences:
            if syntax := syntax_of(sentence):
                fresh = [predicate_of(sentence, syntax, next(verdicts)) for _ in syntax.clauses]
                predicates = in_place_of(sentence.parses[0].predicates, fresh)
                sentence = _with_first_reading(sentence, predicates=predicates)
            yield sentence

    def _with_functions_chosen(self, sentence: Sentence) -> Sentence:
        syntax, chooser = syntax_of(sentence), self.model.functions
        if not (syntax and chooser and syntax.format == "conllu"):
            return sentence
        syntax = with_functions_chosen(syntax, self.model.words(syntax), chooser)
        return _with_first_reading(sentence, syntax=syntax)

    def _decide(
        self, sentences: Sequence[Sentence], progress: Progress = silent, verb: int | None = None
    ) -> list[ClauseVerdicts]:
        verdicts = decide(self.model, _views(self.model, sentences, verb), progress)
        if self.model.classes is None:  # A corpus such as UD AnCora has no classes.
            shipped = load_model(shipped_model(self._language))
            classes = class_verdicts(shipped, _views(shipped, sentences, verb), progress)
            for each, verb_class in zip(verdicts, classes, strict=True):
                each.verb_class = verb_class
        return verdicts

    def _verdicts(self, sentence: Sentence, predicate: Predicate) -> dict[int | None, Verdict]:
        """By the places of the predicate's arguments, and None for its class."""
        found: dict[int | None, Verdict] = {}
        for clause in (
            [] if predicate.node is None else self._decide([sentence], verb=predicate.node)
        ):
            if clause.verb_class:
                found[None] = clause.verb_class
            by_head = {sibling.head: verdict for sibling, verdict in clause.roles}
            for place, argument in enumerate(predicate.arguments):
                if argument.node is not None and argument.node in by_head:
                    found[place] = by_head[argument.node]
        return found


def _with_first_reading(sentence: Sentence, **changes: object) -> Sentence:
    return replace(sentence, parses=(replace(sentence.parses[0], **changes), *sentence.parses[1:]))


def _views(model: AncoraModel, sentences: Sequence[Sentence], verb: int | None) -> list[ClauseView]:
    views: list[ClauseView] = []
    for syntax in filter(None, map(syntax_of, sentences)):
        words = model.words(syntax)
        views += (ClauseView(words, each) for each in syntax.clauses if verb in (None, each.verb))
    return views
