"""The commands that train and score the built-in parser."""

from pathlib import Path
from typing import Any

import click

from thetamap.core.cli._shared import (
    PATH,
    output_option,
    print_table,
    progress_bar,
    settings_options,
)
from thetamap.core.settings import Settings


@click.command("parser")
@click.argument("corpora", nargs=-1, required=True, type=PATH)
@click.option("--semi", required=True, type=PATH, help="The grammar's folder of .smi files.")
@click.option("--wordnet", required=True, type=PATH, help="WordNet's zip file or folder.")
@click.option("--encoder", type=PATH, help="A folder with all-MiniLM-L6-v2, to download nothing.")
@click.option("--steps", type=click.IntRange(1), help="Batches to train on, two a second.")
@output_option("The model to write.")
def train(
    corpora: tuple[Path, ...],
    semi: Path,
    wordnet: Path,
    encoder: Path | None,
    steps: int | None,
    output: Path,
) -> None:
    """Train the built-in parser on treebanked profiles.

    This takes about 90 minutes on one core, and needs the train-parser extra. Unless --encoder is
    given, it downloads the pretrained encoder from Hugging Face. The usual tuning and test
    profiles are left out. If it is stopped, the same command carries on.

    \b
    Example:
      thetamap train parser redwoods --semi semi --wordnet wordnet.zip -o parser.model
    """
    from thetamap.core.parsing.training import trainer

    with progress_bar() as progress:
        count = trainer.train(
            corpora, semi, wordnet, output, encoder, steps or trainer.STEPS, progress
        )
    click.echo(f"Trained on {count:,} sentences: {output}")


@click.command("parser")
@click.argument("profiles", nargs=-1, required=True, type=PATH)
@settings_options("parser", "ace_grammar", "ace_executable", "ace_seconds", "ace_megabytes")
def evaluate(profiles: tuple[Path, ...], **settings: Any) -> None:
    """Score the parser against treebanked profiles: EDM, well-formedness and speed.

    \b
    Example:
      thetamap evaluate parser redwoods/wsj20 redwoods/ws213
    """
    from contextlib import closing

    from thetamap.core.parsing.choosing import open_parser
    from thetamap.core.parsing.evaluation import PARTS, evaluate, treebanked

    corpora = [treebanked(profile) for profile in profiles]
    with closing(open_parser(Settings(**settings))) as chosen, progress_bar() as bar:
        scores = [evaluate(chosen, gold, bar) for gold in corpora]
    rows = [
        ("Sentences", *(s.sentences for s in scores)),
        ("EDM F1", *(s.f1 for s in scores)),
        ("  precision", *(s.precision for s in scores)),
        ("  recall", *(s.recall for s in scores)),
        *((f"  {part} F1", *(s.parts[part] for s in scores)) for part in PARTS),
        ("Parsed %", *(s.parsed for s in scores)),
        ("Well-formed %", *(s.well_formed for s in scores)),
        ("Sentences a second", *(round(s.sentences_a_second) for s in scores)),
    ]
    print_table("First readings", ("", *(profile.resolve().name for profile in profiles)), rows)


@click.command("readings")
@click.argument("profile", type=PATH)
@click.option("--tune", type=PATH, help="Choose the weight on this profile, not the shipped one.")
@click.option("--readings", "count", type=int, default=10, show_default=True)
@settings_options("model", "parser")
def readings(
    profile: Path, tune: Path | None, count: int, model: Path | None, parser: Path | None
) -> None:
    """Score reranking: the share of a treebank's verbs whose slots are all right.

    \b
    Example:
      thetamap evaluate readings redwoods/wsj20 --tune redwoods/wsj19
    """
    from contextlib import closing

    from thetamap.core.parsing.evaluation import treebanked
    from thetamap.core.pipeline.engine import Engine
    from thetamap.core.pipeline.readings import EVIDENCE_WEIGHT
    from thetamap.core.pipeline.readings.evaluation import compare

    profiles = [tune, profile] if tune else [profile]
    corpora = [treebanked(each) for each in profiles]
    settings = Settings(model, count, parser=parser)
    with closing(Engine(settings)) as engine, progress_bar() as progress:
        results = [compare(engine, gold, progress) for gold in corpora]
    weight = results[0].best_weight if tune else EVIDENCE_WEIGHT
    rows = [
        ("Verbs", *(result.verbs for result in results)),
        ("First reading %", *(result.share(0) for result in results)),
        (f"Reranked %, weight {weight}", *(result.share(weight) for result in results)),
        (f"Oracle over {count} %", *(result.oracle for result in results)),
        ("Gap closed %", *(result.gap_closed(weight) for result in results)),
    ]
    names = (each.resolve().name for each in profiles)
    print_table("Verbs whose slots are all right", ("", *names), rows)
