"""The search language, and its translation into SQL. Values only ever travel as parameters."""

import json
import re
from collections.abc import Iterator
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.project.editing.wording import fold
from thetamap.core.project.places import SENTENCE_SHIFT, VERB_SHIFT
from thetamap.core.project.storage import index
from thetamap.core.project.storage.index import Mark
from thetamap.core.project.storage.sql import Connection
from thetamap.core.schemes import SCHEMES, all_layers

MAX_QUERY = 1000
MAX_VALUES = 100


class Level(IntEnum):
    SENTENCE = 0
    VERB = 1
    ARGUMENT = 2


class Term(NamedTuple):
    field: str
    operator: str
    values: tuple[str, ...]
    negated: bool
    literal: bool
    """It was in quotes, so that a star is a star, and a predicate is whole."""


Condition = tuple[str, list[object]]
Order = Literal["certainty", "labels", "status", "text"]

TABLES = ("sentences", "verbs", "slots")
"""By level."""
_FIELDS = {
    **dict.fromkeys(("text", "word", "id", "document"), Level.SENTENCE),
    **dict.fromkeys(("lemma", "predicate", "has", "comment", "status", "p"), Level.VERB),
    **dict.fromkeys(("slot", "filler"), Level.ARGUMENT),
}
_ALIASES = {"verb": "lemma", "pred": "predicate", "pb": "propbank", "doc": "document"}
_ALIASES |= {"is": "status", "certainty": "p"}
_STATES = {
    **{name: f"status = '{name}'" for name in ("new", "accepted", "flagged", "rejected")},
    "edited": f"marks & {Mark.EDITED}",
    "corrected": f"marks & {Mark.CORRECTED}",
    "annotated": f"marks & {Mark.GOLD}",
    "disagreement": f"marks & {Mark.DISAGREES}",
    "unaligned": f"marks & {Mark.UNALIGNED}",
    "backoff": f"marks & {Mark.BACKOFF}",
}
_STEADY = ("text", "word", "id", "document", "lemma", "predicate", "comment", "slot", "filler")
_SENTENCE_STATES = ("error", "empty", "removed")
_TERM = re.compile(
    r"""(?P<negated>-(?=\S))?(?:(?P<field>[^\W\d_]\w*)(?:\s*(?P<compare>[<>]=?)|[:=])\s*)?
    (?:["“](?P<quoted>(?:[^"”\\]|\\.)*)["”]?|(?P<bare>\S*))""",
    re.IGNORECASE | re.VERBOSE,
)


def parse(query: str) -> list[Term]:
    """
    >>> [(term.field, term.values) for term in parse('vase role:Agent|Cause p<0.8')]
    [('text', ('vase',)), ('role', ('agent', 'cause')), ('p', ('0.8',))]
    """
    if len(query) > MAX_QUERY:
        raise InputError(f"a search is limited to {MAX_QUERY:,} characters")
    terms = list(_terms(query))
    if sum(len(term.values) for term in terms) > MAX_VALUES:
        raise InputError(f"a search is limited to {MAX_VALUES} terms")
    return terms


def to_sql(db: Connection, terms: list[Term], order: Order | None = None) -> Condition:
    """A query for the codes of the places that match, in the column ``n``."""
    level = max(map(term_level, terms), default=Level.SENTENCE)
    where, parameters = conditions(db, terms, level)
    code = f"number << {SENTENCE_SHIFT}" if level == Level.SENTENCE else "place"
    sql = f"SELECT {code} AS n FROM {TABLES[level]} WHERE {where}"
    return f"{sql} ORDER BY {_sort_key(order, level)}, n" if order else sql, parameters


def conditions(db: Connection, terms: list[Term], level: Level) -> Condition:
    """What the rows of that level's table must meet."""
    number = "number" if level == Level.SENTENCE else f"place >> {SENTENCE_SHIFT}"
    each: list[str] = []
    parameters: list[object] = []
    for term in terms:
        options = [_condition(db, TABLES[level], term, value) for value in term.values]
        sql = " OR ".join(f"({option})" for option, _ in options)
        parameters += (parameter for _, more in options for parameter in more)
        if term_level(term) == Level.SENTENCE:
            source = "sentences" if term.field in ("id", "document", "status") else "words"
            sql = f"+({number}) IN (SELECT number FROM {source} WHERE {sql})"
        elif term.field in ("has", "comment") and level == Level.ARGUMENT:
            verb = f"place >> {VERB_SHIFT} << {VERB_SHIFT}"
            sql = f"{verb} IN (SELECT place FROM verbs WHERE {sql})"
        each.append(f"({sql}) IS NOT TRUE" if term.negated else f"({sql})")
    if level == Level.VERB and not any("rejected" in term.values for term in terms):
        each.append("status != 'rejected'")
    return " AND ".join(each) or "1", parameters


def asks_about_suggestions(terms: list[Term], order: Order | None) -> bool:
    """Whether the hits could change when suggestions are refreshed."""
    return order in ("certainty", "labels") or any(term.field not in _STEADY for term in terms)


def lemmas_of(terms: list[Term]) -> tuple[str, ...] | None:
    """The only verbs that the hits can be of, if the query names them."""
    named = (term.values for term in terms if term.field == "lemma" and not term.negated)
    return next((values for values in named if "*" not in "".join(values)), None)


def _label_condition(
    db: Connection, table: str, name: str, query: str, literal: bool = False
) -> Condition:
    """The labels that a query names on a layer, such as a class with its subclasses."""
    layers = {each for scheme in SCHEMES.values() for each in scheme.layers if each.name == name}
    wanted = [""] if query == "none" and not literal else []
    for value in () if wanted else index.values_of(db, name):
        is_starred = literal and "*" in query and query != fold(value)
        if not is_starred and any(each.matches(query, fold(value)) for each in layers):
            wanted.append(value)
    sql = f"{index.column(db, table, name)} IN (SELECT value FROM json_each(?))"
    return sql, [json.dumps(wanted)]


def _metadata_condition(db: Connection, field: str, query: str, wild: bool) -> Condition:
    value = metadata_value(db, field)
    known = {each: fold(each) for (each,) in db.execute(f"SELECT DISTINCT {value} FROM words")}
    if wild:
        pattern = re.sub(r"[\[?]", r"[\g<0>]", query)
        wanted = [each for each, folded in known.items() if each and fnmatchcase(folded, pattern)]
    else:
        wanted = [each for each, folded in known.items() if (folded or "none") == query]
    return f"{value} IN (SELECT value FROM json_each(?))", [json.dumps(wanted)]


def _sort_key(order: Order, level: Level) -> str:
    text = f"(SELECT text FROM sentences WHERE number = place >> {SENTENCE_SHIFT})"
    return {
        "certainty": "certainty NULLS LAST",
        "labels": (
            "number",
            "lemma, label_class, frame",
            "label_role, label_propbank, lemma, slot",
        )[level],
        "status": "status",
        "text": f"{text if level else 'text'} COLLATE NOCASE",
    }[order]


def _terms(query: str) -> Iterator[Term]:
    seen = set()
    for match in _TERM.finditer(query):
        field = field_called(match["field"] or "text")
        if match["compare"] and field != "p":
            raise InputError(f"only p can be compared, as in p<0.8. Write {field}:…")
        literal = match["quoted"] is not None
        if literal:
            values = [re.sub(r"\\(.)", r"\1", match["quoted"])]
        else:
            values = re.split(r"\|" if field in ("text", "p") else r"[|,]", match["bare"])
        if field not in ("id", "document"):
            values = list(map(fold, values))
        if values := [value for value in values if value]:
            negated = bool(match["negated"])
            if not negated and level_of(field) == Level.ARGUMENT and field != "filler":
                # One argument cannot have two roles, so the second is another of the same verb.
                field = "has" if field in seen else field
                seen.add(field)
            yield Term(field, match["compare"] or "=", tuple(values), negated, literal)


def term_level(term: Term) -> Level:
    if term.field == "status" and set(term.values) <= set(_SENTENCE_STATES):
        return Level.SENTENCE
    return level_of(term.field)


def field_called(name: str) -> str:
    return _ALIASES.get(name := name.strip().lower(), name)


def level_of(field: str) -> Level:
    return _fields().get(field, Level.SENTENCE)


def metadata_value(db: Connection, field: str) -> str:
    """SQL on the table ``words`` for a field that is not ours, and so must be a corpus's own."""
    names = index.values_of(db, index.METADATA)
    name = field if field in names else field.removeprefix("meta_")
    if name not in names or not re.fullmatch(r"\w+", name):
        known = ", ".join([*_fields(), *names])
        raise InputError(f"“{field}” is not one of {known}. Put text with a colon in quotes")
    return f"coalesce(json_extract(metadata, '$.\"{name}\"'), '')"


def _fields() -> dict[str, Level]:
    levels = {"verb": Level.VERB, "argument": Level.ARGUMENT}
    return _FIELDS | {layer.name: levels[layer.on] for layer in all_layers()}


def _condition(db: Connection, table: str, term: Term, value: str) -> Condition:
    field, wild = term.field, "*" in value and not term.literal
    if field in ("text", "comment"):
        column = "folded" if field == "text" else "nullif(comment, '')"
        if wild:
            return f"{column} LIKE ? ESCAPE '\\'", [f"%{_pattern(value)}%"]
        return f"instr({column}, ?)", [value]
    if field == "word":
        word = re.sub(r"[\[?]", r"[\g<0>]", value)
        edge = "[^0-9a-zà-ÿ]"
        return "instr(folded, ?) AND folded GLOB ?", [value.split("*")[0], f"*{edge}{word}{edge}*"]
    if field == "has":
        starts = [f"{value} ", _stem(value)] if not wild else [value.rstrip("*")]
        return " OR ".join(["instr(frame, ?)"] * len(starts)), [f" {each}" for each in starts]
    if field not in _fields():
        return _metadata_condition(db, field, value, wild)
    if field not in _FIELDS:
        return _label_condition(db, table, field, value, term.literal)
    if field == "p":
        return f"certainty {term.operator} ?", [_probability(value)]
    if field == "status":
        if term_level(term) == Level.SENTENCE:
            return "status = ?", [value]
        known = next((name for name in _STATES if name.startswith(value[:8])), None)
        if known is None:
            names = f"{', '.join(_STATES)}, or else {', '.join(_SENTENCE_STATES)}"
            raise InputError(f"“{value}” is not a status. Known: {names}")
        return _STATES[known], []
    column = "name" if field == "predicate" else field
    if wild or field in ("id", "document"):
        return f"{column} LIKE ? ESCAPE '\\'", [_pattern(value)]
    if field in ("slot", "predicate") and not term.literal:
        return f"{column} = ? OR {column} LIKE ? ESCAPE '\\'", [value, f"{_pattern(_stem(value))}%"]
    return f"{column} = ?", [value]


def _stem(value: str) -> str:
    """How the senses of a predicate start, so that "to" and "_to_p" both find ``_to_p_dir``."""
    return f"_{value.strip('_')}_"


def _pattern(value: str) -> str:
    return re.sub(r"[%_\\]", r"\\\g<0>", value).replace("*", "%")


def _probability(value: str) -> float:
    try:
        number = float(value.removesuffix("%").replace(",", ".")) / (100 if "%" in value else 1)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise InputError(f"“{value}” is not a probability. Write p<0.8 or p<80%")
    return number
