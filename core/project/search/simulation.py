"""A simulated annotator, who works down the review queue with the gold labels at hand."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.pipeline.engine import Engine
from thetamap.core.progress import Progress, silent
from thetamap.core.project.editing import edits
from thetamap.core.project.places import Place
from thetamap.core.project.search import review
from thetamap.core.project.search.review import Question
from thetamap.core.project.storage.database import Database
from thetamap.core.project.store import Project
from thetamap.core.records import NO_LABEL, Label, Predicate, Sentence, replace
from thetamap.core.schemes import scheme_of

PERCENTAGES = (2, 5, 10)


class Checkpoint(NamedTuple):
    """After so much of the queue. The last three are percentages of all the errors."""

    percent: int
    labels: int
    verbs: int
    """How many verbs those labels are on."""
    errors_met: int
    share: float
    in_text_order: float
    left: float
    """The labels that are wrong now, after corrections and what the model has learned of them."""


class Simulation(NamedTuple):
    labels: int
    verbs: int
    errors: int
    checkpoints: list[Checkpoint]


def simulate(
    labelled: Iterable[Sentence], engine: Engine, progress: Progress = silent
) -> Simulation:
    """An error is a label that the model gave before any correction, and that annotation denies.

    The queue has every label that annotation can judge, and never sees the annotation. Each
    answer teaches the verb and reorders the queue, as it does in the window.
    """
    corpus: list[Sentence] = []
    for sentence in labelled:
        progress("Labelling", len(corpus), None)
        corpus += [sentence] * bool(sentence.parses)
    truth = {question: label for question, label in _labels(corpus) if _is_judged(label)}
    wrong = {
        each: scheme_of(corpus[each.place.sentence].language)[each.layer or ""].disagrees(label)
        for each, label in truth.items()
    }
    in_order = list(wrong.values())
    if not (errors := sum(in_order)):
        raise InputError("the model makes no error that annotation shows. Is there annotation?")
    asked: list[Question] = []
    checkpoints = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Project(Database.create(Path(folder, "queue"), scratch=True), engine) as project,
    ):
        project.append(_blind(sentence, number) for number, sentence in enumerate(corpus))
        for percent in PERCENTAGES:
            while len(asked) < len(truth) * percent // 100:
                progress("Reviewing", len(asked), len(truth) * max(PERCENTAGES) // 100)
                asked.append(_answer_next(project, truth))
            met = sum(wrong[question] for question in asked)
            now = dict(_labels(project.sentences()))
            left = sum((now[each].value or NO_LABEL) != truth[each].gold for each in truth)
            shares = (100 * count / errors for count in (met, sum(in_order[: len(asked)]), left))
            checkpoints.append(Checkpoint(percent, len(asked), _verbs(asked), met, *shares))
    return Simulation(len(truth), _verbs(truth), errors, checkpoints)


def _answer_next(project: Project, truth: Mapping[Question, Label]) -> Question:
    (question,) = review.queue(project, 1)
    place, layer = question
    assert layer
    sentence = project.sentence(place.sentence)
    changed = project.apply(edits.set_label(sentence, place, layer, truth[question].gold))
    assert changed, "the queue asks each question once"
    return question


def _labels(sentences: Iterable[Sentence]) -> Iterator[tuple[Question, Label]]:
    for number, sentence in enumerate(sentences):
        for at, verb in enumerate(sentence.parses[0].predicates):
            yield from review.questions(Place(number, at), verb)


def _verbs(questions: Iterable[Question]) -> int:
    return len({question.place[:2] for question in questions})


def _is_judged(label: Label) -> bool:
    return label.gold is not None and label.probability is not None


def _blind(sentence: Sentence, position: int) -> Sentence:
    """Without its annotation. What cannot be judged is taken as given, and so is not asked."""

    def hide(_: str, label: Label) -> Label:
        given = None if _is_judged(label) else label.model or NO_LABEL
        return Label(label.model, label.probability, given)

    def blind(verb: Predicate) -> Predicate:
        arguments = tuple(each.map_labels(hide) for each in verb.arguments)
        return replace(verb.map_labels(hide), arguments=arguments, status="new")

    parse = replace(sentence.parses[0], predicates=tuple(map(blind, sentence.parses[0].predicates)))
    return replace(sentence, parses=(parse,), annotation=(), document="corpus", position=position)
