"""Exporting, importing annotation, and agreement with a colleague."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QRadioButton, QWidget

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.progress import counted
from thetamap.core.project import Project
from thetamap.core.project.sharing import agreement, exporting
from thetamap.gui.dialogs import files
from thetamap.gui.dialogs.base import Dialog, Form, choice
from thetamap.gui.state.results import Results
from thetamap.gui.widgets.controls import card, checkbox
from thetamap.gui.widgets.runs import Run, muted
from thetamap.gui.widgets.table import Cell, Column, Table, TableRow, cell, cells


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, results: Results, project: Project) -> None:
        introduction = "JSON Lines keeps everything. A table can be edited, and imported again."
        super().__init__(parent, "Export", "Export…", introduction)
        self._results, self._project = results, project
        self.everything = QRadioButton(f"&All {counted(len(project), 'sentence')}")
        self.everything.setChecked(True)
        self.hits = QRadioButton("What the &search found")
        self.hits.setEnabled(results.kind == "search" and len(results) > 0)
        self.reviewed = checkbox("Only the verbs that I have &reviewed and accepted")
        kinds = [
            f"{each.name} ({' '.join(f'*{extension}' for extension in each.extensions)})"
            for each in formats.WRITTEN
        ]
        kinds.sort(key=lambda kind: ("*.jsonl" not in kind, "*.csv" not in kind))
        self.format = choice({kind.replace("*", ""): kind for kind in kinds})
        self._kinds = kinds
        self.lay_out(
            Form(("What", self.everything), self.hits, self.reviewed, ("&Format", self.format)),
            width=74,
        )

    def submit(self) -> None:
        kinds = ";;".join(dict.fromkeys([self.format.currentData(), *self._kinds]))
        state, project, reviewed = self._results.state, self._project, self.reviewed.isChecked()
        hits = self._results.places if self.hits.isChecked() else None

        def write(path: Path) -> None:
            def done(count: int) -> None:
                state.notified.emit(f"Exported {counted(count, 'sentence')} to {path}")

            work = partial(exporting.export, project, path, hits, reviewed)
            state.workers.run("Exporting", work, done)

        files.save(self, state, "Export", project.title, kinds, write)


class AnnotationDialog(Dialog):
    def __init__(self, parent: QWidget, chosen: Callable[[list[Path]], object]) -> None:
        introduction = (
            "For the Wall Street Journal, choose PropBank and SemLink together, as archives or "
            "folders. Any other annotated file, such as CoNLL-2012, is matched by its text."
        )
        super().__init__(parent, "Import annotation", "Import", introduction)
        self._chosen = chosen
        self.sources = files.PathField("Annotation", mode="many")
        self.lay_out(self.sources)

    def submit(self) -> None:
        if not self.sources.paths:
            raise InputError("Choose the files or folders that hold the annotation.")
        self._chosen(self.sources.paths)


class AgreementDialog(Dialog):
    def __init__(
        self, parent: QWidget, results: Results, people: list[str], found: agreement.Agreement
    ) -> None:
        self._results, self._ours = results, [each for each in found.disagreements if each.place]
        ok = f"Review {counted(len(self._ours), 'disagreement')}" if self._ours else None
        names = f"{', '.join(people[:-1])} and {people[-1]}"
        confused = (
            f"{c.one or 'none'} and {c.other or 'none'} ({c.times})" for c in found.confusions
        )
        introduction = f"Between {names}, on what two or more have decided."
        introduction += f" {found.blindness(people)}"
        if found.confusions:
            introduction += f" Most often confused: {', '.join(islice(confused, 3))}."
        super().__init__(parent, "Agreement", ok, introduction)
        columns = (
            Column("Layer", 12, 1),
            Column("Items", 9),
            Column("Observed", 11),
            Column("Cohen’s κ, 95%", 22),
            Column("Krippendorff’s α, 95%", 22),
        )
        self.table: Table[str] = Table("Agreement", columns, "You have no decided label in common.")
        rows = []
        for each in found.layers:
            counts = cells(
                each.layer, f"{each.items:,}", f"{each.observed:.1%}" if each.items else "–"
            )
            figures = (
                _figure(each.kappa, each.kappa_interval),
                _figure(each.alpha, each.alpha_interval),
            )
            rows.append(TableRow(each.layer, (*counts, *figures)))
        self.table.show_rows(rows)
        self.lay_out(card(self.table), width=86, lines=len(rows) + 8)
        self.ok.setFocus()

    def submit(self) -> None:
        if self._ours:
            self._results.show_disagreements(self._ours)


def _figure(value: float | None, interval: tuple[float, float] | None) -> Cell:
    bounds = f"  {interval[0]:.2f} to {interval[1]:.2f}" if interval else ""
    return cell(Run("–" if value is None else f"{value:.3f}", "strong"), muted(bounds, "small"))
