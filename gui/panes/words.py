"""Lays a sentence out in lines, with room under each phrase for the name of its role."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from thetamap.core.records import Argument, Predicate, Span, overlap
from thetamap.core.schemes import Scheme
from thetamap.core.tokens import markup_spans
from thetamap.gui.state.labels import is_overruled, main_layer
from thetamap.gui.state.passage import Passage, covers
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.runs import UNCERTAIN, Run
from thetamap.gui.widgets.theme import FontName


@dataclass(slots=True)
class Word:
    """A stretch of text that is drawn in one style."""

    span: Span
    text: str
    font: FontName
    is_markup: bool
    area: QRectF
    padding: float = 0.0
    """On each side, so that the tag beneath fits."""

    @property
    def padded(self) -> QRectF:
        return self.area.adjusted(-self.padding, 0, self.padding, 0)


def without_markup(text: str) -> str:
    """For one-line lists, which have no room to dim it."""
    for start, end in reversed(markup_spans(text)):
        text = text[:start] + text[end:]
    return text


def marked(verb: Predicate) -> list[Predicate | Argument]:
    return [] if verb.status == "rejected" else [verb, *verb.arguments]


def tag_of(scheme: Scheme, item: Predicate | Argument) -> Run:
    """What is written under a verb or a phrase. "?" marks doubt, and "≠" a disagreement."""
    if isinstance(item, Predicate) and item.status == "rejected":
        return Run("", "tag")
    layer, label = scheme[name := main_layer(item)], item.label(name)
    text = label.value or ""
    colour = "text" if layer.on == "verb" else theme.label_colour(label.value, layer)
    if text and is_overruled(layer, label):
        text += " ≠"
    elif text and label.source == "model" and (label.probability or 1) < UNCERTAIN:
        text += "?"
    return Run(text, "tag", colour)


class TextLayout:
    """Where each word goes. The words stay in place whichever verb is selected."""

    def __init__(
        self,
        passage: Passage,
        compact: bool = False,
        tags: Sequence[tuple[Span | None, float]] | None = None,
    ) -> None:
        """`tags` has the phrases that need room beneath, and how much. By default, its own."""
        if tags is None:
            items = (item for verb in passage.verbs for item in marked(verb))
            tags = [(passage.span_of(e), tag_of(passage.scheme, e).width + 4) for e in items]
        self.passage = passage
        self.font: FontName = "small word" if compact else "word"
        self.words = _split(
            passage, self.font, "small verb" if compact else "verb", [span for span, _ in tags]
        )
        self._starts = [word.span[0] for word in self.words]
        self.word_height = theme.metrics(self.font).height() + 2
        self.tag_height = theme.metrics("tag").height()
        self.height = 0.0
        for span, width in tags:
            self._make_room(self.within(span), width)

    def within(self, span: Span | None) -> list[Word]:
        start, end = span or (0, 0)
        return self.words[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def boxes(self, span: Span | None) -> list[QRectF]:
        """What a span covers, a box to a line."""
        lines = [list(line) for _, line in groupby(self.within(span), lambda word: word.area.top())]
        return [line[0].padded.united(line[-1].padded) for line in lines]

    def break_lines(self, width: float, margin: float) -> None:
        space, pitch = theme.width(" ", self.font) + 3, self.word_height + self.tag_height + 2
        clusters: list[list[Word]] = []
        for word in self.words:
            if not clusters or clusters[-1][-1].span[1] != word.span[0]:
                clusters.append([])
            clusters[-1].append(word)
        left, top = margin, 2.0
        for cluster in clusters:
            if left > margin and left + sum(w.padded.width() for w in cluster) > width - margin:
                left, top = margin, top + pitch
            for word in cluster:
                word.area.setRect(left + word.padding, top, word.area.width(), self.word_height)
                left += word.padded.width()
            left += space
        self.height = top + pitch

    def _make_room(self, words: list[Word], needed: float) -> None:
        lacking = needed - sum(word.padded.width() + 4 for word in words)
        for word in words if lacking > 0 else ():
            word.padding += lacking / len(words) / 2


def paint_phrase(
    painter: QPainter, boxes: Sequence[QRectF], colour: str, tint: float, is_underlined: bool
) -> None:
    for box in boxes:
        area = box.adjusted(-2, 0, 2, 0)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(colour, tint))
        painter.drawRoundedRect(area, 4, 4)
        if is_underlined:
            painter.setBrush(theme.colour(colour))
            painter.drawRoundedRect(area.adjusted(0, area.height() - 2, 0, 0), 1, 1)


def paint_words(painter: QPainter, text: TextLayout, dimmed: Sequence[Span | None]) -> None:
    baseline = theme.metrics(text.font).ascent()
    for word in text.words:
        painter.setFont(theme.font(word.font))
        is_dim = word.is_markup or any(overlap(span, word.span) for span in dimmed)
        painter.setPen(theme.colour("faint" if word.is_markup else "muted" if is_dim else "text"))
        painter.drawText(word.area.topLeft() + QPointF(0, baseline), word.text)


def _split(
    passage: Passage, word_font: FontName, verb_font: FontName, tagged: list[Span | None]
) -> list[Word]:
    """Cut the text at spaces, and wherever a node, a phrase or a piece of markup ends."""
    text = passage.text
    markup = markup_spans(text)
    verbs = [passage.span_of(verb) for verb in passage.verbs if verb.status != "rejected"]
    phrases = [passage.span_of(each) for verb in passage.verbs for each in verb.arguments]
    tokens = [match.span() for match in re.finditer(r"\S+", text)]
    spans = [*tokens, *markup, *verbs, *phrases, *tagged, *passage.spans]
    words = []
    for span in pairwise(sorted({end for each in spans if each for end in each})):
        if piece := text[slice(*span)].strip():
            is_markup = any(covers(each, span) for each in markup)
            is_verb = any(covers(each, span) for each in verbs)
            font: FontName = "small" if is_markup else verb_font if is_verb else word_font
            area = QRectF(0, 0, theme.width(piece, font), 0)
            words.append(Word(span, piece, font, is_markup, area))
    return words
