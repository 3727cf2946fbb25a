"""The review queue: the labels that only the model has given, least certain first."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from thetamap.core.progress import Progress, silent
from thetamap.core.project.places import Hits, Place
from thetamap.core.project.storage import sentences
from thetamap.core.project.storage.index import Mark, certainty
from thetamap.core.project.storage.sql import integers
from thetamap.core.project.store import Project
from thetamap.core.records import Label, Predicate

_WAITING = f"SELECT place AS n FROM verbs WHERE marks & {Mark.WAITING} AND certainty"


class Question(NamedTuple):
    place: Place
    layer: str | None
    """None asks for a verdict on a verb whose labels all come from annotation or a person."""


def queue(project: Project, limit: int, progress: Progress = silent) -> list[Question]:
    """The first so many questions. Verbs that lack nothing but a verdict are at the end."""
    project.refresh(progress=progress)
    with project.database.reading() as db:
        sentence = cache(partial(sentences.shown, db))
        # A verb is as certain as its least certain label, so these verbs have all that is wanted.
        verbs = Hits(integers(db, f"{_WAITING} >= 0 ORDER BY certainty, place LIMIT ?", limit))
        chances = {
            question: chance
            for place in verbs
            for question, label in questions(place, place.verb_in(sentence(place.sentence)))
            if (chance := certainty([label])) is not None
        }
        doubts = sorted(chances, key=lambda each: (chances[each], each.place.code))[:limit]
        rest = integers(db, f"{_WAITING} IS NULL ORDER BY place LIMIT ?", limit - len(doubts))
    return doubts + [Question(place, None) for place in Hits(rest)]


def questions(place: Place, verb: Predicate) -> Iterator[tuple[Question, Label]]:
    """Each label of the verb in this place."""
    for at, item in ((None, verb), *enumerate(verb.arguments)):
        for layer, label in item.labels().items():
            yield Question(place._replace(argument=at), layer), label
