"""Setting another person's decisions beside this project's."""

from typing import NamedTuple

from thetamap.core.formats.keys import find
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.edits import Edit, Step
from thetamap.core.project.editing.following import follow
from thetamap.core.project.editing.overlay import find_reading
from thetamap.core.project.editing.wording import fold
from thetamap.core.project.places import Place
from thetamap.core.project.storage import index
from thetamap.core.records import NO_LABEL, Argument, Predicate, Sentence, replace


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


class Proposal(NamedTuple):
    """An edit that a table or a colleague's file asks for."""

    edit: Edit
    replaces: str | None = None
    """The decision that its author saw and changed. Replacing that one is no conflict."""
    changed: bool = True
    accepts: dict[tuple[str, str, str], str] | None = None
    """If it accepts a verb in a table: the labels that the table showed, by their targets."""


class Ours(NamedTuple):
    """What this project has where another's edit applies."""

    place: Place
    lemma: str
    filler: str
    value: str
    decided: bool
    """Whether a person here gave that value, or decided something that the edit would undo."""


def adopted(edit: Edit, sentence: Sentence) -> Edit | None:
    """Their edit as one of our sentence, unless that lacks its words."""
    followed = follow(edit, sentence.text)
    here = {"document": sentence.document, "position": sentence.position, "text": sentence.text}
    return followed and replace(followed, **here)


def ours(sentence: Sentence, number: int, edit: Edit, is_left_out: bool = False) -> Ours:
    if edit.field == "sentence":
        decided = is_left_out or any(edits.decisions(sentence))
        return Ours(Place(number), "", "", "removed" if is_left_out else "kept", decided)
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


def _state(
    verb: Predicate, argument: Argument | None, removed: bool, edit: Edit
) -> tuple[str, bool]:
    if edit.field == "comment":
        # A table has each comment on one line.
        same = fold(verb.comment) == fold(edit.value or "")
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
    if edit.argument is None:
        label = verb.label(edit.field)
    elif argument is None:
        return NO_LABEL, verb.status == "accepted" and edit.value not in ("removed", NO_LABEL)
    elif edit.field == "argument":
        if edit.value == "added":
            return "added", True
        return "kept", argument.added or any(e.user is not None for e in argument.labels().values())
    else:
        label = argument.label(edit.field)
    return label.value or NO_LABEL, label.user is not None
