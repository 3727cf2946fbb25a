"""Handing a project out to annotators, and seeing how far they have got."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QPushButton, QWidget

from thetamap.core import outputs
from thetamap.core.errors import InputError
from thetamap.core.progress import counted
from thetamap.core.project import Project
from thetamap.core.project.sharing import agreement, collecting, handing_out
from thetamap.core.project.storage.analyses import AnnotatorProgress
from thetamap.gui.dialogs.base import Dialog, Form, choice, number
from thetamap.gui.dialogs.files import PathField
from thetamap.gui.dialogs.sharing import AgreementDialog
from thetamap.gui.state import preferences
from thetamap.gui.state.results import Results
from thetamap.gui.widgets.controls import card, checkbox, label
from thetamap.gui.widgets.runs import Run, percent
from thetamap.gui.widgets.table import Cell, Column, Table, TableRow, cell, cells


class HandOutDialog(Dialog):
    def __init__(self, parent: QWidget, results: Results, project: Project) -> None:
        introduction = "Each annotator gets a project with the guidelines, and none of your edits."
        super().__init__(parent, "Hand out", "Hand out", introduction)
        self._state, self._project, self._layout = results.state, project, project.layout
        self._pools = {"All": handing_out.pool(project)}
        if results.kind == "search" and results:
            hits = (each.sentence for each in results.places)
            self._pools = {"What the search found": handing_out.pool(project, hits)} | self._pools
        self.names = QLineEdit(placeholderText="Their names, with commas between them")
        self.source = choice({f"{n}: {len(pool):,}": n for n, pool in self._pools.items()})
        self.sample = number(0, 0, max(len(project), 1), "No: all of them")
        self.seed, self.overlap = number(1, 0, 2**31 - 1), number(20, 0, 100)
        self.overlap.setSuffix("% go to everybody")
        start = preferences.load().folder if project.is_untitled else str(project.path.parent)
        self.folder = PathField("Folder", start, mode="folder")
        self.blind = checkbox(
            "&Blind: hide the model’s labels and any annotation", project.is_blind
        )
        self.blind.setEnabled(not project.is_blind)
        self.summary = label(" ", "muted", wrap=True)
        form = Form(
            ("Annotators", self.names),
            ("Sentences", self.source),
            ("Random sample", self.sample),
            ("Overlap", self.overlap),
            ("Seed", self.seed),
            ("Folder", self.folder),
            self.blind,
        )
        self.lay_out(form, self.summary)
        spins = (each.valueChanged for each in (self.sample, self.overlap))
        for signal in (self.names.textChanged, self.source.currentIndexChanged, *spins):
            signal.connect(self._preview)

    def _shares(self) -> handing_out.Shares:
        names = [" ".join(each.split()) for each in self.names.text().split(",") if each.strip()]
        how = self.overlap.value() / 100, self.sample.value() or None, self.seed.value()
        return handing_out.divide(self._pools[self.source.currentData()], names, *how)

    def _preview(self) -> None:
        try:
            shares = list(self._shares().values())
        except InputError:
            self.summary.setText(" ")
            return
        most, common = max(map(len, shares)), set(shares[0]).intersection(*shares)
        together = f", with {len(common):,} in common" if shares[1:] else ""
        self.summary.setText(f"Each gets up to {counted(most, 'sentence')}{together}.")

    def submit(self) -> None:
        shares, folder, state = self._shares(), self.folder.path, self._state
        if not (folder and folder.is_dir()):
            raise InputError("Choose a folder that exists.")
        paths = handing_out.paths_for(self._project, shares, folder)
        for path in paths:
            outputs.check(path, [self._project.path])

        def done(written: list[Path]) -> None:
            state.notified.emit(f"Handed out {counted(len(written), 'project')}, in {folder}")

        write = partial(handing_out.hand_out, self._project, shares, folder, outputs.check)
        work = partial(write, layout=self._layout, blind=self.blind.isChecked())
        state.workers.run("Handing out", work, done)


class ProgressDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        results: Results,
        tallies: Sequence[AnnotatorProgress],
        waiting: int,
        problems: Sequence[str] = (),
    ) -> None:
        """`waiting` is the number of verbs that are still disputed."""
        ok = f"Adjudicate {counted(waiting, 'verb')}" if waiting else None
        introduction = "As last collected. What all who judged an item agree on is in this project."
        super().__init__(parent, "Annotators", ok, introduction)
        self._results, self._names = results, [each.annotator for each in tallies]
        self._then: Callable[[], object] = results.show_disputes if waiting else lambda: None
        titles = "Sentences", "Begun", "Finished"
        columns = Column("Annotator", 20, 1), *(Column(each, 11) for each in titles), Column("", 18)
        self.table: Table[str] = Table("Progress", columns, "Nothing has been collected yet.")
        self.table.show_rows([TableRow(each.annotator, _progress(each)) for each in tallies])
        self.problems: Table[str] = Table("Problems", [Column("Not taken", 40, 1)])
        self.problems.show_rows([TableRow(e, (cell(e, tip=e),)) for e in problems])
        self.agreement = QPushButton("A&greement…", autoDefault=False)
        self.agreement.setEnabled(len(tallies) > 1)
        self.agreement.clicked.connect(self._compare)
        self.buttons.addButton(self.agreement, QDialogButtonBox.ButtonRole.ActionRole)
        tables = [card(self.table), *([card(self.problems)] if problems else [])]
        self.lay_out(*tables, width=82, lines=min(len(tallies), 10) + 7 + 7 * bool(problems))
        self.ok.setFocus()

    def submit(self) -> None:
        self._then()

    def _compare(self) -> None:
        state = self._results.state
        if project := state.project:
            show = partial(AgreementDialog, self.parentWidget() or self, self._results, self._names)
            state.workers.run(
                "Comparing",
                lambda progress: agreement.compare(collecting.shared_work(project), progress),
                lambda found: show(found).open(),
            )


def _progress(tally: AnnotatorProgress) -> tuple[Cell, ...]:
    share = tally.finished / tally.given
    bar = Cell((Run(percent(share), "small"),), bar=(share, "good"), right=True)
    return *cells(tally.annotator, *(f"{count:,}" for count in tally[1:])), bar
