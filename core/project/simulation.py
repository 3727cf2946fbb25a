"""A simulated annotator, who works down the review queue with the gold labels at hand."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.pipeline.engine import Engine
from thetamap.core.progress import Progress, silent
from thetamap.core.project import edits, index, review
from thetamap.core.project.database import Database
from thetamap.core.project.edits import Step
from thetamap.core.project.places import Place
from thetamap.core.project.store import Project
from thetamap.core.records import Predicate, Sentence, replace

PERCENTAGES = (5, 10, 20)


class Checkpoint(NamedTuple):
    """After so much of the queue. The last three are percentages of all the errors."""

    percent: int
    verbs: int
    errors_met: int
    share: float
    in_text_order: float
    best_possible: float


class Simulation(NamedTuple):
    verbs: int
    errors: int
    checkpoints: list[Checkpoint]


def simulate(
    labelled: Iterable[Sentence], engine: Engine, progress: Progress = silent
) -> Simulation:
    """An error is a label that the model gave before any correction, and that annotation denies.

    The queue has every verb with an annotated label, and never sees the annotation. Each
    correction teaches the verb and reorders the queue, as it does in the window.
    """
    truth: list[list[Predicate]] = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Project(Database.create(Path(folder, "queue")), engine) as project,
    ):
        for sentence in labelled:
            progress("Labelling", len(truth), None)
            if sentence.parses:
                verbs = sentence.parses[0].predicates
                parse = replace(sentence.parses[0], predicates=tuple(map(_blind, verbs)))
                blind = replace(sentence, parses=(parse,), annotation=())
                project.append([replace(blind, document="corpus", position=len(truth))])
                truth.append(list(verbs))
        errors = {
            Place(number, at): sum(label.disagrees for label in index.verb_labels(verb))
            for number, verbs in enumerate(truth)
            for at, verb in enumerate(verbs)
            if _is_annotated(verb)
        }
        if not any(errors.values()):
            raise InputError("the model makes no error that annotation shows. Is there annotation?")
        met = []
        steps = len(errors) * max(PERCENTAGES) // 100
        for done in range(steps):
            progress("Reviewing", done, steps)
            place = review.queue(project, 1)[0]
            met.append(errors[place])
            project.apply(_review(project.sentence(place.sentence), place, truth))
            while project.catch_up(0.2) is not None:
                progress("Reviewing", done, steps)
    counts = list(errors.values())
    orders = met, counts, sorted(counts, reverse=True)
    checkpoints = []
    for percent in PERCENTAGES:
        size = len(counts) * percent // 100
        shares = (100 * sum(order[:size]) / sum(counts) for order in orders)
        checkpoints.append(Checkpoint(percent, size, sum(met[:size]), *shares))
    return Simulation(len(counts), sum(counts), checkpoints)


def _is_annotated(verb: Predicate) -> bool:
    return any(label.gold is not None for label in index.verb_labels(verb))


def _blind(verb: Predicate) -> Predicate:
    """Without its annotation. One that has none cannot be judged, so it stays out of the queue."""
    arguments = tuple(
        replace(a, role=replace(a.role, gold=None), propbank=replace(a.propbank, gold=None))
        for a in verb.arguments
    )
    return replace(
        verb,
        verb_class=replace(verb.verb_class, gold=None),
        arguments=arguments,
        status="new" if _is_annotated(verb) else "flagged",
    )


def _review(sentence: Sentence, place: Place, truth: list[list[Predicate]]) -> Step:
    """Set the labels that annotation gives. The others are unknown, so flag and do not accept."""
    verb, _ = place.items(sentence)
    assert verb and place.verb is not None
    known = edits.labels(truth[place.sentence][place.verb])
    made = [
        edits.make(sentence, 0, verb, argument, layer, answer.gold)
        for (argument, layer, _), (_, _, answer) in zip(edits.labels(verb), known, strict=True)
        if answer.gold is not None
    ]
    return Step("Review", (*made, *edits.set_status(sentence, place, "flagged").edits))
