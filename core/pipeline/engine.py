"""The one way from sentences to labels, for the window, the command and the API alike."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from pkgutil import resolve_name

from thetamap.core.constraints import Constraint
from thetamap.core.errors import InputError
from thetamap.core.labeller import Choice, Explanation, Labeller
from thetamap.core.pipeline.readings import rerank
from thetamap.core.progress import Waiting
from thetamap.core.provenance import with_unaligned_decisions, without_predictions
from thetamap.core.records import Language, Predicate, Sentence, replace
from thetamap.core.settings import Settings

_LABELLERS: dict[Language, str] = {
    "en": "thetamap.core.english.labeller:EnglishLabeller",
    "es": "thetamap.core.ancora.labeller:AncoraLabeller",
    "ca": "thetamap.core.ancora.labeller:AncoraLabeller",
}


@cache
def labeller_class(language: Language) -> type[Labeller]:
    """For what needs no model: the scheme, `learns`, `parses_text`, and making arguments."""
    found: type[Labeller] = resolve_name(_LABELLERS[language])
    return found


class Engine:
    """Hands each sentence to its language's `Labeller`. Cheap to make.

    `waiting` is called often while a parser or the sampler works, and may raise to stop it.
    """

    def __init__(self, settings: Settings | None = None, waiting: Waiting = lambda: None) -> None:
        self.settings, self._waiting = settings or Settings(), waiting
        self._labellers: dict[Language, Labeller] = {}

    def labeller(self, language: Language) -> Labeller:
        """With the user's model if that is for this language, and else with the shipped one."""
        if language not in self._labellers:
            settings = self.settings
            if settings.model and _language_of(settings.model) != language:
                settings = dataclasses.replace(settings, model=None)
            made = labeller_class(language)(language, settings, self._waiting)
            self._labellers.setdefault(language, made)  # Another thread may have been faster.
        return self._labellers[language]

    def label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Parse what waits for the parser, and predict every label. What annotation or people
        say is kept beside the predictions. A sentence that fails gets its `error` set."""
        results = list(map(without_predictions, sentences))
        groups: dict[tuple[Language, bool], list[int]] = defaultdict(list)
        for at, sentence in enumerate(sentences):
            if sentence.parses or not sentence.error:
                groups[sentence.language, bool(sentence.parses)].append(at)
        for (language, parsed), members in groups.items():
            labeller, batch = self.labeller(language), [results[at] for at in members]
            if parsed:
                batch = [replace(e, parses=e.parses[: self.settings.readings]) for e in batch]
            else:
                batch = labeller.parse(batch)
            for at, sentence in zip(members, labeller.label(batch), strict=True):
                ordered = rerank(sentence) if self.settings.rerank else sentence
                results[at] = with_unaligned_decisions(ordered)
        return results

    def label_under(self, sentence: Sentence, constraints: Sequence[Constraint]) -> Sentence:
        """Parse the text anew as a person's constraints say, and label that one reading.

        Raises `NoSuchReading`, or another `ThetamapError` if they cannot be tried.
        """
        parsed = self.labeller(sentence.language).parse_under(sentence, constraints)
        return self.label([parsed])[0]

    def refresh(self, sentence: Sentence) -> Sentence:
        return self.labeller(sentence.language).refresh(sentence)

    def teach(self, lemma: str, sentences: Iterable[Sentence]) -> None:
        """Each language learns from its own sentences, and forgets its earlier ones."""
        examples = list(sentences)
        for language in {*self._labellers, *(each.language for each in examples)}:
            self.labeller(language).teach(lemma, [e for e in examples if e.language == language])

    def choices(
        self,
        sentence: Sentence,
        reading: int,
        predicate: Predicate,
        argument: int | None,
        layer: str,
    ) -> list[Choice]:
        labeller = self.labeller(sentence.language)
        return labeller.choices(sentence, reading, predicate, argument, layer)

    def explain(self, sentence: Sentence, reading: int, predicate: Predicate) -> Explanation:
        return self.labeller(sentence.language).explain(sentence, reading, predicate)

    def check(self) -> None:
        """Refuse bad settings now, and not in the middle of a corpus."""
        if self.settings.model:
            _language_of(self.settings.model)

    def close(self) -> None:
        for labeller in list(self._labellers.values()):
            labeller.close()


def shared_engine(settings: Settings) -> Engine:
    """An engine that stays loaded from one call to the next, until its model is trained anew."""
    model = settings.model
    return _engine(settings, model.stat().st_mtime_ns if model and model.exists() else 0)


@lru_cache(maxsize=1)
def _engine(settings: Settings, modified: int) -> Engine:
    return Engine(settings)


def _language_of(model: Path) -> Language:
    from thetamap.core.archive import archive_kind

    for language in _LABELLERS:
        if labeller_class(language).reads_model(model, language):
            return language
    raise InputError(f"this file holds a {archive_kind(model)}, not a model that labels", model)
