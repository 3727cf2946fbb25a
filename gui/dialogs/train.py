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
_STARTS = {
    "The shipped model, if the data is little": None,
    "The shipped model": True,
    "Nothing": False,
}
_TREEBANK_LEARNERS = {"IB1 with a linear model": "combined", "IB1 alone": "memory"}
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
        self.extend = choice(_STARTS)
        self.wordnet = PathField("WordNet", hint="Optional: nltk’s data folder", mode="folder")
        self.learner = choice(_TREEBANK_LEARNERS)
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
            ("L&earner", self.learner),
            ("Le&xicon", self.lexicon),
            ("&Save as", self.output),
        )
        self.lay_out(self._form, None, width=80, lines=19)
        self.language.currentIndexChanged.connect(self._offer_options)
        self.model.currentIndexChanged.connect(self._offer_options)
        self.class_node.toggled.connect(self.class_edges.setEnabled)
        self._offer_options()

    def _offer_options(self) -> None:
        """Only those that the chosen model has."""
        model = self.model.currentData() if self.language.currentData() else None
        published = self.features, self.labels, self.class_node, self.class_edges
        for fields, applies in (
            ((self.annotation, self.alignment, self.model), model is not None),
            ((self.extend, self.wordnet), model == "default"),
            (published, model in ("ML", "SEM")),
            ((self.learner, self.lexicon), model is None),
        ):
            for field in fields:
                self._form.rows.setRowVisible(field, applies)

    def submit(self) -> None:
        project = self._state.project if self.own_work.isChecked() else None
        if not self.corpora.paths and project is None:
            raise InputError("Choose a corpus to learn from, or the open project.")
        if not self.output.path:
            raise InputError("Say where to save the model.")
        output = self.output.path.absolute()
        for path in (*self.corpora.paths, *self.annotation.paths, output.parent):
            if not path.exists():
                raise InputError("no such file or folder", path)
        if self.output.edit.isModified() and not may_replace(self, output):
            raise InputError("Choose another name for the model.")
        options = {"learner": self.learner.currentData(), "lexicon": self.lexicon.path}
        train = partial(_spanish_or_catalan, self.corpora.paths, output, options)
        if self.language.currentData():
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
    corpora: list[Path],
    output: Path,
    options: dict[str, Any],
    extra: Iterable[Sentence],
    progress: Progress,
) -> Report:
    from thetamap.core.pipeline.ancora_training import TrainOptions, train

    return train(corpora, output, TrainOptions(**options), extra, progress).rows()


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
