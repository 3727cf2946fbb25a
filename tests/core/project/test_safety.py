"""Never lose work."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from thetamap.core import formats
from thetamap.core.errors import Cancelled, InputError
from thetamap.core.project import (
    TYPED,
    Project,
    ProjectError,
    bulk,
    read,
    recoverable,
    save,
    search,
)
from thetamap.core.project.sharing import exporting
from thetamap.core.project.storage import schema
from thetamap.core.records import Sentence, replace

HERE = Path(__file__).parent
posix = pytest.mark.skipif(os.name != "posix", reason="the test itself needs POSIX")


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@contextmanager
def files_limited_to(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def bound_by_permissions():
    """Root may write anywhere, so root becomes nobody for a while."""
    root = os.getuid() == 0
    if root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if root:
            os.seteuid(0)


@posix
def test_every_acknowledged_edit_survives_200_kills(project):
    project.close()
    command = [sys.executable, HERE / "killed_editor.py", project.path, "200"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) >= 200
    assert sql(project.path, "PRAGMA integrity_check") == [("ok",)]


@posix
def test_a_full_disk_refuses_the_edit_and_keeps_the_rest(project, edit, verb, tmp_path):
    edit(project, "comment", (0, 0), "before")
    target = tmp_path / "out.jsonl"
    target.write_text("the last export")
    with files_limited_to(2000):
        with pytest.raises(ProjectError, match="disk is full"):
            edit(project, "comment", (0, 0), "lost")
        with pytest.raises(InputError, match="cannot write"):
            exporting.export(project, target)
        with pytest.raises(ProjectError, match="disk is full"):
            project.save_as(tmp_path / "copy.thetamap")
    assert (verb(project, 0).comment, target.read_text()) == ("before", "the last export")
    edit(project, "comment", (0, 0), "after")
    project.close()
    assert {each.name for each in tmp_path.iterdir()} == {"mine.thetamap", "out.jsonl"}
    assert next(read(project.path)).parses[0].predicates[0].comment == "after"


@posix
def test_a_project_in_a_read_only_folder_is_read_and_saved_elsewhere(project, edit, verb):
    edit(project, "comment", (0, 0), "old")
    engine = project.engine
    project.close()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "locked")
        folder.mkdir()
        path = Path(shutil.copy(project.path, folder))
        for each, mode in (Path(name), 0o777), (path, 0o666), (folder, 0o555):
            each.chmod(mode)
        with bound_by_permissions(), Project.open(path, engine) as locked:
            assert (locked.read_only, verb(locked, 0).comment) == (True, "old")
            with pytest.raises(ProjectError, match="read-only"):
                edit(locked, "comment", (0, 0), "new")
            assert list(folder.iterdir()) == [path]
            locked.save_as(Path(name, "copy.thetamap"))
            edit(locked, "comment", (0, 0), "new")
            assert (verb(locked, 0).comment, locked.undo_text) == ("new", "Comment on “broke”")


def test_two_windows_share_edits_and_history(open_project, edit, verb):
    first, second = open_project(), open_project()

    def work(project, number):
        for count in range(15):
            edit(project, "comment", (number, 0), str(count))

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, (first, second), (0, 1)))
    assert [second.changed_elsewhere(), second.changed_elsewhere()] == [True, False]
    assert (verb(second, 0).comment, verb(first, 1).comment) == ("14", "14")
    assert sum(bool(first.undo()) for _ in range(40)) == 30
    open_project("other").save_as(first.path, force=True)
    assert (second.changed_elsewhere(), second.redo_text) == (True, None)


def test_editing_goes_on_while_a_worker_appends(project, sentences, edit, verb):
    more = [replace(sentences[1], position=position) for position in range(10, 310)]
    with ThreadPoolExecutor() as pool:
        appending = pool.submit(project.append, more)
        for count in range(10):
            edit(project, "comment", (0, 0), str(count))
            assert project.sentence(len(project) - 1).text
    assert appending.result() == list(range(6, 306))
    assert (verb(project, 0).comment, len(search.find(project, "window"))) == ("9", 301)


def test_a_project_needs_neither_its_corpus_nor_its_place(cases, sentences, tmp_path):
    corpus = Path(shutil.copy(cases / "labelled.jsonl", tmp_path))
    save(formats.read([corpus]), tmp_path / "a.thetamap")
    corpus.unlink()
    moved = (tmp_path / "a.thetamap").rename(tmp_path / "50% of café #1.thetamap")
    assert list(read(moved)) == sentences


@pytest.mark.parametrize("kind", ["newer", "foreign", "text", "cut short"])
def test_files_that_cannot_be_opened_get_a_message_and_stay_as_they_are(project, sentences, kind):
    project.close()
    path, cause = project.path, "not a thetamap project"
    if kind == "newer":
        sql(path, f"PRAGMA user_version = {schema.VERSION + 1}")
        cause = "newer thetamap"
    elif kind == "foreign":
        sql(path, "PRAGMA application_id = 0")
    elif kind == "text":
        path.write_text("my notes\n" * 100)
    else:
        path.write_bytes(path.read_bytes()[:9000])
        cause = "damaged"
    before = path.read_bytes()
    for attempt in (lambda: list(read(path)), lambda: save(sentences, path)):
        with pytest.raises(ProjectError, match=cause):
            attempt()
    assert path.read_bytes() == before


def test_a_damaged_record_gets_a_message_and_spoils_no_other(project, sentences):
    sql(project.path, "UPDATE records SET stored = substr(stored, 1, 50) WHERE id = 1")
    with pytest.raises(ProjectError, match="damaged"):
        project.sentence(0)
    assert project.sentence(1) == sentences[1]


def test_saving_is_whole_or_not_at_all(project, sentences, tmp_path):
    def interrupted():
        yield from sentences[:2]
        raise Cancelled

    project.close()
    for path in project.path, tmp_path / "new.thetamap":
        with pytest.raises(Cancelled):
            save(interrupted(), path)
    assert list(tmp_path.iterdir()) == [project.path]
    assert list(read(project.path)) == sentences


def test_work_with_no_file_name_is_kept_until_it_has_one(project, edit, tmp_path):
    with Project.untitled("looked at") as idle:
        idle.append(project.sentences())
    assert not idle.path.exists()
    with Project.untitled("my/corpus", source=tmp_path) as typed:
        typed.append([Sentence("", "Hello.", document=TYPED)])
        assert recoverable() == []
    (unsaved,) = recoverable()
    assert (unsaved.title, unsaved.sentences, unsaved.source) == (
        "my/corpus",
        1,
        tmp_path.resolve(),
    )
    edit(project, "comment", (0, 0), "mine")
    project.close()
    with Project.open(unsaved.path) as again:
        with pytest.raises(ProjectError, match="of this name already"):
            again.save_as(project.path)
        again.save_as(tmp_path / "named.thetamap")
        assert (again.title, again.is_untitled, again.sentence(0).text) == (
            "named",
            False,
            "Hello.",
        )
    assert (recoverable(), unsaved.path.exists()) == ([], False)


def comment_in_a_copy(path, tmp_path):
    copy = Path(shutil.copy(path, tmp_path / "mailed.thetamap"))
    with Project.open(copy) as project:
        return project.sentence(0).parses[0].predicates[0].comment


def test_the_one_file_has_each_edit_at_once_even_while_it_is_being_read(project, edit, tmp_path):
    reading = read(project.path)
    next(reading)
    edit(project, "comment", (0, 0), "just now")
    assert [each.name for each in tmp_path.iterdir()] == [project.path.name]
    assert comment_in_a_copy(project.path, tmp_path) == "just now"
    assert len(list(reading)) == 5


KILLED = """
import os, sys
from thetamap.core.project import Place, Project, edits
project = Project.open(sys.argv[1])
project.apply(edits.comment(project.sentence(0), Place(0, 0), "acknowledged"))
if sys.argv[2] == "writing":
    with project.database.writing() as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("CREATE TABLE ballast AS SELECT randomblob(100000)")
        os._exit(9)
os._exit(9)
"""


@pytest.mark.parametrize("moment", ["idle", "writing"])
def test_after_a_kill_the_file_can_be_copied_or_replaced(open_project, edit, tmp_path, moment):
    mine, theirs = open_project(), open_project("theirs")
    for count in range(5):
        edit(theirs, "comment", (0, 0), f"theirs {count}")
    mine.close()
    assert subprocess.run([sys.executable, "-c", KILLED, mine.path, moment]).returncode == 9
    assert comment_in_a_copy(mine.path, tmp_path) == "acknowledged"
    shutil.copy(theirs.path, mine.path)
    assert list(read(mine.path)) == list(read(theirs.path))
    assert sql(mine.path, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_commit_that_was_cut_short_is_undone_in_its_own_file_only(
    open_project, edit, verb, tmp_path, is_replaced
):
    mine, theirs = open_project(), open_project("theirs")
    for count in range(5):
        edit(theirs, "comment", (0, 0), "theirs" * count)
    edit(mine, "comment", (0, 0), "mine")
    crashed = tmp_path / "crashed.thetamap"
    with closing(sqlite3.connect(mine.path, isolation_level=None)) as db:
        # A small cache makes SQLite write into the file before the commit.
        db.executescript("PRAGMA cache_size = 1; PRAGMA synchronous = OFF; BEGIN")
        db.execute("UPDATE records SET stored = randomblob(200000), shown = NULL")
        shutil.copy(f"{mine.path}-journal", f"{crashed}-journal")
        shutil.copy(theirs.path if is_replaced else mine.path, crashed)
    assert list(read(crashed)) == list(read(theirs.path if is_replaced else mine.path))


@posix
def test_an_open_project_follows_a_file_that_takes_its_place(open_project, edit, verb):
    mine, theirs = open_project(), open_project("theirs")
    edit(theirs, "comment", (0, 0), "theirs")
    theirs.close()
    theirs.path.replace(mine.path)
    edit(mine, "comment", (1, 0), "mine")
    assert mine.changed_elsewhere()
    assert [each.parses[0].predicates[0].comment for each in list(read(mine.path))[:2]] == [
        *("theirs", "mine")
    ]


@posix
def test_a_project_whose_file_is_deleted_refuses_edits_and_can_be_saved(project, edit, tmp_path):
    edit(project, "comment", (0, 0), "before")
    project.path.unlink()
    with pytest.raises(ProjectError, match="moved or deleted"):
        edit(project, "comment", (0, 0), "lost")
    project.save_as(tmp_path / "rescued.thetamap")
    assert comment_in_a_copy(project.path, tmp_path) == "before"


def test_a_large_step_is_made_in_a_copy_that_other_windows_go_on_in(
    open_project, sentences, edit, verb, monkeypatch
):
    monkeypatch.setattr("thetamap.core.project.store.LARGE", 1)
    first, second = open_project(), open_project()
    first.apply(bulk.plan(first, search.find(first, ""), "status", "flagged").step)
    edit(second, "comment", (0, 0), "after")
    assert (verb(first, 0).status, verb(first, 0).comment) == ("flagged", "after")
    assert [bool(first.undo()), bool(second.undo())] == [True, True]
    assert list(first.sentences()) == sentences
