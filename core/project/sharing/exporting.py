"""Writing a project's sentences in any format."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from thetamap.core import formats
from thetamap.core.files import is_project
from thetamap.core.progress import Progress, silent
from thetamap.core.project.editing.edits import LEFT_OUT
from thetamap.core.project.places import Place
from thetamap.core.project.saving import create
from thetamap.core.project.storage import log, meta
from thetamap.core.project.storage.sql import Connection
from thetamap.core.project.store import Project
from thetamap.core.records import Sentence, replace


def selected(
    project: Project,
    hits: Iterable[Place] | None = None,
    reviewed: bool = False,
    progress: Progress = silent,
) -> Iterator[Sentence]:
    """Less the sentences left out.

    Hits that are verbs or arguments keep just those verbs, and `reviewed` just accepted ones.
    """
    wanted: dict[int, set[int | None]] = {}
    for place in hits or ():
        wanted.setdefault(place.sentence, set()).add(place.verb)
    numbers = range(len(project)) if hits is None else list(wanted)
    for number, sentence in zip(numbers, project.sentences(numbers, progress), strict=True):
        found = wanted.get(number, {None})
        if None in found and not reviewed:
            if sentence.error != LEFT_OUT:
                yield sentence
        elif sentence.parses:
            verbs = tuple(
                verb
                for at, verb in enumerate(sentence.parses[0].predicates)
                if found & {None, at} and (verb.status == "accepted" or not reviewed)
            )
            if verbs:
                yield replace(sentence, parses=(replace(sentence.parses[0], predicates=verbs),))


def export(
    project: Project,
    path: str | PathLike[str],
    hits: Iterable[Place] | None = None,
    reviewed: bool = False,
    progress: Progress = silent,
) -> int:
    """Write in the format that the extension names, whole or not at all. Returns how many.

    Whatever is there is replaced, so the caller asks `outputs.check` first.
    """
    path, sentences = Path(path), selected(project, hits, reviewed, progress)
    if not is_project(path):
        return formats.write(sentences, path)
    with project.database.reading() as db:
        values = inherited(db)
        values["exported_from"] = meta.get(db, "id")
    return create(sentences, path, values, origin=project)


def inherited(db: Connection) -> dict[meta.MetaKey, str | int | None]:
    """What a project passes on to those that are made from it."""
    kept: tuple[meta.MetaKey, ...] = "model", "guidelines", "blind"
    return {**{key: meta.get(db, key) for key in kept}, "added": None}


def is_untouched_export(other: Project, project: Project) -> bool:
    with project.database.reading() as db:
        identifier = meta.get(db, "id")
    with other.database.reading() as db:
        is_touched = log.has_history(db) or meta.get(db, "added")
        return meta.get(db, "exported_from") == identifier and not is_touched
