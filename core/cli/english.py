"""The commands that train and score English models, and compile the lexicons."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from thetamap.core.cli._shared import (
    ANNOTATION,
    FORCE,
    MODEL,
    PATH,
    check_output,
    output_option,
    print_table,
    progress_bar,
    settings_options,
)
from thetamap.core.errors import InputError
from thetamap.core.files import split_projects

_CORPORA = click.argument("corpora", nargs=-1, type=PATH)
_DATA = click.option(
    "--data",
    type=PATH,
    envvar="THETAMAP_DATA",
    show_envvar=True,
    help="A folder with the public data, which stands in for whatever is not given.",
)
_LEARNERS = click.Choice(["default", "ML", "SEM", "memory"], case_sensitive=False)
_PUBLISHED_ONLY = ("features", "labels", "class_node", "class_edges")
_SHOWN_VERBS, _SHOWN_ROLES = 25, 12


@click.command()
@_CORPORA
@output_option("The model to write.")
@_DATA
@ANNOTATION
@click.option("--learner", type=_LEARNERS, default="default", help="ML and SEM are as published.")
@click.option("--alignment", type=click.Choice(["heads", "published"]), default="heads")
@click.option("--features", type=click.Choice(["naive", "complete"]), default="complete")
@click.option("--labels", type=click.Choice(["both", "verbnet", "propbank"]), default="both")
@click.option("--class-node/--no-class-node", default=True, help="A node for the VerbNet class.")
@click.option("--class-edges", is_flag=True, help="Edges between the class and the features.")
@click.option("--wordnet", type=PATH, help="nltk's data folder, for WordNet's example sentences.")
@click.option("--genre", "genres", multiple=True, type=PATH, help="A corpus that is not news.")
@click.option(
    "--extend/--from-scratch",
    default=None,
    help="Add to the shipped model, which is the default, or start from nothing.",
)
def train(
    corpora: tuple[Path, ...],
    output: Path,
    data: Path | None,
    annotation: tuple[Path, ...],
    **options: Any,
) -> None:
    """Train an English model on annotated corpora and corrected projects.

    CORPORA are profiles with --annotation, CoNLL-2012 files, or projects. They are added to the
    shipped model. Without any, that model is rebuilt from WSJ 00–19 of --data.
    --features, --labels and the class options are for ML and SEM.

    \b
    Examples:
      thetamap train --data data -o english.model
      thetamap train corrected.thetamap -o mine.model
      thetamap train --data data --learner SEM --features naive -o sem.model
    """
    from thetamap.core import api
    from thetamap.core.english.training import trainer
    from thetamap.core.english.training.corpus import DataFolder

    source = click.get_current_context().get_parameter_source
    given = [name for name in _PUBLISHED_ONLY if source(name) != ParameterSource.DEFAULT]
    if given and options["learner"] not in ("ML", "SEM"):
        raise InputError(f"--{given[0].replace('_', '-')} needs --learner ML or --learner SEM")
    files, projects = split_projects(corpora)
    if options["extend"] is None:
        options["extend"] = bool(corpora)
    if data and (files or not projects or source("data") != ParameterSource.ENVIRONMENT):
        folder = DataFolder(data)
        if not files and not (options["extend"] and options["learner"] == "default" and projects):
            files = folder.training
        annotation = annotation or tuple(folder.annotation if files else ())
        options["wordnet"] = options["wordnet"] or folder.find("nltk_data")
        options["genres"] = options["genres"] or tuple(folder.genres)
    if not files and not projects:
        raise InputError("nothing to learn from: give corpora, projects or --data")
    chosen = trainer.TrainOptions(**options)
    with progress_bar() as progress:
        extra = api.read(*projects)
        report = trainer.train(files, output, chosen, annotation, extra, progress)
    print_table(f"Wrote {output}", ("", "count"), report.rows())


@click.command()
@_CORPORA
@_DATA
@ANNOTATION
@click.option(
    "--train",
    "training",
    multiple=True,
    type=PATH,
    help="What the baseline learns from. Test sentences in it are left out.",
)
@MODEL
@click.option(
    "--learner", "learners", multiple=True, type=_LEARNERS, help="Train and score it too."
)
@click.option("--everyday", type=PATH, metavar="VERBNET", help="Test on VerbNet 3.2's examples.")
@click.option("--from-text", is_flag=True, help="Score the built-in parser's readings too.")
@click.option("--paper", is_flag=True, help="Run the ten published set-ups, and give the details.")
@click.option("--details", is_flag=True, help="Per role and verb, confusions and calibration.")
@click.option("--report", type=PATH, metavar="FOLDER", help="Write all tables as CSV, and plots.")
@FORCE
@settings_options("steps", "class_given")
def evaluate(
    corpora: tuple[Path, ...],
    data: Path | None,
    details: bool,
    report: Path | None,
    force: bool,
    **options: Any,
) -> None:
    """Score an English model on annotated corpora, beside the baseline.

    Without CORPORA it is WSJ 20 of --data, and the baseline learns from WSJ 00–19.

    \b
    Examples:
      thetamap evaluate --data data
      thetamap evaluate --data data --paper --learner memory --report report
      thetamap evaluate test.conll --train train.conll --model mine.model
    """
    from thetamap.core.english.evaluation import evaluator, paper
    from thetamap.core.english.evaluation import report as reports
    from thetamap.core.english.training.corpus import DataFolder

    if data:
        folder = DataFolder(data)
        corpora = corpora or tuple(folder.test)
        options["annotation"] = options["annotation"] or folder.annotation
        options["training"] = options["training"] or folder.training
        options["everyday"] = options["everyday"] or folder.find("verbnet-3.2*")
    if not corpora:
        raise InputError("nothing to score: give corpora or --data")
    with progress_bar() as progress:
        evaluation = evaluator.evaluate(corpora, **options, progress=progress)
    for _, table in reports.summary(evaluation):
        print_table(*table)
    if evaluation.paper:
        click.echo(paper.CAVEAT + "\n")
    if not options["training"]:
        click.echo("There is no baseline without --train or --data to compute it from.")
    for name, (title, header, rows) in reports.details(evaluation):
        if name == "confusion":
            header = ("annotated", *(role[:6] for role in header[1 : _SHOWN_ROLES + 1]))
            rows = [row[: _SHOWN_ROLES + 1] for row in rows[:_SHOWN_ROLES]]
        if details or evaluation.paper:
            print_table(title, header, rows[:_SHOWN_VERBS] if name == "verbs" else rows)
    if report:
        for name, _ in (*reports.summary(evaluation), *reports.details(evaluation)):
            check_output(report / f"{name}.csv")
        reports.write_report(evaluation, report)


@click.command()
@_DATA
@output_option("The folder for the tables.")
def lexicon(data: Path | None, output: Path) -> None:
    """Compile the VerbNet, PropBank, WordNet and SEM-I tables that thetamap ships.

    \b
    Example:
      thetamap train lexicon --data data -o resources
    """
    from thetamap.core.english.training.corpus import DataFolder
    from thetamap.core.lexicon.compile.tables import compile_lexicons

    if not data:
        raise InputError("give --data, the folder with VerbNet, SemLink, WordNet and the SEM-I")
    find = DataFolder(data).find
    with progress_bar() as progress:
        compile_lexicons(
            output,
            verbnet_source=find("verbnet-3.2*"),
            later_verbnet=find("verbnet-3.4*"),
            semlink=find("semlink*"),
            later_semlink=find("beyond-news/semlink*"),
            frames=find("beyond-news/propbank-frames*"),
            wordnet_source=find("nltk_data"),
            semi_source=find("semi"),
            progress=progress,
        )
    click.echo(f"Wrote the tables to {output}")
