"""The right table: each verb with its class, and its slots with their labels."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRect, Signal

from thetamap.core.project import Place, edits
from thetamap.core.project.editing.edits import LEFT_OUT
from thetamap.core.records import Argument, Label, Predicate, Sentence, Span
from thetamap.gui.panes.pane import Pane
from thetamap.gui.state import State
from thetamap.gui.state.passage import Passage, Selection, overlaps
from thetamap.gui.widgets.controls import Line, column, row
from thetamap.gui.widgets.runs import (
    SPACE,
    Run,
    badge,
    describe,
    disagrees,
    is_disputed,
    meaning,
    muted,
    role_chip,
    status_mark,
)
from thetamap.gui.widgets.table import Cell, Column, Row, Table, cell, probability_cell

PROPBANK, ROLE = 3, 4


class Item(NamedTuple):
    verb: int
    argument: int | None = None
    words: Span | None = None
    """Of an annotated argument that no slot has, or of one that was removed."""


def _columns(sentence: Sentence) -> tuple[Column, ...]:
    is_english = sentence.language == "en"
    return (
        Column("Slot" if is_english else "Function", 12, 1),
        Column("Filler", 17, 5),
        Column("Feature", 10, 1),
        Column("PropBank" if is_english else "Argument", 13),
        Column("VerbNet 3.2" if is_english else "AnCora", 19, 2),
        Column("p", 6.5),
        Column("Given by", 13, 3) if sentence.annotation else Column("Given by", 9.5),
    )


class AlignmentPane(Pane):
    label_opened = Signal(str)
    """The layer that a person wants to change."""
    words_opened = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.table: Table[Item] = Table("Alignment", _columns(Sentence("")))
        self.table.delegate.editable = (PROPBANK, ROLE)
        self.table.picked.connect(self._pick)
        self.table.opened.connect(self._open)
        self.detail = Line()
        self.setFocusProxy(self.table)
        self.setLayout(column(self.table, row(self.detail, margin=0, indent=7)))

    @property
    def layer(self) -> str:
        """Of the label in the current cell."""
        if self.state.argument is None:
            return "class"
        return "propbank" if self.table.currentIndex().column() == PROPBANK else "role"

    def point_at(self, layer: str) -> None:
        """Put the keyboard on the current row's label of this layer."""
        self.table.go_to(self.table.current, PROPBANK if layer == "propbank" else ROLE)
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
        self.table.show_rows(rows, _columns(passage.sentence if passage else Sentence("")))
        current = None
        if selection.verb is not None:
            current = Item(selection.verb, None, selection.words)
            if selection.argument is not None or all(each.value != current for each in rows):
                current = Item(selection.verb, selection.argument)
        if current and not self.table.is_clicked:
            self.table.reveal([at for at, each in enumerate(rows) if each.value[0] == current.verb])
        self.table.go_to(current, None if self.table.currentIndex().isValid() else ROLE)
        self.detail.show_runs(list(self._details(current)))

    def _details(self, current: Item | None) -> Iterator[Run]:
        verb, argument = self.state.verb, self.state.argument
        if not verb or not current:
            return
        if current.words:
            yield muted("No slot has these words. Enter makes them an argument.", "small")
        elif argument and argument.note:
            yield Run(f"Not aligned: {argument.note}", "small", "warning")
        elif argument:
            for layer, label in (("PropBank", argument.propbank), ("Role", argument.role)):
                yield from _opinions(layer, label)
        else:
            if verb.comment:
                yield Run(f"“{' '.join(verb.comment.split())}”   ", "small")
            if verb.backoff:
                yield Run(f"Backed off: {verb.backoff}   ", "small", "warning")
            yield from _opinions("Class", verb.verb_class)

    def _pick(self, item: Item) -> None:
        if item.words:
            self.state.select(Selection(item.verb, words=item.words))
        elif self.state.passage:
            self.state.select(self.state.passage.at(item.verb, item.argument))

    def _open(self, item: Item) -> None:
        if item.words:
            self.words_opened.emit()
        else:
            self.label_opened.emit(self.layer)


def _opinions(layer: str, label: Label) -> Iterator[Run]:
    if said := describe(label):
        yield Run(f"{layer}  ", "tag", "muted")
        if sense := meaning(label.value):
            yield Run(f"{sense}  ", "small")
        yield muted(said.replace("\n", "  ·  ") + "      ", "small")


def _hint(passage: Passage | None) -> str:
    if passage is None:
        return "Select a sentence to see its verbs' classes and roles."
    if passage.sentence.error == LEFT_OUT:
        return "This sentence is left out of exports and training. Shift+Del brings it back."
    cause = passage.sentence.error or "this reading has no verb"
    return f"{cause[:1].upper()}{cause[1:].rstrip('.')}. Press J for the next sentence."


def _rows(passage: Passage) -> Iterator[Row[Item]]:
    for at, verb in enumerate(passage.verbs):
        yield Row(Item(at), _verb_cells(verb), "band")
        if verb.status == "rejected":
            continue
        for number, argument in enumerate(verb.arguments):
            yield Row(Item(at, number), _argument_cells(passage, argument))
        for argument in verb.removed:
            labels = argument.propbank.value, argument.role.value
            yield _loose_row(passage, Item(at, None, passage.span_of(argument)), *labels, "removed")
        aligned = [each.head for each in (*verb.arguments, *verb.removed) if not each.note]
        for span in edits.annotated_spans(passage.sentence, Place(0, at, None, passage.reading)):
            if not any(overlaps(piece, head) for piece in span.spans for head in aligned):
                item = Item(at, None, span.spans[0])
                yield _loose_row(passage, item, span.propbank, span.role, "annotation only")


def _verb_cells(verb: Predicate) -> tuple[Cell, ...]:
    is_rejected, label = verb.status == "rejected", verb.verb_class
    title = [
        status_mark(verb.status),
        SPACE,
        Run(verb.lemma, "strong"),
        muted(f"  {verb.name} ", "small"),
    ]
    if is_rejected:
        return (cell(*title, badge("not a predicate"), span=4),)
    if verb.backoff:
        title += [badge("backed off", "warning"), SPACE]
    if verb.comment:
        title += [badge("comment", "accent"), SPACE]
    name = Run(label.value, "strong") if label.value else Run("no class", ink="faint")
    if verb.successor:
        title.append(muted(f" 3.4: {verb.successor}", "small"))
    tip = "\n".join(filter(None, [verb.name, verb.status, verb.backoff, verb.comment]))
    heading = cell(*title, span=4, tip=tip), Cell(), Cell(), Cell()
    return *heading, _label_cell(label, name), _certainty(label), _given_by(label)


def _argument_cells(passage: Passage, argument: Argument) -> tuple[Cell, ...]:
    words = passage.words(passage.span_of(argument))
    head = passage.words(argument.head) if passage.has_words else ""
    labels = argument.role, argument.propbank
    given = _given_by(*labels)
    if argument.note and not any(label.source == "user" for label in labels):
        given = cell(Run("not aligned", "small", "warning"), tip=argument.note)
    return (
        cell("   ", argument.slot, tip=meaning(argument.slot)),
        cell(words or argument.filler, tip=f"{words}\nHead: {head} {argument.filler}".strip()),
        cell(muted(argument.feature)),
        _label_cell(argument.propbank),
        _label_cell(argument.role),
        _certainty(*labels),
        given,
    )


def _label_cell(label: Label, name: Run | None = None) -> Cell:
    tip = f"{describe(label)}\n{meaning(label.value)}".strip()
    return cell(
        name or role_chip(label.value), Run(" ≠" * is_disputed(label), "tag", "bad"), tip=tip
    )


def _certainty(*labels: Label) -> Cell:
    """Of the least certain label that is shown as the model has it."""
    shown = (
        label for label in labels if (label.model or None) == label.value and label.user is None
    )
    return probability_cell(min((p for label in shown if (p := label.probability)), default=None))


def _given_by(*labels: Label) -> Cell:
    sources = {label.source for label in labels}
    tip = "\n\n".join(filter(None, map(describe, labels)))
    if "user" in sources:
        return cell(Run("you", "tag", "good"), tip=tip)
    if rivals := [label.model or "none" for label in labels if disagrees(label)]:
        return cell(Run(f"model: {', '.join(rivals)}", "small", "bad"), tip=tip)
    return cell(muted("gold = model" if "gold" in sources else "model", "small"), tip=tip)


def _loose_row(
    passage: Passage, item: Item, propbank: str | None, role: str | None, why: str
) -> Row[Item]:
    cells = (
        cell("   ", Run("no slot", "italic", "faint")),
        cell(muted(passage.words(item.words), "italic")),
        Cell(),
        cell(muted(f" {propbank or '–'}", "small")),
        cell(muted(f" {role or '–'}", "small")),
        Cell(),
        cell(muted(why, "small")),
    )
    return Row(item, cells)
