"""The ERG 2025 semantic interface (SEM-I), as far as verbs and prepositions go."""

from functools import cache
from typing import Any

from thetamap.core.archive import read_archive
from thetamap.core.files import resource

KIND, VERSION, FILE = "SEM-I table", 1, "semi.zip"


def entries(lemma: str) -> tuple[str, ...]:
    """A verb's predicates with their argument synopses.

    >>> entries("rise")
    ('_rise_v_1 : ARG0 e, ARG1 x',)
    """
    return tuple(_table()["verbs"].get(lemma, ()))


def supertype(preposition: str) -> str:
    """The abstract predicate above a preposition in the hierarchy, or else itself.

    >>> supertype("_in_p_temp"), supertype("_to_p_dir")
    ('temp_loc_sp', 'mod')
    """
    return str(_table()["supertypes"].get(preposition, preposition))


@cache
def _table() -> Any:
    with read_archive(resource(FILE), KIND, VERSION) as (data, _):
        return data
