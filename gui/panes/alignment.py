"""The right table: each verb with its labels, and its slots with theirs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QRect, Signal

from thetamap.core.project import Place, edits
from thetamap.core.project.editing.edits import LEFT_OUT
from thetamap.core.project.editing.signatures import Signature
from thetamap.core.records import Argument, Label, Predicate, Sentence, Span, overlap
from thetamap.core.schemes import Layer, Owner, Scheme, ancora
from thetamap.gui.panes.pane import Pane
from thetamap.gui.state import State
from thetamap.gui.state.labels import MAIN_LAYERS, caption, is_overruled, owner_of
from thetamap.gui.state.passage import Passage, Selection
from thetamap.gui.widgets.controls import TextLine, column, row
from thetamap.gui.widgets.runs import (
    SPACE,
    Run,
    badge,
    describe,
    label_run,
    muted,
    status_mark,
)
from thetamap.gui.widgets.table import Cell, Column, Table, TableRow, cell, probability_cell

FILLER_COLUMN, _FIRST_LABEL_COLUMN = 1, 3
Labels = Sequence[tuple[Layer, Label]]
Signed = Mapping[str, Signature]
"""Who gave each of a row's labels, by its layer."""


class RowKey(NamedTuple):
    verb: int
    argument: int | None = None
    words: Span | None = None
    """The span of an annotated argument that no slot has, or of one that was removed."""


def _layers(scheme: Scheme, owner: Owner) -> list[Layer]:
    """From the last label column to the first. A verb's labels stand above its arguments'."""
    return sorted(scheme.on(owner), key=lambda layer: layer.name == MAIN_LAYERS[owner])[::-1]


def _last_label_column(scheme: Scheme) -> int:
    return _FIRST_LABEL_COLUMN + max(len(scheme.on("verb")), len(scheme.on("argument"))) - 1


def _columns(passage: Passage) -> tuple[Column, ...]:
    pairs = zip_longest(_layers(passage.scheme, "verb"), _layers(passage.scheme, "argument"))
    main, *others = (" · ".join(caption(layer) for layer in pair if layer) for pair in pairs)
    return (
        Column("Function" if passage.parse.syntax else "Slot", 12, 1),
        Column("Filler", 17, 5),
        Column("Feature", 10, 1),
        *(Column(title, max(13, len(title))) for title in reversed(others)),
        Column(main, 19, 2),
        Column("p", 6.5),
        Column("Given by", 13, 3) if passage.sentence.annotation else Column("Given by", 9.5),
    )


class AlignmentPane(Pane):
    label_opened = Signal(str)
    """The layer that a person wants to change."""
    words_opened = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.table: Table[RowKey] = Table("Alignment", _columns(self._passage))
        self.table.picked.connect(self._pick)
        self.table.opened.connect(self._open)
        self.detail = TextLine()
        self.setFocusProxy(self.table)
        self.setLayout(column(self.table, row(self.detail, margin=0, indent=7)))

    @property
    def _passage(self) -> Passage:
        return self.state.passage or Passage(Sentence(""))

    @property
    def layer(self) -> str:
        """The layer of the current cell, or else the row's main layer."""
        layers = self._passage.scheme.on("verb" if self.state.argument is None else "argument")
        at = self.table.currentIndex().column()
        return next((e.name for e in layers if self.column_of(e.name) == at), self.state.main_layer)

    def column_of(self, name: str) -> int:
        scheme = self._passage.scheme
        return _last_label_column(scheme) - _layers(scheme, scheme[name].on).index(scheme[name])

    def point_at(self, layer: str) -> None:
        """Put the keyboard on the current row's label of this layer."""
        self.table.go_to(self.table.current, self.column_of(layer))
        self.setFocus()

    def cell_area(self, at_column: int) -> QRect:
        """Where a cell of the current row is on the screen."""
        index = self.table.model().index(max(self.table.currentIndex().row(), 0), at_column)
        area = self.table.visualRect(index)
        return QRect(self.table.viewport().mapToGlobal(area.topLeft()), area.size())

    def refresh(self) -> None:
        passage, selection = self.state.passage, self.state.selection
        self.table.hint = _hint(passage)
        rows = list(_rows(passage)) if passage else []
        self.table.show_rows(rows, _columns(self._passage))
        last = _last_label_column(self._passage.scheme)
        self.table.delegate.editable = range(_FIRST_LABEL_COLUMN, last + 1)
        current = None
        if selection.verb is not None:
            current = RowKey(selection.verb, None, selection.words)
            if selection.argument is not None or all(each.value != current for each in rows):
                current = RowKey(selection.verb, selection.argument)
        if current and not self.table.is_clicked:
            self.table.reveal([at for at, each in enumerate(rows) if each.value[0] == current.verb])
        self.table.go_to(current, None if self.table.currentIndex().isValid() else last)
        self.detail.show_runs(list(self._details(current)))

    def _details(self, current: RowKey | None) -> Iterator[Run]:
        verb, argument = self.state.verb, self.state.argument
        if not verb or not current:
            return
        signed = _signed(self._passage, current.verb, current.argument)
        if current.words:
            yield muted("No slot has these words. Enter makes them an argument.", "small")
        elif argument and argument.note:
            yield Run(f"Not aligned: {argument.note}", "small", "warning")
        elif argument:
            yield from _opinions(self._passage.scheme, argument, signed)
        else:
            if verb.comment:
                yield Run(f"“{' '.join(verb.comment.split())}”   ", "small")
            if verb.backoff:
                yield Run(f"Backed off: {verb.backoff}   ", "small", "warning")
            yield from _opinions(self._passage.scheme, verb, signed)

    def _pick(self, item: RowKey) -> None:
        if item.words:
            self.state.select(Selection(item.verb, words=item.words))
        elif self.state.passage:
            self.state.select(self.state.passage.at(item.verb, item.argument))

    def _open(self, item: RowKey) -> None:
        if item.words:
            self.words_opened.emit()
        else:
            self.label_opened.emit(self.layer)


def _signed(passage: Passage, verb: int, argument: int | None = None) -> Signed:
    return {at[2]: each for at, each in passage.signatures.items() if at[:2] == (verb, argument)}


def _opinions(scheme: Scheme, item: Predicate | Argument, signed: Signed) -> Iterator[Run]:
    for layer, label in _in_columns(scheme, item):
        if said := describe(label, signed.get(layer.name)):
            yield Run(f"{caption(layer)}  ", "tag", "muted")
            if meaning := layer.meanings.get(label.value or ""):
                yield Run(f"{meaning}  ", "small")
            yield muted(said.replace("\n", "  ·  ") + "      ", "small")


def _hint(passage: Passage | None) -> str:
    if passage is None:
        return "Select a sentence to see its verbs' classes and roles."
    if passage.sentence.error == LEFT_OUT:
        return "This sentence is left out of exports and training. Shift+Del brings it back."
    cause = passage.sentence.error or "this reading has no verb"
    return f"{cause[:1].upper()}{cause[1:].rstrip('.')}. Press J for the next sentence."


def _rows(passage: Passage) -> Iterator[TableRow[RowKey]]:
    for at, verb in enumerate(passage.verbs):
        yield TableRow(RowKey(at), _verb_cells(passage.scheme, verb, _signed(passage, at)), "band")
        if verb.status == "rejected":
            continue
        for number, argument in enumerate(verb.arguments):
            cells = _argument_cells(passage, argument, _signed(passage, at, number))
            yield TableRow(RowKey(at, number), cells)
        for argument in verb.removed:
            yield _row_without_slot(
                passage, RowKey(at, None, passage.span_of(argument)), argument, "removed"
            )
        aligned = [each.head for each in (*verb.arguments, *verb.removed) if not each.note]
        for span in edits.annotated_spans(passage.sentence, Place(0, at, None, passage.reading)):
            if not any(overlap(piece, head) for piece in span.spans for head in aligned):
                item = RowKey(at, None, span.spans[0])
                labels = Label(gold=span.propbank), Label(gold=span.role)
                annotated = Argument("", propbank=labels[0], role=labels[1])
                yield _row_without_slot(passage, item, annotated, "annotation only")


def _verb_cells(scheme: Scheme, verb: Predicate, signed: Signed) -> tuple[Cell, ...]:
    labels = _in_columns(scheme, verb)
    span = _last_label_column(scheme) + 1 - len(labels)
    title = [
        status_mark(verb.status),
        SPACE,
        Run(verb.lemma, "strong"),
        muted(f"  {verb.name} ", "small"),
    ]
    if verb.status == "rejected":
        return (cell(*title, badge("not a predicate"), span=span),)
    if verb.backoff:
        title += [badge("backed off", "warning"), SPACE]
    if verb.comment:
        title += [badge("comment", "accent"), SPACE]
    if verb.successor not in (None, verb.verb_class.value):
        title.append(muted(f" 3.4: {verb.successor}", "small"))
    tip = "\n".join(filter(None, [verb.name, verb.status, verb.backoff, verb.comment]))
    heading = cell(*title, span=span, tip=tip), *[Cell()] * (span - 1)
    return *heading, *_label_cells(labels, signed), _certainty(labels), _given_by(labels, signed)


def _argument_cells(passage: Passage, argument: Argument, signed: Signed) -> tuple[Cell, ...]:
    words = passage.words(passage.span_of(argument))
    head = passage.words(argument.head) if passage.has_words else ""
    labels = _in_columns(passage.scheme, argument)
    given = _given_by(labels, signed)
    if argument.note and not any(label.source == "user" for _, label in labels):
        given = cell(Run("not aligned", "small", "warning"), tip=argument.note)
    return (
        cell("   ", argument.slot, tip=ancora.describe(argument.slot)),
        cell(words or argument.filler, tip=f"{words}\nHead: {head} {argument.filler}".strip()),
        cell(muted(argument.feature)),
        *_unused_cells(passage.scheme, labels),
        *_label_cells(labels, signed),
        _certainty(labels),
        given,
    )


def _in_columns(scheme: Scheme, item: Predicate | Argument) -> Labels:
    return [(layer, item.label(layer.name)) for layer in _layers(scheme, owner_of(item))[::-1]]


def _unused_cells(scheme: Scheme, labels: Labels) -> list[Cell]:
    """For the label columns that only verbs have."""
    return [Cell()] * (len(scheme.on("verb")) - len(labels))


def _label_cells(labels: Labels, signed: Signed) -> Iterator[Cell]:
    for layer, label in labels:
        name = label_run(layer, label.value, "strong")
        if layer.on == "verb" and not label.value:
            name = Run(f"no {layer.title}", colour="faint")
        said = describe(label, signed.get(layer.name))
        tip = f"{said}\n{layer.meanings.get(label.value or '', '')}".strip()
        yield cell(name, Run(" ≠" * is_overruled(layer, label), "tag", "bad"), tip=tip)


def _certainty(labels: Labels) -> Cell:
    """The probability of the least certain label that is shown as the model has it."""
    shown = (e for _, e in labels if (e.model or None) == e.value and e.user is None)
    return probability_cell(min((p for label in shown if (p := label.probability)), default=None))


def _given_by(labels: Labels, signed: Signed) -> Cell:
    sources = {label.source for _, label in labels}
    tip = "\n\n".join(filter(None, (describe(e, signed.get(layer.name)) for layer, e in labels)))
    if "user" in sources:
        given = (signed.get(layer.name) for layer, e in labels[::-1] if e.user is not None)
        authors = dict.fromkeys((each and each.author) or "you" for each in given)
        return cell(Run(" · ".join(authors), "tag", "good"), tip=tip)
    if rivals := [label.model or "none" for layer, label in labels[::-1] if layer.disagrees(label)]:
        return cell(Run(f"model: {', '.join(rivals)}", "small", "bad"), tip=tip)
    if not any(sources):
        return Cell()
    return cell(muted("gold = model" if "gold" in sources else "model", "small"), tip=tip)


def _row_without_slot(
    passage: Passage, item: RowKey, argument: Argument, why: str
) -> TableRow[RowKey]:
    labels = _in_columns(passage.scheme, argument)
    cells = (
        cell("   ", Run("no slot", "italic", "faint")),
        cell(muted(passage.words(item.words), "italic")),
        Cell(),
        *_unused_cells(passage.scheme, labels),
        *(cell(muted(f" {label.value or '–'}", "small")) for _, label in labels),
        Cell(),
        cell(muted(why, "small")),
    )
    return TableRow(item, cells)
