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

from thetamap.core.english.annotation import Annotation
from thetamap.core.english.models.default import fitting
from thetamap.core.english.models.default.model import DefaultModel
from thetamap.core.english.models.instances import Instance
from thetamap.core.english.models.loading import SHIPPED, EnglishModel
from thetamap.core.english.models.published.model import PublishedModel
from thetamap.core.english.models.published.rows import NetworkDesign
from thetamap.core.english.slots.alignment import Method
from thetamap.core.english.training import everyday
from thetamap.core.english.training.collecting import TrainingData, collect_instances
from thetamap.core.english.training.corpus import annotated, parsed
from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Sentence

Learner = Literal["default", "ML", "SEM", "memory"]


@dataclass(frozen=True)
class TrainOptions:
    learner: Learner = "default"
    alignment: Method = "heads"
    features: Literal["naive", "complete"] = "complete"
    """This and the next three are for ML and SEM, as in `NetworkDesign`."""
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
) -> TrainingData:
    """Write a model, and return what it was learned from. Equal input gives equal bytes.

    `extra` are the sentences of projects, whose decisions and annotation count too.
    """
    options, output = _checked(options or TrainOptions()), Path(output)
    if not output.parent.is_dir():
        raise InputError("cannot write: no such folder", output)
    with rare_garbage_collection():
        sources = Annotation(list(map(Path, annotation)))
        sentences = chain(annotated(corpora, sources), extra)
        wanted = (each for each in sentences if each.annotation or each.parses)
        found = collect_instances(parsed(wanted), options.alignment, progress, sources.bank.article)
        if not found.instances:
            raise InputError(
                "nothing to learn from: no verb has annotation or a person's decision. "
                "A profile needs its annotation given beside it"
            )
        found.extends = options.extends
        fit(found.instances, options, progress).save(output)
    return found


def fit(
    instances: Sequence[Instance], options: TrainOptions, progress: Progress = silent
) -> EnglishModel:
    if options.learner == "memory":
        from thetamap.core.english.models.memory import MemoryModel

        return MemoryModel.fit(instances, progress)
    if options.learner != "default":
        network = options.labels, options.class_node, options.class_edges
        return PublishedModel.fit(
            instances, NetworkDesign(options.learner, options.features, *network), progress
        )
    if options.extends:
        return DefaultModel.load(resource(SHIPPED)).extended(instances)
    examples = everyday.own_examples(progress)
    if options.wordnet:
        examples += everyday.wordnet_examples(Path(options.wordnet), progress)
    unlabelled = everyday.other_genres(list(map(Path, options.genres)), progress)
    scorer = fitting.fit(instances, examples, unlabelled, progress)
    return DefaultModel(scorer).extended([each for each in instances if each.corrected])


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Training keeps millions of objects and makes no cycles, so collection is wasted time."""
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
