"""Training a model of one's own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from thetamap.core.errors import InputError
from thetamap.core.progress import Progress
from thetamap.gui.dialogs.base import Dialog, Form, choice
from thetamap.gui.dialogs.files import PathField, confirm_loss, confirm_replacing, risk_of
from thetamap.gui.dialogs.settings import SettingFields
from thetamap.gui.state import State, preferences, training
from thetamap.gui.state.child_process import make_in_child
from thetamap.gui.state.workers import Workers
from thetamap.gui.widgets.bars import ProgressRow
from thetamap.gui.widgets.controls import card, checkbox
from thetamap.gui.widgets.event_loop import QtLoop
from thetamap.gui.widgets.table import Column, Table, TableRow, cell

_MODELS = {
    "Default: the most accurate": "default",
    "ML: the a priori structure, as published": "ML",
    "SEM: structural EM, as published": "SEM",
    "Memory: nearest neighbours": "memory",
}
_FEATURES = {"Complete: WordNet hypernyms": "complete", "Naive: parts of speech": "naive"}
_LABELS = {"VerbNet and PropBank": "both", "VerbNet": "verbnet", "PropBank": "propbank"}
_ALIGNMENTS = {"By heads": "heads", "As published: all words inside": "published"}
_STARTS = {"The shipped model": True, "Nothing": False}
_TREEBANK_LEARNERS = {"IB1 with a linear model": "combined", "IB1 alone": "memory"}
_TREEBANK_FEATURES = {"Selected from the whole pool": "default", "The published pool": "published"}
_HELD_OUT = {"Nothing": "none", "The test documents": "test"}


class TrainDialog(Dialog):
    """It has workers of its own, so that training outlasts whatever is opened in the window."""

    closes_on_submit = False

    def __init__(self, parent: QWidget, state: State, use: Callable[[], object]) -> None:
        """`use` applies the settings, once they name the new model."""
        introduction = "You can go on working in the window while a model is trained."
        super().__init__(parent, "Train a model", "Train", introduction)
        self._window, self._state, self._use = parent, state, use
        self.workers = Workers(QtLoop(self))
        self.language = choice({"English": True, "Spanish or Catalan": False})
        self.corpora = PathField("Corpora", hint="Profiles, treebanks, projects", mode="many")
        self.annotation = PathField(
            "Annotation", hint="PropBank and SemLink, or CoNLL-2012", mode="many"
        )
        self.own_work = checkbox("Learn from the open project too")
        self.own_work.setChecked(state.project is not None and state.project.has_work)
        self.model, self.features = choice(_MODELS), choice(_FEATURES)
        self.labels, self.alignment = choice(_LABELS), choice(_ALIGNMENTS)
        self.class_node = checkbox("A class node, linked to the role nodes", checked=True)
        self.class_edges = checkbox("Edges between class and features, for class inference")
        self.extend = choice(_STARTS)
        self.wordnet = PathField("WordNet", hint="Optional: nltk’s data folder", mode="folder")
        self.inference = SettingFields(["steps", "seed", "class_given"])
        self.learner, self.pool = choice(_TREEBANK_LEARNERS), choice(_TREEBANK_FEATURES)
        self.hold_out = choice(_HELD_OUT)
        self.lexicon = PathField("Verb lexicon", hint="Optional: AnCora-Verb")
        self.output = PathField("Save the model as", mode="save")
        self._form = Form(
            ("&Language", self.language),
            ("&Corpora", self.corpora),
            self.own_work,
            ("&Annotation", self.annotation),
            ("Ali&gnment", self.alignment),
            ("&Model", self.model),
            ("S&tart from", self.extend),
            ("&WordNet", self.wordnet),
            ("&Features", self.features),
            ("La&bels", self.labels),
            self.class_node,
            self.class_edges,
            *self.inference.rows(self.inference),
            ("L&earner", self.learner),
            ("Feat&ures", self.pool),
            ("&Hold out", self.hold_out),
            ("Le&xicon", self.lexicon),
            ("Sa&ve as", self.output),
        )
        self._show_options()
        self.lay_out(self._form, None, ProgressRow(self.workers), width=80, lines=23)
        self.finished.connect(lambda: self.workers.stop())
        self.language.currentIndexChanged.connect(self._show_options)
        self.model.currentIndexChanged.connect(self._show_options)
        self.class_node.toggled.connect(self.class_edges.setEnabled)

    def _show_options(self) -> None:
        """Only those that the chosen model has."""
        model = self.model.currentData() if self.language.currentData() else None
        published = self.features, self.labels, self.class_node, self.class_edges
        for fields, applies in (
            ((self.annotation, self.alignment, self.model), model is not None),
            ((self.extend,), model in (None, "default")),
            ((self.wordnet,), model == "default"),
            (published, model in ("ML", "SEM")),
            (self.inference.values(), model not in (None, "memory")),
            ((self.learner, self.pool, self.hold_out, self.lexicon), model is None),
        ):
            for field in fields:
                self._form.rows.setRowVisible(field, applies)

    def submit(self) -> None:
        project = self._state.project if self.own_work.isChecked() else None
        inputs = [*self.corpora.paths, *([project.path] if project else [])]
        if not inputs:
            raise InputError("Choose a corpus to learn from, or the open project.")
        if not self.output.path:
            raise InputError("Say where to save the model.")
        output = self.output.path.absolute()
        for path in (*inputs, *self.annotation.paths, output.parent):
            if not path.exists():
                raise InputError("no such file or folder", path)
        if risk := risk_of(output, [*inputs, *self.annotation.paths, *self.lexicon.paths]):
            may_write = confirm_loss(self, output, risk)
        else:
            may_write = not self.output.edit.isModified() or confirm_replacing(self, output)
        if not may_write:
            raise InputError("Choose another name for the model.")
        self.show_problem("")
        self._lock(True)
        work = partial(make_in_child, output, self._trainer(inputs))
        done, always = partial(self._finish, output), partial(self._lock, False)
        self.workers.run("Training", work, done, always, failed=self.show_problem)

    def _trainer(self, inputs: list[Path]) -> Callable[[Path, Progress], training.Report]:
        if not self.language.currentData():
            options = {
                "learner": self.learner.currentData(),
                "features": self.pool.currentData(),
                "hold_out": self.hold_out.currentData(),
                "lexicon": self.lexicon.path,
                "extend": self.extend.currentData(),
            }
            return partial(training.treebank, inputs, options)
        options = {
            "learner": self.model.currentData(),
            "alignment": self.alignment.currentData(),
            "extend": self.extend.currentData(),
            "wordnet": self.wordnet.path,
            "features": self.features.currentData(),
            "labels": self.labels.currentData(),
            "class_node": self.class_node.isChecked(),
            "class_edges": self.class_edges.isChecked() and self.class_node.isChecked(),
        }
        return partial(training.english, inputs, self.annotation.paths, options)

    def _lock(self, locked: bool) -> None:
        """While it trains, the dialog shrinks to its progress bar, to be out of the way."""
        self._form.setVisible(not locked)
        self.buttons.setVisible(not locked)
        self.ok.setEnabled(not locked)
        self.adjustSize()

    def _finish(self, model: Path, report: training.Report) -> None:
        settings = self.inference.chosen() | {"model": model}
        TrainedDialog(self._window, settings, report, self._use).show()
        self.accept()


class TrainedDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        settings: dict[str, Any],
        report: training.Report,
        use: Callable[[], object],
    ) -> None:
        introduction = f"It is in {settings['model']}. Using it leaves your decisions as they are."
        super().__init__(parent, "The model is trained", "Use this model", introduction)
        self._settings, self._use = settings, use
        self.table: Table[str] = Table("Report", (Column("", 30, 1), Column("", 10)))
        rows = [
            TableRow(name, (cell(name), cell(f"{count:,}", right=True))) for name, count in report
        ]
        self.table.show_rows(rows)
        self.lay_out(card(self.table), lines=len(rows) + 6)
        self.ok.setFocus()
        # It may come while keys are being pressed that are meant for the window.
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)

    def submit(self) -> None:
        preferences.update(labelling=replace(preferences.load().labelling, **self._settings))
        self._use()
