"""Writing a project's sentences in any format."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, silent
from thetamap.core.project.saving import save
from thetamap.core.project.store import SUFFIX, Project
from thetamap.core.records import Sentence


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
        for sentence in project.sentences(numbers, reviewed, progress):
            written += 1
            yield sentence

    if path.suffix.lower() == SUFFIX:
        save(sentences(), path, project.model)
    else:
        formats.write(sentences(), path)
    return written
