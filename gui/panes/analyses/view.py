"""Draws the annotators' analyses one above the other, with their words in the same places."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from thetamap.gui.panes.analyses.rows import AnalysisRow
from thetamap.gui.panes.words import TextLayout, paint_phrase, paint_words
from thetamap.gui.state.passage import Passage
from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.controls import paint_hint
from thetamap.gui.widgets.runs import SPACE, Run, badge, local_time, muted

_GAP = 5


class _Band(NamedTuple):
    row: AnalysisRow
    top: float
    height: float


class AnalysesView(QAbstractScrollArea):
    taken = Signal(int)
    """A double click on the analysis with this position."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[AnalysisRow] = ()
        self.hint = ""
        self._passage: Passage | None = None
        self._text: TextLayout | None = None
        self._bands: list[_Band] = []
        self._stretch = QRectF()
        """The lines of the sentence that anybody has a mark in."""
        self.setAccessibleName("Annotators’ analyses")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.verticalScrollBar().setSingleStep(theme.line_height())

    def show_rows(self, passage: Passage | None, rows: Sequence[AnalysisRow]) -> None:
        self._passage, self.rows = passage, rows
        self.setAccessibleDescription("\n".join(self.texts()))
        self._lay_out()
        self.verticalScrollBar().setValue(0)
        self.viewport().update()

    def texts(self) -> list[str]:
        words = self._passage.words if self._passage else str
        return [
            f"{row.annotator}: "
            + "; ".join(f"{words(e.span)} {''.join(r.text for r in e.tag)}" for e in row.marks)
            for row in self.rows
        ]

    @property
    def _indent(self) -> float:
        return 17 * theme.width("0")

    def _lay_out(self) -> None:
        self._bands, top, room = [], 0.0, self.viewport().height()
        marks = [each for row in self.rows for each in row.marks]
        for compact in (False, True) if self._passage and self.rows else ():
            assert self._passage
            tags = [(each.span, each.width + 8) for each in marks]
            text = self._text = TextLayout(self._passage, compact, tags)
            text.break_lines(self.width() - self._indent - 8, 10)
            boxes = [box for each in marks for box in text.boxes(each.span)] or [QRectF(0, 2, 0, 0)]
            first, last = min(box.top() for box in boxes), max(box.top() for box in boxes)
            height = last - first + text.word_height + text.tag_height + 2
            self._stretch = QRectF(0, first - 2, self.width(), height + 1)
            self._bands, top = [], 0.0
            for row in self.rows:
                needed = height + 2 * _GAP + text.tag_height * bool(row.comment)
                self._bands.append(_Band(row, top, needed))
                top += needed
            if top <= room:
                break
        self.verticalScrollBar().setRange(0, max(0, int(top) - room))
        self.verticalScrollBar().setPageStep(room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        y = event.position().y() + self.verticalScrollBar().value()
        for at, band in enumerate(self._bands):
            if band.top <= y < band.top + band.height:
                self.taken.emit(at)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self._bands and self._text):
            paint_hint(self.viewport(), self.hint)
            return
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -self.verticalScrollBar().value())
            for at, band in enumerate(self._bands):
                painter.save()
                painter.translate(0, band.top)
                self._paint_heading(painter, at, band, self._text.tag_height)
                painter.translate(self._indent, _GAP - self._stretch.top())
                painter.setClipRect(self._stretch)
                _paint_marks(painter, self._text, band.row)
                painter.restore()

    def _paint_heading(self, painter: QPainter, at: int, band: _Band, small: float) -> None:
        painter.setPen(theme.colour("line"))
        painter.drawLine(QPointF(0, 0.5), QPointF(self.width(), 0.5))
        line = QRectF(8, _GAP, self._indent - 8, theme.line_height())
        key = [badge(str(at + 1), "accent"), SPACE] * (at < 9)
        runs.paint(painter, [*key, Run(band.row.annotator, "strong")], line)
        below = QRectF(8, line.bottom() - 2, line.width(), small)
        runs.paint(painter, [muted(local_time(band.row.time), "small")], below)
        if comment := " ".join(band.row.comment.split()):
            left = self._indent + 10
            area = QRectF(left, band.height - small - 3, self.width() - left - 12, small)
            runs.paint(painter, [muted(f"“{comment}”", "small")], area)


def _paint_marks(painter: QPainter, text: TextLayout, row: AnalysisRow) -> None:
    taken: list[QRectF] = []
    for mark in sorted(row.marks, key=lambda e: e.span[1] - e.span[0] if e.span else 0):
        if not (boxes := text.boxes(mark.span)):
            continue
        if mark.colour:
            paint_phrase(painter, boxes, mark.colour, 0.09, is_underlined=True)
        painter.setPen(QPen(theme.colour("warning"), 1.6))
        painter.setBrush(theme.colour("warning", 0.12))
        for box in boxes if mark.differs else ():
            painter.drawRoundedRect(box.adjusted(-2.5, -0.5, 2.5, 0.5), 4, 4)
        box = max(boxes, key=QRectF.width)
        area = QRectF(
            box.center().x() - mark.width / 2, box.bottom() + 1, mark.width + 5, text.tag_height
        )
        # A phrase may hold another, and then its tag steps aside.
        for other in sorted(taken, key=QRectF.left):
            if area.intersects(other):
                area.moveLeft(other.right() + 6)
        taken.append(area)
        runs.paint(painter, mark.tag, area)
    paint_words(painter, text, ())
