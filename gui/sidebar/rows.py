"""The rows of the list: sentences, concordance lines, and disagreements."""

from collections.abc import Iterator

from thetamap.core.errors import ThetamapError
from thetamap.core.project import Project, search
from thetamap.gui.panes.words import without_markup
from thetamap.gui.results import Results
from thetamap.gui.runs import SPACE, UNCERTAIN, Run, muted, percent, role_chip, status_mark
from thetamap.gui.table import Cell, Column, Row

SENTENCES = (Column("", 3), Column("", 20, 1), Column("", 6))
CONCORDANCE = (Column("", 3), Column("", 9, 2), Column("", 21, 3), Column("", 6))


def make_row(project: Project, results: Results, at: int) -> Row[int]:
    try:
        return _row(project, results, at)
    except ThetamapError as error:  # This is called while painting, where nothing may be raised.
        return Row(at, (_status("error"), Cell((Run(str(error), ink="bad"),))))


def _row(project: Project, results: Results, at: int) -> Row[int]:
    place = results.place(at)
    if results.kind == "all":
        (row,) = project.rows_of([place.sentence])
        note = {"error": " · no reading", "empty": " · no verb", "new": ""}
        below = f"{row.id} · {row.document}{note.get(row.status, f' · {row.status}')}"
        text = Cell((Run(without_markup(row.text)),), below=(muted(below, "small"),))
        return Row(at, (_status(row.status), text, _certainty(row.certainty)))
    (line,) = search.concordance(project, [place], results.query)
    before, after = without_markup(line.left)[-90:], without_markup(line.right)[:90]
    labels = tuple(_labels(line))
    if results.kind == "disagreements":
        found = results.disagreements[at]
        labels = (role_chip(found.ours), muted(" theirs ", "small"), role_chip(found.theirs))
    tip = f"{before}{line.keyword}{after}"
    keyword = Run(without_markup(line.keyword), "strong", "accent")
    left = Cell((Run(before.rstrip()),), tip, right=True, below=(muted(line.id, "small"),))
    right = Cell((keyword, Run(after)), tip, below=labels)
    return Row(at, (_status(line.status), left, right, _certainty(line.certainty)))


def _labels(line: search.Line) -> Iterator[Run]:
    if line.slot:
        yield from (
            role_chip(line.role or line.propbank),
            SPACE,
            muted(f"{line.filler} · ", "small"),
        )
    yield muted(line.verb_class or line.lemma or "", "small")


def _status(status: str) -> Cell:
    return Cell((status_mark(status),), status)


def _certainty(certainty: float | None) -> Cell:
    ink = "warning" if certainty is not None and certainty < UNCERTAIN else "muted"
    tip = "The probability of the least certain label that only the model gave"
    return Cell((Run(percent(certainty), "small", ink),), tip, right=True)
