"""Selecting IB1's features on a corpus, with a checkpoint beside the output."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from thetamap.core.ancora.features import designs
from thetamap.core.ancora.features.pool import Task
from thetamap.core.ancora.training.corpus import read_documents
from thetamap.core.ancora.training.trainer import AncoraTrainOptions, TrainingSet
from thetamap.core.errors import InputError
from thetamap.core.files import open_text, replacing
from thetamap.core.learning.ib1.selection import (
    FeatureSelection,
    SelectionOptions,
    fingerprint,
    select,
)
from thetamap.core.learning.rows import Instances, atoms_of
from thetamap.core.progress import Progress, silent


def select_features(
    corpora: Sequence[Path],
    output: Path,
    pool: str = "default",
    search: SelectionOptions | None = None,
    options: AncoraTrainOptions | None = None,
    progress: Progress = silent,
) -> dict[Task, FeatureSelection]:
    """Write a file of features for training. Stopped and called again, it goes on from there."""
    search, options = search or SelectionOptions(), options or AncoraTrainOptions()
    checkpoint = output.with_name(f"{output.name}.partial")
    trials = _read_trials(checkpoint)

    def save() -> None:
        _write(checkpoint, {"trials": trials})

    save()  # A place that cannot be written to is refused before the long work.
    training = TrainingSet(read_documents(corpora, options.language, progress), options, progress)
    selections = {}
    for task in designs.TASKS:
        names, basic = designs.pool(pool, task), designs.BASIC[pool][task]
        atoms = training.instances(task, atoms_of(names), progress)
        if not atoms.rows:  # A corpus without classes.
            selections[task] = FeatureSelection(basic, 0, ())
            continue
        instances = Instances(names, atoms.only(names, progress), atoms.labels, atoms.documents)
        known = trials.setdefault(fingerprint(instances, search), {})
        selections[task] = select(instances, basic, search, known, save, _naming(task, progress))
    results = {str(task): asdict(each) for task, each in selections.items()}
    _write(output, {"pool": pool, "search": asdict(search), **results})
    checkpoint.unlink()
    return selections


def _naming(task: Task, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"{stage} ({task})", done, total)


def _read_trials(path: Path) -> dict[str, dict[str, int]]:
    if not path.exists():
        return {}
    try:
        with open_text(path) as stream:
            data = json.load(stream)
        if data["version"] == designs.FEATURES_VERSION:
            return {search: dict(trials) for search, trials in data["trials"].items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError("this checkpoint cannot be read: delete it to start again", path)


def _write(path: Path, data: dict[str, Any]) -> None:
    with replacing(path) as scratch:
        text = json.dumps({"version": designs.FEATURES_VERSION, **data}, indent=1)
        scratch.write_text(f"{text}\n", encoding="utf-8")
