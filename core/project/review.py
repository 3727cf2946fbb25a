"""The review queue: the verbs that nobody has passed a verdict on, least certain first."""

from collections.abc import Collection

from thetamap.core.project.database import integers
from thetamap.core.project.index import Mark
from thetamap.core.project.places import Hits, Place
from thetamap.core.project.store import Project

_WAITING = f"SELECT place AS n FROM verbs WHERE marks & {Mark.WAITING} AND certainty"


def queue(project: Project, limit: int | None = None) -> Hits:
    """Verbs whose labels all come from annotation or from a person are at the end."""
    codes: list[int] = []
    with project.database.reading() as db:
        for rest in (">= 0 ORDER BY certainty, place", "IS NULL ORDER BY place"):
            left = -1 if limit is None else limit - len(codes)
            codes += integers(db, f"{_WAITING} {rest} LIMIT ?", left)
    return Hits(codes)


def next_in_queue(project: Project, skip: Collection[Place] = ()) -> Place | None:
    skipped = {Place(place.sentence, place.verb) for place in skip}
    return next((place for place in queue(project, len(skipped) + 1) if place not in skipped), None)
