"""Many changes at once, shown before they are made: a bulk edit, and an import."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QTabWidget, QWidget

from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, counted
from thetamap.core.project import Project, Step, bulk, search
from thetamap.core.project.bulk import Change
from thetamap.core.project.sharing import merging
from thetamap.core.project.sharing.comparing import Conflict
from thetamap.core.records import Status
from thetamap.core.schemes import all_layers
from thetamap.gui.dialogs.base import Dialog, Form, choice
from thetamap.gui.state import State
from thetamap.gui.state.labels import caption
from thetamap.gui.widgets.controls import card, checkbox
from thetamap.gui.widgets.runs import Run, label_run, muted
from thetamap.gui.widgets.table import Column, LazyRows, Table, TableRow, cell, cells

_WHERE = (Column("Sentence", 11), Column("Verb", 12), Column("Filler", 16, 2), Column("Layer", 10))


def _label(about: Change | Conflict, value: str) -> Run:
    """The change may also be of a status, a comment or a reading, which are on no layer."""
    layer = next((each for each in all_layers() if each.name == about.layer), None)
    return label_run(layer, value) if layer else Run(value or "–")


def _where(about: Change | Conflict) -> tuple[Run | str, ...]:
    return muted(about.id), about.lemma, about.filler, muted(about.layer)


class ChangeTable(Table[int]):
    def __init__(self, hint: str) -> None:
        super().__init__("Changes", (*_WHERE, Column("Now", 18, 1), Column("Becomes", 18, 1)), hint)

    def show_changes(self, changes: Sequence[Change]) -> None:
        def make(at: int) -> TableRow[int]:
            each = changes[at]
            return TableRow(
                at, cells(*_where(each), _label(each, each.old), _label(each, each.new))
            )

        self.show_rows(LazyRows(len(changes), make))


class BulkDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, project: Project, query: str) -> None:
        super().__init__(parent, "Edit all hits", "Apply", f"Every hit of: {query}")
        self._state, self._project, self._query = state, project, query
        self._step: Step | None = None
        layers = state.passage.scheme.layers if state.passage else all_layers()
        self._layers = {layer.name: layer for layer in layers}
        fields = {caption(layer): layer.name for layer in layers} | {"Status": "status"}
        self.field = choice(fields, state.main_layer)
        self.value = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.overwrite = checkbox("Also change what I have already decided")
        self.table = ChangeTable("Choose a value to see what would change.")
        self._pause = QTimer(self, singleShot=True, interval=150)
        form = Form(("&Set the", self.field), ("&To", self.value), self.overwrite)
        self.lay_out(form, card(self.table), width=92, lines=21)
        self.field.currentIndexChanged.connect(self._offer_values)
        self.value.currentTextChanged.connect(self._change)
        self.overwrite.toggled.connect(self._change)
        self._pause.timeout.connect(self._preview)
        self.finished.connect(self._cancel_preview)
        self._offer_values()
        self.value.setFocus()

    def _offer_values(self) -> None:
        layer = self._layers.get(self.field.currentData())
        values: Sequence[str] = get_args(Status)
        if layer:
            values = [*(each.value for each in self._state.choices(layer) if each.value), "none"]
        self.value.clear()
        self.value.addItems(values)
        self.value.setCurrentIndex(-1)
        self._change()

    def _parse(self, text: str) -> str:
        layer = self._layers.get(self.field.currentData())
        value = layer.parse(text) if layer else text.casefold()
        # A layer may take more values than it lists, but a slip here would reach every hit.
        if value and self.value.count() > 1 and self.value.findText(value) < 0:
            raise InputError(text)
        return value

    def _cancel_preview(self) -> None:
        self._pause.stop()
        self._state.workers.forget("bulk")

    def _change(self) -> None:
        self._cancel_preview()
        self.ok.setEnabled(False)
        self._pause.start()

    def _preview(self) -> None:
        field, value = self.field.currentData(), self.value.currentText().strip()
        project, query, overwrite = self._project, self._query, self.overwrite.isChecked()
        self._fail("")
        if not value:
            return
        try:
            value = self._parse(value)
        except InputError:
            self._fail(f"There is no “{value}”. Choose a value from the list.")
            return

        def plan(progress: Progress) -> bulk.Plan:
            # The search is run again, since edits may have moved its hits.
            hits = search.find(project, query, progress=progress)
            return bulk.plan(project, hits, field, value, progress, overwrite)

        self.table.hint = "Working out what would change…"
        self._state.workers.run("Preview", plan, self._show, topic="bulk", failed=self._fail)

    def _fail(self, problem: str) -> None:
        self.table.hint = problem or "Choose a value to see what would change."
        self.table.show_changes(())

    def _show(self, plan: bulk.Plan) -> None:
        self._step = plan.step
        self.table.hint = "Nothing would change."
        self.table.show_changes(plan.changes)
        kept = f" {counted(plan.kept, 'earlier decision')} of yours would be left."
        self.introduction.setText(
            f"Every hit of: {self._query}\n"
            f"{counted(len(plan.changes), 'change')}, in one undo step.{kept * bool(plan.kept)}"
        )
        self.ok.setEnabled(bool(plan.changes))

    def submit(self) -> None:
        if self._step:
            self._state.apply(self._step)


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, path: Path, merge: merging.Merge) -> None:
        introduction = (
            f"{path.name} has {counted(len(merge.changes), 'change')}, taken in one undo step. "
            "In a conflict your label stays, unless you take theirs with Enter or a double click."
        )
        super().__init__(parent, "Import corrections", "Import", introduction)
        self._state, self._merge = state, merge
        self._taken: set[int] = set()
        self.changes = ChangeTable("This file changes no label.")
        self.changes.show_changes(merge.changes)
        columns = *_WHERE, Column("Yours", 16, 1), Column("Theirs", 16, 1), Column("Keep", 8)
        self.conflicts: Table[int] = Table(
            "Conflicts", columns, "Nothing conflicts with your decisions."
        )
        self.conflicts.opened.connect(lambda at: self._take(self._taken ^ {at}))
        problems: Table[str] = Table("Problems", (Column("", 40, 1),), "Every row was understood.")
        problems.show_rows([TableRow(each, (cell(each),)) for each in merge.problems])
        tabs = QTabWidget()
        tabs.addTab(self.changes, f"Changes ({len(merge.changes):,})")
        tabs.addTab(self.conflicts, f"Conflicts ({len(merge.conflicts):,})")
        tabs.addTab(problems, f"Not imported ({len(merge.problems):,})")
        tabs.setCurrentIndex(1 if merge.conflicts else 2 if merge.problems else 0)
        if merge.conflicts:
            every = self.buttons.addButton(
                "Take all of theirs", QDialogButtonBox.ButtonRole.ActionRole
            )
            every.clicked.connect(lambda: self._take(set(range(len(merge.conflicts)))))
        self.lay_out(card(tabs), width=104, lines=20)
        self._take(set())

    def _take(self, taken: set[int]) -> None:
        def make(at: int) -> TableRow[int]:
            each: Conflict = self._merge.conflicts[at]
            keep = (
                Run("theirs", "strong", "warning")
                if at in taken
                else Run("yours", "strong", "good")
            )
            return TableRow(
                at, cells(*_where(each), _label(each, each.ours), _label(each, each.theirs), keep)
            )

        self._taken = taken
        self.conflicts.show_rows(LazyRows(len(self._merge.conflicts), make))
        self.ok.setEnabled(bool(self._merge.step.edits or self._merge.conflicts))

    def submit(self) -> None:
        step = self._merge.step
        theirs = [
            edit for at in sorted(self._taken) for edit in self._merge.conflicts[at].step.edits
        ]
        self._state.apply(step._replace(edits=(*step.edits, *theirs)))
