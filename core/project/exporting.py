"""Writing a project's sentences in any format."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, silent
from thetamap.core.project.edits import LEFT_OUT
from thetamap.core.project.saving import save
from thetamap.core.project.store import SUFFIX, Project
from thetamap.core.records import Sentence, replace


def selected(
    project: Project,
    numbers: Sequence[int] | None = None,
    reviewed: bool = False,
    progress: Progress = silent,
) -> Iterator[Sentence]:
    """Less the sentences left out. `reviewed` keeps only the verbs that a person accepted."""
    for sentence in project.sentences(numbers, progress):
        if not reviewed and sentence.error != LEFT_OUT:
            yield sentence
        elif sentence.parses:
            first = sentence.parses[0]
            if verbs := tuple(verb for verb in first.predicates if verb.status == "accepted"):
                yield replace(sentence, parses=(replace(first, predicates=verbs),))


def export(
    project: Project,
    path: str | PathLike[str],
    numbers: Sequence[int] | None = None,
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
        for sentence in selected(project, numbers, reviewed, progress):
            written += 1
            yield sentence

    if path.suffix.lower() == SUFFIX:
        save(sentences(), path, project.model)
    else:
        formats.write(sentences(), path)
    return written
