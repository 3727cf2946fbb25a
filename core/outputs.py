"""The one gate for every output: what may be written over, and what only with `force`."""

from collections.abc import Iterable
from pathlib import Path

from thetamap.core import formats
from thetamap.core.errors import InputError, WouldLoseWork
from thetamap.core.files import is_project
from thetamap.core.formats.tables import cells, table

_SQLITE = b"SQLite format 3\0"


def check(output: Path, inputs: Iterable[Path] = (), adds_to_project: bool = False) -> None:
    """Refuse to replace an input, a project, or a table with edits that have not been imported.

    Labelling `adds_to_project`: it replaces only the documents given, and can be undone.
    """
    if not (output.is_file() and output.stat().st_size) or (adds_to_project and is_project(output)):
        return
    inputs = [each for each in inputs if each.exists()]
    projects = [each for each in inputs if is_project(each)]
    if any(_reads(each, output) for each in inputs) or any(_made(p, output) for p in projects):
        raise WouldLoseWork("this is one of the inputs: choose another name", output)
    if is_project(output) or _is_database(output):
        if not any(_exports(each, output) for each in projects):
            raise WouldLoseWork("this is a project: choose another name", output)
    elif table.is_table(output):
        _check_table(output, projects)


def _check_table(output: Path, projects: list[Path]) -> None:
    if table.has_own_columns(output):
        raise WouldLoseWork("this table has columns of your own: choose another name", output)
    if cells.is_workbook(output) and _has_own_sheets(output):
        raise WouldLoseWork("this workbook has sheets of your own: choose another name", output)
    if table.is_edited(output) and not any(_has_imported(each, output) for each in projects):
        cause = "this table has edits that are in no project: take them with “thetamap import”"
        raise WouldLoseWork(cause, output)


def _has_own_sheets(path: Path) -> bool:
    from thetamap.core.formats.tables.workbook import has_own_sheets

    try:
        return has_own_sheets(path)
    except InputError:
        return True


def _reads(given: Path, output: Path) -> bool:
    given = given.parent if given.name == "relations" else given
    if not given.is_dir():
        return given.samefile(output)
    folder, output = given.resolve(), output.resolve()
    if folder not in output.parents:
        return False
    if formats.is_profile(output.parent):
        return not output.suffix or output.suffix == ".gz"
    return ".tar" in output.suffixes or formats.is_input_of(folder, output)


def _made(path: Path, output: Path) -> bool:
    """Whether the project was labelled from this file."""
    from thetamap.core.project import Project
    from thetamap.core.project.relabelling import documents

    with Project.open(path, read_only=True) as project, project.database.reading() as db:
        return documents.digest(output) in documents.files_of(db).values()


def _is_database(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return stream.read(len(_SQLITE)) == _SQLITE
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def _exports(path: Path, output: Path) -> bool:
    from thetamap.core.project import Project, ProjectError
    from thetamap.core.project.sharing.exporting import is_untouched_export

    try:
        with (
            Project.open(path, read_only=True) as ours,
            Project.open(output, read_only=True) as other,
        ):
            return is_untouched_export(other, ours)
    except ProjectError:
        return False


def _has_imported(path: Path, output: Path) -> bool:
    from thetamap.core.project import Project
    from thetamap.core.project.sharing.merging import has_taken

    with Project.open(path, read_only=True) as project:
        try:
            return has_taken(project, output)
        except InputError:
            return False
