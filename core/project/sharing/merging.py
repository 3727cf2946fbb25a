"""Taking back an edited table or a colleague's work, as one step, with conflicts set aside."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.files import digest
from thetamap.core.formats.keys import find
from thetamap.core.progress import Progress, counted, silent
from thetamap.core.project.bulk import Change
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.edits import Edit, Step
from thetamap.core.project.places import Place
from thetamap.core.project.sharing import comparing
from thetamap.core.project.sharing.colleagues import from_colleague
from thetamap.core.project.sharing.comparing import Conflict, Proposal
from thetamap.core.project.sharing.spreadsheets import from_table
from thetamap.core.project.storage import log
from thetamap.core.project.store import Project
from thetamap.core.records import NO_LABEL, replace
from thetamap.core.schemes import scheme_of

__all__ = ["Conflict", "Merge", "has_taken", "plan"]

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm")
_OTHER_WORKBOOKS = (".xls", ".ods", ".numbers")


class Merge(NamedTuple):
    step: Step
    changes: list[Change]
    conflicts: list[Conflict]
    problems: list[str]
    """Rows and sentences that could not be used, each with its place and the cause."""


def plan(
    project: Project, path: str | PathLike[str], progress: Progress = silent, theirs: bool = False
) -> Merge:
    """What importing would do. The step leaves conflicts as they are here, unless `theirs`."""
    path, layout = Path(path), project.layout
    merge = Merge(Step(""), [], [], [])
    if path.suffix.lower() in _OTHER_WORKBOOKS:
        raise InputError("save this workbook as .xlsx, and import that", path)
    is_table = path.name.lower().removesuffix(".gz").endswith(_TABLES)
    proposals = (from_table if is_table else from_colleague)(
        project, path, merge.problems, progress
    )
    made: list[Edit] = []
    for done, (number, proposed) in enumerate(proposals.items()):
        progress("Comparing", done, len(proposals))
        made += _weigh(project, number, proposed, theirs, merge)
    description = f"Import {counted(len(merge.changes), 'change')} from {path.name}"
    table = digest(path) if is_table and not merge.problems else ""
    return merge._replace(step=Step(description, tuple(made), layout, table))


def has_taken(project: Project, table: Path) -> bool:
    """Whether the table has no edit that the project has not had the chance to take."""
    with project.database.reading() as db:
        if log.is_imported(db, digest(table)):
            return True
    return not any(plan(project, table)[1:])


def _weigh(
    project: Project, number: int, proposed: list[Proposal], theirs: bool, merge: Merge
) -> list[Edit]:
    """The edits to make in one sentence. Its changes and conflicts are added to the `merge`."""
    sentence, is_out = project.unhidden(number), project.rows_of([number])[0].status == "removed"
    made: list[Edit] = []

    def take(edit: Edit, here: comparing.Ours) -> None:
        made.append(edit)
        about = here.place, sentence.id, here.lemma, here.filler
        merge.changes.append(Change(*about, here.value, edit.value or NO_LABEL, edit.field))

    for edit, replaces, *_ in proposed:
        here = comparing.ours(sentence, number, edit, is_out)
        if here.decided and here.value == (edit.value or NO_LABEL):
            continue
        if here.decided and here.value != replaces:
            # Their labels belong to their reading, so they stand or fall with it.
            together = [each.edit for each in proposed] if edit.reading else [edit]
            merge.conflicts.append(comparing.conflict(sentence, here, together))
            if not theirs and edit.reading:
                break
            if not theirs:
                continue
        take(edit, here)
    for proposal in proposed:
        if proposal.accepts is not None and proposal.edit in made:
            for edit in list(_accepted_labels(project, number, made, proposal)):
                take(edit, comparing.ours(sentence, number, edit, is_out))
    return made


def _accepted_labels(
    project: Project, number: int, made: list[Edit], verdict: Proposal
) -> Iterator[Edit]:
    """Accepting a verb in a table makes its other labels the person's, as in the window.

    They are those that the table showed. But if a label of the verb itself, such as its class,
    was changed there, they follow that.
    """
    key = verdict.edit.verb_key
    after = project.with_edits(number, made)
    place = Place(number, find(after.parses[0].predicates, key))
    of_verbs = {(key, "", layer.name) for layer in scheme_of(after.language).on("verb")}
    is_reclassed = any(edit.target in of_verbs for edit in made)
    shown = {} if is_reclassed else verdict.accepts or {}
    for edit in edits.set_status(after, place, "accepted").edits:
        yield replace(edit, value=shown.get(edit.target, edit.value))
