"""The commands that train and score the reader."""

from pathlib import Path

import click

from thetamap.core.cli._shared import PATH, output_option, print_table, progress_bar

_DATA = click.option(
    "--data",
    required=True,
    type=PATH,
    envvar="THETAMAP_DATA",
    show_envvar=True,
    help="The folder with the public data.",
)


@click.command("reader")
@_DATA
@click.option("--start", type=PATH, help="A parser or a reader. By default, the built-in parser.")
@click.option("--encoder", type=PATH, help="A folder with all-MiniLM-L6-v2, to download nothing.")
@click.option("--minutes", type=click.FloatRange(0, 10_000, min_open=True), default=100)
@output_option("The model to write.")
def train(
    data: Path, start: Path | None, encoder: Path | None, minutes: float, output: Path
) -> None:
    """Train the reader on PropBank, SemCor, the Parallel Meaning Bank and the lexicons' examples.

    This takes 100 --minutes, and needs the train-parser extra. Unless --encoder is given or --start
    is a reader, it downloads the pretrained encoder from Hugging Face. The development sets are
    left out. If it is stopped, the same command carries on.

    \b
    Examples:
      thetamap train reader --data data -o reader.model
      thetamap train reader --data data --start reader.model --minutes 30 -o longer.model
    """
    from thetamap.core.english.reader.training import trainer
    from thetamap.core.english.training.corpus import DataFolder
    from thetamap.core.english.training.varied_text import Corpora
    from thetamap.core.parsing.training.trainer import check_ready

    check_ready("the reader", output)
    corpora = Corpora(DataFolder(data))
    with progress_bar() as progress:
        sources = corpora.training(progress)
        count = trainer.train(sources, corpora.wordnet, output, start, encoder, minutes, progress)
    click.echo(f"Trained on {count:,} sentences: {output}")


@click.command("reader")
@_DATA
@click.option("--reader", "path", type=PATH, help="A model from thetamap train reader.")
def evaluate(data: Path, path: Path | None) -> None:
    """Score the reader alone on the development sets, beside the commonest label.

    \b
    Example:
      thetamap evaluate reader --data data
    """
    from thetamap.core.english.evaluation.reader import evaluate
    from thetamap.core.english.training.corpus import DataFolder
    from thetamap.core.english.training.varied_text import Corpora

    with progress_bar() as progress:
        found = evaluate(Corpora(DataFolder(data)), path, progress)
    print_table("The reader alone, %", ("", "Items", *found.columns), found.accuracy())
    print_table("Calibration error, points", ("", *found.columns), found.calibration())
    click.echo(f"It read {found.sentences_a_second:,.0f} WSJ sentences a second.")
