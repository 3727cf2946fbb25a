"""Labelling Spanish and Catalan clauses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal

from thetamap.core.ancora import labels
from thetamap.core.ancora.explaining import decision_of
from thetamap.core.ancora.features.clause_view import ClauseView
from thetamap.core.ancora.functions import with_functions_chosen
from thetamap.core.ancora.model import KIND, VERSION, AncoraModel
from thetamap.core.ancora.predicates import in_place_of, marginals, predicate_of, syntax_of
from thetamap.core.ancora.verdicts import ClauseVerdicts, Verdict, class_verdicts, decide
from thetamap.core.archive import read_archive
from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.learning.ib1.explanation import VoteExplanation
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Language, Predicate, Sentence, replace

_NAMES = {"es": "spanish", "ca": "catalan"}
_BATCH = 1000


def shipped_model(language: Language) -> Path:
    if language not in _NAMES:
        raise InputError("the memory-based models are for Spanish and Catalan")
    return resource(f"{_NAMES[language]}.model")


def model_language(path: Path) -> Language:
    with read_archive(path, KIND, VERSION) as (data, _):
        language: Language = data["language"]
        return language


def load_model(path: Path) -> AncoraModel:
    """Shared between callers, for as long as the file stays as it is."""
    return (
        _load(path.resolve(), path.stat().st_mtime_ns) if path.is_file() else AncoraModel.load(path)
    )


@lru_cache(3)
def _load(path: Path, modified: int) -> AncoraModel:
    return AncoraModel.load(path)


class AncoraLabeller:
    """Labels with the shipped model for a language, with a model file, or with a model."""

    def __init__(self, language: Language, path: Path | AncoraModel | None = None) -> None:
        self.model = (
            path if isinstance(path, AncoraModel) else load_model(path or shipped_model(language))
        )
        self._language = language

    def label(self, sentences: Sequence[Sentence], progress: Progress = silent) -> list[Sentence]:
        """Sentences without a tree come back as they are."""
        labelled: list[Sentence] = []

        def report(*_: object) -> None:
            progress("Labelling", len(labelled), len(sentences))

        for start in range(0, len(sentences), _BATCH):
            labelled.extend(self._label(sentences[start : start + _BATCH], report))
        return labelled

    def _label(self, sentences: Sequence[Sentence], progress: Progress) -> Iterator[Sentence]:
        sentences = [self._settle(sentence) for sentence in sentences]
        verdicts = iter(self._decide(sentences, progress))
        for sentence in sentences:
            if syntax := syntax_of(sentence):
                fresh = [predicate_of(sentence, syntax, next(verdicts)) for _ in syntax.clauses]
                predicates = in_place_of(sentence.parses[0].predicates, fresh)
                sentence = _with_first_reading(sentence, predicates=predicates)
            yield sentence

    def _settle(self, sentence: Sentence) -> Sentence:
        syntax, chooser = syntax_of(sentence), self.model.functions
        if not (syntax and chooser and syntax.format == "conllu"):
            return sentence
        syntax = with_functions_chosen(syntax, self.model.words(syntax), chooser)
        return _with_first_reading(sentence, syntax=syntax)

    def _decide(
        self, sentences: Sequence[Sentence], progress: Progress = silent, verb: int | None = None
    ) -> list[ClauseVerdicts]:
        verdicts = decide(self.model, _views(self.model, sentences, verb), progress)
        if self.model.classes is None:  # Its corpus had none, as UD AnCora has not.
            lender = load_model(shipped_model(self._language))
            classes = class_verdicts(lender, _views(lender, sentences, verb), progress)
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

    def explain(self, sentence: Sentence, predicate: Predicate) -> VoteExplanation:
        decisions = []
        for place, verdict in self._verdicts(sentence, predicate).items():
            title = f"class of {predicate.lemma}"
            if place is not None:
                argument = predicate.arguments[place]
                start, end = argument.span or (0, 0)
                title = f"{argument.slot}: {sentence.text[start:end]}"
            decisions.append(decision_of(verdict, place, title))
        return VoteExplanation(tuple(decisions))

    def choices(
        self,
        sentence: Sentence,
        predicate: Predicate,
        argument: int | None,
        layer: Literal["class", "role", "propbank"],
    ) -> list[tuple[str, float | None]]:
        """Every label of that layer, likeliest first. Those out of the question have None."""
        verdict = self._verdicts(sentence, predicate).get(None if layer == "class" else argument)
        likely = Counter(marginals(verdict, layer) if verdict else {}).most_common()
        ranked: dict[str, float | None] = {name: p for name, p in likely if name and p >= 1e-4}
        known = {"class": labels.CLASSES, "role": labels.ROLES, "propbank": labels.NUMBERS}[layer]
        return [*ranked.items(), *((name, None) for name in known if name not in ranked)]

    def frames(self, lemma: str) -> list[tuple[str, int]]:
        """The classes and roles that training saw a verb with, and how often."""
        return self.model.lexicon.frames(self.model.verb(lemma.lower()))


def _with_first_reading(sentence: Sentence, **changes: object) -> Sentence:
    return replace(sentence, parses=(replace(sentence.parses[0], **changes), *sentence.parses[1:]))


def _views(model: AncoraModel, sentences: Sequence[Sentence], verb: int | None) -> list[ClauseView]:
    views: list[ClauseView] = []
    for syntax in filter(None, map(syntax_of, sentences)):
        words = model.words(syntax)
        views += (ClauseView(words, each) for each in syntax.clauses if verb in (None, each.verb))
    return views
