"""From text, files and projects to labels, and on to tables and files."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thetamap.core import formats, outputs
from thetamap.core.files import is_project, split_projects
from thetamap.core.pipeline import typed_text
from thetamap.core.pipeline.batches import label_stream
from thetamap.core.pipeline.engine import Engine, shared_engine
from thetamap.core.provenance import without_annotation
from thetamap.core.records import Language, Sentence
from thetamap.core.schemes import Layer, all_layers
from thetamap.core.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from thetamap.core.english.training.collecting import TrainingData
    from thetamap.core.english.training.trainer import TrainOptions

AnyPath = str | PathLike[str]


class Stream(Iterator[Sentence]):
    """Sentences that know what they are read from, so that `write` does not replace it."""

    def __init__(
        self,
        sentences: Iterable[Sentence],
        inputs: Sequence[Path],
        settings: Settings | None = None,
    ) -> None:
        self._sentences, self.inputs, self.settings = iter(sentences), inputs, settings

    def __next__(self) -> Sentence:
        return next(self._sentences)


def read(*inputs: AnyPath, lines: bool = False, language: Language | None = None) -> Stream:
    """Stream the sentences of profiles, files, folders and projects, as they are."""
    paths = list(map(Path, inputs))
    return Stream(sentences_of(paths, formats.ReadOptions(lines, language)), paths)


def sentences_of(
    paths: Sequence[Path], options: formats.ReadOptions, output: Path | None = None
) -> Iterator[Sentence]:
    """The `output` that they are bound for is no part of any folder."""
    streams: list[Iterable[Sentence]] = []
    for are_projects, group in groupby(paths, key=is_project):
        if are_projects:
            from thetamap.core import project

            streams += map(project.read, group)
        else:
            streams.append(formats.read(group, options, output))
    return chain.from_iterable(streams)


def files_of(paths: Sequence[Path]) -> dict[str, Path]:
    """The files that the paths come to, by the names of their documents."""
    return formats.find_inputs(split_projects(paths)[0]).files


def label_text(text: str, *, lines: bool = False, **settings: Any) -> list[Sentence]:
    """Split English text into sentences, parse them and label them.

    `settings` are the fields of `Settings`, such as `model` and `readings`.
    """
    return shared_engine(Settings(**settings)).label(list(typed_text.typed(text, None, lines)))


def label_files(
    *inputs: AnyPath,
    lines: bool = False,
    language: Language | None = None,
    annotation: Sequence[AnyPath] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Stream:
    """Stream the labelled sentences of whatever `read` takes, in their order.

    Every label is predicted, even where the input is annotated. Only if `annotation` is given
    are its labels kept, beside the predictions and ahead of them.
    """
    paths, chosen = list(map(Path, inputs)), Settings(**settings)
    sentences = sentences_of(paths, formats.ReadOptions(lines, language))
    if annotation:
        from thetamap.core.english.annotation import annotate

        sentences = annotate(sentences, list(map(Path, annotation)))
    labelled = label_stream(sentences, chosen, jobs, scheduler)
    labelled = labelled if annotation else map(without_annotation, labelled)
    return Stream(labelled, paths, chosen)


def to_dataframe(sentences: Iterable[Sentence], layers: Sequence[Layer] = ()) -> "pd.DataFrame":
    """A row for each argument of each first reading, with the columns of the CSV export."""
    import pandas as pd

    from thetamap.core.formats.tables.table_writer import columns, rows_of

    layers = all_layers(layers)
    names = [name for name in columns(layers) if not name.endswith("exported")]
    table = pd.DataFrame(
        (row for each in sentences for row in rows_of(each, layers)), columns=names
    )
    offsets = {name: "Int64" for name in names if name.rpartition("_")[2] in ("start", "end")}
    return table.astype({"key": str, **offsets})


def write(sentences: Iterable[Sentence], path: AnyPath, force: bool = False) -> None:
    """In the format that the extension names, whole or not at all.

    Only with `force` does it replace what the sentences are read from, or an edited table.
    In a project it replaces the documents given, and keeps the edits.
    """
    path = Path(path)
    stream = sentences if isinstance(sentences, Stream) else Stream(sentences, ())
    if not force:
        outputs.check(path, stream.inputs, adds_to_project=True)
    if is_project(path):
        from thetamap.core import project

        for note in project.save(stream, path, stream.settings, files_of(stream.inputs)).notes:
            logging.getLogger(__name__).warning(note)
    else:
        formats.write(stream, path)


def train(
    corpora: Sequence[AnyPath],
    output: AnyPath,
    options: "TrainOptions | None" = None,
    annotation: Sequence[AnyPath] = (),
    force: bool = False,
) -> "TrainingData":
    """Write an English model that has learned from corpora and projects, and report on them."""
    from thetamap.core.english.training import trainer

    paths = list(map(Path, corpora))
    if not force:
        outputs.check(Path(output), [*paths, *map(Path, annotation)])
    files, projects = split_projects(paths)
    return trainer.train(files, output, options, annotation, read(*projects))


def network(verb: str, model: AnyPath | None = None) -> Any:
    """An English verb's network, as a ``pgmpy.models.DiscreteBayesianNetwork``."""
    return Engine(Settings(Path(model) if model else None)).labeller("en").network(verb).to_pgmpy()
