"""Never lose work."""

import gzip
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
    exporting,
    read,
    recoverable,
    save,
    schema,
    search,
)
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
    with pytest.raises(ProjectError, match="another window"):
        open_project("other").save_as(first.path, overwrite=True)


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
    sql(project.path, "UPDATE records SET stored = substr(stored, 1, 50) WHERE number = 0")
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
        with pytest.raises(ProjectError, match="edits of its own"):
            again.save_as(project.path)
        again.save_as(tmp_path / "named.thetamap")
        assert (again.title, again.is_untitled, again.sentence(0).text) == (
            "named",
            False,
            "Hello.",
        )
    assert (recoverable(), unsaved.path.exists()) == ([], False)


def test_a_project_of_version_1_opens(open_project, verb, tmp_path):
    """The stored file must never be made again: later versions have to migrate it."""
    stored = gzip.decompress((HERE / "version-1.thetamap.gz").read_bytes())
    (tmp_path / "old.thetamap").write_bytes(stored)
    old = open_project("old")
    layout = "SELECT sql FROM sqlite_master ORDER BY name"
    assert sql(old.path, layout) == sql(open_project().path, layout)
    assert [each.role.value for each in verb(old, 0).arguments] == ["Agent", "Theme"]
    assert (old.sentence(2).parses[0].chosen, verb(old, 1).status) == (True, "accepted")
    assert old.redo() == [3]
    assert verb(old, 3).comment == "undone"
    while old.undo():
        pass
    assert list(old.sentences()) == list(open_project().sentences())
