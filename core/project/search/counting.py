"""Counting a project's verbs or arguments by the values of some of their fields."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, silent
from thetamap.core.project.places import SENTENCE_SHIFT
from thetamap.core.project.search import query as queries
from thetamap.core.project.search.query import Level
from thetamap.core.project.storage import index
from thetamap.core.project.storage.index import Mark
from thetamap.core.project.storage.sql import Connection, scalar
from thetamap.core.project.store import Project
from thetamap.core.schemes import all_layers

_COLUMNS = {
    "lemma": "lemma",
    "predicate": "name",
    "slot": "slot",
    "filler": "filler",
    "status": "status",
    "document": f"(SELECT document FROM sentences WHERE number = place >> {SENTENCE_SHIFT})",
}
_INDEXED = ['"label_role"', "slot", '"label_propbank"']
_CHECKED = f"marks & {Mark.EDITED} AND certainty IS NULL"


class Counted(NamedTuple):
    fields: tuple[str, ...]
    counts: dict[tuple[str, ...], int]
    """By the fields' values, greatest first. An empty value is no label."""
    unit: str
    """What was counted: a verb, or an argument."""
    checked: int
    """How many of them a person has decided on, and left no label to the model."""


def count(
    project: Project,
    by: Sequence[str],
    query: str = "",
    progress: Progress = silent,
    fresh: bool = True,
) -> Counted:
    """Arguments if a field or the query is about one, and else verbs.

    A pane that counts again after `Project.catch_up` need not wait for `fresh` suggestions.
    """
    fields = tuple(dict.fromkeys(map(queries.field_called, by or [""])))
    terms = queries.parse(query)
    if fresh:
        project.refresh(queries.lemmas_of(terms), progress)
    level = max(Level.VERB, *map(queries.level_of, fields), *map(queries.term_level, terms))
    table, counts = queries.TABLES[level], Counter[tuple[str, ...]]()
    with project.database.reading() as db:
        where, parameters = queries.conditions(db, terms, level)
        columns = [_column(db, table, name) for name in fields]
        # Grouping as an index does lets SQLite count a whole corpus without sorting it.
        is_indexed = not terms and set(columns) <= set(_INDEXED)
        groups = _INDEXED if is_indexed else [f"+{each}" for each in columns]
        sql = f"""SELECT {", ".join(columns)}, count(*) FROM {table} WHERE {where}
            GROUP BY {", ".join(groups)}"""
        for *values, number in db.execute(sql, parameters):
            counts[tuple(values)] += number
        sql = f"SELECT count(*) FROM {table} WHERE {_CHECKED} AND {where}"
        checked = scalar(db, sql, *parameters)
    ranked = dict(sorted(counts.items(), key=lambda each: (-each[1], each[0])))
    return Counted(fields, ranked, "verb" if level == Level.VERB else "argument", checked)


def _column(db: Connection, table: str, field: str) -> str:
    layers = [layer.name for layer in all_layers()]
    if field in _COLUMNS or field in layers:
        return _COLUMNS.get(field) or index.column(db, table, field)
    try:
        value = queries.metadata_value(db, field)
    except InputError:
        known = ", ".join([*_COLUMNS, *layers, *index.values_of(db, index.METADATA)])
        raise InputError(f"cannot count by “{field}”. Known: {known}") from None
    return f"(SELECT {value} FROM words WHERE number = place >> {SENTENCE_SHIFT})"
