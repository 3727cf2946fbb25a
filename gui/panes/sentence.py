"""The sentence, with the selected verb's roles marked."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication

from thetamap.core.records import Predicate
from thetamap.gui.panes.words import TextLayout, marked, paint_phrase, paint_words, tag_of
from thetamap.gui.state import State
from thetamap.gui.state.passage import Selection
from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.controls import paint_hint
from thetamap.gui.widgets.runs import Run

_MARGIN = 12


class SentenceView(QAbstractScrollArea):
    label_opened = Signal()
    """A person wants to change the label of what is selected."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.text: TextLayout | None = None
        self._anchor = self._caret = 0
        self._pressed = Selection()
        self.setAccessibleName("Sentence")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self.verticalScrollBar().setSingleStep(theme.line_height())
        state.selection_changed.connect(self._follow)

    def _follow(self) -> None:
        passage, selection = self.state.passage, self.state.selection
        if passage is None:
            self.text = None
        elif self.text is None or self.text.passage is not passage:
            self.setAccessibleDescription(passage.text)
            self._lay_out_words()
        if self.text and (
            highlighted := self.text.within(self.text.passage.highlighted_words(selection))
        ):
            if not selection.words:
                self._anchor = self._caret = self.text.words.index(highlighted[0])
            bar, top = self.verticalScrollBar(), int(highlighted[0].area.top())
            bottom = top + int(self.text.word_height + self.text.tag_height)
            bar.setValue(max(min(bar.value(), top - 2), bottom - self.viewport().height()))
        self.viewport().update()

    def _lay_out_words(self) -> None:
        """Words that do not fit get a smaller font. Then the view grows, and then it scrolls."""
        if not (passage := self.state.passage):
            return
        room = self.viewport().height()
        for compact in (False, True):
            self.text = TextLayout(passage, compact)
            # Room is always left for the scroll bar, so that it moves no word when it comes.
            self.text.break_lines(self.width() - 8, _MARGIN)
            if (needed := int(self.text.height) - 4) <= room:
                break
        least, most = (lines * theme.line_height() for lines in (2, 7))
        self.setMinimumHeight(min(max(needed, least), most) if compact else least)
        self.verticalScrollBar().setRange(0, max(0, needed - room))
        self.verticalScrollBar().setPageStep(room)

    def _select(self, caret: int, extend: bool, keep_verb: bool = True) -> None:
        if not self.text or not (words := self.text.words):
            return
        self._caret = max(0, min(caret, len(words) - 1))
        self._anchor = min(self._anchor, len(words) - 1) if extend else self._caret
        first, last = sorted((self._anchor, self._caret))
        span = words[first].span[0], words[last].span[1]
        self.state.select(self.text.passage.at_words(self.state.selection, span, keep_verb))

    def _word_near(self, point: QPointF) -> int:
        def distance(at: int) -> tuple[float, float]:
            area = words[at].padded
            across = max(area.left() - point.x(), point.x() - area.right(), 0)
            return abs(area.center().y() + 6 - point.y()), across

        words = self.text.words if self.text else []
        return min(range(len(words)), key=distance, default=0)

    def _word_under(self, event: QMouseEvent) -> int:
        return self._word_near(event.position() + QPointF(0, self.verticalScrollBar().value()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self.state.selection
        extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._select(self._word_under(event), extend, keep_verb=extend)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (caret := self._word_under(event)) != self._caret:
            # A drag that starts on a verb selects a clause, and not that verb.
            self.state.selection = self._pressed
            self._select(caret, extend=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.label_opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, extend = event.key(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not self.text or not self.text.words:
            super().keyPressEvent(event)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._select(self._caret + (1 if key == Qt.Key.Key_Right else -1), extend)
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            area = self.text.words[min(self._caret, len(self.text.words) - 1)].area
            step = 1.7 * area.height() * (1 if key == Qt.Key.Key_Down else -1)
            self._select(self._word_near(area.center() + QPointF(0, step)), extend)
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self._select(0 if key == Qt.Key.Key_Home else len(self.text.words), extend)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            verb = self.state.selection.verb
            if self._anchor == self._caret:
                self._select(self._caret, extend=False, keep_verb=False)
            if verb == self.state.selection.verb:
                self.label_opened.emit()
        elif event.matches(QKeySequence.StandardKey.Copy):
            passage, words = self.text.passage, self.state.selection.words
            QApplication.clipboard().setText(passage.words(words) or passage.text)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out_words()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.text:
            paint_hint(self.viewport(), "Type a sentence above, or drop a corpus on this window.")
            return
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -self.verticalScrollBar().value())
            _paint(painter, self.text, self.state.selection, self.hasFocus())


def _paint(painter: QPainter, text: TextLayout, selection: Selection, has_focus: bool) -> None:
    passage = text.passage
    verb = passage.verb_of(selection)
    taken: list[QRectF] = []

    def write_tag(tag: Run, boxes: list[QRectF]) -> None:
        if not boxes or not tag.text:
            return
        box = max(boxes, key=QRectF.width)
        area = QRectF(box.center().x() - tag.width / 2, box.bottom(), tag.width, text.tag_height)
        if not any(area.intersects(other) for other in taken):
            taken.append(area)
            runs.paint(painter, [tag], area)

    for item in marked(verb) if verb else ():
        tag, boxes = tag_of(passage.scheme, item), text.boxes(passage.span_of(item))
        is_verb = isinstance(item, Predicate)
        paint_phrase(painter, boxes, tag.colour, 0.09 if is_verb else 0.14, bool(tag.text))
        write_tag(tag, boxes)
    for other in passage.verbs:
        if other is not verb:
            faint = Run(tag_of(passage.scheme, other).text, "small", "muted")
            write_tag(faint, text.boxes(passage.span_of(other)))
    painter.setPen(QPen(theme.colour("accent"), 2 if has_focus else 1.2))
    painter.setBrush(theme.colour("accent", 0.12 if selection.words else 0))
    for box in text.boxes(passage.highlighted_words(selection)):
        painter.drawRoundedRect(box.adjusted(-2.5, -0.5, 2.5, 0.5), 4, 4)
    rejected = [passage.span_of(each) for each in passage.verbs if each.status == "rejected"]
    paint_words(painter, text, rejected)
