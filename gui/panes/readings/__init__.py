"""The Readings pane: readings ranked and folded, two side by side, and what tells them apart."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox

from thetamap.core.pipeline import readings
from thetamap.core.pipeline.readings import Decision
from thetamap.core.project import Place
from thetamap.core.records import Sentence
from thetamap.gui.panes.pane import Pane
from thetamap.gui.panes.readings import rows
from thetamap.gui.state import State
from thetamap.gui.widgets.controls import (
    Switch,
    TextLine,
    action_button,
    checkbox,
    column,
    panel,
    row,
    split,
)
from thetamap.gui.widgets.runs import muted
from thetamap.gui.widgets.table import Table

RANKED, PAIRED = "Ranked", "Side by side"


class ReadingsPane(Pane):
    def __init__(self, state: State, choose: QAction) -> None:
        super().__init__(state)
        self.view = Switch([RANKED, PAIRED], self.refresh)
        self.fold = checkbox("Fold", checked=True)
        self.fold.setToolTip("Show readings that have the same classes and roles as one")
        self.summary = TextLine(right=True)
        self.pair = QComboBox(), QComboBox()
        for box, side in zip(self.pair, ("Left", "Right"), strict=True):
            box.setAccessibleName(f"{side} reading")
        self.table: Table[rows.ReadingAndVerb] = Table("Readings", rows.RANKED, lines=2)
        self.paired: Table[None] = Table("Two readings", rows.PAIRED)
        self.decisions: Table[Decision] = Table("Decisions", rows.DECISIONS)
        self._pairing = panel(row(*self.pair, margin=2, spacing=10), self.paired)
        self._answers: dict[Decision, bool] = {}
        self._subject: object = None
        tools = row(
            self.view,
            self.fold,
            self.summary,
            action_button(choose, text=True),
            margin=2,
            spacing=10,
        )
        left = panel(tools, self.table, self._pairing)
        self.setLayout(column(split({left: 63, self.decisions: 37}, ruled=True)))
        self.setFocusProxy(self.table)
        self.fold.toggled.connect(self.refresh)
        self.table.picked.connect(lambda spot: self._go(*spot))
        self.table.opened.connect(lambda: choose.trigger())
        self.pair[0].activated.connect(self._go)
        self.pair[1].activated.connect(self.refresh)
        self.decisions.link_clicked.connect(lambda link: self._answer(link == "yes"))
        self.decisions.opened.connect(self._cycle)

    def refresh(self) -> None:
        passage = self.state.passage
        sentence = passage.sentence if passage else Sentence("")
        count, shown = len(sentence.parses), passage.reading if passage else 0
        subject = self.state.number, [parse.mrs for parse in sentence.parses]
        if subject != self._subject:
            self._subject, self._answers = subject, {}
            for at, box in enumerate(self.pair):
                box.clear()
                box.addItems([f"Reading {number + 1}" for number in range(count)])
                box.setCurrentIndex(min(at, count - 1))
        left = self._left(sentence)
        is_paired = self.view.value == PAIRED and count > 1
        self._pairing.setVisible(is_paired)
        self.table.setVisible(not is_paired)
        self.fold.setEnabled(not self.state.is_blind)  # Without labels, all would fold into one.
        is_folded = self.fold.isChecked() and self.fold.isEnabled()
        groups = readings.fold(sentence, left) if is_folded else [[each] for each in left]
        if is_paired:
            self._show_pair(sentence, shown)
        else:
            self.table.hint = "Select a sentence that has a reading, or type one above."
            self.table.show_rows(list(rows.ranked_rows(sentence, groups)))
            leader = next((group[0] for group in groups if shown in group), None)
            self.table.go_to(None if leader is None else (leader, self.state.selection.verb))
        summary = f"{len(left)} of {count} readings, {len(groups)} shown" if count > 1 else ""
        self.summary.show_runs([muted(summary, "small")])
        self.decisions.hint = (
            "These readings differ in nothing that can be decided here."
            if count > 1
            else "There is one reading. For more, use Tools › Parse this sentence again."
        ) * bool(count)
        still_open = [
            each for each in readings.decisions(sentence, left) if each not in self._answers
        ]
        self.decisions.show_rows(list(rows.decision_rows(self._answers, still_open, left)))

    def _show_pair(self, sentence: Sentence, shown: int) -> None:
        """The reading that the window shows is on the left."""
        mine, other = self.pair
        if other.currentIndex() == shown:
            before = mine.currentIndex()
            other.setCurrentIndex(before if before != shown else int(shown == 0))
        mine.setCurrentIndex(shown)
        self.paired.show_rows(list(rows.paired_rows(sentence, shown, other.currentIndex())))

    def _left(self, sentence: Sentence) -> list[int]:
        accepted = [each for each, answer in self._answers.items() if answer]
        return readings.narrow(sentence, accepted, self._answers.keys() - accepted)

    def _go(self, reading: int, verb: int | None = None) -> None:
        if self.state.number is not None:
            verb = self.state.selection.verb if verb is None else verb
            self.state.go(Place(self.state.number, verb, None, reading))

    def _cycle(self, decision: Decision) -> None:
        self._answer(decision not in self._answers)

    def _answer(self, answer: bool) -> None:
        """The same answer again takes it back. An answer that leaves no reading stands alone."""
        decision, passage = self.decisions.current, self.state.passage
        if decision is None or passage is None:
            return
        if self._answers.get(decision) == answer:
            del self._answers[decision]
        else:
            self._answers[decision] = answer
        if not self._left(passage.sentence):
            self._answers = {decision: answer}
        left = self._left(passage.sentence)
        self._go(passage.reading if passage.reading in left or not left else left[0])
        self.decisions.go_to(decision)
