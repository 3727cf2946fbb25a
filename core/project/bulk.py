"""One edit made in many places: first as a preview, then as one step."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, cast, get_args

from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, counted, silent
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.edits import Edit, Step
from thetamap.core.project.places import Place
from thetamap.core.project.store import Project
from thetamap.core.records import NO_LABEL, Sentence, Status
from thetamap.core.schemes import layer_called


class Change(NamedTuple):
    place: Place
    id: str
    lemma: str
    filler: str
    old: str
    new: str
    layer: str = ""


class Plan(NamedTuple):
    step: Step
    changes: list[Change]
    kept: int
    """How many were left alone because a person had decided otherwise."""


def plan(
    project: Project,
    places: Sequence[Place],
    field: str,
    value: str,
    progress: Progress = silent,
    overwrite: bool = False,
) -> Plan:
    """What setting a layer's label, or the "status", in these places would do. Nothing changes."""
    if field == "status" and value not in get_args(Status):
        raise InputError(f"“{value}” is not one of {', '.join(get_args(Status))}")
    made: list[Edit] = []
    changes, kept, layout = [], 0, project.layout
    groups = {n: list(group) for n, group in groupby(sorted(places, key=_code), _sentence)}
    for sentence, group in zip(
        project.sentences(list(groups), progress=progress), groups.values(), strict=True
    ):
        for place in _targets(sentence, group, field):
            verb, argument = place.items(sentence)
            if verb is None:
                continue
            if field == "status":
                old, decided = (
                    str(verb.status),
                    verb.status not in ("new", value) and value != "new",
                )
                step = edits.set_status(sentence, place, cast(Status, value))
            else:
                label = edits.label_of(verb, argument, field)
                old, decided = label.value or NO_LABEL, label.user not in (None, value)
                step = edits.set_label(sentence, place, field, value)
            if decided and not overwrite:
                kept += 1
            elif step.edits:
                made += step.edits
                filler = edits.words(sentence, argument)
                changes.append(Change(place, sentence.id, verb.lemma, filler, old, value, field))
    name = field if field == "status" else layer_called(field).title
    description = f"Set {name} to {value or 'none'} in {counted(len(changes), 'place')}"
    return Plan(Step(description, tuple(made), layout), changes, kept)


def _targets(sentence: Sentence, places: list[Place], field: str) -> list[Place]:
    """Each argument once, or each verb once if the field is a verb's."""
    on = None if field == "status" else layer_called(field).on
    if on == "argument":
        if any(place.argument is None for place in places):
            raise InputError("these are not arguments: add slot:, or a label of one, to the search")
        return list(dict.fromkeys(places))
    if all(place.verb is not None for place in places):
        return list(dict.fromkeys(place._replace(argument=None) for place in places))
    if on == "verb":
        raise InputError("these are whole sentences: add lemma: to the search")
    verbs = sentence.parses[0].predicates if sentence.parses else ()
    return [Place(places[0].sentence, at) for at in range(len(verbs))]


def _code(place: Place) -> int:
    return place.code


def _sentence(place: Place) -> int:
    return place.sentence
