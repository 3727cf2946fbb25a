"""Labelling Spanish and Catalan clauses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NoReturn, Self

from thetamap.core.ancora.explaining import explain_verdict
from thetamap.core.ancora.features.clause_view import syntax_of
from thetamap.core.ancora.functions import with_functions_chosen
from thetamap.core.ancora.model import FORMAT, AncoraModel, load_model, shipped_model
from thetamap.core.ancora.predicates import (
    argument_at,
    head_node,
    in_place_of,
    marginals,
    predicate_of,
)
from thetamap.core.ancora.verdicts import ClauseVerdicts, Verdict, class_verdicts, decide
from thetamap.core.archive import archive_kind
from thetamap.core.errors import InputError
from thetamap.core.labeller import Choice, Labeller
from thetamap.core.learning.ib1.explanation import VoteExplanation
from thetamap.core.progress import Progress, Waiting, in_batches, silent
from thetamap.core.records import Language, Predicate, Sentence, replace, with_first_reading
from thetamap.core.schemes import ANCORA, Scheme
from thetamap.core.settings import Settings

_BATCH = 250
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
        batches = in_batches(sentences, _BATCH, "Labelling", progress)
        return [sentence for batch in batches for sentence in self._label(batch)]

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

    def _label(self, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        sentences = [self._with_functions_chosen(sentence) for sentence in sentences]
        verdicts = iter(self._decide(sentences, None))
        for sentence in sentences:
            if syntax := syntax_of(sentence):
                fresh = [predicate_of(sentence, syntax, next(verdicts)) for _ in syntax.clauses]
                predicates = in_place_of(sentence.parses[0].predicates, fresh)
                sentence = with_first_reading(sentence, predicates=predicates)
            yield sentence

    def _with_functions_chosen(self, sentence: Sentence) -> Sentence:
        syntax, chooser = syntax_of(sentence), self.model.functions
        if not (syntax and chooser and syntax.format == "conllu"):
            return sentence
        syntax = with_functions_chosen(syntax, self.model.words(syntax), chooser)
        return with_first_reading(sentence, syntax=syntax)

    def _decide(self, sentences: Sequence[Sentence], verb: int | None) -> list[ClauseVerdicts]:
        verdicts = decide(self.model, self.model.views(sentences, verb))
        if self.model.classes is None:  # A corpus such as UD AnCora has no classes.
            shipped = load_model(shipped_model(self._language))
            classes = class_verdicts(shipped, shipped.views(sentences, verb))
            for each, verb_class in zip(verdicts, classes, strict=True):
                each.verb_class = verb_class
        return verdicts

    def _verdicts(self, sentence: Sentence, predicate: Predicate) -> dict[int | None, Verdict]:
        """By the places of the predicate's arguments, and None for its class."""
        found: dict[int | None, Verdict] = {}
        if predicate.node is None:
            return found
        for clause in self._decide([sentence], predicate.node):
            if clause.verb_class:
                found[None] = clause.verb_class
            by_head = {sibling.head: verdict for sibling, verdict in clause.roles}
            for place, argument in enumerate(predicate.arguments):
                if argument.node is not None and argument.node in by_head:
                    found[place] = by_head[argument.node]
        return found
