"""Setting another person's decisions beside this project's."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from thetamap.core import formats
from thetamap.core.formats.keys import find
from thetamap.core.progress import Progress
from thetamap.core.project import edits, index, shelf
from thetamap.core.project.database import integers
from thetamap.core.project.edits import Edit, Step
from thetamap.core.project.overlay import find_reading
from thetamap.core.project.places import Place
from thetamap.core.project.store import SUFFIX, Project
from thetamap.core.records import NO_LABEL, Argument, Predicate, Sentence


class Conflict(NamedTuple):
    """Something that two people decided differently."""

    place: Place
    id: str
    lemma: str
    filler: str
    layer: str
    ours: str
    theirs: str
    step: Step
    """Takes their side."""


class Ours(NamedTuple):
    """What this project has where another's edit applies."""

    place: Place
    lemma: str
    filler: str
    value: str
    decided: bool
    """Whether a person here gave that value, or decided something that the edit would undo."""


def ours(sentence: Sentence, number: int, edit: Edit) -> Ours:
    verbs = sentence.parses[0].predicates if sentence.parses else ()
    if edit.reading:
        same = find_reading(sentence.parses, edit.reading) == 0
        if same:
            chosen = sentence.parses[0].chosen
            return Ours(Place(number), "", "", "chosen" if chosen else "", chosen)
        return Ours(Place(number), "", "", "another", any(edits.decisions(sentence)))
    assert edit.verb
    at = find(verbs, edit.verb_key, edit.verb.name)
    filler = edits.words(sentence, edit.argument)
    if at is None:
        return Ours(Place(number), edit.verb.lemma, filler, NO_LABEL, False)
    verb = verbs[at]
    known = verb.arguments + verb.removed
    slot = find(known, edit.argument_key, edit.argument.slot) if edit.argument else None
    removed = slot is not None and slot >= len(verb.arguments)
    state = _state(verb, None if slot is None else known[slot], removed, edit)
    return Ours(Place(number, at, None if removed else slot), verb.lemma, filler, *state)


def conflict(sentence: Sentence, here: Ours, made: list[Edit]) -> Conflict:
    edit = made[0]
    step = Step(f"Take their {edit.field} in sentence {sentence.id}", tuple(made))
    about = here.place, sentence.id, here.lemma, here.filler
    return Conflict(*about, edit.field, here.value, edit.value or NO_LABEL, step)


def decided_sentences(path: Path, progress: Progress) -> Iterator[Sentence]:
    """The sentences of a project or an export in which a person has decided something."""
    if path.suffix.lower() != SUFFIX:
        for done, sentence in enumerate(formats.read([path])):
            progress("Comparing", done, None)
            if any(edits.decisions(sentence)):
                yield sentence
        return
    with Project.open(path) as other, other.database.reading() as db:
        sql = "SELECT DISTINCT number AS n FROM edits JOIN sentences USING (document, position)"
        numbers = sorted(integers(db, sql))
        for done, number in enumerate(numbers):
            progress("Comparing", done, len(numbers))
            yield shelf.shown(db, number)


class Matcher:
    """Finds our copy of their sentence, even if they gave the corpus another name."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def number(self, document: str, position: int, text: str) -> int | None:
        with self._project.database.reading() as db:
            sql = """SELECT number AS n FROM sentences
                WHERE document = ? AND position = ? AND text = ?"""
            if exact := integers(db, sql, document, position, text):
                return exact[0]
        same = self._by_text.get(text, [])
        if len(same) > 1:
            same = [each for each in same if each[1] == position]
        return same[0][0] if len(same) == 1 else None

    def of(self, sentence: Sentence) -> int | None:
        return self.number(sentence.document, sentence.position, index.display_text(sentence))

    @cached_property
    def _by_text(self) -> dict[str, list[tuple[int, int]]]:
        found: dict[str, list[tuple[int, int]]] = {}
        with self._project.database.reading() as db:
            for text, number, position in db.execute(
                "SELECT text, number, position FROM sentences"
            ):
                found.setdefault(text, []).append((number, position))
        return found


def _state(
    verb: Predicate, argument: Argument | None, removed: bool, edit: Edit
) -> tuple[str, bool]:
    if edit.field == "comment":
        # A table has each comment on one line.
        same = index.fold(verb.comment) == index.fold(edit.value or "")
        return (edit.value or "") if same else verb.comment, bool(verb.comment)
    if edit.field == "status":
        labelled = any(label.user is not None for label in index.verb_labels(verb))
        return verb.status, verb.status != "new" or (labelled and edit.value == "rejected")
    gone = "rejected" if verb.status == "rejected" else "removed" * removed
    if removed and edit.field == "argument":
        return "removed", True
    value, decided = _label_state(verb, argument, edit)
    # What was decided before a verb or an argument was taken away still stands beneath.
    return (gone, True) if gone and not (decided and value == edit.value) else (value, decided)


def _label_state(verb: Predicate, argument: Argument | None, edit: Edit) -> tuple[str, bool]:
    if edit.field == "class":
        label = verb.verb_class
    elif argument is None:
        return NO_LABEL, verb.status == "accepted" and edit.value not in ("removed", NO_LABEL)
    elif edit.field == "argument":
        labelled = argument.role.user is not None or argument.propbank.user is not None
        if edit.value == "added":
            return "added", True
        return "kept", argument.added or labelled
    else:
        label = argument.role if edit.field == "role" else argument.propbank
    return label.value or NO_LABEL, label.user is not None
