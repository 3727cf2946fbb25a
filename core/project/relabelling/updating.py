"""Labelling or parsing a project's own sentences again, as one step under the same edits."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as replace_fields
from pathlib import Path

from thetamap.core.pipeline.batches import label_stream
from thetamap.core.pipeline.engine import Engine, labeller_class
from thetamap.core.progress import Progress, silent
from thetamap.core.project.editing.overlay import find_reading
from thetamap.core.project.relabelling.replacing import Replacement, replace_sentences
from thetamap.core.project.storage import sentences
from thetamap.core.project.store import Project
from thetamap.core.records import Sentence, replace
from thetamap.core.settings import Settings


def relabel(project: Project, settings: Settings, progress: Progress = silent) -> Replacement:
    """Give the stored readings the labels of another model, which becomes the project's."""
    everything = replace_fields(settings, readings=None)
    stored = _stored(project, range(len(project)))
    labelled = _labelled(stored, everything, "Labelling", len(project), progress)
    outcome = replace_sentences(
        project, labelled, "Label again", settings, {}, progress, takes_over=True
    )
    if project.engine.settings != settings:
        project.engine = Engine(settings)
    return outcome


def reparse(
    project: Project,
    settings: Settings,
    numbers: Sequence[int] | None = None,
    progress: Progress = silent,
) -> Replacement:
    """Parse English text afresh. A sentence that now fails keeps the readings that it had.

    Readings that no parser here could make again, such as a treebank's, stay after the new ones.
    """

    def with_corpus_readings(fresh: Sentence) -> Sentence:
        with project.database.reading() as db:
            number = sentences.number_of(db, fresh.document, fresh.position)
            old = () if number is None else sentences.stored(db, number).parses
        kept = (parse for parse in old if parse.mrs and parse.source not in ("builtin", "ace"))
        return replace(fresh, parses=(*fresh.parses, *kept))

    settings = replace_fields(settings, model=project.engine.settings.model)
    numbers = range(len(project)) if numbers is None else numbers
    texts = (
        replace(sentence, parses=(), error=None)
        for sentence in _stored(project, numbers)
        if labeller_class(sentence.language).parses_text and sentence.text.strip()
    )
    parsed = map(
        with_corpus_readings, _labelled(texts, settings, "Parsing", len(numbers), progress)
    )
    return replace_sentences(project, parsed, "Parse again", None, {}, progress)


def import_annotation(project: Project, paths: Sequence[Path], progress: Progress = silent) -> int:
    """Align annotation with the sentences that it covers, and return how many those are."""
    from thetamap.core.english.annotation import annotate

    total = len(project)

    def bare() -> Iterator[Sentence]:
        for done, sentence in enumerate(_stored(project, range(total))):
            progress("Aligning", done, total)
            yield replace(sentence, annotation=())

    covered = (sentence for sentence in annotate(bare(), paths, progress) if sentence.annotation)
    labelled = label_stream(covered, replace_fields(project.engine.settings, readings=None), 1)
    count = replace_sentences(project, labelled, "Import annotation", None, {}, progress).written
    if count:
        project.note_work()
    return count


def _stored(project: Project, numbers: Iterable[int]) -> Iterator[Sentence]:
    """Without edits, but with a chosen reading that only the log still has."""
    for number in numbers:
        with project.database.reading() as db:
            sentence, shown = sentences.stored(db, number), sentences.shown(db, number)
        for chosen in (parse for parse in shown.parses if parse.chosen):
            if find_reading(sentence.parses, chosen) is None:
                fresh = replace(chosen, chosen=False, predicates=())
                sentence = replace(sentence, parses=(*sentence.parses, fresh))
        yield sentence


def _labelled(
    stored: Iterable[Sentence], settings: Settings, stage: str, total: int, progress: Progress
) -> Iterator[Sentence]:
    """Less those that fail."""
    done = 0

    def report() -> None:
        progress(stage, done, total)

    report()
    for sentence in label_stream(stored, settings, jobs=1, waiting=report):
        done += 1
        report()
        if sentence.parses and not sentence.error:
            yield sentence
