"""The command that labels text and corpora."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from thetamap.core.cli._shared import (
    ANNOTATION,
    PATH,
    output_option,
    printable,
    progress_bar,
    settings_options,
)
from thetamap.core.errors import InputError
from thetamap.core.files import is_project
from thetamap.core.progress import Progress, counted, silent

if TYPE_CHECKING:
    from thetamap.core.records import Language, Sentence

_POSITIVE = click.IntRange(1)


@click.command()
@click.argument("inputs", nargs=-1, type=PATH)
@output_option(
    "The file to write. Its extension picks the format.", required=False, adds_to_project=True
)
@click.option("--text", metavar="SENTENCE", help="Label this English text.")
@click.option("--lines", is_flag=True, help="Plain text has exactly one sentence a line.")
@click.option(
    "--language", type=click.Choice(["en", "es", "ca"]), help="If the input does not make it plain."
)
@settings_options()
@ANNOTATION
@click.option("--jobs", type=_POSITIVE, metavar="N", help="Processes. By default: all cores.")
@click.option("--scheduler", metavar="ADDRESS", help="Send the work to a dask cluster.")
def label(
    inputs: tuple[Path, ...],
    output: Path | None,
    text: str | None,
    lines: bool,
    language: "Language | None",
    annotation: tuple[Path, ...],
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Give each verb its class, and each argument its roles.

    INPUTS are text (plain, Word, PDF, HTML or Markdown), tables of sentences, profiles, MRS files,
    ACE output, treebank files, projects, folders of any of these, or - for standard input. Without
    -o the result is a table on a terminal, and JSON Lines in a pipe.

    \b
    Examples:
      thetamap label --text "She broke the vase with a hammer."
      thetamap label story.txt -o roles.csv
      thetamap label redwoods/wsj20 -o wsj20.thetamap
      thetamap label es_ancora-ud-test.conllu -o labelled.conllu
    """
    from thetamap.core import api, formats
    from thetamap.core.pipeline import typed_text
    from thetamap.core.pipeline.batches import label_stream
    from thetamap.core.provenance import without_annotation
    from thetamap.core.settings import Settings

    if not inputs and text is None:
        raise InputError("nothing to label: give a file, a folder, - or --text")
    if output == Path("-"):
        output = None
    typed = list(typed_text.typed(text or "", language, lines))
    if text is not None and not typed:
        raise InputError("--text has no words")
    stored = api.sentences_of(inputs, formats.ReadOptions(lines, language), output)
    sentences: Iterable[Sentence] = chain(typed, stored)
    settings, tally = Settings(**options), _Tally()
    on_terminal = output is None and sys.stdout.isatty()
    with nullcontext(silent) if on_terminal else progress_bar() as progress:
        if annotation:
            from thetamap.core.english.annotation import annotate

            sentences = annotate(sentences, annotation)
        labelled = tally.count(label_stream(sentences, settings, jobs, scheduler), progress)
        if not (output and is_project(output)):
            labelled = map(without_annotation, labelled)
        if output and is_project(output):
            from thetamap.core.project import save

            tally.notes = save(labelled, output, settings, api.files_of(inputs)).notes
        elif output:
            formats.write(labelled, output)
        elif on_terminal:
            from thetamap.core.cli._listing import print_sentences

            print_sentences(labelled)
        else:
            formats.write_stream(labelled, formats.output_format(Path("-.jsonl")))
    if output or tally.errors:
        click.echo(printable(tally.summary(output)), err=True)
    for note in tally.notes:
        click.echo(printable(note), err=True)
    if tally.errors and tally.errors == tally.sentences:
        raise click.exceptions.Exit(1)


class _Tally:
    def __init__(self) -> None:
        self.sentences = self.errors = 0
        self.notes: list[str] = []
        self._first_error = ""

    def count(self, sentences: "Iterable[Sentence]", progress: Progress) -> "Iterator[Sentence]":
        for sentence in sentences:
            self.sentences += 1
            progress("Labelling", self.sentences, None)
            if sentence.error:
                self.errors += 1
                place = f"{sentence.document}, sentence {sentence.id}"
                self._first_error = self._first_error or f"{place}: {sentence.error}"
            yield sentence

    def summary(self, output: Path | None) -> str:
        count = counted(self.sentences, "sentence")
        written = f"Wrote {count} to {output}" if output else f"Read {count}"
        failed = f"; {self.errors:,} with an error. The first: {self._first_error}"
        return written + (failed if self.errors else "")
