"""Writing a project's sentences in any format."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, silent
from thetamap.core.project.edits import LEFT_OUT
from thetamap.core.project.places import Place
from thetamap.core.project.saving import save
from thetamap.core.project.store import SUFFIX, Project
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
    """Write in the format that the extension names, whole or not at all. Returns how many."""
    path = Path(path)
    if path.exists() and path.samefile(project.path):
        raise InputError("this is the project itself: choose another name", path)
    written = 0

    def sentences() -> Iterator[Sentence]:
        nonlocal written
        for sentence in selected(project, hits, reviewed, progress):
            written += 1
            yield sentence

    if path.suffix.lower() == SUFFIX:
        save(sentences(), path, project.model)
    else:
        formats.write(sentences(), path)
    return written
