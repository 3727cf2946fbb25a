"""The one way in which sentences are replaced: all or nothing, and as a step that can be undone."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from dataclasses import replace as replace_fields
from functools import cached_property
from heapq import merge
from pathlib import Path
from textwrap import shorten

from thetamap.core.pipeline.engine import Engine
from thetamap.core.progress import Progress, counted, silent
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.following import annotation_for, follow
from thetamap.core.project.editing.overlay import in_force
from thetamap.core.project.editing.wording import display_text
from thetamap.core.project.relabelling import planning
from thetamap.core.project.relabelling.documents import Names
from thetamap.core.project.relabelling.planning import Arrival, Listed
from thetamap.core.project.relabelling.staging import StagedSentences, staging
from thetamap.core.project.storage import analyses, history, log, meta, sentences, swaps
from thetamap.core.project.storage.schema import pack
from thetamap.core.project.storage.sentences import Listing
from thetamap.core.project.storage.sql import Connection, integers, scalar
from thetamap.core.project.store import LARGE, Project
from thetamap.core.project.teaching import model_of, model_value
from thetamap.core.records import Sentence, replace
from thetamap.core.settings import Settings


@dataclass
class Replacement:
    """What was done to a project."""

    written: int = 0
    is_step: bool = False
    """Whether anything changed, so that there is a step to undo."""
    notes: list[str] = field(default_factory=list)
    """What a person should know, above all the edits that could not follow."""


def replace_sentences(
    project: Project,
    labelled: Iterable[Sentence],
    description: str,
    settings: Settings | None = None,
    files: Mapping[str, Path] | None = None,
    progress: Progress = silent,
    takes_over: bool = False,
) -> Replacement:
    """Put sentences in the places of their earlier versions, and add those that are new.

    `settings` gave their labels, if not the project's own. `files` are those that documents were
    read from. Unless it `takes_over`, the shipped model replaces a user's own only if it has
    labelled everything.
    """
    project.database.check_writable()
    with (
        staging(labelled, project.path) as stage,
        project.database.writing(len(stage) > LARGE) as db,
    ):
        exchange = _Exchange(db, stage, settings)
        exchange.plan(files or {}, progress)
        exchange.settle_model(takes_over)
        exchange.make(description, progress)
    return exchange.outcome


class _Exchange:
    def __init__(self, db: Connection, stage: StagedSentences, settings: Settings | None) -> None:
        self.outcome = Replacement(len(stage))
        self._db, self._stage, self._settings = db, stage, settings
        self._size = sentences.size(db)
        self._edited = set(integers(db, "SELECT DISTINCT identity AS n FROM edits"))
        self._swap = swaps.Swap([], [])
        self._left: set[int] = set()
        self._coming: list[tuple[int, int, int]] = []
        """The number that each goes before, its identity and its record."""
        self._decisions: list[tuple[int, list[edits.Edit]]] = []
        self._kept: list[tuple[Listed, list[int] | None]] = []
        """Sentences that stay for their edits: for these, or with None for all."""
        self._removed = 0
        self._untouched = int(
            scalar(db, "SELECT count(*) FROM sentences WHERE status != 'removed'")
        )
        """How many sentences are in none of the documents given."""

    def plan(self, files: Mapping[str, Path], progress: Progress) -> None:
        names = Names(self._db, self._stage.documents)
        arrivals: list[Arrival] = []
        dropped: list[Listed] = []
        for name, incoming in self._stage.documents.items():
            texts = {at: each.text for at, each in incoming.items()}
            ours = names.of(name, files.get(name), texts)
            more = planning.plan_document(self._db, ours, incoming, name in files)
            arrivals += more[0]
            dropped += more[1]
        dropped = planning.follow_strays(self._db, arrivals, dropped)
        places: dict[str, int] = {}
        for done, arrival in enumerate(arrivals):
            progress("Comparing sentences", done, len(arrivals))
            self._take(arrival, places)
        for old in dropped:
            self._drop(old)
        for old, edit_ids in self._kept:
            self._keep(old, edit_ids)
        if self._removed:
            self.outcome.notes.append(
                f"Removed {counted(self._removed, 'sentence')} without edits that the new text "
                "lacks. Undo, in the window, takes all of this back."
            )
        self._set({"files": json.dumps(names.files)})

    def settle_model(self, takes_over: bool) -> None:
        if (settings := self._settings) is None:
            return
        own = None if settings.model else meta.get(self._db, "model")
        if own and self._untouched > 0 and not takes_over:
            note = f"These labels are the shipped model's, but the project's model is still {own}."
        else:
            note = f"The shipped model has taken the place of {own}."
            self._set({"model": model_value(settings)})
        self.outcome.notes += [note] * bool(own)

    def make(self, description: str, progress: Progress) -> None:
        db, swap = self._db, self._swap
        if not (swap.leaving or self._coming or swap.values.keys() - {"files"}):
            for key, value in swap.values.items():
                meta.put(db, key, value)
            return
        staying = ((number, 1, 0, 0) for number in range(self._size) if number not in self._left)
        coming = ((each[0], 0, *each[1:]) for each in sorted(self._coming, key=lambda c: c[0]))
        order = enumerate(merge(staying, coming, key=lambda each: each[:2]))
        swap.coming = [Listing(number, *each[2:]) for number, each in order if not each[1]]
        self.outcome.is_step = True
        step = log.begin_step(db, description, max(len(swap.leaving), len(swap.coming)))
        for identity, decided in self._decisions:
            log.add(db, step, identity, decided)
        swaps.keep(db, step, swaps.apply(db, swap, progress))

    def _take(self, arrival: Arrival, places: dict[str, int]) -> None:
        """`places` has the number before which each document's next sentence goes."""
        old, blob = arrival.old, self._blob(arrival)
        start = self._size if arrival.start is None else arrival.start
        place = places.setdefault(arrival.document, start)
        if not arrival.is_whole:
            place = old.link.number if old else self._size
        if old:
            self._untouched -= 1
            sql = "SELECT stored = ? FROM records WHERE id = ?"
            if old.link.number >= place and scalar(self._db, sql, blob, old.link.record):
                places[arrival.document] = old.link.number + 1
                return
            self._leave(old)
        record = sentences.add_record(self._db, blob)
        identity = old.link.identity if old else record
        self._coming.append((place, identity, record))
        if old and identity in self._edited and old.text != arrival.staged.text:
            self._hold_back_edits(old, arrival.staged.text)
        if old and old.text != arrival.staged.text:
            self._note_stranded_analyses(old, arrival.staged.text)
        if arrival.staged.has_decisions:
            self._take_decisions(identity, sentences.record(self._db, record))

    def _blob(self, arrival: Arrival) -> bytes:
        """The record under its address here, and with the annotation that its forerunner had."""
        staged, old = arrival.staged, arrival.old
        before = sentences.record(self._db, old.link.record) if old else None
        is_annotated = before and before.annotation and not staged.has_annotation
        is_at_home = self._stage.documents.get(arrival.document, {}).get(staged.position) is staged
        stays = arrival.is_whole or (old and old.position == staged.position)
        if is_at_home and stays and not is_annotated:
            return self._stage.blob(staged)
        sentence = replace(self._stage.sentence(staged), document=arrival.document)
        if before and not arrival.is_whole:
            sentence = replace(sentence, id=before.id, position=before.position)
        if before and is_annotated:
            sentence = replace(sentence, annotation=annotation_for(before, sentence.text))
            (sentence,) = self._engine.label([sentence])
        return pack(sentence)

    def _hold_back_edits(self, old: Listed, text: str) -> None:
        logged = log.of_sentence(self._db, old.link.identity)
        if stranded := {at: edit for at, edit in logged.items() if follow(edit, text) is None}:
            latest = in_force(stranded.values(), old.text).values()
            if any(edit.is_decision for edit in latest):
                self._kept.append((old, list(stranded)))

    def _note_stranded_analyses(self, old: Listed, text: str) -> None:
        """They are kept in their own wording, but are no longer compared on the lost words."""
        for each in filter(None, analyses.of_sentence(self._db, old.link.identity).values()):
            if any(e.verb and follow(e, old.text) and not follow(e, text) for e in each.edits):
                self.outcome.notes.append(
                    f"{_name(each.sentence)} has lost words that {each.annotator} decided on. "
                    "That analysis is kept, but those words are no longer compared."
                )

    def _take_decisions(self, identity: int, sentence: Sentence) -> None:
        """What the project has decided, or withdrawn, stands."""
        ours = in_force(log.of_sentence(self._db, identity).values(), sentence.text)
        theirs = list(edits.decisions(sentence))
        self._decisions.append((identity, [each for each in theirs if each.target not in ours]))
        if differing := sum(ours.get(each.target, each).value != each.value for each in theirs):
            self.outcome.notes.append(
                f"{_name(sentence)} came with {counted(differing, 'decision')} that the project "
                "has otherwise. The project's stand."
            )

    def _drop(self, old: Listed) -> None:
        self._untouched -= 1
        self._leave(old)
        logged = log.of_sentence(self._db, old.link.identity).values()
        is_edited = any(edit.is_decision for edit in in_force(logged, old.text).values())
        if is_edited or analyses.has_decisions(self._db, old.link.identity):
            self._kept.append((old, None))
        else:
            self._removed += 1

    def _keep(self, old: Listed, edit_ids: list[int] | None) -> None:
        sentence = sentences.record(self._db, old.link.record)
        earlier = replace(sentence, document=history.earlier_name(sentence.document))
        record = sentences.add_record(self._db, pack(earlier))
        self._coming.append((self._size, record if edit_ids else old.link.identity, record))
        self._swap.owners.update(dict.fromkeys(edit_ids or (), record))
        what = "has lost words that were edited" if edit_ids else "is no longer in its document"
        self.outcome.notes.append(
            f"{_name(sentence)} {what}. Those edits could not follow, and are kept with the old "
            f"sentence in “{earlier.document}”."
        )

    def _leave(self, old: Listed) -> None:
        self._swap.leaving.append(old.link.identity)
        self._left.add(old.link.number)

    def _set(self, values: dict[meta.MetaKey, str | int | None]) -> None:
        changed = (each for each in values.items() if each[1] != meta.get(self._db, each[0]))
        self._swap.values.update(changed)

    @cached_property
    def _engine(self) -> Engine:
        given = self._settings or Settings(model_of(self._db))
        return Engine(replace_fields(given, readings=None))


def _name(sentence: Sentence) -> str:
    text = shorten(display_text(sentence), 60, placeholder="…")
    return f"Sentence {sentence.id} of {sentence.document}, “{text}”,"
