"""Settings: the model, the parser, inference, and the look."""

import shutil
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from thetamap.core.errors import InputError
from thetamap.gui.dialogs.base import Dialog, Form, choice, number
from thetamap.gui.dialogs.files import PathField
from thetamap.gui.state import preferences
from thetamap.gui.widgets.controls import checkbox

_APPEARANCES = {"Follow the system": "system", "Light": "light", "Dark": "dark"}


class InferenceFields:
    """How a network answers. Both the settings and the Train dialog ask."""

    def __init__(self) -> None:
        now = preferences.load()
        self.steps = number(now.steps, 0, 1_000_000, "None: exact inference", step=1000)
        self.seed = number(now.seed, 0, 2**31 - 1)
        self.class_given = checkbox("Class given: observe annotated classes", now.class_given)
        self.fields = self.steps, self.seed, self.class_given
        self.rows = ("MCMC &steps", self.steps), ("MCMC see&d", self.seed), self.class_given
        self.seed.setEnabled(now.steps > 0)
        self.steps.valueChanged.connect(lambda steps: self.seed.setEnabled(steps > 0))

    @property
    def values(self) -> dict[str, object]:
        given = self.class_given.isChecked()
        return {"steps": self.steps.value(), "seed": self.seed.value(), "class_given": given}


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        introduction = (
            "These apply to what you type or open from now on. Tools › Label again applies them "
            "to the open project. What you have decided is never overwritten."
        )
        super().__init__(parent, "Settings", "Save", introduction)
        now = preferences.load()
        self.model = PathField("Model", now.model, "The models that come with thetamap")
        self.parser = choice({"Built in": False, "ACE": True}, now.use_ace)
        self.grammar = PathField("ACE grammar image", now.ace_grammar, "erg.dat")
        self.executable = PathField("ACE program", now.ace_executable)
        self.seconds = number(now.ace_seconds, 1, 3600, step=10)
        self.megabytes = number(now.ace_megabytes, 100, 1_000_000, step=500)
        self.readings = number(now.readings, 1, 50)
        self.corpus_readings = number(now.corpus_readings, 0, 50, "All stored, or one if parsed")
        self.lines = checkbox("Plain text has exactly one sentence per line", checked=now.lines)
        self.inference = InferenceFields()
        self.appearance = choice(_APPEARANCES, now.appearance)
        self.lay_out(
            Form(
                ("&Model", self.model),
                ("&Parser", self.parser),
                ("ACE &grammar image", self.grammar),
                ("ACE p&rogram", self.executable),
                ("ACE’s sec&onds for a sentence", self.seconds),
                ("ACE’s mega&bytes", self.megabytes),
                ("Readings of a &typed sentence", self.readings),
                ("Readings in a &corpus", self.corpus_readings),
                self.lines,
                *self.inference.rows,
                ("&Appearance", self.appearance),
            ),
            width=80,
        )
        self.parser.currentIndexChanged.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        for field in (self.grammar, self.executable, self.seconds, self.megabytes):
            field.setEnabled(self.parser.currentData())

    def submit(self) -> None:
        use_ace, program = self.parser.currentData(), self.executable.edit.text().strip() or "ace"
        if use_ace and not self.grammar.paths:
            raise InputError("ACE needs a grammar image, such as erg.dat.")
        for path in self.model.paths + self.grammar.paths * use_ace:
            if not path.is_file():
                raise InputError("no such file", path)
        program = str(Path(program).expanduser()) if program.startswith("~") else program
        if use_ace and not shutil.which(program):
            raise InputError("no such program, or it is not executable", program)
        preferences.update(
            model=self.model.text,
            use_ace=use_ace,
            ace_grammar=self.grammar.text,
            ace_executable=program,
            ace_seconds=self.seconds.value(),
            ace_megabytes=self.megabytes.value(),
            readings=self.readings.value(),
            corpus_readings=self.corpus_readings.value(),
            lines=self.lines.isChecked(),
            **self.inference.values,
            appearance=self.appearance.currentData(),
        )


class ModelDialog(Dialog):
    def __init__(
        self, parent: QWidget, missing: Path, use: Callable[[Path | None], object]
    ) -> None:
        introduction = (
            f"Where is {missing.name} now? Leave this empty for the model that comes with "
            "thetamap. The project is labelled again, and your decisions stay."
        )
        super().__init__(parent, "Choose a model", "Use it", introduction)
        self._use = use
        self.model = PathField("Model", hint="The models that come with thetamap")
        self.lay_out(self.model)

    def submit(self) -> None:
        if self.model.path and not self.model.path.is_file():
            raise InputError("no such file", self.model.path)
        self._use(self.model.path)
