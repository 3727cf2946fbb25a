"""An evaluation as tables and plots: per role, per verb, confusions and calibration."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from thetamap.core.english.evaluation.evaluator import BASELINE, MODEL, Evaluation
from thetamap.core.english.evaluation.scores import ScoredLabel, accuracy, by_label, reliability
from thetamap.core.errors import InputError
from thetamap.core.files import replacing
from thetamap.core.formats.tables.table_writer import guarded
from thetamap.core.measures import ReportRow, ReportTable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PLOTTED = 18
"""How many of the commonest roles and verbs a plot shows."""


def summary(evaluation: Evaluation) -> Iterator[tuple[str, ReportTable]]:
    """Each table with the name of its file."""
    yield "measures", ReportTable("English", ("", "items", *evaluation.results), evaluation.rows())
    if evaluation.paper:
        header = "labels", "MCMC steps", "model", "features", "class given", "published"
        names = {"verbnet": "VerbNet", "propbank": "PropBank"}
        rows: list[ReportRow] = [
            (names[row.labels], *row[1:4], "yes" * row.class_given, *row[5:])
            for row in evaluation.paper
        ]
        title = "Slot accuracy of the models of Roa, Kordoni and Zhang (2008)"
        yield "paper", ReportTable(title, (*header, "ours", "ours, exact", BASELINE), rows)


def details(evaluation: Evaluation) -> Iterator[tuple[str, ReportTable]]:
    scores = evaluation.results[MODEL].stored
    baseline = evaluation.results[BASELINE].stored.roles if BASELINE in evaluation.results else []
    theirs = by_label(baseline)
    rows: list[ReportRow] = [
        (role, *own, theirs[role].f1 if theirs else None)
        for role, own in by_label(scores.roles).items()
    ]
    header: tuple[str, ...] = "role", "slots", "precision", "recall", "F1", "baseline F1"
    yield "roles", ReportTable("Per role", header, rows)

    roles, classes, plain = map(_by_verb, (scores.roles, scores.classes, baseline))
    rows = [
        (
            verb,
            len(own),
            accuracy(own),
            accuracy(plain.get(verb, ())),
            accuracy(classes.get(verb, ())),
        )
        for verb, own in roles.items()
    ]
    header = "verb", "slots", "role accuracy", "baseline", "class accuracy"
    yield "verbs", ReportTable("Per verb", header, rows)

    pairs = Counter((each.gold, each.predicted) for each in scores.roles)
    gold = list(by_label(scores.roles))
    labels = list(dict.fromkeys((*gold, *(predicted for _, predicted in pairs))))
    rows = [(row, *(pairs[row, column] for column in labels)) for row in gold]
    yield "confusion", ReportTable("Confusion of roles", ("annotated \\ predicted", *labels), rows)

    layers = ("role", scores.roles), ("class", scores.classes)
    rows = [(layer, *each) for layer, judged in layers for each in reliability(judged)]
    header = "layer", "labels", "mean probability", "share right"
    yield "calibration", ReportTable("Calibration", header, rows)


def write_report(evaluation: Evaluation, folder: Path) -> None:
    """Every table as CSV, and the details as PNG plots too."""
    import pandas as pd
    from matplotlib.figure import Figure

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror}", folder) from None
    plots = {"roles": _bars, "verbs": _bars, "confusion": _heat_map, "calibration": _curves}
    for name, table in (*summary(evaluation), *details(evaluation)):
        rows = [[guarded(c) if isinstance(c, str) else c for c in row] for row in table.rows]
        with replacing(folder / f"{name}.csv") as scratch:
            pd.DataFrame(rows, columns=list(table.header)).round(4).to_csv(scratch, index=False)
        if name in plots and table.rows:
            figure = Figure((8, 6.5), layout="constrained")
            axes = figure.add_subplot(title=table.title)
            plots[name](axes, table)
            with replacing(folder / f"{name}.png") as scratch:
                figure.savefig(scratch, format="png", dpi=130)


def _by_verb(judgements: Sequence[ScoredLabel]) -> dict[str, list[ScoredLabel]]:
    groups = defaultdict(list)
    for each in judgements:
        groups[each.lemma].append(each)
    return dict(sorted(groups.items(), key=lambda item: -len(item[1])))


def _bars(axes: "Axes", table: ReportTable) -> None:
    rows = table.rows[:_PLOTTED]
    theirs = next(at for at, name in enumerate(table.header) if name.startswith(BASELINE))
    for shift, column, name in ((-0.2, theirs - 1, MODEL), (0.2, theirs, BASELINE)):
        places = [at + shift for at in range(len(rows))]
        axes.barh(places, [float(row[column] or 0) for row in rows], 0.4, label=name)
    axes.set_yticks(range(len(rows)), [f"{row[0]} ({row[1]})" for row in rows], parse_math=False)
    axes.set(xlabel=table.header[theirs - 1], xlim=(0, 100), ylim=(len(rows), -1))
    axes.legend(loc="lower left")


def _heat_map(axes: "Axes", table: ReportTable) -> None:
    rows = table.rows[:_PLOTTED]
    counts = [[int(cell or 0) for cell in row[1:]] for row in rows]
    axes.imshow(
        [[n / sum(row) for n in row[: len(rows)]] for row in counts], cmap="Blues", vmax=1.6
    )
    for y, row in enumerate(counts):
        for x, count in enumerate(row[: len(rows)]):
            axes.text(x, y, f"{count or ''}", ha="center", va="center", size=7)
    names = [str(row[0]) for row in rows]
    axes.set_xticks(range(len(rows)), names, rotation=60, ha="right", parse_math=False)
    axes.set_yticks(range(len(rows)), names, parse_math=False)
    axes.set(xlabel="predicted", ylabel="annotated")


def _curves(axes: "Axes", table: ReportTable) -> None:
    axes.plot((0, 1), (0, 1), ":", color="grey", label="perfect")
    for layer in dict.fromkeys(row[0] for row in table.rows):
        counts, chances, shares = zip(
            *(row[1:] for row in table.rows if row[0] == layer), strict=True
        )
        axes.plot(chances, shares, label=str(layer))
        axes.scatter(chances, shares, [4 * count**0.5 for count in counts])
    axes.set(xlabel=table.header[2], ylabel=table.header[3])
    axes.legend()
