"""The frame that every dialog has: an introduction, a body, a line for problems, and buttons."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QPushButton,
    QSpinBox,
    QWidget,
)

from thetamap.core.errors import ThetamapError
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.controls import Part, column, label


class Dialog(QDialog):
    closes_on_submit = True

    def __init__(self, parent: QWidget, title: str, ok: str | None, introduction: str = "") -> None:
        """`ok` is the caption of the button that calls `submit`, if there is anything to do."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.introduction = label(introduction, "muted", wrap=True)
        self.problem = label(style="problem", wrap=True)
        self.buttons = QDialogButtonBox()
        self.ok = QPushButton(ok or "Close")
        self.buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
        if ok:
            self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.ok.setDefault(True)
        self.buttons.accepted.connect(self._try)
        self.buttons.rejected.connect(self.reject)

    def lay_out(self, *body: Part, width: int = 72, lines: int = 0) -> None:
        """The size is in characters and in lines."""
        parts = (self.introduction, *body, self.problem, self.buttons)
        self.setLayout(column(*parts, margin=16, spacing=10))
        self.introduction.setVisible(bool(self.introduction.text()))
        self.problem.hide()
        self.setMinimumWidth(int(width * theme.width("0")))
        needed = self.heightForWidth(self.minimumWidth())
        self.resize(self.minimumWidth(), max(needed, lines * theme.line_height()))

    def show_problem(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def submit(self) -> None:
        """Do what the dialog is for. A `ThetamapError` is shown, and keeps the dialog open."""

    def _try(self) -> None:
        try:
            self.submit()
        except ThetamapError as error:
            self.show_problem(str(error))
        else:
            if self.closes_on_submit:
                self.accept()


class Form(QWidget):
    def __init__(self, *rows: tuple[str, QWidget] | QWidget) -> None:
        super().__init__()
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        titled = [each if isinstance(each, tuple) else ("", each) for each in rows]
        taken = {title.partition("&")[2][:1].lower() for title, _ in titled}
        for title, field in titled:
            self.rows.addRow(title if "&" in title else _with_alt_key(title, taken), field)


def _with_alt_key(title: str, taken: set[str]) -> str:
    """Mark a letter that is still free, if possible the first of a word."""
    free = [at for at, each in enumerate(title) if each.isalpha() and each.lower() not in taken]
    if not free:
        return title
    at = min(free, key=lambda at: at > 0 and title[at - 1] != " ")
    taken.add(title[at].lower())
    return f"{title[:at]}&{title[at:]}"


def choice(options: Mapping[str, object], current: object = None) -> QComboBox:
    """A drop-down list of captions. `currentData` gives the value."""
    made = QComboBox()
    for caption, value in options.items():
        made.addItem(caption, value)
    made.setCurrentIndex(max(made.findData(current), 0))
    return made


def number(value: int, least: int, most: int, special: str = "") -> QSpinBox:
    """`special` is shown in place of the least value."""
    made = QSpinBox(minimum=least, maximum=most)
    made.setStepType(QSpinBox.StepType.AdaptiveDecimalStepType)
    made.setSpecialValueText(special)
    made.setValue(value)
    return made
