"""From text, files and projects to labels, and on to tables and files."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, groupby
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from thetamap.core import formats
from thetamap.core.pipeline import labelling
from thetamap.core.pipeline.batches import label_stream
from thetamap.core.pipeline.engine import Engine, Settings, shared_engine
from thetamap.core.records import Language, Sentence

if TYPE_CHECKING:
    import pandas as pd

AnyPath = str | PathLike[str]


def read(
    *inputs: AnyPath, lines: bool = False, language: Language | None = None
) -> Iterator[Sentence]:
    """Stream the sentences of profiles, files, folders and projects, as they are."""
    options = formats.ReadOptions(lines, language)
    streams: list[Iterable[Sentence]] = []
    for are_projects, paths in groupby(map(Path, inputs), key=is_project):
        if are_projects:
            from thetamap.core import project

            streams += map(project.read, paths)
        else:
            streams.append(formats.read(paths, options))
    return chain.from_iterable(streams)


def label_text(text: str, *, lines: bool = False, **settings: Any) -> list[Sentence]:
    """Split English text into sentences, parse them and label them.

    `settings` are those of `Settings`: `model`, `readings`, `steps`, `seed`, `ace_grammar`.
    """
    return shared_engine(Settings(**settings)).label(list(labelling.typed(text, lines=lines)))


def label_files(
    *inputs: AnyPath,
    lines: bool = False,
    language: Language | None = None,
    annotation: Sequence[AnyPath] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Iterator[Sentence]:
    """Stream the labelled sentences of whatever `read` takes, in their order.

    Every label is predicted, even where the input is annotated. Only if `annotation` is given
    are its labels kept, beside the predictions and ahead of them.
    """
    sentences = read(*inputs, lines=lines, language=language)
    if annotation:
        from thetamap.core.pipeline.english_annotation import annotate

        sentences = annotate(sentences, list(map(Path, annotation)))
    labelled = label_stream(sentences, Settings(**settings), jobs, scheduler)
    return labelled if annotation else map(labelling.without_annotation, labelled)


def to_dataframe(sentences: Iterable[Sentence]) -> "pd.DataFrame":
    """A row for each argument of each first reading, with the columns of the CSV export."""
    import pandas as pd

    from thetamap.core.formats.table_writer import COLUMNS, rows_of

    table = pd.DataFrame(chain.from_iterable(map(rows_of, sentences)), columns=list(COLUMNS))
    offsets = {name: "Int64" for name in COLUMNS if name.endswith(("start", "end"))}
    return table.astype({"key": str, **offsets}).drop(columns="exported")


def write(sentences: Iterable[Sentence], path: AnyPath, model: Path | None = None) -> None:
    """In the format that the extension names, whole or not at all.

    A project remembers the `model` that gave the labels, and keeps the edits that it has.
    """
    if is_project(Path(path)):
        from thetamap.core import project

        project.save(sentences, path, model)
    else:
        formats.write(sentences, path)


def network(verb: str, model: AnyPath | None = None) -> Any:
    """An English verb's network, as a ``pgmpy.models.DiscreteBayesianNetwork``."""
    return Engine(Settings(Path(model) if model else None)).network(verb).to_pgmpy()


def split_projects(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The corpora, and the projects."""
    return list(filterfalse(is_project, paths)), list(filter(is_project, paths))


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ".thetamap"
