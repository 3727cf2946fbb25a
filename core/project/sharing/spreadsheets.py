"""Finding what a person changed in an exported table."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import get_args

from thetamap.core.errors import InputError
from thetamap.core.formats.keys import find
from thetamap.core.formats.tables import table
from thetamap.core.formats.tables.table_writer import label_cells, one_line
from thetamap.core.progress import Progress
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.following import follow_key
from thetamap.core.project.editing.wording import fold
from thetamap.core.project.sharing.comparing import Proposal
from thetamap.core.project.sharing.matching import match
from thetamap.core.project.storage import log
from thetamap.core.project.store import Project
from thetamap.core.records import NO_LABEL, Argument, Label, Language, Predicate, Sentence, Status
from thetamap.core.schemes import all_layers, scheme_of

_Address = tuple[str, int]
_Target = tuple[int, str, str, str]


def from_table(
    project: Project, path: Path, problems: list[str], progress: Progress
) -> dict[int, list[Proposal]]:
    """The changed cells, under the numbers of their sentences."""
    texts, rows = _scan(path, progress)
    numbers = match(project, texts) if rows else {}
    with project.database.reading() as db:
        is_pristine = not log.has_history(db)
    sentence_at = lru_cache(maxsize=1)(project.unhidden)
    found: dict[_Target, list[tuple[int, Proposal]]] = {}
    for done, (line, row) in enumerate(rows):
        progress("Comparing", done, len(rows))
        where = f"{path.name}, line {line}"
        try:
            key = table.key_of(row)
            if (number := numbers.get(key[:2])) is None:
                raise InputError(f"the sentence of {key} is not in this project")
            for each in _proposals(sentence_at(number), row, is_pristine, where, problems):
                found.setdefault((number, *each.edit.target), []).append((line, each))
        except InputError as error:
            problems.append(f"{where}: {error}")
    proposals: dict[int, list[Proposal]] = {}
    for (number, _, _, field), offers in sorted(found.items()):
        # A verb's class is on each of its rows, and it is enough to change one.
        changed = [each for each in offers if each[1].changed] or offers
        if len({each.edit.value for _, each in changed}) == 1:
            proposals.setdefault(number, []).append(changed[0][1])
        else:
            values = ", ".join(f"“{each.edit.value}” on line {line}" for line, each in changed)
            problems.append(f"{path.name}: rows disagree on one {field}: {values}")
    _note_labels_shown(project, path, numbers, proposals)
    return proposals


def normalised(field: str, text: str, language: Language) -> str:
    """A cell as the label that it means, in whatever case it was typed.

    >>> normalised("propbank", "argm-tmp", "en"), normalised("class", "a21", "es")
    ('ARGM-TMP', 'A21')
    """
    if field == "comment":
        return text
    if field != "status":
        return scheme_of(language)[field].parse(text)
    status = fold(text) or "new"
    if status not in get_args(Status):
        raise InputError(f"the status “{status}” is not one of {', '.join(get_args(Status))}")
    return status


def _scan(
    path: Path, progress: Progress
) -> tuple[dict[str, dict[int, str]], list[tuple[int, table.NamedCells]]]:
    """The table's version of each document, and the rows that have anything of a person's."""
    texts: dict[str, dict[int, str]] = defaultdict(dict)
    rows, source_columns = [], [f"{layer.name}_source" for layer in all_layers()]
    for done, (line, row) in enumerate(table.rows(path)):
        progress("Reading the table", done, None)
        with suppress(InputError):
            key = table.key_of(row)
            texts[key.document].setdefault(key.position, row.get("text", ""))
        sources = (row.get(name, "").lower() for name in source_columns)
        has_verdict = row.get("status", "new") != "new" or row.get("comment")
        if table.is_changed(row) or "user" in sources or has_verdict:
            rows.append((line, row))
    return texts, rows


def _proposals(
    sentence: Sentence, row: table.NamedCells, is_pristine: bool, where: str, problems: list[str]
) -> Iterator[Proposal]:
    verb, argument = _items(sentence, row)
    before = table.as_exported(row)
    owners = {layer.name: layer.on for layer in scheme_of(sentence.language).layers}
    for field in (*owners, "status", "comment"):
        if field not in row:
            continue
        is_label, is_of_argument = field in owners, owners.get(field) == "argument"
        target = argument if is_of_argument else None
        source = row.get(f"{field}_source")
        try:
            current = _value(argument, field) if is_of_argument else _current(verb, field)
            old = before.get(field, current)
            value = old if row[field] == old else normalised(field, row[field], sentence.language)
            if is_of_argument and not argument and value:
                raise InputError(f"this row is a verb's, with no argument to be {value}")
            decided = (source or "").lower() == "user" if is_label else old not in ("new", "")
            if is_label and value != old and not before and not decided:
                label = edits.label_of(verb, argument, field)
                _check_was_shown(row, field, label, is_pristine)
        except InputError as error:
            problems.append(f"{where}: {error}")
            continue
        if value != old or (decided and field in before):
            edit = edits.make(sentence, 0, verb, target, field, value)
            seen = before.get(field) if decided or source is None else None
            accepts = (field, value) == ("status", "accepted") and verb.status != "accepted"
            yield Proposal(edit, seen, value != old, {} if accepts else None)


def _check_was_shown(row: table.NamedCells, field: str, label: Label, is_pristine: bool) -> None:
    """Without the column “exported”, a cell that differs may be only an older suggestion."""
    name = f"{field}_probability"
    now = label_cells(field, label)
    same_source = row.get(f"{field}_source", label.source or "").lower() == (label.source or "")
    if not (same_source and table.number(row, name) == now[name] if name in row else is_pristine):
        raise InputError(
            f"its {field} differs, but without the column “exported” that may be an old "
            "suggestion. Export the table again, and keep that column"
        )


def _items(sentence: Sentence, row: table.NamedCells) -> tuple[Predicate, Argument | None]:
    key = table.key_of(row)
    text = row.get("text") or sentence.text
    # A spreadsheet may have trimmed or squeezed the spaces, and the offsets count ours.
    text = sentence.text if text.split() == sentence.text.split() else text
    about = follow_key(key.verb, text, sentence.text)
    verbs = sentence.parses[0].predicates if sentence.parses else ()
    at = find(verbs, about, row.get("predicate", "")) if about else None
    is_reworded = text != sentence.text  # Then the verb itself may have been respelled.
    if at is None or not (is_reworded or fold(row.get("lemma", "")) in ("", fold(verbs[at].lemma))):
        raise InputError(f"the verb of {key} is not in sentence {sentence.id} of this project")
    if not key.argument:
        return verbs[at], None
    known = verbs[at].arguments + verbs[at].removed
    about = follow_key(key.argument, text, sentence.text)
    slot = find(known, about, row.get("slot", "")) if about else None
    if slot is None:
        raise InputError(f"the argument of {key} is not in sentence {sentence.id} of this project")
    return verbs[at], known[slot]


def _current(verb: Predicate, field: str) -> str:
    if field == "status":
        return verb.status
    return one_line(verb.comment).strip() if field == "comment" else _value(verb, field)


def _value(item: Predicate | Argument | None, layer: str) -> str:
    return (item and item.label(layer).value) or NO_LABEL


def _note_labels_shown(
    project: Project, path: Path, numbers: dict[_Address, int], proposals: dict[int, list[Proposal]]
) -> None:
    """For the verbs that the table accepts, read their other rows too."""
    accepted = {
        (number, each.edit.verb_key): each.accepts
        for number, proposed in proposals.items()
        for each in proposed
        if each.accepts is not None
    }
    wanted, sentence_at = {number for number, _ in accepted}, lru_cache(1)(project.unhidden)
    for _, row in table.rows(path) if accepted else ():
        with suppress(InputError):
            if (number := numbers.get(table.key_of(row)[:2])) is None or number not in wanted:
                continue
            sentence, before = sentence_at(number), table.as_exported(row)
            verb, argument = _items(sentence, row)
            for target, layer, _ in edits.labels(verb):
                if target in (None, argument) and layer in before:
                    edit = edits.make(sentence, 0, verb, target, layer, None)
                    accepted.get((number, edit.verb_key), {})[edit.target] = before[layer]
