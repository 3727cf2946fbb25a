"""Finding what a person changed in an exported table."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, get_args

from thetamap.core.errors import InputError
from thetamap.core.formats import table
from thetamap.core.formats.keys import Key, find
from thetamap.core.formats.table_writer import one_line
from thetamap.core.progress import Progress
from thetamap.core.project import edits, shelf
from thetamap.core.project.comparing import Matcher
from thetamap.core.project.edits import Edit, Field
from thetamap.core.project.index import fold
from thetamap.core.project.places import Place
from thetamap.core.project.store import Project
from thetamap.core.records import NO_LABEL, Argument, Language, Predicate, Sentence, Status

_FIELDS: tuple[Field, ...] = ("class", "propbank", "role", "status", "comment")
_BLANKS = {"", "-", "_", "none", "null", "na", "n/a", "#n/a", "nan"}
_PROPBANK = re.compile(r"(?:ARG|A)[- ]?(?:([0-5AL])|(M)(?:[-_ ]([A-Z]{3}))?)")


class Proposal(NamedTuple):
    edit: Edit
    replaces: str | None = None
    """The decision that its author saw and changed. Replacing that one is no conflict."""
    changed: bool = True


def from_table(
    project: Project, path: Path, problems: list[str], progress: Progress
) -> dict[int, list[Proposal]]:
    """The changed cells, under the numbers of their sentences."""
    matcher = Matcher(project)
    found: dict[tuple[int, str, str, str], list[tuple[int, Proposal]]] = {}
    sentence, loaded = Sentence(""), None
    for done, (line, row) in enumerate(table.rows(path)):
        progress("Reading the table", done, None)
        if _untouched(row):
            continue
        try:
            key = table.key_of(row)
            number = _number(project, matcher, key, row)
            if number != loaded:
                sentence, loaded = next(project.sentences([number])), number
            for each in _proposals(sentence, key, row, f"{path.name}, line {line}", problems):
                target = number, each.edit.verb_key, each.edit.argument_key, each.edit.field
                found.setdefault(target, []).append((line, each))
        except InputError as error:
            problems.append(f"{path.name}, line {line}: {error}")
    proposals: dict[int, list[Proposal]] = {}
    for (number, _, _, field), rows in sorted(found.items()):
        # A verb's class is on each of its rows, and it is enough to change one.
        changed = [each for each in rows if each[1].changed] or rows
        if len({each.edit.value for _, each in changed}) == 1:
            proposals.setdefault(number, []).append(changed[0][1])
        else:
            values = ", ".join(f"“{each.edit.value}” on line {line}" for line, each in changed)
            problems.append(f"{path.name}: rows disagree on one {field}: {values}")
    return {
        number: list(_with_acceptance(project, number, each)) for number, each in proposals.items()
    }


def normalised(field: str, text: str, language: Language) -> str:
    """A cell as the label that it means, in whatever case it was typed.

    >>> normalised("propbank", "argm-tmp", "en"), normalised("class", "a21", "es")
    ('ARGM-TMP', 'A21')
    """
    if field == "comment":
        return text
    text = fold(text)
    if field == "status":
        if (text or "new") not in get_args(Status):
            raise InputError(f"the status “{text}” is not one of {', '.join(get_args(Status))}")
        return text or "new"
    if text in _BLANKS:
        return NO_LABEL
    if field == "propbank":
        if match := _PROPBANK.fullmatch(text.upper()):
            return "ARG" + "-".join(filter(None, match.groups()))
        raise InputError(f"“{text.upper()}” is not a PropBank label such as ARG0 or ARGM-TMP")
    if language != "en":
        if re.fullmatch(r"[a-d]\d\d?" if field == "class" else r"[a-z]{3}", text):
            return text.upper() if field == "class" else text
        raise InputError(f"“{text}” is not a {field} of AnCora")
    from thetamap.core.lexicon import verbnet

    if field == "class":
        return verbnet.load().resolve(text)
    for role in verbnet.load().role_names:
        if role.lower().replace("_", "-") == re.sub("[ _]", "-", text):
            return role
    raise InputError(f"“{text}” is not a role of VerbNet")


def _untouched(row: table.Row) -> bool:
    """Whether the row is as it was exported, with nothing in it that a person gave."""
    before = table.as_exported(row)
    sources = (row.get(f"{field}_source", "").lower() for field in _FIELDS)
    same = bool(before) and all(row.get(field, value) == value for field, value in before.items())
    return same and "user" not in sources and before["status"] == "new" and not before["comment"]


def _number(project: Project, matcher: Matcher, key: Key, row: table.Row) -> int:
    number = matcher.number(key.document, key.position, row["text"]) if row.get("text") else None
    if number is None:
        with project.database.reading() as db:
            number = shelf.number_of(db, key.document, key.position)
    if number is None:
        raise InputError(f"the sentence of {key} is not in this project")
    return number


def _proposals(
    sentence: Sentence, key: Key, row: table.Row, where: str, problems: list[str]
) -> Iterator[Proposal]:
    verb, argument = _items(sentence, key, row)
    before = table.as_exported(row)
    for field in _FIELDS:
        if field not in row:
            continue
        target = argument if field in ("role", "propbank") else None
        try:
            current = _current(verb, argument, field)
            old = before.get(field, current)
            value = old if row[field] == old else normalised(field, row[field], sentence.language)
            if field in ("role", "propbank") and not argument and value:
                raise InputError(f"this row is a verb's, with no argument to be {value}")
        except InputError as error:
            problems.append(f"{where}: {error}")
            continue
        source = row.get(f"{field}_source")
        is_label = field not in ("status", "comment")
        decided = (source or "").lower() == "user" if is_label else old not in ("new", "")
        if value != old or (decided and field in before):
            edit = edits.make(sentence, 0, verb, target, field, value)
            seen = before.get(field) if decided or source is None else None
            yield Proposal(edit, seen, value != old)


def _items(sentence: Sentence, key: Key, row: table.Row) -> tuple[Predicate, Argument | None]:
    verbs = sentence.parses[0].predicates if sentence.parses else ()
    at = find(verbs, key.verb, row.get("predicate", ""))
    if at is None or fold(row.get("lemma") or verbs[at].lemma) != fold(verbs[at].lemma):
        raise InputError(f"the verb of {key} is not in sentence {sentence.id} of this project")
    if not key.argument:
        return verbs[at], None
    known = verbs[at].arguments + verbs[at].removed
    slot = find(known, key.argument, row.get("slot", ""))
    if slot is None:
        raise InputError(f"the argument of {key} is not in sentence {sentence.id} of this project")
    return verbs[at], known[slot]


def _current(verb: Predicate, argument: Argument | None, field: Field) -> str:
    if field == "status":
        return verb.status
    if field == "comment":
        return one_line(verb.comment).strip()
    if field == "class":
        return verb.verb_class.value or NO_LABEL
    label = argument and (argument.role if field == "role" else argument.propbank)
    return (label and label.value) or NO_LABEL


def _with_acceptance(
    project: Project, number: int, proposals: list[Proposal]
) -> Iterator[Proposal]:
    """Accepting a verb in a table makes its other labels the person's, as in the window."""
    yield from proposals
    targets = {(each.edit.verb_key, each.edit.argument_key, each.edit.field) for each in proposals}
    for edit, *_ in proposals:
        if (edit.field, edit.value) == ("status", "accepted"):
            sentence = next(project.sentences([number]))
            place = Place(number, find(sentence.parses[0].predicates, edit.verb_key))
            if place.verb_in(sentence).status == "accepted":
                continue  # What has been left open since then stays open.
            for more in edits.set_status(sentence, place, "accepted").edits:
                if (more.verb_key, more.argument_key, more.field) not in targets:
                    yield Proposal(more)
