"""Labelling or parsing a project's sentences again. The edits stay, and are laid over the result.

Each sentence is replaced whole, so stopping half way leaves a sound project.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as with_fields
from pathlib import Path

from thetamap.core.pipeline.batches import label_stream
from thetamap.core.pipeline.engine import Engine, Settings
from thetamap.core.progress import Progress, silent
from thetamap.core.project import shelf
from thetamap.core.project.overlay import find_reading
from thetamap.core.project.store import Project, note_model
from thetamap.core.records import Sentence, replace


def relabel(project: Project, settings: Settings, progress: Progress = silent) -> None:
    """Give the stored readings the labels of another model, which becomes the project's."""
    project.database.check_writable()
    everything = with_fields(settings, readings=None)
    sentences = _stored(project, range(len(project)))
    project.append(_labelled(sentences, everything, "Labelling", len(project), progress))
    with project.database.writing() as db:
        note_model(db, settings.model)
        db.execute("UPDATE lessons SET cursor = 0")
    if project.engine.settings != settings:
        project.engine = Engine(settings)


def reparse(
    project: Project,
    settings: Settings,
    numbers: Sequence[int] | None = None,
    progress: Progress = silent,
) -> None:
    """Parse English text afresh. A sentence that now fails keeps the readings that it had.

    Readings that no parser here could make again, such as a treebank's, stay after the new ones.
    """

    def with_corpus_readings(fresh: Sentence) -> Sentence:
        with project.database.reading() as db:
            number = shelf.number_of(db, fresh.document, fresh.position)
            old = () if number is None else shelf.stored(db, number).parses
        kept = (parse for parse in old if parse.mrs and parse.source not in ("builtin", "ace"))
        return replace(fresh, parses=(*fresh.parses, *kept))

    project.database.check_writable()
    numbers = range(len(project)) if numbers is None else numbers
    texts = (
        replace(sentence, parses=(), error=None)
        for sentence in _stored(project, numbers)
        if sentence.language == "en" and sentence.text.strip()
    )
    parsed = _labelled(texts, settings, "Parsing", len(numbers), progress)
    project.append(map(with_corpus_readings, parsed))


def import_annotation(project: Project, paths: Sequence[Path], progress: Progress = silent) -> int:
    """Align annotation with the sentences that it covers, and return how many those are."""
    from thetamap.core.pipeline.english_annotation import annotate

    project.database.check_writable()
    total = len(project)

    def bare() -> Iterator[Sentence]:
        for done, sentence in enumerate(_stored(project, range(total))):
            progress("Aligning", done, total)
            yield replace(sentence, annotation=())

    covered = (sentence for sentence in annotate(bare(), paths, progress) if sentence.annotation)
    settings = with_fields(project.engine.settings, readings=None)
    count = len(project.append(label_stream(covered, settings, 1)))
    if count:
        project.note_work()
    return count


def _stored(project: Project, numbers: Iterable[int]) -> Iterator[Sentence]:
    """Without edits, but with a chosen reading that only the log still has."""
    for number in numbers:
        with project.database.reading() as db:
            sentence, shown = shelf.stored(db, number), shelf.shown(db, number)
        for chosen in (parse for parse in shown.parses if parse.chosen):
            if find_reading(sentence.parses, chosen) is None:
                fresh = replace(chosen, chosen=False, predicates=())
                sentence = replace(sentence, parses=(*sentence.parses, fresh))
        yield sentence


def _labelled(
    sentences: Iterable[Sentence], settings: Settings, stage: str, total: int, progress: Progress
) -> Iterator[Sentence]:
    """Less those that fail."""
    done = 0

    def report() -> None:
        progress(stage, done, total)

    report()
    for sentence in label_stream(sentences, settings, jobs=1, waiting=report):
        done += 1
        report()
        if sentence.parses and not sentence.error:
            yield sentence
