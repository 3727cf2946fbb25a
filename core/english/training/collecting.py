"""From annotated or corrected sentences to training instances, with a report on the alignment."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import get_args

from thetamap.core.english.models.instances import Instance
from thetamap.core.english.slots import alignment
from thetamap.core.english.slots.alignment import Alignment, Method
from thetamap.core.english.slots.extract import Verb, extract
from thetamap.core.english.slots.usage import Filler, Usage, describe
from thetamap.core.english.verbs import decided_instances
from thetamap.core.errors import InputError
from thetamap.core.graph import read_mrs
from thetamap.core.progress import Progress, silent
from thetamap.core.provenance import without_predictions
from thetamap.core.records import NO_LABEL, Proposition, Sentence

_METHODS: tuple[Method, ...] = get_args(Method)
_TITLES = {"heads": "by heads", "published": "as published"}
_ALIGNED = ""
"""The outcome that is no reason for failing."""
_ARTICLE_LENGTH = 20
"""In sentences, roughly."""


@dataclass
class TrainingData:
    """The instances of one method of alignment, and how both methods fared."""

    instances: list[Instance] = field(default_factory=list)
    sentences: int = 0
    extends: bool = False
    """Whether the instances were added to the shipped model."""
    outcomes: dict[Method, Counter[str]] = field(
        default_factory=lambda: {method: Counter() for method in _METHODS}
    )
    """How many annotated verbs aligned, and how many failed for each reason."""

    def rows(self) -> list[tuple[str, int]]:
        rows = [("Sentences", self.sentences)]
        if annotated := self.outcomes["heads"].total():
            rows.append(("Annotated verbs", annotated))
            for method, outcomes in self.outcomes.items():
                rows.append((f"Aligned {_TITLES[method]}", outcomes[_ALIGNED]))
                rows += [(f"  not, as {why}", n) for why, n in outcomes.most_common() if why]
        if corrected := sum(each.corrected for each in self.instances):
            rows.append(("Verbs that a person labelled", corrected))
        return [
            *rows,
            ("Instances" + ", added to the shipped model" * self.extends, len(self.instances)),
            ("  with a class", sum(bool(each.verb_class) for each in self.instances)),
            ("Verb lemmas", len({each.usage.lemma for each in self.instances})),
        ]


def collect_instances(
    sentences: Iterable[Sentence],
    method: Method = "heads",
    progress: Progress = silent,
    article: Callable[[Sentence], str | None] = lambda _: None,
) -> TrainingData:
    """Where `article` does not know a sentence, a run of its neighbours stands in for one."""
    found = TrainingData()
    for done, sentence in enumerate(sentences):
        progress("Aligning", done, None)
        if sentence.language != "en":
            continue
        corrected = decided_instances(sentence, with_gold=True)
        annotated = without_predictions(sentence).annotation
        found.sentences += bool(corrected or annotated)
        found.instances += corrected.values()
        readings = list(_readings(sentence)) if annotated else []
        overruled = [
            verb.span
            for parse in sentence.parses[:1]
            for verb in parse.predicates
            if verb.status == "rejected" or verb.node in corrected
        ]
        document = (
            article(sentence) or f"{sentence.document} {sentence.position // _ARTICLE_LENGTH}"
        )
        for proposition in annotated:
            for each in _METHODS:
                outcome, aligned = _align(readings, proposition, each)
                found.outcomes[each][outcome] += 1
                if aligned and each == method and aligned[0].verb.span not in overruled:
                    found.instances.append(_instance(*aligned, document))
    return found


def _readings(sentence: Sentence) -> Iterator[tuple[list[Verb], list[Usage]]]:
    for parse in sentence.parses:
        try:
            verbs = extract(read_mrs(parse.mrs or ""), sentence.text)
        except InputError:
            continue
        yield verbs, describe(verbs)


def _align(
    readings: list[tuple[list[Verb], list[Usage]]], proposition: Proposition, method: Method
) -> tuple[str, tuple[Alignment, Usage] | None]:
    """In the first reading in which the verb aligns, or else why it fails in the first."""
    reasons = []
    for verbs, usages in readings:
        verb = alignment.find_verb(verbs, proposition)
        if verb is None:
            reasons.append(alignment.NO_EP)
            continue
        aligned = alignment.align(verb, proposition, method)
        if aligned.usable:
            usage = next(u for v, u in zip(verbs, usages, strict=True) if v is verb)
            return _ALIGNED, (aligned, usage)
        reasons.append(next(filter(None, aligned.notes)))
    return next(iter(reasons), alignment.NO_PARSE), None


def _instance(aligned: Alignment, usage: Usage, document: str) -> Instance:
    proposition = aligned.proposition
    # Where a model has had a hand, that a slot has no span is its opinion too.
    partial = any("model" in each.sources for each in proposition.arguments)
    propbank = [
        span.propbank if span else None if partial or _may_be_missing(usage, filler) else NO_LABEL
        for span, filler in zip(aligned.spans, usage.fillers, strict=True)
    ]
    roles = [span.role if span else None for span in aligned.spans]
    return Instance(usage, proposition.verb_class, propbank, roles, proposition.roleset, document)


def _may_be_missing(usage: Usage, filler: Filler) -> bool:
    """A modifier outside every span is no argument, unless it is a question word, which PropBank
    takes for a reference. An ARGn there mostly means that the two annotations chose different
    mentions of the same thing."""
    asks = usage.form == "WH" and filler.edges[1] in ("where", "when", "why", "how")
    return asks or (filler.own and not filler.understood)
