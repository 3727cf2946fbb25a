"""Training a model of one's own."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from thetamap.core.errors import InputError
from thetamap.core.progress import Progress
from thetamap.core.records import Sentence
from thetamap.gui.dialogs.base import Dialog, Form, choice
from thetamap.gui.dialogs.files import PathField, may_replace
from thetamap.gui.state import State
from thetamap.gui.table import Column, Row, Table, cell
from thetamap.gui.widgets import card, checkbox

_MODELS = {
    "Default: the most accurate": "default",
    "ML: the a priori structure, as published": "ML",
    "SEM: structural EM, as published": "SEM",
    "Memory: nearest neighbours": "memory",
}
_FEATURES = {"Complete: WordNet hypernyms": "complete", "Naive: parts of speech": "naive"}
_LABELS = {"VerbNet and PropBank": "both", "VerbNet": "verbnet", "PropBank": "propbank"}
_ALIGNMENTS = {"By heads": "heads", "As published: all words inside": "published"}
Report = list[tuple[str, int]]


class TrainDialog(Dialog):
    def __init__(self, parent: QWidget, state: State, use: Callable[[Path], object]) -> None:
        introduction = "Training runs in the background, and can be cancelled."
        super().__init__(parent, "Train a model", "Train", introduction)
        self._window, self._state, self._use = parent, state, use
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
        self.output = PathField("Save the model as", mode="save")
        self._english: list[tuple[str, QWidget]] = [
            ("&Annotation", self.annotation),
            ("&Model", self.model),
            ("&Features", self.features),
            ("La&bels", self.labels),
            ("Ali&gnment", self.alignment),
            ("", self.class_node),
            ("", self.class_edges),
        ]
        top = ("&Language", self.language), ("&Corpora", self.corpora), self.own_work
        self._form = Form(*top, *self._english, ("&Save as", self.output))
        self.lay_out(self._form, width=80)
        self.language.currentIndexChanged.connect(self._enable)
        self.model.currentIndexChanged.connect(self._enable)
        self.class_node.toggled.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        for _, field in self._english:
            self._form.rows.setRowVisible(field, self.language.currentData())
        is_published = self.model.currentData() in ("ML", "SEM")
        self.class_node.setEnabled(is_published)
        self.class_edges.setEnabled(is_published and self.class_node.isChecked())

    def submit(self) -> None:
        project = self._state.project if self.own_work.isChecked() else None
        if not self.corpora.paths and project is None:
            raise InputError("Choose a corpus to learn from, or the open project.")
        if not self.output.paths:
            raise InputError("Say where to save the model.")
        output = self.output.paths[0].absolute()
        for path in (*self.corpora.paths, *self.annotation.paths, output.parent):
            if not path.exists():
                raise InputError("no such file or folder", path)
        if self.output.edit.isModified() and not may_replace(self, output):
            raise InputError("Choose another name for the model.")
        train = partial(_spanish_or_catalan, self.corpora.paths, output)
        if self.language.currentData():
            options = {
                "learner": self.model.currentData(),
                "features": self.features.currentData(),
                "labels": self.labels.currentData(),
                "alignment": self.alignment.currentData(),
                "class_node": self.class_node.isChecked() or not self.class_node.isEnabled(),
                "class_edges": self.class_edges.isChecked() and self.class_edges.isEnabled(),
            }
            train = partial(_english, self.corpora.paths, output, self.annotation.paths, options)
        window, use = self._window, self._use
        self._state.workers.run(
            "Training",
            lambda progress: train(
                project.sentences(progress=progress) if project else (), progress
            ),
            lambda report: TrainedDialog(window, output, report, use).open(),
        )


def _english(
    corpora: list[Path],
    output: Path,
    annotation: list[Path],
    options: dict[str, Any],
    extra: Iterable[Sentence],
    progress: Progress,
) -> Report:
    from thetamap.core.pipeline.english_training import TrainOptions, train

    return train(corpora, output, TrainOptions(**options), annotation, extra, progress).rows()


def _spanish_or_catalan(
    corpora: list[Path], output: Path, extra: Iterable[Sentence], progress: Progress
) -> Report:
    from thetamap.core.pipeline.ancora_training import train

    return train(corpora, output, extra=extra, progress=progress).rows()


class TrainedDialog(Dialog):
    def __init__(
        self, parent: QWidget, model: Path, report: Report, use: Callable[[Path], object]
    ) -> None:
        introduction = f"The model is in {model}. Using it leaves your own decisions as they are."
        super().__init__(parent, "Training is done", "Use this model", introduction)
        self._use = partial(use, model)
        self.table: Table[str] = Table("Report", (Column("", 30, 1), Column("", 10)))
        rows = [Row(name, (cell(name), cell(f"{count:,}", right=True))) for name, count in report]
        self.table.show_rows(rows)
        self.lay_out(card(self.table), lines=len(rows) + 7)

    def submit(self) -> None:
        self._use()
