"""Labelling English readings with any of the English models."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from thetamap.core.archive import archive_kind
from thetamap.core.english import verbs as english_verbs
from thetamap.core.english.models.default.model import DefaultModel
from thetamap.core.english.models.instances import PROPBANK, Belief, Instance, Sampling
from thetamap.core.english.verbs import FoundVerb
from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.graph import read_mrs
from thetamap.core.learning.bayes.network import Network, NetworkExplanation
from thetamap.core.lexicon import verbnet
from thetamap.core.records import Label, Parse, Predicate, Sentence, replace

if TYPE_CHECKING:
    from thetamap.core.learning.ib1.explanation import VoteExplanation as Votes

SHIPPED = "english.model"


class Inferrer(Protocol):
    def infer(
        self, instances: Sequence[Instance], sampling: Sampling | None = None
    ) -> list[Belief]:
        """The posteriors of each verb's labels, given those that its instance has."""


class EnglishModel(Inferrer, Protocol):
    def explain(
        self, instance: Instance, shown: Mapping[int, int | None]
    ) -> "NetworkExplanation | Votes":
        """`shown` maps the fillers that became arguments to their positions as arguments."""

    def network(self, lemma: str) -> Network: ...

    def verbs(self) -> list[str]: ...

    def teach(self, lemma: str, instances: Sequence[Instance]) -> None:
        """Replace what people's corrections add to a verb's tables."""

    def save(self, path: Path) -> None: ...


def load_model(path: Path | None = None) -> EnglishModel:
    """The shipped model, or the English one in a file."""
    path = path or resource(SHIPPED)
    kind = archive_kind(path)
    if kind == "published English model":
        from thetamap.core.english.models.published.model import PublishedModel

        return PublishedModel.load(path)
    if kind == "memory-based English model":
        from thetamap.core.english.models.memory import MemoryModel

        return MemoryModel.load(path)
    return DefaultModel.load(path)


def label(
    model: Inferrer,
    sentences: Sequence[Sentence],
    sampling: Sampling | None = None,
    class_given: bool = False,
) -> list[Sentence]:
    """Predict every label of every reading, whatever annotation or people say of it."""
    readings = [[_reading(sentence, parse) for parse in sentence.parses] for sentence in sentences]
    verbs = [
        verb
        for found in readings
        for _, reading in found
        if isinstance(reading, list)
        for verb in reading
    ]
    instances = [Instance.unlabelled(verb.usage) for verb in verbs]
    if class_given:
        for instance, verb in zip(instances, verbs, strict=True):
            instance.verb_class = verb.record.verb_class.gold
    beliefs = iter(model.infer(instances, sampling))
    labelled = []
    for sentence, found in zip(sentences, readings, strict=True):
        parses, error = [], sentence.error
        for parse, reading in found:
            if isinstance(reading, str):
                error = reading
                continue
            own = [next(beliefs) for _ in reading]
            predicates = _with_the_rest(map(english_verbs.decide, reading, own), parse)
            evidence = round(sum(belief.evidence for belief in own), 4)
            parses.append(replace(parse, predicates=predicates, evidence=evidence))
        labelled.append(replace(sentence, parses=tuple(parses), error=error))
    return labelled


class EnglishLabeller:
    def __init__(
        self, model: EnglishModel, sampling: Sampling | None = None, class_given: bool = False
    ) -> None:
        self.model, self._sampling, self._class_given = model, sampling, class_given

    def label(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return label(self.model, sentences, self._sampling, self._class_given)

    def refresh(self, sentence: Sentence) -> Sentence:
        """Infer the open labels anew, given a person's decisions and what was taught."""
        readings = [_found(sentence.text, parse) for parse in sentence.parses]
        instances = [verb.instance(_decision) for reading in readings for verb in reading]
        beliefs = iter(self.model.infer(instances))
        parses = []
        for parse, reading in zip(sentence.parses, readings, strict=True):
            fresh = [
                english_verbs.decide(verb, next(beliefs), keep_decided=True) for verb in reading
            ]
            parses.append(replace(parse, predicates=_with_the_rest(fresh, parse)))
        return replace(sentence, parses=tuple(parses))

    def teach(self, lemma: str, sentences: Iterable[Sentence]) -> None:
        self.model.teach(
            lemma,
            [
                each
                for sentence in sentences
                for each in decided(sentence).values()
                if each.usage.lemma == lemma
            ],
        )

    def explain(
        self, sentence: Sentence, reading: int, predicate: Predicate
    ) -> "NetworkExplanation | Votes":
        found = _verb(sentence, reading, predicate)
        if found is None:
            return NetworkExplanation(self.model.network(predicate.lemma), {})
        return self.model.explain(found.instance(_decision), found.shown())

    def choices(
        self,
        sentence: Sentence,
        reading: int,
        predicate: Predicate,
        argument: int | None,
        layer: str,
    ) -> list[tuple[str, float | None, bool]]:
        """Each label with its probability, if it has one, and whether it is the verb's or the
        class's own. The decision that is being changed does not count."""
        lexicon = verbnet.load()
        chances: dict[str, float] = {}
        if found := _verb(sentence, reading, predicate):
            instance = found.instance(_decision)
            number = next((n for n, at in found.shown().items() if at == argument), None)
            if layer == "class":
                instance.verb_class = None
                labels, row = self.model.infer([instance])[0].classes
                chances = dict(zip(labels, row.tolist(), strict=True))
            elif number is not None:
                instance.verb_class = predicate.verb_class.value
                field = "roles" if layer == "role" else "propbank"
                getattr(instance, field)[number] = None
                labels, row = getattr(self.model.infer([instance])[0], field)[number]
                chances = dict(zip(labels, row.tolist(), strict=True))
        everything: Iterable[str] = PROPBANK
        own = set(PROPBANK)
        if layer == "class":
            everything, own = lexicon.classes, {*chances, *lexicon.classes_of(predicate.lemma)}
        elif layer == "role":
            known = lexicon.classes.get(predicate.verb_class.value or "")
            everything, own = lexicon.role_names, set(known.roles if known else ())
        ranked = sorted(
            filter(None, everything),
            key=lambda each: (each not in own, -chances.get(each, 0), each),
        )
        return [(each, chances.get(each) if each in own else None, each in own) for each in ranked]


@lru_cache(maxsize=2000)
def decided(sentence: Sentence, with_gold: bool = False) -> dict[int | None, Instance]:
    """The first reading's verbs that a person has given a label, by their EPs, with the labels."""
    instances = {}
    for verb in _found(sentence.text, sentence.parses[0]) if sentence.parses else []:
        instance = verb.instance(_decision)
        if verb.record.status != "rejected" and instance != Instance.unlabelled(verb.usage):
            if with_gold:
                instance = verb.instance(lambda each: each.gold if each.user is None else each.user)
            # A role is learned for a class and a label, so those that stood beside it count too.
            standing = verb.instance(lambda each: each.value)
            for number, role in enumerate(instance.roles):
                if role is not None and instance.verb_class is None:
                    instance.verb_class = standing.verb_class
                    instance.assumed |= {None}
                if role is not None and instance.propbank[number] is None:
                    instance.propbank[number] = standing.propbank[number]
                    instance.assumed |= {number}
            instance.document = f"{sentence.document} {sentence.position}"
            instance.corrected = True
            instances[verb.record.node] = instance
    return instances


def _decision(opinions: Label) -> str | None:
    return opinions.user


def _reading(sentence: Sentence, parse: Parse) -> tuple[Parse, list[FoundVerb] | str]:
    """The parse with its verbs, or with the reason that it cannot be read."""
    if parse.mrs is None:
        return parse, []
    try:
        graph = read_mrs(parse.mrs)
    except InputError as error:
        return parse, str(error)
    verbs = english_verbs.find(graph, sentence.text, parse.predicates)
    if sentence.annotation:
        english_verbs.annotate(verbs, sentence.annotation)
    return replace(parse, well_formed=parse.well_formed and graph.is_well_formed), verbs


def _found(text: str, parse: Parse) -> list[FoundVerb]:
    """The verbs of a reading that has been labelled."""
    if parse.mrs is None or not parse.predicates:
        return []
    return [
        each
        for each in english_verbs.find(read_mrs(parse.mrs), text, parse.predicates)
        if each.settled
    ]


def _verb(sentence: Sentence, reading: int, predicate: Predicate) -> FoundVerb | None:
    return next(
        iter(_found(sentence.text, replace(sentence.parses[reading], predicates=(predicate,)))),
        None,
    )


def _with_the_rest(fresh: Iterable[Predicate], parse: Parse) -> tuple[Predicate, ...]:
    """The fresh records in the places of the old ones. Those without an EP stay as they are."""
    by_node = {each.node: each for each in fresh}
    kept = [by_node.pop(each.node, each) for each in parse.predicates]
    return (*kept, *by_node.values())
