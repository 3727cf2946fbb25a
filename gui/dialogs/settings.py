"""Settings: the model, the parser, inference, and the look."""

import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from thetamap.core.errors import InputError
from thetamap.core.settings import SETTINGS, Setting, Settings
from thetamap.gui.dialogs.base import Dialog, Form, choice, number
from thetamap.gui.dialogs.files import PathField
from thetamap.gui.state import preferences
from thetamap.gui.widgets.controls import checkbox

_APPEARANCES = {"Follow the system": "system", "Light": "light", "Dark": "dark"}
_ACE = [name for name in SETTINGS if name.startswith("ace_")]
_PARSING = ["parser", *_ACE]


class SettingFields(dict[str, Any]):
    """A widget for each of these settings, by name, which starts at the user's present value."""

    def __init__(self, names: Iterable[str]) -> None:
        now = preferences.load().labelling
        super().__init__((name, _field(SETTINGS[name], getattr(now, name))) for name in names)
        for name, field in self.items():
            field.setToolTip(SETTINGS[name].help)
        self["seed"].setEnabled(now.steps is not None)
        self["steps"].valueChanged.connect(lambda steps: self["seed"].setEnabled(steps > 0))

    def rows(self, names: Iterable[str]) -> list[tuple[str, QWidget] | QWidget]:
        return [
            self[e] if SETTINGS[e].kind is bool else (SETTINGS[e].title, self[e]) for e in names
        ]

    def chosen(self) -> dict[str, Any]:
        return {name: _value(SETTINGS[name], field) for name, field in self.items()}


def _field(setting: Setting, value: Any) -> QWidget:
    if setting.kind is bool:
        return checkbox(f"{setting.title}: {setting.help[0].lower()}{setting.help[1:-1]}", value)
    if setting.kind is int:
        # The number below the least stands for "not set".
        least = (setting.minimum or 0) - bool(setting.unset)
        return number(least if value is None else value, least, 2**31 - 1, setting.unset)
    if setting.kind is Path or setting.placeholder == "PATH":
        return PathField(setting.title, str(value or ""), setting.unset)
    return QLineEdit(value)


def _value(setting: Setting, field: QCheckBox | QSpinBox | QLineEdit | PathField) -> object:
    if isinstance(field, QCheckBox):
        return field.isChecked()
    if isinstance(field, QSpinBox):
        return None if setting.unset and field.value() == field.minimum() else field.value()
    if isinstance(field, QLineEdit):
        return field.text().strip() or setting.default
    if field.path is None:
        return setting.default
    is_program = setting.kind is str and os.sep not in field.edit.text()  # Found on the PATH.
    return setting.kind(field.path if is_program else field.path.absolute())


def changes_labels(before: Settings, now: Settings) -> bool:
    """Whether the readings that a project has would be labelled otherwise."""
    names = SETTINGS.keys() - {"readings", *_PARSING}
    return any(getattr(before, name) != getattr(now, name) for name in names)


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        introduction = (
            "These apply to what you type or open from now on. Tools › Label again applies them "
            "to the open project. What you have decided is never overwritten."
        )
        super().__init__(parent, "Settings", "Save", introduction)
        now = preferences.load()
        self.fields = SettingFields(SETTINGS)
        self.fields["ace_grammar"].edit.setPlaceholderText("erg.dat")
        self.use_ace = choice({"The built-in parser": False, "ACE": True}, now.use_ace)
        self.typed_readings = number(now.typed_readings, 1, 50)
        self.lines = checkbox("Plain text has exactly one sentence per line", now.lines)
        self.appearance = choice(_APPEARANCES, now.appearance)
        self.name = QLineEdit(now.name, placeholderText="Recorded with each of your decisions")
        form = Form(
            ("Your name", self.name),
            *self.fields.rows(e for e in SETTINGS if e not in ("readings", *_PARSING)),
            ("Parse with", self.use_ace),
            *self.fields.rows(_PARSING),
            ("Readings in a corpus", self.fields["readings"]),
            ("Readings of a typed sentence", self.typed_readings),
            self.lines,
            ("Appearance", self.appearance),
        )
        self.lay_out(form, width=92)
        self.use_ace.currentIndexChanged.connect(self._enable_parser_fields)
        self._enable_parser_fields()

    def _enable_parser_fields(self) -> None:
        for name in _PARSING:
            self.fields[name].setEnabled((name in _ACE) == self.use_ace.currentData())

    def submit(self) -> None:
        use_ace, chosen = self.use_ace.currentData(), Settings(**self.fields.chosen())
        for name, path in vars(chosen).items():
            if isinstance(path, Path) and self.fields[name].isEnabled() and not path.is_file():
                raise InputError("no such file", path)
        if use_ace and not chosen.ace_grammar:
            raise InputError("ACE needs a grammar image, such as erg.dat.")
        if use_ace and not shutil.which(chosen.ace_executable):
            raise InputError("no such program, or it is not executable", chosen.ace_executable)
        preferences.update(
            name=" ".join(self.name.text().split()),
            labelling=chosen,
            use_ace=use_ace,
            typed_readings=self.typed_readings.value(),
            lines=self.lines.isChecked(),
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
        self.model = PathField("Model", hint=SETTINGS["model"].unset)
        self.lay_out(self.model)

    def submit(self) -> None:
        if self.model.path and not self.model.path.is_file():
            raise InputError("no such file", self.model.path)
        self._use(self.model.path)
