"""Parses and labels typed sentences, and adds them to the project."""

from dataclasses import replace
from functools import lru_cache, partial
from textwrap import shorten

from thetamap.core.errors import InputError
from thetamap.core.formats.language import language_of
from thetamap.core.pipeline.engine import Engine
from thetamap.core.pipeline.typed_text import typed
from thetamap.core.project import TYPED, Place, Project
from thetamap.core.records import Sentence
from thetamap.gui.state import preferences
from thetamap.gui.state.events import Event
from thetamap.gui.state.results import Results

_MOST_SENTENCES = 100
_MOST_CHARACTERS = 32_000
_language_of = lru_cache(maxsize=1)(language_of)
"""Asked once for all the sentences of a pasted text."""


class TypedSentences:
    def __init__(self, results: Results) -> None:
        self.added = Event[[str]]()
        """A sentence of this text is now in the project."""
        self.state, self._results = results.state, results
        self._engine: Engine | None = None

    def warm_up(self) -> None:
        """Load the parser while the user is still typing."""

        def work() -> None:
            before = self._engine
            if project is not None and (engine := self._engine_for(project)) is not before:
                engine.label([Sentence("", "It works.")])

        project = self.state.project
        self.state.workers.request("warm up", work, failed=lambda _: None, lane="parser")

    def add(self, text: str) -> None:
        """Several sentences, as pasted text may have, are added one by one, and the first shown."""
        project = self.state.project
        if not text.strip() or project is None or not self.state.may_write():
            return
        sentences = [each.text for each in typed(text.strip(), lines=preferences.load().lines)]
        if len(sentences) > _MOST_SENTENCES or len(text) > _MOST_CHARACTERS:
            self.state.failed.emit("That is too much to type: save it as a text file, and open it.")
            return
        self.state.notified.emit("Parsing…")
        for at, sentence in enumerate(filter(str.strip, sentences)):
            work, done = (
                partial(self._parse, project, sentence, text),
                partial(self._show, text, not at),
            )
            self.state.workers.request(f"parse {at} {text}", work, done, lane="parser")

    def _parse(self, project: Project, text: str, whole: str) -> int:
        sentence = Sentence("", text, _language_of(whole), TYPED)
        (labelled,) = self._engine_for(project).label([sentence])
        if labelled.error:
            raise InputError(f"“{shorten(text, 50, placeholder='…')}”: {labelled.error}")
        return project.append([labelled])[0]

    def _show(self, text: str, is_first: bool, number: int) -> None:
        if is_first:
            self._results.show_all()
            self.state.go(Place(number))
        self.state.work_added.emit()
        self.state.contents_changed.emit()
        self.added.emit(text)
        self.state.notified.emit("T types another sentence. ↑ in that box varies this one.")

    def release(self) -> None:
        """Stop the parser, which may be a process. Stop the workers first."""
        if self._engine:
            self._engine.close()
        self._engine = None

    def _engine_for(self, project: Project) -> Engine:
        wanted = replace(
            preferences.load().settings(typed=True), model=project.engine.settings.model
        )
        if self._engine is None or self._engine.settings != wanted:
            self.release()
            self._engine = Engine(wanted, self.state.workers.raise_if_stopping)
        return self._engine
