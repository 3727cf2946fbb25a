"""Small widgets and layouts that the panes and dialogs share."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from thetamap.gui.widgets import icons, runs, theme
from thetamap.gui.widgets.runs import Run

Part = QWidget | QBoxLayout | None
"""Something to lay out. None is a stretch."""


def plain_tip(text: str) -> str:
    """A tool tip that shows `text` as it is. Qt would take some texts for HTML."""
    wrapping = "pre-wrap" if max(map(len, text.splitlines()), default=0) > 70 else "pre"
    return f'<p style="white-space:{wrapping}">{escape(text)}</p>' if text else ""


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setObjectName(style)
    made.setWordWrap(wrap)
    return made


def button(
    text: str, clicked: Callable[[], object], icon: str | None = None, tip: str = ""
) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setToolTip(tip or (text if icon else ""))
    if icon:
        made.setIcon(icons.icon(icon))
    made.clicked.connect(lambda: clicked())
    return made


def checkbox(text: str, checked: bool = False) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    return made


def action_button(action: QAction, text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def row(*parts: Part, margin: int = 0, spacing: int = 4, indent: int = 0) -> QBoxLayout:
    layout = _filled(QHBoxLayout(), parts, spacing)
    layout.setContentsMargins(2 * margin + indent, margin, 2 * margin, margin)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 0) -> QBoxLayout:
    layout = _filled(QVBoxLayout(), parts, spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


def _filled(layout: QBoxLayout, parts: Sequence[Part], spacing: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def panel(*parts: Part) -> QWidget:
    made = QWidget()
    made.setLayout(column(*parts))
    return made


def card(*parts: Part) -> QWidget:
    made = QFrame()
    made.setObjectName("card")
    made.setLayout(column(*parts, margin=3))
    return made


def split(parts: dict[QWidget, int], vertical: bool = False, ruled: bool = False) -> QSplitter:
    """Widgets with their shares of the room. Inside a card, a rule divides them."""
    made = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    made.setHandleWidth(1 if ruled else 6)
    for at, part in enumerate(parts):
        made.addWidget(part)
        made.setStretchFactor(at, 1)
        if ruled and at:
            line = QFrame()
            line.setObjectName("rule")
            made.handle(at).setLayout(column(line))
    made.setSizes([100 * share for share in parts.values()])
    return made


class Switch(QWidget):
    """A row of buttons of which one is down."""

    def __init__(self, names: Sequence[str], changed: Callable[[], object]) -> None:
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons = {name: button(name, changed) for name in names}
        for each in self.buttons.values():
            each.setCheckable(True)
            self._group.addButton(each)
        self.buttons[names[0]].setChecked(True)
        self.setLayout(row(*self.buttons.values(), spacing=2))

    @property
    def value(self) -> str:
        return next((name for name, each in self.buttons.items() if each.isChecked()), "")

    def set_value(self, name: str | None) -> None:
        self._group.setExclusive(False)
        for each, made in self.buttons.items():
            made.setChecked(each == name)
        self._group.setExclusive(True)


class TextLine(QWidget):
    """One line of styled text, cut short where there is no room."""

    def __init__(self, *content: Run, right: bool = False) -> None:
        super().__init__()
        self._right = right
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.show_runs(content)

    @property
    def text(self) -> str:
        return "".join(run.text for run in self._runs)

    def show_runs(self, content: Sequence[Run], tip: str = "") -> None:
        self._runs = content
        self.setAccessibleName(self.text)
        self.setToolTip(plain_tip(tip or self.text))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, theme.line_height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            runs.paint(painter, self._runs, QRectF(self.rect()), self._right)


def paint_hint(widget: QWidget, hint: str) -> None:
    """Say, in the middle of an empty view, what to do next."""
    with QPainter(widget) as painter:
        painter.setPen(theme.colour("muted"))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(widget.rect().adjusted(18, 4, -18, -4), flags, hint)
