"""Styled text without markup: a line is a sequence of runs, so users' text can never be code."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from thetamap.core.project.editing.signatures import Signature
from thetamap.core.records import Label
from thetamap.core.schemes import Layer
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.theme import FontName

UNCERTAIN = 0.8
_PADDING = 5
_STATUS_MARKS = {
    "new": ("○", "faint"),
    "edited": ("◐", "accent"),
    "accepted": ("✓", "good"),
    "flagged": ("⚑", "warning"),
    "rejected": ("✕", "muted"),
    "removed": ("✕", "faint"),
    "error": ("!", "bad"),
}
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    font: FontName = "text"
    colour: str = "text"
    """A name that `theme.colour` knows."""
    chip: bool = False
    """Drawn in a tinted, rounded box."""
    highlighted: bool = False
    """Because it is selected, or differs between readings."""
    link: str | None = None
    """What a click on it emits."""

    @property
    def width(self) -> float:
        return theme.width(self.text, self.font) + 2 * _PADDING * self.chip


SPACE = Run(" ")


def muted(text: str, font: FontName = "text") -> Run:
    return Run(text, font, "muted")


def badge(text: str, colour: str = "muted") -> Run:
    return Run(text, "small", colour, chip=True)


def role_chip(name: str | None, layer: Layer | None = None) -> Run:
    if not name:
        return Run("–", colour="faint")
    return Run(name, "tag", theme.label_colour(name, layer), chip=True)


def label_run(layer: Layer, value: str | None, font: FontName = "text") -> Run:
    """An argument's label is a coloured chip. A verb's is plain text in `font`."""
    return Run(value, font) if value and layer.on == "verb" else role_chip(value, layer)


def status_mark(status: str) -> Run:
    glyph, colour = _STATUS_MARKS.get(status, ("·", "faint"))
    return Run(glyph, "strong", colour)


def percent(probability: float | None) -> str:
    """Never 100% or 0% for what is only nearly certain.

    >>> percent(0.874), percent(0.9991), percent(1.0), percent(0.002)
    ('87%', '>99%', '100%', '<1%')
    """
    if probability is None:
        return ""
    if 0.995 <= probability < 1 - 1e-9:
        return ">99%"
    return "<1%" if 0 < probability < 0.005 else f"{probability:.0%}"


def local_time(time: str) -> str:
    """A time in ISO 8601 as the clock here showed it, or "" if it is none."""
    try:
        return f"{datetime.fromisoformat(time).astimezone():%d %b %Y %H:%M}"
    except ValueError:
        return ""


def describe(label: Label, signature: Signature | None = None) -> str:
    """What a person, the annotation and the model say of a label, a line each."""
    author, time = signature or Signature()
    opinions = {
        ", ".join(filter(None, [author or "you", local_time(time)])): label.user,
        "gold": label.gold,
        "model": None
        if label.model is None
        else f"{label.model or 'none'} {percent(label.probability)}",
    }
    return "\n".join(
        f"{who}: {what or 'none'}" for who, what in opinions.items() if what is not None
    )


def wrapped(words: Iterable[str], width: float, gap: str = " ") -> list[list[str]]:
    """The words in lines that fit. There is always a first line."""
    lines: list[list[str]] = [[]]
    for word in words:
        if lines[-1] and theme.width(gap.join([*lines[-1], word])) > width:
            lines.append([])
        lines[-1].append(word)
    return lines


def place(runs: Sequence[Run], area: QRectF, right: bool = False) -> Iterator[tuple[Run, QRectF]]:
    """Each run that fits, with its box. A right-aligned line is cut at its start."""
    room = area.width()
    for run in reversed(runs) if right else runs:
        width = min(run.width, room)
        left = area.left() + room - width if right else area.right() - room
        yield run, QRectF(left, area.top(), width, area.height())
        room -= width
        if room < 4:
            return


def paint(painter: QPainter, runs: Sequence[Run], area: QRectF, right: bool = False) -> None:
    for run, box in place(runs, area, right):
        text = run.text
        if box.width() < run.width - 0.5:
            end = Qt.TextElideMode.ElideLeft if right else Qt.TextElideMode.ElideRight
            text = theme.metrics(run.font).elidedText(
                text, end, box.width() - 2 * _PADDING * run.chip
            )
        if run.chip or run.highlighted:
            margin = max(0.0, (box.height() - theme.metrics(run.font).height() - 2) / 2)
            tint = (
                theme.colour("warning", 0.3) if run.highlighted else theme.colour(run.colour, 0.14)
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            grow = 0 if run.chip else 2
            painter.drawRoundedRect(box.adjusted(-grow, margin, grow, -margin), 4, 4)
        painter.setFont(theme.font(run.font))
        painter.setPen(theme.colour(run.colour))
        painter.drawText(box.adjusted(_PADDING * run.chip, 0, 4, 0), _LEFT, text)


def paint_centred(painter: QPainter, runs: Sequence[Run], area: QRectF) -> None:
    spare = max(0.0, area.width() - sum(run.width for run in runs))
    paint(painter, runs, area.adjusted(spare / 2, 0, 0, 0))


def paint_bar(painter: QPainter, area: QRectF, share: float, colour: str) -> None:
    """A tinted bar behind text. A negative share grows from the right."""
    width = max(2.0, area.width() * abs(share))
    left = area.left() if share >= 0 else area.right() - width
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(colour, 0.22))
    painter.drawRoundedRect(QRectF(left, area.top(), width, area.height()), 3, 3)
