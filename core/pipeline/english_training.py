"""Training an English model: the default one, the published ones, or the memory-based one."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec

from thetamap.core.bayes import fitting
from thetamap.core.bayes.default import DefaultModel
from thetamap.core.bayes.labels import Instance
from thetamap.core.bayes.published import PublishedModel
from thetamap.core.bayes.published_rows import Design
from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.pipeline import english_everyday
from thetamap.core.pipeline.english import SHIPPED, Model
from thetamap.core.pipeline.english_corpus import annotated, parsed
from thetamap.core.pipeline.english_instances import Harvest, harvest
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Sentence
from thetamap.core.slots.alignment import Method

Learner = Literal["default", "ML", "SEM", "memory"]


@dataclass(frozen=True)
class TrainOptions:
    learner: Learner = "default"
    alignment: Method = "heads"
    features: Literal["naive", "complete"] = "complete"
    """This and the next three are for ML and SEM, as in `Design`."""
    labels: Literal["both", "verbnet", "propbank"] = "both"
    class_node: bool = True
    class_edges: bool = False
    wordnet: Path | None = None
    """nltk's data folder, whose example sentences teach the default model everyday usage."""
    genres: tuple[Path, ...] = ()
    """Corpora without annotation that show the default model what is not news."""
    extend: bool = True
    """Add to the shipped model, or else start from nothing. The other learners always do."""

    @property
    def extends(self) -> bool:
        return self.extend and self.learner == "default"


def train(
    corpora: Sequence[str | PathLike[str]],
    output: str | PathLike[str],
    options: TrainOptions | None = None,
    annotation: Sequence[str | PathLike[str]] = (),
    extra: Iterable[Sentence] = (),
    progress: Progress = silent,
) -> Harvest:
    """Write a model, and return what it was learned from. Equal input gives equal bytes.

    `extra` are the sentences of projects, whose decisions and annotation count too.
    """
    options, output = _checked(options or TrainOptions()), Path(output)
    if not output.parent.is_dir():
        raise InputError("cannot write: no such folder", output)
    with without_collection():
        sentences = chain(annotated(corpora, annotation), extra)
        wanted = (each for each in sentences if each.annotation or each.parses)
        found = harvest(parsed(wanted), options.alignment, progress)
        if not found.instances:
            raise InputError(
                "nothing to learn from: no verb has annotation or a person's decision. "
                "A profile needs its annotation given beside it"
            )
        found.extends = options.extends
        fit(found.instances, options, progress).save(output)
    return found


def fit(instances: Sequence[Instance], options: TrainOptions, progress: Progress = silent) -> Model:
    if options.learner == "memory":
        from thetamap.core.pipeline.english_memory import MemoryModel

        return MemoryModel.fit(instances, progress)
    if options.learner != "default":
        network = options.labels, options.class_node, options.class_edges
        return PublishedModel.fit(
            instances, Design(options.learner, options.features, *network), progress
        )
    if options.extends:
        return DefaultModel.load(resource(SHIPPED)).extended(instances)
    examples = english_everyday.own_examples(progress)
    if options.wordnet:
        examples += english_everyday.wordnet_examples(Path(options.wordnet), progress)
    unlabelled = english_everyday.other_genres(list(map(Path, options.genres)), progress)
    scorer = fitting.fit(instances, examples, unlabelled, progress)
    return DefaultModel(scorer).extended([each for each in instances if each.corrected])


@contextmanager
def without_collection() -> Iterator[None]:
    """Training keeps millions of objects and makes no cycles, so collecting only costs time."""
    before = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _checked(options: TrainOptions) -> TrainOptions:
    """A misspelt choice must not silently pick another model."""
    try:
        msgspec.convert({**vars(options), "wordnet": None, "genres": ()}, TrainOptions)
    except msgspec.ValidationError as error:
        raise InputError(f"unknown training option: {error}") from None
    if options.class_edges and not options.class_node:
        raise InputError("edges from the class need the class node")
    return options
