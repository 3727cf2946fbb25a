"""Training, feature selection and evaluation for Spanish and Catalan."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from thetamap.core.cli._shared import PATH, output_option, print_table, progress_bar
from thetamap.core.files import split_projects

_CORPORA = click.argument("corpora", nargs=-1, required=True, type=PATH)
_LANGUAGE = click.option(
    "--language", type=click.Choice(["es", "ca"]), help="If the words do not make it plain."
)
_LEXICON = click.option(
    "--lexicon", type=PATH, help="An AnCora-Verb lexicon, in place of the training documents' own."
)
_features = partial(
    click.option,
    "--features",
    metavar="default|published|FILE",
    show_default=True,
    help="IB1's features: selected from the whole pool, from the paper's, or by `train features`.",
)
_neighbours = partial(
    click.option,
    "-k",
    type=click.IntRange(1, 100),
    show_default=True,
    help="How many of the nearest distances vote.",
)
_HOLD_OUT = click.option(
    "--hold-out",
    type=click.Choice(["none", "test", "development"]),
    default="none",
    show_default=True,
    help="Leave out the test documents (a tenth), or the development documents as well.",
)
_PART = click.option(
    "--part", type=click.Choice(["3LB", "CESS"]), help="Only the folders with this in their names."
)


@click.command()
@_CORPORA
@output_option("The model file to write.")
@click.option(
    "--learner",
    type=click.Choice(["combined", "memory"]),
    default="combined",
    show_default=True,
    help="IB1 with a linear model beside it, or IB1 alone.",
)
@_features(default="default")
@_neighbours(default=35)
@_LEXICON
@_HOLD_OUT
@_PART
@_LANGUAGE
@click.option(
    "--extend/--from-scratch",
    default=True,
    help="Add corrections without a treebank to the shipped model, or start from nothing.",
)
def train(corpora: tuple[Path, ...], output: Path, **options: Any) -> None:
    """Train a Spanish or Catalan model on treebanks with roles.

    CORPORA are files, folders or tar archives of AnCora XML, CoNLL-2009, CoNLL-U or CESS trees,
    and projects, whose corrections count as annotation. Projects alone are added to the
    shipped model.

    \b
    Examples:
      thetamap train ancora ancora-3.0.1es.tar.xz --hold-out test -o spanish.model
      thetamap train ancora UD_Catalan-AnCora/ca_ancora-ud-train.conllu -o catalan.model
    """
    from thetamap.core import api
    from thetamap.core.ancora.training import trainer as training

    files, projects = split_projects(corpora)
    corrected = api.read(*projects)
    chosen = training.AncoraTrainOptions(**options)
    with progress_bar() as progress:
        report = training.train(files, output, chosen, corrected, progress)
    print_table(f"Wrote {output}", ("Trained on", "Count"), report.rows())


@click.command()
@output_option("The model file to write.")
@click.option("--model", type=PATH, help="The Spanish model, if not the shipped one.")
def transfer(output: Path, model: Path | None) -> None:
    """Make a Catalan model from a Spanish one, with no Catalan corpus.

    \b
    Example:
      thetamap train transfer --model spanish.model -o catalan.model
    """
    from thetamap.core.ancora.training import trainer as training

    report = training.transfer(output, model)
    print_table(f"Wrote {output}", ("From Spanish", "Count"), report.rows())


@click.command()
@_CORPORA
@output_option("The JSON file to write.")
@click.option(
    "--pool",
    type=click.Choice(["default", "published"]),
    default="default",
    show_default=True,
    help="All features and their conjunctions, or just the paper's.",
)
@click.option("--bidirectional", is_flag=True, help="Also drop features that no longer help.")
@click.option("--folds", type=click.IntRange(2), default=10, show_default=True)
@click.option("--passes", type=click.IntRange(1), default=3, show_default=True, help="At most.")
@click.option("--sample", type=click.IntRange(1), help="Test only so many instances, for speed.")
@click.option(
    "--screen",
    type=float,
    metavar="POINTS",
    help="For speed, pass over features that gain no more than this in a rough trial.",
)
@_neighbours(default=11)
@_LEXICON
@_HOLD_OUT
@_PART
@_LANGUAGE
def features(
    corpora: tuple[Path, ...],
    output: Path,
    pool: str,
    bidirectional: bool,
    folds: int,
    passes: int,
    sample: int | None,
    screen: float | None,
    k: int,
    **options: Any,
) -> None:
    """Select IB1's features for Spanish or Catalan, by hill climbing with cross-validation.

    If it is stopped, the same command goes on from where it was.

    \b
    Example:
      thetamap train features ancora-3.0.1es --part 3LB --hold-out test -o features.json
      thetamap train ancora ancora-3.0.1es --features features.json -o spanish.model
    """
    from thetamap.core.ancora.training.selection import select_features
    from thetamap.core.ancora.training.trainer import AncoraTrainOptions
    from thetamap.core.learning.ib1.selection import SelectionOptions

    search = SelectionOptions(
        "bidirectional" if bidirectional else "forward", folds, sample, passes, screen, k
    )
    with progress_bar() as progress:
        found = select_features(
            corpora, output, pool, search, AncoraTrainOptions(**options), progress
        )
    for task, selection in found.items():
        steps = (
            (("+ " if each.added else "− ") + each.feature, each.accuracy)
            for each in selection.steps
        )
        title = f"{len(selection.features)} features for the {task} task"
        print_table(title, ("Step", "Accuracy"), [("basic set", selection.start), *steps])


@click.command()
@_CORPORA
@click.option("--model", type=PATH, help="The model to score, if not the shipped one.")
@click.option(
    "--paper", is_flag=True, help="Train IB1 alone on 3LB and score that, as the paper did."
)
@click.option(
    "--ablation", is_flag=True, help="Also remove each feature group and each top feature."
)
@click.option("--development", is_flag=True, help="Score on development, not test, documents.")
@_features(default="published")
@_neighbours(default=11)
@_LEXICON
@_LANGUAGE
def evaluate(
    corpora: tuple[Path, ...],
    model: Path | None,
    paper: bool,
    ablation: bool,
    development: bool,
    **options: Any,
) -> None:
    """Score Spanish or Catalan roles and classes, beside a baseline and the published figures.

    Documents that the model was trained on are left out.
    --features, -k and --lexicon go with --paper.

    \b
    Examples:
      thetamap evaluate ancora ancora-3.0.1es.tar.xz
      thetamap evaluate ancora ancora-3.0.1es.tar.xz --paper --ablation
      thetamap evaluate ancora ca_ancora-ud-test.conllu --model catalan.model
    """
    from thetamap.core.ancora.evaluation import evaluator as evaluation
    from thetamap.core.ancora.training.trainer import AncoraTrainOptions

    if paper and model:
        raise click.UsageError("--paper trains its own model, so it takes no --model")
    training = options["features"], options["k"], options["lexicon"]
    if not paper and training != ("published", 11, None):
        raise click.UsageError("--features, -k and --lexicon are for training: add --paper")
    with progress_bar() as progress:
        if paper:
            made = evaluation.reproduce(
                corpora, AncoraTrainOptions(**options), development, ablation, progress
            )
        else:
            made = evaluation.evaluate(
                corpora, model, options["language"], development, ablation, progress
            )
        tables = list(made)
    for table in tables:
        print_table(*table)
