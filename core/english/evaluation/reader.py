"""Scoring the reader alone on the development sets, beside the baseline."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from thetamap.core.english.evaluation.baseline import Baseline
from thetamap.core.english.evaluation.measures import Claim, Measures, measure
from thetamap.core.english.evaluation.scores import ScoredLabel, accuracy, calibration_error
from thetamap.core.english.reader.evidence import Given, SentenceEvidence, VerbEvidence
from thetamap.core.english.reader.reader import Reader
from thetamap.core.english.training.varied_text import Corpora
from thetamap.core.formats.corpora.annotated import AnnotatedText
from thetamap.core.measures import Tally
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Argument, Label

ReaderScores = dict[str, Measures]
"""One labeller's measures, by corpus."""
_Score = tuple[int, float | None]
"""The number of items, and the percentage."""


def _f1(tally: Tally) -> _Score:
    return tally.gold.total(), tally.f1


def _share(judgements: Sequence[ScoredLabel]) -> _Score:
    return len(judgements), accuracy(judgements)


ACCURACY: list[tuple[str, str, Callable[[Measures], _Score]]] = [
    ("EWT", "verbs found", lambda m: (m.verbs.gold.total(), m.verbs.measures().recall)),
    ("EWT", "verb precision", lambda m: (m.verbs.predicted.total(), m.verbs.measures().precision)),
    ("EWT", "roleset", lambda m: _share(m.rolesets)),
    ("EWT", "argument F1", lambda m: _f1(m.arguments)),
    ("EWT", "ARGM F1", lambda m: _f1(m.modifiers)),
    ("EWT", "span F1", lambda m: _f1(m.spans)),
    ("EWT", "class fits roleset", lambda m: _share(m.class_fits)),
    ("EWT", "sure class fits", lambda m: _share(m.sure_classes)),
    ("EWT", "idioms with no sure class", lambda m: (len(m.idioms), m.unsure_idioms)),
    ("SemCor", "class", lambda m: _share(m.classes)),
    ("PMB", "roles", lambda m: _share(m.roles)),
    ("WSJ 20", "roleset", lambda m: _share(m.rolesets)),
    ("WSJ 20", "argument F1", lambda m: _f1(m.arguments)),
    ("WSJ 20", "span F1", lambda m: _f1(m.spans)),
]
CALIBRATION = [
    ("EWT", "roleset", "rolesets"),
    ("EWT", "PropBank label", "labels"),
    ("EWT", "class", "class_fits"),
    ("SemCor", "class", "classes"),
    ("PMB", "role", "roles"),
]


class ReaderEvaluation(NamedTuple):
    columns: dict[str, ReaderScores]
    sentences_a_second: float
    """On WSJ 20."""

    def accuracy(self) -> list[tuple[object, ...]]:
        """The number of items is the first column's."""
        columns = list(self.columns.values())
        return [
            (
                f"{corpus}: {name}",
                score(columns[0][corpus])[0],
                *(score(c[corpus])[1] for c in columns),
            )
            for corpus, name, score in ACCURACY
        ]

    def calibration(self) -> list[tuple[object, ...]]:
        """The expected calibration error of the labels that were given, in percentage points."""

        def error(measures: Measures, layer: str) -> float | None:
            found = calibration_error([j for j in getattr(measures, layer) if j.probability])
            return None if found is None else 100 * found

        return [
            (f"{corpus}: {name}", *(error(c[corpus], layer) for c in self.columns.values()))
            for corpus, name, layer in CALIBRATION
        ]


def evaluate(
    corpora: Corpora, path: Path | None = None, progress: Progress = silent
) -> ReaderEvaluation:
    reader = Reader(path)
    progress("Reading the corpora", 0, None)
    baseline = Baseline([*corpora.ewt("train"), *corpora.semcor(False), *corpora.pmb("train")])
    columns: dict[str, ReaderScores] = {"Plain text": {}, "Verbs given": {}, "Baseline": {}}
    for name, corpus in corpora.development().items():
        texts = [each.text for each in corpus]
        start = time.perf_counter()
        readings = reader.read(texts, progress=progress)
        speed = len(texts) / (time.perf_counter() - start)
        claims = (
            list(map(claims_in, readings)),
            list(map(claims_in, reader.read(texts, annotated_verbs(corpus), False, progress))),
            list(map(baseline.claims, texts)),
        )
        for column, own in zip(columns.values(), claims, strict=True):
            column[name] = measure(corpus, own)
    return ReaderEvaluation(columns, speed)


def annotated_verbs(corpus: Sequence[AnnotatedText]) -> list[list[Given]]:
    return [[Given(verb.span) for verb in sentence.verbs] for sentence in corpus]


def claims_in(reading: SentenceEvidence) -> list[Claim]:
    return [
        Claim(verb.span, _best(verb.rolesets), _best(verb.classes), _arguments(reading, verb))
        for verb in reading.verbs
    ]


def _arguments(reading: SentenceEvidence, verb: VerbEvidence) -> tuple[Argument, ...]:
    return tuple(
        Argument(
            "",
            head=phrase.head,
            span=next(span for span in phrase.spans if span[0] <= phrase.head[0] < span[1]),
            propbank=Label(phrase.propbank, phrase.probability),
            role=_best(reading.roles_at(verb, phrase.head)),
        )
        for phrase in verb.phrases
    )


def _best(ranked: dict[str, float]) -> Label:
    label, score = next(iter(ranked.items()))
    return Label(label, math.exp(score))
