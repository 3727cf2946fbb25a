"""Taking back an edited table or a colleague's work, as one step, with conflicts set aside."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, silent
from thetamap.core.project import comparing, edits
from thetamap.core.project.bulk import Change, counted
from thetamap.core.project.comparing import Conflict
from thetamap.core.project.edits import Edit, Step
from thetamap.core.project.spreadsheets import Proposal, from_table
from thetamap.core.project.store import Project
from thetamap.core.records import NO_LABEL, replace

__all__ = ["Conflict", "Merge", "plan"]

_TABLES = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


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
    path = Path(path)
    problems: list[str] = []
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError("this is a workbook: save its sheet as “CSV UTF-8”, and import that", path)
    if path.name.lower().removesuffix(".gz").endswith(_TABLES):
        proposals = from_table(project, path, problems, progress)
    else:
        proposals = from_colleague(project, path, problems, progress)
    made: list[Edit] = []
    changes, conflicts = [], []
    sentences = project.sentences(list(proposals), progress=progress)
    for sentence, (number, proposed) in zip(sentences, proposals.items(), strict=True):
        place = {"document": sentence.document, "position": sentence.position}
        moved = [replace(each.edit, **place) for each in proposed]
        for edit, (_, replaces, _) in zip(moved, proposed, strict=True):
            here = comparing.ours(sentence, number, edit)
            value = edit.value or NO_LABEL
            if here.decided and here.value == value:
                continue
            if here.decided and here.value != replaces:
                # Their labels belong to their reading, so they stand or fall with it.
                conflicts.append(
                    comparing.conflict(sentence, here, moved if edit.reading else [edit])
                )
                if not theirs and edit.reading:
                    break
                if not theirs:
                    continue
            made.append(edit)
            about = here.place, sentence.id, here.lemma, here.filler
            changes.append(Change(*about, here.value, value, edit.field))
    description = f"Import {counted(len(changes), 'change')} from {path.name}"
    return Merge(Step(description, tuple(made)), changes, conflicts, problems)


def from_colleague(
    project: Project, path: Path, problems: list[str], progress: Progress
) -> dict[int, list[Proposal]]:
    """Each decision in another project or in an export, under the number of our sentence."""
    matcher = comparing.Matcher(project)
    proposals: dict[int, list[Proposal]] = {}
    for sentence in comparing.decided_sentences(path, progress):
        decided = [Proposal(edit) for edit in edits.decisions(sentence)]
        number = matcher.of(sentence)
        if decided and (number is None or number in proposals):
            cause = "is not in this project" if number is None else "is there twice"
            problems.append(f"{path.name}: sentence {sentence.id} of {sentence.document} {cause}")
        elif decided and number is not None:
            proposals[number] = decided
    return proposals
