"""The desktop's file dialogs, and a field that holds paths."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox, QPushButton, QWidget

from thetamap.core import outputs
from thetamap.core.errors import WouldLoseWork
from thetamap.gui.state import State, preferences
from thetamap.gui.widgets.controls import row

ANY = "All files (*)"


def to_open(parent: QWidget, title: str, kinds: str = ANY) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, preferences.load().folder, kinds)
    return [_remembered(name) for name in names]


def one_to_open(parent: QWidget, title: str, kinds: str = ANY) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, preferences.load().folder, kinds)
    return _remembered(name) if name else None


def folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, preferences.load().folder)
    return _remembered(name) if name else None


def save(
    parent: QWidget,
    state: State,
    title: str,
    suggestion: str,
    kinds: str,
    write: Callable[[Path], object],
) -> None:
    """Ask for a name, and ask again if writing there could lose work."""

    def checked(path: Path, risk: str) -> None:
        if risk and not confirm_loss(window, path, risk):
            state.notified.emit(f"Nothing was written to {path.name}")
        else:
            with state.reporting():
                write(path)

    window, inputs = parent.window(), [state.project.path] if state.project else []
    window = window.parentWidget() or window
    if not (path := to_save(parent, title, suggestion, kinds)):
        return
    if path.exists():
        work = partial(risk_of, path, inputs)
        state.workers.run("Checking", lambda _: work(), partial(checked, path), lane="saving")
    else:
        checked(path, "")


def risk_of(path: Path, inputs: Sequence[Path]) -> str:
    try:
        outputs.check(path, inputs)
    except WouldLoseWork as refusal:
        return refusal.cause.partition(":")[0]
    return ""


def confirm_loss(parent: QWidget, path: Path, risk: str) -> bool:
    yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
    question = f"{risk.capitalize()}, and replacing it cannot be undone. Replace it all the same?"
    return QMessageBox.question(parent, path.name, question, yes | no, no) == yes


def to_save(parent: QWidget, title: str, suggestion: str, kinds: str) -> Path | None:
    """A name typed without a known extension gets that of the kind chosen."""
    start = Path(preferences.load().folder, re.sub(r'[<>:"/\\|?*]', "-", suggestion))
    name, kind = QFileDialog.getSaveFileName(parent, title, str(start), kinds)
    if not name:
        return None
    path = _remembered(name)
    if path.suffix.lower() in _extensions(kinds) or not _extensions(kinds):
        return path
    path = path.with_name(path.name + (_extensions(kind) or _extensions(kinds))[0])
    # The dialog has asked about replacing only the name that was typed.
    return path if confirm_replacing(parent, path) else None


def confirm_replacing(parent: QWidget, path: Path) -> bool:
    if not path.exists():
        return True
    answer = QMessageBox.question(parent, path.name, "A file of this name exists. Replace it?")
    return answer == QMessageBox.StandardButton.Yes


def _extensions(kinds: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", kinds)


def _remembered(name: str) -> Path:
    preferences.update(folder=str(Path(name).parent))
    return Path(name)


class PathField(QWidget):
    """One file to read or to write, one folder, or several files and folders to read."""

    def __init__(self, title: str, text: str = "", hint: str = "", mode: str = "open") -> None:
        super().__init__()
        self._title, self._mode = title, mode
        self.edit = QLineEdit(text, placeholderText=hint)
        self.edit.setAccessibleName(title)
        self.setFocusPolicy(self.edit.focusPolicy())  # So that its label's Alt key works.
        self.setFocusProxy(self.edit)
        choosers = {"Files…": self._add_files, "Folder…": self._add_folder}
        buttons = []
        for caption, choose in (choosers if mode == "many" else {"Choose…": self._choose}).items():
            buttons.append(QPushButton(caption, autoDefault=False))
            buttons[-1].clicked.connect(choose)
        self.setLayout(row(self.edit, *buttons))

    @property
    def paths(self) -> list[Path]:
        text = self.edit.text()
        names = text.split(os.pathsep) if self._mode == "many" else [text]
        return [Path(name.strip()).expanduser() for name in names if name.strip()]

    @property
    def path(self) -> Path | None:
        return next(iter(self.paths), None)

    def _choose(self) -> None:
        if self._mode == "save":
            path = to_save(self, self._title, "my.model", ANY)
        elif self._mode == "folder":
            path = folder(self, self._title)
        else:
            path = one_to_open(self, self._title)
        if path:
            self.edit.setText(str(path))

    def _add_files(self) -> None:
        self._add(to_open(self, self._title))

    def _add_folder(self) -> None:
        if path := folder(self, self._title):
            self._add([path])

    def _add(self, paths: list[Path]) -> None:
        self.edit.setText(os.pathsep.join(map(str, dict.fromkeys([*self.paths, *paths]))))
