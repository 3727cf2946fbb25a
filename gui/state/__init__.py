"""The window's state, in plain objects that never import Qt.

`State` is the open project and the selection in it. Every change goes through it, and is announced
by an event. `documents`, `results` and `typed` build on it, and `workers` do whatever is slow.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from thetamap.core.errors import ThetamapError
from thetamap.core.labeller import Choice
from thetamap.core.progress import Progress, silent
from thetamap.core.project import MissingModel, Place, Project, Step
from thetamap.core.records import Argument, Predicate
from thetamap.core.schemes import Layer
from thetamap.gui.state import preferences
from thetamap.gui.state.events import Event, EventLoop, Timer
from thetamap.gui.state.labels import MAIN_LAYERS, unranked_choices
from thetamap.gui.state.passage import Passage, Selection
from thetamap.gui.state.workers import Workers

_MOST_AT_ONCE = 5
"""A step in more sentences than this is taken on a worker."""


class State:
    def __init__(self, loop: EventLoop, is_choosing: Callable[[], bool] = lambda: False) -> None:
        """Background work waits while the user `is_choosing` a label."""
        self.project_changed = Event[[]]()
        """Another project is open, or the sentences of this one have other numbers."""
        self.details_changed = Event[[]]()
        """The project may have another name or model now."""
        self.contents_changed = Event[[]]()
        """Sentences were added, edited or relabelled."""
        self.work_added = Event[[]]()
        """A person added something that must not be lost."""
        self.caught_up = Event[[]]()
        """The latest corrections have reached every other sentence's suggestions."""
        self.selection_changed = Event[[]]()
        """Another passage is shown, or something else in it is selected."""
        self.model_wanted = Event[[]]()
        """The project's model is missing, and the user has to choose one."""
        self.search_wanted = Event[[str]]()
        self.notified = Event[[str]]()
        """A message for the status bar."""
        self.failed = Event[[str]]()
        self.offered = Event[[str, str, Callable[[], object]]]()
        """A message, and the caption and function of a button. No caption means no button."""
        self.project: Project | None = None
        self.number: int | None = None
        self.passage: Passage | None = None
        self.selection = Selection()
        self.browsed: str | None = None
        """A verb that the lower panes show in place of the selected one."""
        self._is_choosing, self._is_saving = is_choosing, False
        self._layout = self.passage_layout = 0
        """`Project.layout`, which counts renumberings, as the lists and the passage last saw it."""
        self._path: Path | None = None
        self.workers = Workers(loop)
        self.workers.failed.connect(self.failed.emit)
        self._last_edited: dict[int, Place] = {}
        self._catching_up = Timer(loop, 0.15, self._catch_up)
        self._announcing = Timer(loop, 0.4, self.contents_changed.emit)
        self._watch = Timer(loop, 1, self._notice_other_windows)

    @property
    def verb(self) -> Predicate | None:
        return self.passage.verb_of(self.selection) if self.passage else None

    @property
    def argument(self) -> Argument | None:
        return self.passage.argument_of(self.selection) if self.passage else None

    @property
    def is_blind(self) -> bool:
        """If so, nothing may be shown that the project's engine says."""
        return bool(self.project and self.project.is_blind)

    @property
    def main_layer(self) -> str:
        """Of the selected argument, or else of the verb."""
        return MAIN_LAYERS["verb" if self.argument is None else "argument"]

    @property
    def place(self) -> Place | None:
        if self.number is None or self.passage is None:
            return None
        return Place(
            self.number, self.selection.verb, self.selection.argument, self.passage.reading
        )

    @contextmanager
    def reporting(self, success: str = "") -> Iterator[None]:
        """Show the block's failure, or else its success, to the user."""
        try:
            yield
        except MissingModel:
            self.model_wanted.emit()
        except ThetamapError as error:
            self.failed.emit(str(error))
        else:
            if success:
                self.notified.emit(success)

    def set_project(self, project: Project | None) -> None:
        self.workers.stop()
        self._catching_up.stop()
        self._watch.stop()
        if self.project is not None:
            with self.reporting():
                self.project.close()
        self.project, self._is_saving = project, False
        self.start_over()
        if project is not None:
            self._watch.start()
            self._check_model()

    def start_over(self) -> None:
        """Forget every place in the project, since its sentence numbers no longer hold."""
        self.number = self.passage = None
        self._layout = self.project.layout if self.project else 0
        self._path = self.project.path if self.project else None
        self._last_edited.clear()
        self.select(Selection())
        self.project_changed.emit()
        self._catching_up.start()

    def select(self, selection: Selection) -> None:
        self.selection, self.browsed = selection, None
        self.selection_changed.emit()

    def choices(self, layer: Layer) -> list[Choice]:
        """A layer's values, likeliest first for the selection if the model is there to say."""
        project, passage, verb = self.project, self.passage, self.verb
        if verb and self.is_blind:
            return unranked_choices(layer, verb)
        if project and passage and verb and (layer.on == "verb" or verb.arguments):
            argument = None if layer.on == "verb" else self.selection.argument or 0
            with suppress(MissingModel):
                project.teach(verb.lemma)
                sentence, reading = passage.sentence, passage.reading
                return project.engine.choices(sentence, reading, verb, argument, layer.name)
        return [Choice(value, None, True) for value in layer.values()]

    def step_verb(self, by: int) -> None:
        if self.passage and self.selection.verb is not None:
            self.select(self.passage.at((self.selection.verb + by) % len(self.passage.verbs)))

    def step_slot(self, by: int) -> None:
        if self.passage and self.verb:
            stops = [None, *range(len(self.verb.arguments))]
            stop = stops[(stops.index(self.selection.argument) + by) % len(stops)]
            self.select(self.passage.at(self.selection.verb, stop))

    def step_reading(self, by: int) -> None:
        if (place := self.place) and self.passage and (count := len(self.passage.sentence.parses)):
            self.go(place._replace(reading=(place.reading + by) % count, argument=None))

    def browse(self, lemma: str | None) -> None:
        self.browsed = lemma
        self.selection_changed.emit()

    def go(self, place: Place, reload: bool = False) -> None:
        if self.project is None or place.sentence >= len(self.project):
            return
        with self.reporting():
            passage, is_here = self.passage, place.sentence == self.number and not reload
            if not (passage and is_here and place.reading == passage.reading):
                self.passage_layout = self.project.layout
                sentence = self.project.sentence(place.sentence, readings=place.reading + 1)
                passage = Passage(sentence, place.reading)
                passage.signatures = self.project.signatures(
                    place.sentence, sentence, passage.reading
                )
            self.number, self.passage = place.sentence, passage
            if self.workers.forget("catch up"):  # Postponed, so that the panes need not wait.
                self._catching_up.start()
            self.workers.request("teach", partial(_teach, self.project, passage))
            self.select(passage.at(place.verb, place.argument))

    def reload(self) -> None:
        """Show the project as it now is."""
        if self.project and self.project.layout != self._layout:
            self._follow_sentence(self.project)
        elif place := self.place:
            self.go(place, reload=True)
        self.contents_changed.emit()
        self._catching_up.start()

    def _follow_sentence(self, project: Project) -> None:
        """Sentences have moved, so every place is out of date. Stay with the one in view."""
        place, passage = self.place, self.passage
        number = project.find_again(passage.sentence, self.passage_layout) if passage else None
        self.start_over()
        if place and number is not None:
            self.go(Place(number, place.verb, place.argument), reload=True)

    def _check_model(self) -> None:
        if self.project and self.project.missing_model and not self.project.read_only:
            self.model_wanted.emit()

    def announce_new_sentences(self) -> None:
        """Announce new sentences: the first at once, and then a few times a second."""
        if self.number is None:
            self.contents_changed.emit()
        elif not self._announcing.is_running:
            self._announcing.start()

    def apply(self, step: Step, then: Callable[[], object] | None = None) -> None:
        """Make a correction. It is in the project's file before anything shows it."""
        if (project := self.project) is None:
            return
        step = step._replace(author=preferences.load().name)
        if step.layout is None:
            step = step._replace(layout=self.passage_layout)
        if place := self.place:
            self._last_edited[place.sentence] = place._replace(reading=0)

        def done(changed: list[int]) -> None:
            if changed:
                if (now := self.place) and now.sentence in changed and self.passage:
                    # Editing a reading chooses it, which puts it first.
                    self.passage.reading = 0
                self.reload()
                self.work_added.emit()
                self.notified.emit(step.description)
                self._check_model()
            if then:
                then()

        self._write(step.description, step.size, lambda p: project.apply(step, p), done)

    def save_elsewhere(
        self, move: Callable[[Progress], object], done: Callable[[], object]
    ) -> None:
        """Copy the project on a worker. Edits are refused meanwhile, since they would block."""

        def always() -> None:
            self._is_saving = False
            self._catching_up.start()

        self._is_saving = True
        self.workers.forget("catch up")
        self.workers.run("Saving", move, lambda _: done(), always, lane="saving")

    def may_write(self) -> bool:
        if self._is_saving:
            self.failed.emit("Nothing was changed: wait until the project is saved.")
        return not self._is_saving

    def undo(self) -> None:
        if self.project is not None and (text := self.project.undo_text):
            self._undo_or_redo(f"Undo: {text}", self.project.undo_size, self.project.undo)

    def redo(self) -> None:
        if self.project is not None and (text := self.project.redo_text):
            self._undo_or_redo(f"Redo: {text}", self.project.redo_size, self.project.redo)

    def _undo_or_redo(self, title: str, size: int, move: Callable[[Progress], list[int]]) -> None:
        def done(changed: list[int]) -> None:
            before = self.passage.verbs if self.passage and self.number in changed else None
            self.reload()
            if before is not None and self.passage:
                pairs = enumerate(zip(before, self.passage.verbs, strict=False))
                differing = [at for at, (old, new) in pairs if old != new]
                if differing and self.selection.verb not in differing:
                    self.select(self.passage.at(differing[0]))
            elif len(changed) == 1 and self.project:
                self.go(self._last_edited.get(changed[0], Place(changed[0])))
                self.contents_changed.emit()
            self.details_changed.emit()
            self.notified.emit(title)
            self._check_model()

        self._write(title, size, move, done)

    def _write(
        self,
        title: str,
        size: int,
        write: Callable[[Progress], list[int]],
        done: Callable[[list[int]], None],
    ) -> None:
        if not self.may_write():
            return
        if size > _MOST_AT_ONCE:
            project, passage = self.project, self.passage

            def work(progress: Progress) -> list[int]:
                changed = write(progress)
                _teach(project, passage)
                return changed

            self.workers.run(title, work, done)
        else:
            with self.reporting():
                done(write(silent))

    def _catch_up(self) -> None:
        """Refresh the suggestions that corrections have outdated, a few milliseconds at a time."""
        if (project := self.project) is None or project.read_only or self._is_saving:
            return

        def done(changed: list[int] | None) -> None:
            if changed is None:
                with self.reporting():
                    self._refresh_readings()
                self.caught_up.emit()
            else:
                self._catch_up()

        if self._is_choosing():
            self._catching_up.start()
            return

        self.workers.request("catch up", lambda: project.catch_up(0.005), done)

    def _refresh_readings(self) -> None:
        """To be quick, `go` refreshes no reading beyond the one that is shown."""
        project, passage, place = self.project, self.passage, self.place
        if not (project and passage and place) or place.sentence >= len(project):
            return
        if passage.sentence.parses[1:] and project.sentence(place.sentence) != passage.sentence:
            self.go(place, reload=True)

    def _notice_other_windows(self) -> None:
        self._watch.start()
        if self.project is None or self._is_saving:
            return
        with self.reporting():
            if self.project.changed_elsewhere() or self.project.path != self._path:
                self._path = self.project.path
                self.details_changed.emit()
                self.reload()


def _teach(project: Project | None, passage: Passage | None) -> None:
    """Bring a sentence's networks up to date on a worker, so that no edit waits for that."""
    if project and passage:
        for verb in passage.verbs:
            project.teach(verb.lemma)
