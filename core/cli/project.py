"""The commands that work on a project: export, import, agreement and the queue's evaluation."""

import sys
from pathlib import Path

import click

from thetamap.core.cli._shared import (
    ANNOTATION,
    MODEL,
    PATH,
    output_option,
    print_table,
    progress_bar,
)

_CONFUSIONS = 10


@click.command()
@click.argument("project", type=PATH)
@output_option("The file to write. Its extension picks the format.", required=False)
@click.option("--search", "query", metavar="QUERY", help="Only the verbs or sentences it finds.")
@click.option("--reviewed", is_flag=True, help="Only the verbs that a person has accepted.")
def export(project: Path, output: Path | None, query: str | None, reviewed: bool) -> None:
    """Write a project's labels, with its edits.

    The formats are .jsonl, .csv, .tsv, .xlsx, .conll, .conllup, .props, .plain_gold_conll, .mrs
    and .thetamap, and for Spanish and Catalan .conllu and .conll09. Without -o, JSON Lines goes to
    standard output.

    \b
    Examples:
      thetamap export wsj20.thetamap -o roles.csv
      thetamap export wsj20.thetamap --reviewed -o checked.jsonl
      thetamap export wsj20.thetamap --search "lemma:break role:Instrument" -o break.conll
    """
    from thetamap.core import formats
    from thetamap.core.progress import counted
    from thetamap.core.project import search
    from thetamap.core.project.saving import open_to_read
    from thetamap.core.project.sharing import exporting

    with open_to_read(project) as opened, progress_bar() as progress:
        hits = None if query is None else search.find(opened, query, progress=progress)
        if output is None or output == Path("-"):
            jsonl = formats.output_format(Path("-.jsonl"))
            formats.write_stream(exporting.selected(opened, hits, reviewed), jsonl)
            return
        written = exporting.export(opened, output, hits, reviewed, progress)
    click.echo(f"Wrote {counted(written, 'sentence')} to {output}", err=True)


@click.command()
@click.argument("project", type=PATH)
@click.option("--by", required=True, metavar="FIELD[,FIELD…]", help="What to tell them apart by.")
@click.option("--search", "query", default="", metavar="QUERY", help="Only what it finds.")
@output_option("A .csv or .tsv file to write.", required=False)
def count(project: Path, by: str, query: str, output: Path | None) -> None:
    """Count a project's verbs or arguments.

    The fields are lemma, predicate, slot, filler, status, document, and any label, such as class
    or role. Without -o the result is a table on a terminal, and CSV in a pipe.

    \b
    Examples:
      thetamap count wsj20.thetamap --by lemma,class
      thetamap count wsj20.thetamap --by slot,role --search "class:give" -o give.csv
    """
    from thetamap.core.formats.tables import figures
    from thetamap.core.progress import counted
    from thetamap.core.project.saving import open_to_read
    from thetamap.core.project.search import counting

    with open_to_read(project) as opened, progress_bar() as progress:
        result = counting.count(opened, by.split(","), query, progress)
    header, rows = (*result.fields, "count"), [(*each, n) for each, n in result.counts.items()]
    if output and output != Path("-"):
        figures.save(header, rows, output)
    elif sys.stdout.isatty():
        print_table(f"{result.unit.capitalize()}s", header, rows)
    else:
        figures.write(header, rows, sys.stdout)
    total = counted(sum(result.counts.values()), result.unit)
    click.echo(f"Counted {total}, of which a person has checked {result.checked:,}.", err=True)


@click.command("import")
@click.argument("project", type=PATH)
@click.argument("table", type=PATH)
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option(
    "--conflicts",
    type=click.Choice(["ours", "theirs"]),
    help="Whose decision stands where the two differ. Without this ours do, and the status is 1.",
)
def import_(project: Path, table: Path, dry_run: bool, conflicts: str | None) -> None:
    """Take corrections back from a spreadsheet or a colleague.

    TABLE is an exported .csv, .tsv or .xlsx with edits, or a colleague's project or export.
    What changed becomes one step, which the window can undo. Conflicts and rows that cannot be
    used are listed, and the rest is imported.

    \b
    Examples:
      thetamap import wsj20.thetamap roles.csv
      thetamap import mine.thetamap theirs.thetamap --dry-run
    """
    from thetamap.core.errors import InputError
    from thetamap.core.progress import counted
    from thetamap.core.project import Project
    from thetamap.core.project.sharing import merging

    with Project.open(project, read_only=dry_run) as opened, progress_bar() as progress:
        if model := opened.missing_model:
            again = f"thetamap label {project} -o {project}"
            cause = (
                f"its model {model} is missing. Put it back, or choose one: {again} [--model FILE]"
            )
            raise InputError(cause, project)
        merge = merging.plan(opened, table, progress, theirs=conflicts == "theirs")
        if not dry_run:
            is_settled = conflicts or not merge.conflicts
            opened.apply(merge.step if is_settled else merge.step._replace(table=""), progress)
            opened.refresh(progress=progress)
    if dry_run and merge.changes:
        rows = [(c.id, c.lemma, c.filler, c.layer, c.old, c.new or "–") for c in merge.changes]
        print_table("Changes", ("sentence", "verb", "argument", "layer", "from", "to"), rows)
    if merge.conflicts:
        rows = [(c.id, c.lemma, c.filler, c.layer, c.ours, c.theirs) for c in merge.conflicts]
        print_table("Conflicts", ("sentence", "verb", "argument", "layer", "ours", "theirs"), rows)
    for problem in merge.problems:
        click.echo(f"thetamap: {problem}", err=True)
    done = f"{'Would import' if dry_run else 'Imported'} {counted(len(merge.changes), 'change')}"
    click.echo(f"{done}; {counted(len(merge.conflicts), 'conflict')}.")
    if merge.conflicts and not conflicts:
        raise InputError("conflicts were left as they are: choose with --conflicts", table)
    if merge.problems:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("annotators", nargs=-1, required=True, type=PATH, metavar="A B [C…]")
def agreement(annotators: tuple[Path, ...]) -> None:
    """How far annotators agree, and where they do not.

    Each is a project or an export, in any order. It covers the labels, predicates, arguments and
    spans that two or more have set or accepted, with Cohen's kappa and Krippendorff's alpha.

    \b
    Example:
      thetamap agreement ana.thetamap ben.thetamap
    """
    from thetamap.core.project.sharing.agreement import compare

    if len(annotators) < 2:
        raise click.UsageError("give the files of two annotators or more")
    with progress_bar() as progress:
        result = compare(annotators, progress)
    figures = (
        (*each[:4], _range(each.kappa_interval), each.alpha, _range(each.alpha_interval))
        for each in result.layers
    )
    print_table(
        "Agreement", ("layer", "items", "observed", "kappa", "95%", "alpha", "95%"), figures
    )
    click.echo(result.blindness(list(map(str, annotators))) + "\n")
    if result.confusions:
        pairs = [(c.layer, c.one or "none", c.other or "none", c.times) for c in result.confusions]
        print_table(
            "Commonest confusions", ("layer", "label", "label", "times"), pairs[:_CONFUSIONS]
        )
    if result.disagreements:
        header = "sentence", "verb", "argument", "layer", *map(str, annotators)
        rows = (
            (*each[1:5], *("none" if value == "" else value for value in each.values))
            for each in result.disagreements
        )
        print_table("Disagreements", header, rows)


def _range(interval: tuple[float, float] | None) -> str:
    return f"{interval[0]:.2f} to {interval[1]:.2f}" if interval else ""


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=PATH)
@ANNOTATION
@MODEL
def queue(corpora: tuple[Path, ...], annotation: tuple[Path, ...], model: Path | None) -> None:
    """How soon the review queue brings up the model's errors.

    A simulated annotator works down the queue, and answers each label from the annotation.

    \b
    Example:
      thetamap evaluate queue redwoods/wsj20 \\
          --annotation propbank-wsj.tar.xz --annotation semlink-1.2.2c.tar.xz
    """
    from thetamap.core import formats
    from thetamap.core.english.annotation import annotate
    from thetamap.core.pipeline.batches import label_stream
    from thetamap.core.pipeline.engine import Engine
    from thetamap.core.project.search.simulation import simulate
    from thetamap.core.settings import Settings

    settings = Settings(model=model)
    with progress_bar() as progress:
        sentences = annotate(formats.read(corpora), annotation, progress)
        annotated = (sentence for sentence in sentences if sentence.annotation)
        result = simulate(label_stream(annotated, settings, 1), Engine(settings), progress)
    title = (
        f"Errors met, of {result.errors:,} among {result.labels:,} annotated labels "
        f"on {result.verbs:,} verbs"
    )
    header = "queue %", "labels", "on verbs", "errors met", "share %", "in text order %", "left %"
    print_table(title, header, result.checkpoints)
