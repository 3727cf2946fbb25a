"""A colleague's decisions, from their project or from an export in any format."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from thetamap.core import formats
from thetamap.core.errors import InputError
from thetamap.core.files import is_project
from thetamap.core.progress import Progress
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.edits import Edit
from thetamap.core.project.editing.following import annotation_for
from thetamap.core.project.editing.signatures import signed
from thetamap.core.project.editing.wording import display_text
from thetamap.core.project.places import Place
from thetamap.core.project.sharing.comparing import Proposal, adopted
from thetamap.core.project.sharing.matching import match
from thetamap.core.project.sharing.spreadsheets import normalised
from thetamap.core.project.storage import log, sentences
from thetamap.core.project.store import Project
from thetamap.core.records import AnnotatedSpan, Argument, Predicate, Proposition, Sentence, replace


class Work(NamedTuple):
    """What one person's file holds."""

    texts: dict[str, dict[int, str]]
    """Of all its sentences, by document and position."""
    decided: list[tuple[Sentence, list[Edit]]]
    """Those with decisions. A column format has these in the annotation, and not as edits."""
    is_blind: bool | None = None
    """Whether all of it was done without suggestions. Only a project can tell."""


def from_colleague(
    project: Project, path: Path, problems: list[str], progress: Progress
) -> dict[int, list[Proposal]]:
    """Each decision, under the number of our sentence and with offsets into our wording."""
    texts, decided, _ = read_work(path, progress)
    numbers = match(project, texts)
    proposals: dict[int, list[Proposal]] = {}
    for theirs, made in decided:
        where = f"{path.name}: sentence {theirs.id} of {theirs.document}"
        number = numbers.get((theirs.document, theirs.position))
        if number is None or number in proposals:
            problems.append(
                f"{where} {'is not in this project' if number is None else 'is there twice'}"
            )
            continue
        ours = project.unhidden(number)
        followed = [adopted(edit, ours) for edit in made]
        if not made:
            followed = list(_of_spans(theirs, ours, where, problems))
        if None in followed:
            problems.append(f"{where} has edits on words that ours lacks")
        proposals[number] = [
            Proposal(replace(edit, author=edit.author or path.stem, time=edit.time or ""))
            for edit in followed
            if edit
        ]
    return proposals


def read_work(path: Path, progress: Progress) -> Work:
    if is_project(path):
        with Project.open(path, read_only=True) as project:
            return work_in(project, progress)
    work = Work(defaultdict(dict), [])
    for done, sentence in enumerate(formats.read([path])):
        progress("Comparing", done, None)
        work.texts[sentence.document][sentence.position] = display_text(sentence)
        made = list(edits.decisions(sentence))
        has_labels = any(parse.predicates for parse in sentence.parses)
        if made or (not has_labels and any(map(_is_decided, sentence.annotation))):
            work.decided.append((sentence, made))
    return work


def work_in(project: Project, progress: Progress) -> Work:
    work = Work(defaultdict(dict), [], project.is_blind)
    with project.database.reading() as db:
        numbers = log.edited_sentences(db)
        for name, at, text in db.execute("SELECT document, position, text FROM sentences"):
            work.texts[name][at] = text
    for done, number in enumerate(numbers):
        progress("Comparing", done, len(numbers))
        with project.database.reading() as db:
            sentence, _ = sentences.edited(db, number, hiding=False)
            is_out = sentences.shown(db, number).error == edits.LEFT_OUT
            logged = sentences.logged(db, number)
        if made := [*edits.decisions(sentence), *edits.leave_out(sentence).edits * is_out]:
            work.decided.append((sentence, signed(sentence, made, logged)))
    return work


def _is_decided(proposition: Proposition) -> bool:
    return proposition.source == "user" or any("user" in a.sources for a in proposition.arguments)


def _of_spans(
    theirs: Sentence, ours: Sentence, where: str, problems: list[str]
) -> Iterator[Edit | None]:
    """The edits that a column format's labels come to, which know words but no slots."""
    moved = list(filter(_is_decided, annotation_for(theirs, ours.text)))
    if len(moved) < sum(map(_is_decided, theirs.annotation)):
        yield None
    verbs = ours.parses[0].predicates if ours.parses else ()
    for proposition in moved:
        start, end = proposition.span
        here = (at for at, each in enumerate(verbs) if each.span and start <= each.span[0] < end)
        try:
            if (at := next(here, None)) is None:
                raise InputError(f"“{ours.text[start:end]}” is not a verb in this project")
            yield from _of_proposition(proposition, ours, Place(0, at))
        except InputError as error:
            problems.append(f"{where}: {error}")


def _of_proposition(proposition: Proposition, ours: Sentence, place: Place) -> Iterator[Edit]:
    verb = place.verb_in(ours)
    if proposition.source == "user" and proposition.verb_class is not None:
        value = normalised("class", proposition.verb_class, ours.language)
        yield edits.make(ours, 0, verb, None, "class", value)
    for span in proposition.arguments:
        if "user" not in span.sources or not span.spans:
            continue
        if (argument := _argument_in(verb, span)) is None:
            argument = edits.argument_from_words(ours, place, span.spans[0])
            yield edits.make(ours, 0, verb, argument, "argument", "added")
        elif argument in verb.removed and not (span.propbank or span.role):
            continue
        fields = "propbank", "role"  # The column formats have no place for other layers.
        for field, text, source in zip(
            fields, (span.propbank, span.role), span.sources, strict=True
        ):
            if source == "user" and text is not None:
                value = normalised(field, text, ours.language)
                yield edits.make(ours, 0, verb, argument, field, value)


def _argument_in(verb: Predicate, span: AnnotatedSpan) -> Argument | None:
    inside = (
        each
        for each in (*verb.arguments, *verb.removed)
        if each.head and any(start <= each.head[0] < end for start, end in span.spans)
    )
    return max(inside, key=lambda each: each.span in span.spans, default=None)
