"""What earlier releases stored opens whole. The files in ``version-1`` must never be made again."""

import dataclasses
import gzip
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from thetamap.core import formats, schemes
from thetamap.core.project import Project, ProjectError, edits, read, search
from thetamap.core.project.sharing import merging
from thetamap.core.project.storage import migrations, schema
from thetamap.core.project.storage.swaps import Swap
from thetamap.core.records import Sentence

STORED = Path(__file__).parent / "version-1"
FIELDS = {
    "Sentence": "id text language document position parses annotation error unread metadata",
    "Parse": "source score mrs syntax derivation predicates well_formed evidence chosen",
    "Predicate": "lemma span name node verb_class arguments successor backoff status comment "
    "removed other_labels observed",
    "Argument": "slot filler head span propbank role node via feature note understood added "
    "other_labels",
    "Label": "model probability gold user",
    "Proposition": "lemma span roleset verb_class arguments source",
    "AnnotatedSpan": "spans propbank role source role_source",
    "Syntax": "tokens clauses format lines",
    "Token": "form lemma tag span head relation",
    "Clause": "verb group siblings",
    "Sibling": "function category top head first last span preposition alternatives",
    "Edit": "field value document position verb_key argument_key verb argument reading text "
    "author time agreed",
    "Swap": "leaving coming owners values",
}
"""The names that projects have stored. One may go only with a migration that rewrites records."""


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.thetamap"
    path.write_bytes(gzip.decompress((STORED / "project.thetamap.gz").read_bytes()))
    return path


def layout(path):
    with closing(sqlite3.connect(path)) as db:
        rows = db.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
    return {name: re.sub(r'[\s"]+', "", sql) for name, sql in rows}


def test_no_stored_field_is_renamed_or_dropped():
    """The decoder passes over names that it does not know, so their data would vanish."""
    _, records = msgspec.json.schema_components([Sentence, edits.Edit, Swap])
    now = {name: set(each["properties"]) for name, each in records.items() if "properties" in each}
    assert now == {name: set(fields.split()) for name, fields in FIELDS.items()}


def test_reading_an_old_project_gives_what_it_exported_and_leaves_it_as_it_is(old):
    before = old.read_bytes()
    assert list(read(old)) == list(formats.read([STORED / "project.jsonl.gz"]))
    assert (old.read_bytes(), list(old.parent.iterdir())) == (before, [old])


def test_an_old_project_is_upgraded_with_its_history(old, open_project, verb):
    exported = list(read(old))
    project = open_project("old")
    assert layout(old) == layout(open_project().path)
    assert list(read(old)) == exported
    assert search.find(project, "status:removed").sentences == [3]
    assert (project.redo(), verb(project, 0).comment) == ([0], "undone")
    steps = 0
    while project.undo():
        steps += 1
    assert (steps, [e for each in project.sentences() for e in edits.decisions(each)]) == (12, [])
    assert verb(project, 1).verb_class.gold == "split-23.2"


@pytest.mark.parametrize("name", ["project.csv.gz", "project.jsonl.gz"])
def test_old_exports_are_known_for_what_the_project_has(old, name):
    with Project.open(old) as project:
        assert merging.plan(project, STORED / name)[1:] == ([], [], [])


def test_edits_that_a_crash_left_in_the_old_log_are_kept(old, tmp_path):
    crashed = tmp_path / "crashed.thetamap"
    with closing(sqlite3.connect(old)) as db:
        db.execute("UPDATE steps SET description = 'in the log' WHERE id = 11")
        db.commit()
        for ending in ("", "-wal"):
            Path(f"{crashed}{ending}").write_bytes(Path(f"{old}{ending}").read_bytes())
    with Project.open(crashed) as project, project.database.reading() as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(schema.VERSION,)]
        assert not Path(f"{crashed}-wal").exists()
    with Project.open(crashed) as project:
        assert project.undo_text == "in the log"


def test_a_project_records_its_label_schemes(open_project, monkeypatch):
    path, migrated = open_project().path, []
    later = dataclasses.replace(schemes.ENGLISH, version=schemes.ENGLISH.version + 1)
    with monkeypatch.context() as release:
        release.setitem(schemes.SCHEMES, "en", later)
        release.setitem(migrations.FROM_SCHEME, schemes.ENGLISH.id, migrated.append)
        for _ in range(2):
            Project.open(path).close()
    assert len(migrated) == 1
    with pytest.raises(ProjectError, match=r"labels of VerbNet and PropBank .*newer thetamap"):
        Project.open(path)
