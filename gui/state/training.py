"""The trainers as the Train dialog calls them, in a child process."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from thetamap.core import api
from thetamap.core.files import split_projects
from thetamap.core.progress import Progress

Report = list[tuple[str, int]]


def english(
    inputs: Sequence[Path],
    annotation: Sequence[Path],
    options: dict[str, Any],
    output: Path,
    progress: Progress,
) -> Report:
    from thetamap.core.english.training.trainer import TrainOptions, train

    corpora, projects = split_projects(inputs)
    decided = api.read(*projects)
    return train(corpora, output, TrainOptions(**options), annotation, decided, progress).rows()


def treebank(
    inputs: Sequence[Path], options: dict[str, Any], output: Path, progress: Progress
) -> Report:
    from thetamap.core.ancora.training.trainer import AncoraTrainOptions as TrainOptions
    from thetamap.core.ancora.training.trainer import train

    corpora, projects = split_projects(inputs)
    decided = api.read(*projects)
    return train(corpora, output, TrainOptions(**options), decided, progress).rows()
