"""The first tab: what produced the selected verb's labels, be it a network or neighbours."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from thetamap.core.project import Project
from thetamap.core.records import Predicate
from thetamap.gui.panes.neighbours import NeighboursView
from thetamap.gui.panes.network import NetworkView, infer
from thetamap.gui.panes.network.drawing import Inference
from thetamap.gui.panes.pane import Pane
from thetamap.gui.state import State
from thetamap.gui.state.labels import BLIND, LOOKUP_LANGUAGE
from thetamap.gui.state.passage import Passage


class ExplanationPane(Pane):
    renamed = Signal(str)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.network, self.neighbours = NetworkView(state), NeighboursView(state)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.network)
        self._stack.addWidget(self.neighbours)
        self._wanted: object = None
        self._shown: object = None
        self._switch_to(self.network)

    @property
    def is_current(self) -> bool:
        """Whether it shows the selected verb, and is not still waiting for it."""
        return self._wanted == self._shown

    def show_reasons(self) -> None:
        self.network.show_reasons()

    def invalidate(self) -> None:
        super().invalidate()
        if (passage := self.state.passage) and not self.isVisible():
            self.renamed.emit("Neighbours" if passage.parse.syntax else "Network")

    def refresh(self) -> None:
        state = self.state
        project, passage, verb, browsed = state.project, state.passage, state.verb, state.browsed
        subject = browsed or (passage, self.state.selection.verb)
        if subject == self._wanted:
            if self.is_current:
                (self.network if self._stack.currentIndex() == 0 else self.neighbours).redraw()
            return
        self._wanted = subject
        request = partial(self.state.workers.request, "explain", done=self._show, failed=self._hint)
        if state.is_blind:
            self.state.workers.forget("explain")
            self._hint(BLIND)
        elif project and browsed:
            request(partial(_of_verb, project, browsed))
        elif project and passage and verb and verb.status != "rejected":
            request(partial(_of_instance, project, passage, verb))
        else:
            self.state.workers.forget("explain")
            self._hint("Select a verb in a sentence, or look one up in the box above.")

    def _show(self, found: tuple[Any, Inference | None]) -> None:
        explanation, inference = found
        self._shown = self._wanted
        if inference:
            self.network.show_explanation(explanation, inference)
        else:
            self.neighbours.show_explanation(explanation)
        self._switch_to(self.network if inference else self.neighbours)

    def _hint(self, hint: str) -> None:
        self.network.show_hint(hint)
        self._switch_to(self.network)

    def _switch_to(self, view: QWidget) -> None:
        self._stack.setCurrentWidget(view)
        self.setFocusProxy(view)
        self.renamed.emit("Network" if view is self.network else "Neighbours")


def _of_verb(project: Project, lemma: str) -> tuple[Any, Inference]:
    from thetamap.core.learning.bayes.network import NetworkExplanation

    project.teach(lemma)
    network = project.engine.labeller(LOOKUP_LANGUAGE).network(lemma)
    explanation = NetworkExplanation(network, {}, None, ())
    return explanation, infer(explanation, {})


def _of_instance(
    project: Project, passage: Passage, verb: Predicate
) -> tuple[Any, Inference | None]:
    from thetamap.core.learning.bayes.network import NetworkExplanation

    project.teach(verb.lemma)
    explanation = project.engine.explain(passage.sentence, passage.reading, verb)
    if isinstance(explanation, NetworkExplanation):
        return explanation, infer(explanation, {})
    return explanation, None
