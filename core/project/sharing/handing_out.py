"""Giving each annotator a project of their own."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import PROJECT_SUFFIX
from thetamap.core.progress import Progress, counted, silent
from thetamap.core.project.editing.stripping import undecided
from thetamap.core.project.saving import create
from thetamap.core.project.sharing.exporting import inherited
from thetamap.core.project.storage import sentences
from thetamap.core.project.storage.sql import ProjectError, integers
from thetamap.core.project.store import Project
from thetamap.core.records import Sentence

Shares = dict[str, list[int]]
"""The numbers of each annotator's sentences."""
MAX_NAME = 60


def pool(project: Project, among: Iterable[int] | None = None) -> list[int]:
    """The sentences that can be handed out: those that are not left out."""
    with project.database.reading() as db:
        kept = integers(db, "SELECT number AS n FROM sentences WHERE status != 'removed'")
    return sorted(kept if among is None else set(kept).intersection(among))


def divide(
    numbers: Sequence[int],
    names: Sequence[str],
    overlap: float,
    sample: int | None = None,
    seed: int = 0,
) -> Shares:
    """Everybody gets a random share `overlap`, and one unbroken stretch of the rest.

    >>> divide(range(5), ["Ana", "Ben"], overlap=0.2)
    {'Ana': [0, 1, 3], 'Ben': [2, 3, 4]}
    """
    _check_names(names)
    if not 0 <= overlap <= 1:
        raise InputError("the overlap must be between 0% and 100%")
    chance = random.Random(seed)
    if sample is not None and sample < len(numbers):
        numbers = sorted(chance.sample(numbers, sample))
    size = max(round(overlap * len(numbers)), min(overlap > 0, len(numbers)))
    common = set(chance.sample(numbers, size))
    rest = [each for each in numbers if each not in common]
    ends = [at * len(rest) // len(names) for at in range(len(names) + 1)]
    shares = {n: sorted([*common, *rest[ends[at] : ends[at + 1]]]) for at, n in enumerate(names)}
    if not all(shares.values()):
        people = counted(len(names), "annotator")
        raise InputError(f"{counted(len(numbers), 'sentence')} cannot go round {people}")
    return shares


def paths_for(project: Project, shares: Shares, folder: Path) -> list[Path]:
    _check_names(list(shares))
    return [folder / f"{_file_name(project.title)}-{name}{PROJECT_SUFFIX}" for name in shares]


def hand_out(
    project: Project,
    shares: Shares,
    folder: Path,
    check: Callable[[Path], object],
    progress: Progress = silent,
    layout: int | None = None,
    blind: bool = False,
) -> list[Path]:
    """Write all the projects, or none. They have the guidelines, and none of our decisions.

    `check` is `outputs.check`, which this layer cannot import. The shares' numbers are those of
    `layout`, by default the present one.
    """
    layout = project.layout if layout is None else layout
    paths = paths_for(project, shares, folder)
    for path in paths:
        check(path)
    with project.database.reading() as db:
        values = inherited(db)
    values["blind"] = int(blind or project.is_blind)

    def bare(name: str) -> Iterator[Sentence]:
        for done, number in enumerate(shares[name]):
            progress(f"Handing out to {name}", done, len(shares[name]))
            if project.layout != layout:
                raise ProjectError("its sentences have just been replaced: try again", project.path)
            with project.database.reading() as db:
                # The suggestions that are shown have learnt from our decisions, and these have not.
                stored = sentences.stored(db, number)
            yield undecided(stored)

    written: list[Path] = []
    try:
        for name, path in zip(shares, paths, strict=True):
            create(bare(name), path, {**values, "annotator": name})
            written.append(path)
    except BaseException:
        for path in written:
            path.unlink(missing_ok=True)
        raise
    return paths


def _file_name(text: str) -> str:
    return re.sub(r'[<>:"/\\|?*\x00-\x1f]', "-", text)


def _check_names(names: Sequence[str]) -> None:
    if not names:
        raise InputError("name at least one annotator")
    seen = set()
    for name in names:
        if not 0 < len(name) <= MAX_NAME or _file_name(name) != name:
            raise InputError(f"“{name[:MAX_NAME]}” cannot be part of a file's name")
        if name.casefold() in seen:
            raise InputError(f"“{name}” is named twice")
        seen.add(name.casefold())
