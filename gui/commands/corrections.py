"""What the correcting keys do: ask for a value where one is needed, and apply the edit."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QInputDialog

from thetamap.core.labeller import Choice
from thetamap.core.project import Place, Step, edits
from thetamap.core.project.editing.edits import LEFT_OUT
from thetamap.core.records import NO_LABEL, Argument, Label, Predicate, Sentence, Status, overlap
from thetamap.core.schemes import Layer
from thetamap.core.schemes.english import VerbNetRoles
from thetamap.gui.panes.alignment import FILLER_COLUMN, AlignmentPane
from thetamap.gui.state.labels import caption, main_label
from thetamap.gui.state.passage import Passage, is_word, lemma_of
from thetamap.gui.state.results import Results
from thetamap.gui.widgets.chooser import Chooser, Option
from thetamap.gui.widgets.runs import Run, label_run, muted

T = TypeVar("T")


class Corrections:
    def __init__(self, results: Results, pane: AlignmentPane) -> None:
        self.state, self.results, self.pane = results.state, results, pane

    def _target(self) -> tuple[Sentence, Place, Predicate] | None:
        passage, place, verb = self.state.passage, self.state.place, self.state.verb
        return (passage.sentence, place, verb) if passage and place and verb else None

    def _apply_later(self) -> Callable[[Step], None]:
        """For a step made later: it reaches the sentence now in view, even if that has moved."""
        layout = self.state.passage_layout
        return lambda step: self.state.apply(step._replace(layout=layout))

    def _choose(
        self,
        prompt: str,
        options: Sequence[Option[T]],
        chosen: Callable[[T], object],
        column: int = FILLER_COLUMN,
        any_text: Callable[[str], Option[T]] | None = None,
    ) -> None:
        def guarded(value: T) -> None:
            with self.state.reporting():
                chosen(value)

        Chooser(self.pane, prompt, options, guarded, any_text).open_at(self.pane.cell_area(column))

    def change_selected(self) -> None:
        self.change(self.state.main_layer)

    def change(self, name: str) -> None:
        if not (passage := self.state.passage) or not (verb := self.state.verb):
            return
        layer = passage.scheme[name]
        if layer.on == "argument" and not verb.arguments:
            self.state.notified.emit(
                "This verb has no argument. Select words and press N to add one."
            )
            return
        argument = None if layer.on == "verb" else self.state.selection.argument or 0
        self.state.select(passage.at(self.state.selection.verb, argument))
        if not (target := self._target()):
            return
        sentence, place, _ = target
        label = edits.label_of(verb, self.state.argument, name)
        with self.state.reporting():
            choices, apply = self.state.choices(layer), self._apply_later()
            self._choose(
                caption(layer),
                _options(choices, label, layer, verb),
                lambda value: apply(edits.set_label(sentence, place, name, value)),
                self.pane.column_of(name),
                None if choices else partial(_typed_option, layer),
            )

    def add_argument(self) -> None:
        """Make an argument of the selected words or EP, or else of one chosen from a list."""
        if not (target := self._target()) or not (passage := self.state.passage):
            return
        sentence, place, verb = target
        selection, add = self.state.selection, self._adder(sentence, place)
        taken = {verb.node, *(argument.node for argument in verb.arguments)}
        removed = [each for each in verb.removed if passage.span_of(each) == selection.words]
        with self.state.reporting():
            if selection.words and removed:
                add(removed[0])
            elif passage.has_words and selection.words and not overlap(verb.span, selection.words):
                add(edits.argument_from_words(sentence, place, selection.words))
            elif selection.node is not None and selection.node not in taken:
                add(edits.argument_at(sentence, place, selection.node))
            elif options := list(_candidates(passage, taken)):
                self._choose(
                    "New argument",
                    options,
                    lambda at: add(edits.argument_at(sentence, place, at)),
                )

    def _adder(self, sentence: Sentence, place: Place) -> Callable[[Argument], None]:
        layout = self.state.passage_layout

        def add(argument: Argument) -> None:
            step = edits.add_argument(sentence, place, argument)._replace(layout=layout)
            self.state.apply(step, partial(label_it, argument))

        def label_it(argument: Argument) -> None:
            verb, passage = self.state.verb, self.state.passage
            for at, each in enumerate(verb.arguments if verb else ()):
                if passage and (each.head, each.node) == (argument.head, argument.node):
                    self.state.select(passage.at(self.state.selection.verb, at))
                    if not main_label(argument).value:
                        self.change_selected()
                    return

        return add

    def remove_argument(self) -> None:
        if (target := self._target()) and self.state.argument:
            self.state.apply(edits.remove_argument(*target[:2]))

    def realign(self) -> None:
        if not (target := self._target()) or not (passage := self.state.passage):
            return
        sentence, place, _ = target
        options = [
            Option(
                span,
                Run(" … ".join(map(passage.words, span.spans))),
                " ".join(filter(None, (span.propbank, span.role))),
            )
            for span in edits.annotated_spans(sentence, place)
        ]
        if not options:
            self.state.notified.emit("This verb has no annotation. See File › Import annotation.")
        else:
            apply = self._apply_later()
            self._choose(
                "Align with",
                options,
                lambda s: apply(edits.realign(sentence, place, s)),
            )

    def toggle(self, status: Status) -> None:
        if target := self._target():
            sentence, place, verb = target
            wanted: Status = "new" if verb.status == status else status
            self.state.apply(edits.set_status(sentence, place, wanted))

    def accept(self, wider: bool = False) -> None:
        """Make the verb's labels the user's own, or the sentence's if `wider`, and go on.

        The queue asks about single labels, so there it is the selected label, or its verb's.
        """
        if not (target := self._target()) or (target[2].status == "rejected" and not wider):
            self._advance()
            return
        sentence, place, _ = target
        if self.results.layer and not wider:
            step = edits.accept_label(sentence, place, self.pane.layer)
        else:
            verb = None if wider and not self.results.layer else place.verb
            step = edits.set_status(sentence, place._replace(verb=verb, argument=None), "accepted")
        self.state.apply(step, self._advance)

    def _advance(self) -> None:
        results, passage, verb = self.results, self.state.passage, self.state.selection.verb
        if results.kind == "disputes":
            results.next_dispute()
            return
        is_of_sentences = results.position is None or results.place(results.position).verb is None
        if passage and verb is not None and is_of_sentences:
            for at in range(verb + 1, len(passage.verbs)):
                if passage.verbs[at].status == "new":
                    self.state.select(passage.at(at))
                    return
        if not results.step(1):
            self.state.notified.emit("That was the last in the list.")

    def comment(self) -> None:
        if not (target := self._target()):
            return
        sentence, place, verb = target
        dialog, apply = QInputDialog(self.pane), self._apply_later()
        dialog.setWindowTitle(f"Comment on “{verb.lemma}”")
        dialog.setLabelText("Your comment is saved with the verb, and exported with it.")
        dialog.setTextValue(verb.comment)
        dialog.textValueSelected.connect(
            lambda text: apply(edits.comment(sentence, place, text.strip()))
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def leave_out(self) -> None:
        """Leave the sentence out, or bring it back."""
        if passage := self.state.passage:
            self.state.apply(edits.leave_out(passage.sentence, passage.sentence.error != LEFT_OUT))

    def choose_reading(self) -> None:
        """Choose the reading shown, or take back the choice of it."""
        if (passage := self.state.passage) and passage.sentence.parses:
            reading = None if passage.parse.chosen else passage.reading
            self.state.apply(edits.choose_reading(passage.sentence, reading))


def _options(
    choices: Sequence[Choice], label: Label, layer: Layer, verb: Predicate
) -> list[Option[str | None]]:
    """The verb's or the class's own labels, then none, and then all the others."""
    own: list[Option[str | None]] = []
    others: list[Option[str | None]] = []
    unlisted = {label.value, label.gold} - {each.value for each in choices}
    given = [Choice(value, None, True) for value in sorted(filter(None, unlisted))]
    for value, probability, is_own in (*given, *choices):
        marks = ["current"] * (value == label.value) + ["gold"] * (value == label.gold)
        note = " · ".join(filter(None, [*marks, _gloss(value, layer, verb)]))
        name = label_run(layer, value)
        if value:
            (own if is_own else others).append(Option(value, name, note, probability))
    rest = max(0, 1 - sum(each.probability or 0 for each in own))
    is_weighed = layer.on == "argument" and any(each.probability for each in own)
    own.append(Option(NO_LABEL, muted("none"), "no such label", rest if is_weighed else None))
    if label.user is not None:
        own.append(Option(None, muted("withdraw"), "take my decision back"))
    return own + others


def _typed_option(layer: Layer, text: str) -> Option[str | None]:
    value = layer.parse(text)
    return Option(value, label_run(layer, value), "as typed")


def _gloss(value: str, layer: Layer, verb: Predicate) -> str:
    """What a value means. For a role of VerbNet, that is its restrictions in the verb's class."""
    from thetamap.core.lexicon import verbnet

    verb_class = verb.verb_class.value or ""
    if isinstance(layer, VerbNetRoles) and (known := verbnet.load().classes.get(verb_class)):
        return known.roles.get(value, f"not a role of {known.id}")
    return layer.describe(value)


def _candidates(passage: Passage, taken: set[int | None]) -> Iterator[Option[int]]:
    for at, ep in enumerate(passage.eps):
        if is_word(ep) and at not in taken and not ep.is_quantifier:
            yield Option(at, Run(passage.words(passage.spans[at]) or lemma_of(ep)), ep.predicate)
    for at, token in enumerate(passage.tokens):
        if token.span and at not in taken and any(map(str.isalnum, token.form)):
            yield Option(at, Run(token.form), token.relation)
