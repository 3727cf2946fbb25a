"""Exporting, importing annotation, and agreement with a colleague."""

from collections.abc import Callable
from functools import partial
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
from thetamap.gui.widgets.runs import Run
from thetamap.gui.widgets.table import Column, Table, TableRow, cells


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, results: Results, project: Project) -> None:
        introduction = "Every label is written with its source: model, gold or user."
        super().__init__(parent, "Export", "Export…", introduction)
        self._results, self._project = results, project
        self.everything = QRadioButton(f"&All {counted(len(project), 'sentence')}")
        self.everything.setChecked(True)
        self.hits = QRadioButton("What the &search found")
        self.hits.setEnabled(results.kind == "search" and len(results) > 0)
        self.reviewed = checkbox("Only the verbs that I have &reviewed and accepted")
        kinds = [
            f"{each.name} ({' '.join(f'*{extension}' for extension in each.extensions)})"
            for each in formats.FORMATS
            if each.writes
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
        self, parent: QWidget, results: Results, path: Path, found: agreement.Agreement
    ) -> None:
        count = len(found.disagreements)
        ok = f"Review {counted(count, 'disagreement')}" if count else None
        super().__init__(parent, "Agreement", ok, f"On what both you and {path.name} have decided.")
        self._results, self._found = results, found
        columns = (
            Column("Layer", 12, 1),
            Column("Items", 10),
            Column("Observed", 11),
            Column("Cohen’s κ", 11),
        )
        self.table: Table[str] = Table("Agreement", columns, "You have no decided label in common.")
        rows = []
        for score in found.layers:
            observed = f"{score.observed:.1%}" if score.items else "–"
            kappa = Run("–" if score.kappa is None else f"{score.kappa:.3f}", "strong")
            rows.append(
                TableRow(score.layer, cells(score.layer, f"{score.items:,}", observed, kappa))
            )
        self.table.show_rows(rows)
        self.lay_out(card(self.table), width=58, lines=10)
        self.ok.setFocus()

    def submit(self) -> None:
        if self._found.disagreements:
            self._results.show_disagreements(self._found.disagreements)
