"""Labelling English readings with any of the English models."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from thetamap.core.archive import archive_kind
from thetamap.core.constraints import Constraint
from thetamap.core.english.models.loading import KINDS, EnglishModel, Inferrer, load_model
from thetamap.core.english.slots import phrases
from thetamap.core.english.verbs import (
    FoundVerb,
    add_annotation,
    decide,
    decided_instances,
    find_verbs,
    labelled_verbs,
)
from thetamap.core.errors import InputError
from thetamap.core.formats.text.marks import blank_lead
from thetamap.core.graph import read_mrs
from thetamap.core.labeller import Choice, Explanation, Labeller
from thetamap.core.learning.bayes.network import Network, NetworkExplanation
from thetamap.core.learning.bayes.sampling import Sampling
from thetamap.core.lexicon import verbnet
from thetamap.core.parsing import Parser
from thetamap.core.parsing.choosing import open_parser
from thetamap.core.progress import Waiting
from thetamap.core.records import Language, Parse, Predicate, Sentence, replace
from thetamap.core.schemes import ENGLISH, Scheme
from thetamap.core.settings import Settings


class EnglishLabeller(Labeller):
    scheme: ClassVar[Scheme] = ENGLISH
    parses_text: ClassVar[bool] = True
    learns: ClassVar[bool] = True

    head_node = staticmethod(phrases.head_node)
    argument_at = staticmethod(phrases.argument_at)

    def __init__(self, language: Language, settings: Settings, waiting: Waiting) -> None:
        self._settings, self._waiting = settings, waiting
        self._parser: Parser | None = None

    @staticmethod
    def reads_model(path: Path, language: Language) -> bool:
        return archive_kind(path) in KINDS

    @cached_property
    def model(self) -> EnglishModel:
        return load_model(self._settings.model)

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        # An example's number and judgement stay in its text, but are no words of it.
        bare = [replace(each, text=blank_lead(each.text)) for each in sentences]
        parsed = self._opened_parser().parse(bare, self._settings.readings or 1)
        return [replace(new, text=old.text) for new, old in zip(parsed, sentences, strict=True)]

    def parse_under(self, sentence: Sentence, constraints: Sequence[Constraint]) -> Sentence:
        bare = replace(sentence, text=blank_lead(sentence.text))
        return replace(self._opened_parser().parse_under(bare, constraints), text=sentence.text)

    def label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        steps, seed = self._settings.steps, self._settings.seed
        sampling = Sampling(steps, seed, lambda *_: self._waiting()) if steps else None
        return label(self.model, sentences, sampling, self._settings.class_given)

    def refresh(self, sentence: Sentence) -> Sentence:
        readings = [labelled_verbs(sentence.text, parse) for parse in sentence.parses]
        beliefs = iter(self.model.infer([verb.evidence() for each in readings for verb in each]))
        parses = []
        for parse, reading in zip(sentence.parses, readings, strict=True):
            fresh = [decide(verb, next(beliefs), keep_decided=True) for verb in reading]
            parses.append(replace(parse, predicates=_in_place_of(parse.predicates, fresh)))
        return replace(sentence, parses=tuple(parses))

    def teach(self, lemma: str, sentences: Iterable[Sentence]) -> None:
        instances = (e for sentence in sentences for e in decided_instances(sentence).values())
        self.model.teach(lemma, [each for each in instances if each.usage.lemma == lemma])

    def explain(self, sentence: Sentence, reading: int, predicate: Predicate) -> Explanation:
        if found := _verb(sentence, reading, predicate):
            return self.model.explain(found.evidence(), found.shown())
        return NetworkExplanation(self.network(predicate.lemma), {})

    def choices(
        self,
        sentence: Sentence,
        reading: int,
        predicate: Predicate,
        argument: int | None,
        layer: str,
    ) -> list[Choice]:
        found = _verb(sentence, reading, predicate)
        chances = self._chances(found, argument, layer) if found else {}
        values, lexicon = self.scheme[layer].values(), verbnet.load()
        own = set(values)
        if layer == "class":
            own = {*chances, *lexicon.classes_of(predicate.lemma)}
        elif layer == "role":
            own = set(lexicon.roles_of(predicate.verb_class.value))
        ranked = sorted(values, key=lambda each: (each not in own, -chances.get(each, 0), each))
        return [Choice(e, chances.get(e) if e in own else None, e in own) for e in ranked]

    def verbs(self) -> list[str]:
        return self.model.verbs()

    def frames(self, lemma: str) -> list[tuple[str, int]]:
        classes = verbnet.load().verbs.get(lemma, {})
        return [(class_id, member.frequency) for class_id, member in classes.items()]

    def network(self, lemma: str) -> Network:
        return self.model.network(lemma)

    def close(self) -> None:
        parser, self._parser = self._parser, None
        if parser:
            parser.close()

    def _opened_parser(self) -> Parser:
        self._parser = self._parser or open_parser(self._settings, self._waiting)
        return self._parser

    def _chances(self, verb: FoundVerb, argument: int | None, layer: str) -> dict[str, float]:
        """Given all the evidence but that on this very label. An argument's class is as shown."""
        instance = verb.evidence()
        number = next((n for n, at in verb.shown().items() if at == argument), None)
        if layer == "class":
            instance.verb_class = None
            labels, row = self.model.infer([instance])[0].classes
        elif number is not None and (field := {"role": "roles", "propbank": layer}.get(layer)):
            instance.verb_class = verb.record.verb_class.value
            getattr(instance, field)[number] = None
            labels, row = getattr(self.model.infer([instance])[0], field)[number]
        else:
            return {}
        return dict(zip(labels, row.tolist(), strict=True))


def label(
    model: Inferrer,
    sentences: Sequence[Sentence],
    sampling: Sampling | None = None,
    class_given: bool = False,
) -> list[Sentence]:
    """Predict every label of every reading, whatever people have decided of it."""
    readings = [_readings(sentence, class_given) for sentence in sentences]
    verbs = (verb for found, _ in readings for _, reading in found for verb in reading)
    beliefs = iter(model.infer([verb.evidence(decisions=False) for verb in verbs], sampling))
    labelled = []
    for sentence, (found, error) in zip(sentences, readings, strict=True):
        parses = []
        for parse, reading in found:
            own = [next(beliefs) for _ in reading]
            predicates = _in_place_of(parse.predicates, map(decide, reading, own))
            evidence = round(sum(belief.evidence for belief in own), 4)
            parses.append(replace(parse, predicates=predicates, evidence=evidence))
        labelled.append(replace(sentence, parses=tuple(parses), error=error))
    return labelled


def _readings(
    sentence: Sentence, class_given: bool
) -> tuple[list[tuple[Parse, list[FoundVerb]]], str | None]:
    """Each parse that can be read, with its verbs; and the sentence's error, if any cannot."""
    readings: list[tuple[Parse, list[FoundVerb]]] = []
    error = sentence.error
    for parse in sentence.parses:
        if parse.mrs is None:
            readings.append((parse, []))
            continue
        try:
            graph = read_mrs(parse.mrs)
        except InputError as cause:
            error = str(cause)
            continue
        verbs = find_verbs(graph, sentence.text, parse.predicates)
        if sentence.annotation:
            add_annotation(verbs, sentence.annotation)
        for verb in verbs:
            is_given = class_given and verb.record.verb_class.gold is not None
            verb.record = replace(verb.record, observed=("class",) if is_given else ())
        well_formed = parse.well_formed and graph.is_well_formed
        readings.append((replace(parse, well_formed=well_formed), verbs))
    return readings, error


def _verb(sentence: Sentence, reading: int, predicate: Predicate) -> FoundVerb | None:
    alone = replace(sentence.parses[reading], predicates=(predicate,))
    return next(iter(labelled_verbs(sentence.text, alone)), None)


def _in_place_of(earlier: Iterable[Predicate], fresh: Iterable[Predicate]) -> tuple[Predicate, ...]:
    """The fresh records in the places of the earlier ones. Those without an EP stay as they are."""
    by_node = {each.node: each for each in fresh}
    kept = [by_node.pop(each.node, each) for each in earlier]
    return (*kept, *by_node.values())
