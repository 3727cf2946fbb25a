"""The trainers as the Train dialog calls them, in a child process. No Qt here."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from thetamap.core import api
from thetamap.core.progress import Progress
from thetamap.core.records import Sentence

Report = list[tuple[str, int]]


def english(
    inputs: Sequence[Path],
    annotation: Sequence[Path],
    options: dict[str, Any],
    output: Path,
    progress: Progress,
) -> Report:
    from thetamap.core.pipeline.english_training import TrainOptions, train

    corpora, decided = _split(inputs)
    return train(corpora, output, TrainOptions(**options), annotation, decided, progress).rows()


def treebank(
    inputs: Sequence[Path], options: dict[str, Any], output: Path, progress: Progress
) -> Report:
    from thetamap.core.pipeline.ancora_training import TrainOptions, train

    corpora, decided = _split(inputs)
    return train(corpora, output, TrainOptions(**options), decided, progress).rows()


def _split(inputs: Sequence[Path]) -> tuple[list[Path], Iterator[Sentence]]:
    """The corpora, and the sentences of the projects."""
    projects = list(filter(api.is_project, inputs))
    return [path for path in inputs if path not in projects], api.read(*projects)
