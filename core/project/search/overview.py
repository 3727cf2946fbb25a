"""Counts over the whole project."""

from typing import NamedTuple

from thetamap.core.project.editing.wording import fold
from thetamap.core.project.search.query import label_condition
from thetamap.core.project.storage import index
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


def slots_by_role(
    project: Project,
    lemma: str | None = None,
    verb_class: str | None = None,
    layer: str = "role",
) -> dict[tuple[str, str], int]:
    """How often each slot has each label, for a verb, a class with its subclasses, or all."""
    table: dict[tuple[str, str], int] = {}
    with project.database.reading() as db:
        where: str = "1"
        parameters: list[object] = []
        if verb_class:
            where, parameters = label_condition(db, "slots", "class", verb_class)
        if lemma:
            where, parameters = f"{where} AND lemma = ?", [*parameters, fold(lemma)]
        column = index.column(db, "slots", layer)
        # Grouping as the index does lets SQLite count the whole corpus without sorting it.
        groups = dict.fromkeys(['"label_role"', "slot", '"label_propbank"', column])
        sql = f"""SELECT slot, {column}, count(*) FROM slots WHERE {where}
            GROUP BY {"+" * bool(lemma or verb_class)}{", ".join(groups)}"""
        for slot, label, count in db.execute(sql, parameters):
            if label:
                table[slot, label] = table.get((slot, label), 0) + count
    return table
