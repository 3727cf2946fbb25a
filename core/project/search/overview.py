"""Counts over the whole project."""

from typing import NamedTuple

from thetamap.core.project.storage.index import Mark
from thetamap.core.project.store import Project


class Counts(NamedTuple):
    """Sentences, those of them with an error, and verbs by what has become of them."""

    sentences: int
    errors: int
    verbs: int
    accepted: int
    flagged: int
    rejected: int
    corrected: int
    disagreements: int


def counts(project: Project) -> Counts:
    sql = "SELECT count(*), count(*) FILTER (WHERE status = 'error') FROM sentences"
    touched = f"status != 'new' OR marks & {Mark.CORRECTED | Mark.DISAGREES}"
    with project.database.reading() as db:
        sentences = db.execute(sql).fetchone()
        verbs = db.execute("SELECT count(*) FROM verbs").fetchone()
        by_state = db.execute(
            f"""SELECT total(status = 'accepted'), total(status = 'flagged'),
            total(status = 'rejected'), total(marks & {Mark.CORRECTED} > 0),
            total(marks & {Mark.DISAGREES} > 0) FROM verbs WHERE {touched}"""
        ).fetchone()
    return Counts(*map(int, (*sentences, *verbs, *by_state)))
