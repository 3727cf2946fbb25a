"""The rows of the list: sentences, concordance lines, and disagreements."""

from collections.abc import Iterator

from thetamap.core.errors import ThetamapError
from thetamap.core.project import Project, edits, search
from thetamap.core.project.storage import index
from thetamap.core.schemes import layer_called
from thetamap.gui.panes.heading import origin_of
from thetamap.gui.panes.words import without_markup
from thetamap.gui.state.labels import main_label
from thetamap.gui.state.results import Results
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.runs import (
    SPACE,
    UNCERTAIN,
    Run,
    label_run,
    muted,
    percent,
    role_chip,
    status_mark,
)
from thetamap.gui.widgets.table import Cell, Column, TableRow

SENTENCES = (Column("", 3), Column("", 20, 1), Column("", 6))
CONCORDANCE = (Column("", 3), Column("", 13, 2), Column("", 21, 3), Column("", 6))
_NOTES = {"error": " · no reading", "empty": " · no verb", "removed": " · left out", "new": ""}


def make_row(project: Project, results: Results, at: int) -> TableRow[int]:
    try:
        return _row(project, results, at)
    except ThetamapError as error:  # This is called while painting, where nothing may be raised.
        return TableRow(at, (_status("error"), Cell((Run(str(error), colour="bad"),))))


def _row(project: Project, results: Results, at: int) -> TableRow[int]:
    place = results.place(at)
    if results.kind == "all" and (rows := project.rows_of([place.sentence])):
        return TableRow(at, _sentence_cells(*rows))
    if results.kind == "all" or place.sentence >= len(project):
        return TableRow(at, ())  # Until the window notices that the project has shrunk.
    (line,) = search.concordance(project, [place], results.query, fresh=False)
    before, after = without_markup(line.left)[-90:], without_markup(line.right)[:90]
    labels, status, certainty = tuple(_labels(line)), line.status, line.certainty
    if results.kind == "disagreements":
        found = results.disagreements[at]
        ours, *theirs = ("none" if value == "" else value for value in found.values)
        others = (run for value in theirs for run in (SPACE, role_chip(value)))
        labels = (
            muted(f"{found.layer}: ", "small"),
            role_chip(ours),
            muted(" theirs", "small"),
            *others,
        )
    elif results.kind == "disputes":
        dispute, certainty = results.disputes[at], None
        labels = (
            Run(", ".join(dispute.layers), "small", "muted" if dispute.is_settled else "warning"),
        )
    elif results.kind == "queue" and line.predicate and (layer := results.questions[at].layer):
        label = edits.label_of(line.predicate, line.argument, layer)
        value = label.value or "none"
        name = label_run(layer_called(layer), value, "tag")
        labels = (name, muted(f" {layer_called(layer).title}", "small"))
        certainty = label.probability if label.user is None else None
        status = status if label.user is None else "accepted"
    tip = f"{line.id}: {before}{line.keyword}{after}"
    about = (line.verb_class or "no class") if line.predicate else line.id
    keyword = Run(without_markup(line.keyword), "strong", "accent")
    left = Cell((Run(before.rstrip()),), tip, right=True, below=(muted(about, "small"),))
    right = Cell((keyword, Run(after)), tip, below=labels)
    return TableRow(at, (_status(status), left, right, _certainty(certainty)))


def _sentence_cells(row: index.Row) -> tuple[Cell, ...]:
    file = row.document.rpartition("/")[2]
    below = origin_of(row.id, file) + _NOTES.get(row.status, f" · {row.status}")
    text = Run(without_markup(row.text), colour="faint" if row.status == "removed" else "text")
    cell = Cell((text,), row.text, below=(muted(below, "small"),))
    return _status(row.status), cell, _certainty(row.certainty)


def _labels(line: search.Line) -> Iterator[Run]:
    if line.argument:
        yield from (role_chip(main_label(line.argument).value), muted(f" {line.lemma}", "small"))
    for each in line.predicate.arguments if line.predicate and not line.argument else ():
        if each.role.value:
            yield from (Run(each.role.value, "tag", theme.label_colour(each.role.value)), SPACE)


def _status(status: str) -> Cell:
    return Cell((status_mark(status),), status)


def _certainty(certainty: float | None) -> Cell:
    colour = "warning" if certainty is not None and certainty < UNCERTAIN else "muted"
    tip = "The probability of the least certain label that only the model gave"
    return Cell((Run(percent(certainty), "small", colour),), tip, right=True)
