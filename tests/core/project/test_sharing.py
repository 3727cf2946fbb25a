import csv
import json

import pytest
from click.testing import CliRunner

from thetamap.core.cli import thetamap
from thetamap.core.errors import InputError
from thetamap.core.project import read, search
from thetamap.core.project.sharing import exporting, merging
from thetamap.core.records import replace


@pytest.fixture
def table(project, tmp_path):
    """Exports the project, changes cells by (row, column), and saves it as a spreadsheet might."""

    def table(changes, delimiter=",", drop=(), title=""):
        path = tmp_path / "table.csv"
        exporting.export(project, path)
        with path.open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))
        for (row, column), value in changes.items():
            rows[row][column] = value
        names = [name for name in rows[0] if name not in drop]
        with path.open("w", encoding="utf-8", newline="") as stream:
            stream.write(title)
            writer = csv.DictWriter(stream, names, delimiter=delimiter, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows[::-1])
        return path

    return table


def summary(merge):
    return [(each.id, each.layer, each.old, each.new) for each in merge.changes]


@pytest.mark.parametrize("drop", [(), ("exported", "text", "role_source", "class_source")])
def test_only_changed_cells_become_edits(project, table, edit, verb, drop):
    edit(project, "set_status", (2, 0), "accepted")
    edit(project, "comment", (3, 1), "=why\nnot")
    assert merging.plan(project, table({}, drop=drop))[1:] == ([], [], [])
    changes = {
        (1, "class"): "23.2",
        (2, "role"): "",
        (3, "role"): " co-patient ",
        (0, "role"): "AGENT",
    }
    merge = merging.plan(project, table(changes, ";", drop, title="My corrections\r\n\r\n"))
    assert summary(merge) == [
        ("1", "class", "break-45.1", "split-23.2"),
        ("1", "role", "Instrument", ""),
        ("2", "role", "Patient", "Co-Patient"),
    ]
    project.apply(merge.step)
    assert verb(project, 1).arguments[0].role.user == "Co-Patient"
    assert project.undo() == [0, 1]


def test_an_old_table_does_not_undo_newer_work(project, table, edit):
    path = table({(1, "role"): "Theme", (3, "role"): "Theme"})
    edit(project, "set_label", (0, 0, 0), "role", "Cause")
    edit(project, "set_status", (1, 0), "accepted")
    merge = merging.plan(project, path)
    assert summary(merge) == [("1", "role", "Patient", "Theme")]
    assert [(each.id, each.ours, each.theirs) for each in merge.conflicts] == [
        ("2", "Patient", "Theme")
    ]


def test_a_decision_that_the_table_showed_may_be_changed_in_it(project, table, edit):
    edit(project, "set_label", (1, 0, 0), "role", "Theme")
    merge = merging.plan(project, table({(3, "role"): "Result"}))
    assert (summary(merge), merge.conflicts) == ([("2", "role", "Theme", "Result")], [])


def test_verbs_are_accepted_in_a_table(project, table):
    project.apply(
        merging.plan(project, table({(0, "status"): "Accepted", (1, "role"): "Theme"})).step
    )
    assert project.rows(0, 1)[0].status == "accepted"


def test_a_verb_that_was_accepted_before_is_not_accepted_again(project, table, edit):
    edit(project, "set_status", (0, 0), "accepted")
    edit(project, "set_label", (0, 0, 0), "role", None)
    assert merging.plan(project, table({})).changes == []


def test_what_cannot_be_used_is_listed(project, table):
    changes = {
        (0, "class"): "23.2",
        (1, "class"): "45.2",
        (3, "role"): "Pateint",
        (8, "role"): "Theme",
    }
    changes |= {(4, "key"): "", (4, "role"): "Agent", (5, "propbank"): "arg2"}
    merge = merging.plan(project, table(changes))
    assert summary(merge) == [("3", "propbank", "ARG1", "ARG2")]
    causes = "line 2: this row is a verb's", "line 6: this row has no key", "pateint", "disagree"
    assert all(cause in each for cause, each in zip(causes, merge.problems, strict=True))


@pytest.mark.parametrize("suffix", [".thetamap", ".jsonl"])
def test_a_colleagues_work_is_merged_whole(open_project, sentences, edit, tmp_path, suffix):
    renamed = [replace(each, document="copy") for each in sentences]
    mine, theirs = open_project(), open_project("theirs", renamed)
    edit(theirs, "remove_argument", (0, 0, 2))
    edit(theirs, "set_status", (1, 0), "accepted")
    edit(theirs, "set_label", (2, 0, 2, 1), "role", "Instrument")
    edit(theirs, "set_status", (3, 1), "rejected")
    exporting.export(theirs, tmp_path / f"sent{suffix}")
    mine.apply(merging.plan(mine, tmp_path / f"sent{suffix}").step)
    assert [each.parses for each in mine.sentences()] == [
        each.parses for each in theirs.sentences()
    ]
    assert merging.plan(mine, tmp_path / f"sent{suffix}")[1:] == ([], [], [])


def test_conflicts_are_never_settled_silently(open_project, edit, verb):
    mine, theirs = open_project(), open_project("theirs")
    edit(mine, "set_label", (0, 0, 2), "role", "Result")
    edit(theirs, "remove_argument", (0, 0, 2))
    edit(mine, "set_label", (1, 0), "class", "split-23.2")
    edit(theirs, "set_label", (1, 0), "class", "break-45.1")
    edit(mine, "set_status", (2, 0), "accepted")
    edit(theirs, "set_label", (2, 0, 2, 1), "role", "Instrument")
    edit(mine, "set_status", (3, 1), "rejected")
    edit(theirs, "set_label", (3, 1), "class", "weather-57")
    merge = merging.plan(mine, theirs.path)
    assert merge.changes == []
    assert [each.layer for each in merge.conflicts] == ["argument", "class", "reading", "class"]
    mine.apply(merge.conflicts[1].step)
    assert verb(mine, 1).verb_class.user == "break-45.1"


def test_exporting_hits_keeps_just_their_verbs(project, edit):
    def lemmas(query, reviewed=False):
        chosen = exporting.selected(project, search.find(project, query), reviewed)
        return [[verb.lemma for verb in each.parses[0].predicates] for each in chosen]

    assert lemmas("rained") == [["say", "rain"]]
    assert lemmas("lemma:rain|break") == [["break"], ["break"], ["rain"]]
    edit(project, "set_status", (3,), "accepted")
    assert lemmas("lemma:rain|break", reviewed=True) == [["rain"]]


def test_a_workbook_is_refused_with_the_way_out(project, tmp_path):
    with pytest.raises(InputError, match=r"as \.xlsx"):
        merging.plan(project, tmp_path / "roles.ods")


def test_commands(project, table, open_project, edit):
    def run(*arguments):
        return CliRunner().invoke(thetamap, list(map(str, arguments)))

    def ids(*options):
        lines = run("export", project.path, *options).stdout.splitlines()
        return [json.loads(line)["id"] for line in lines]

    path = table({(1, "role"): "Theme", (3, "role"): "Theme"})
    edit(project, "set_status", (1, 0), "accepted")
    assert (ids("--reviewed"), ids("--search", "ada")) == (["2"], ["1", "3"])
    before = list(read(project.path))
    assert "Would import 1 change;" in run("import", project.path, path, "--dry-run").stdout
    assert list(read(project.path)) == before
    result = run("import", project.path, path)
    assert (result.exit_code, "The window" in result.stdout) == (1, True)
    assert run("import", project.path, path, "--conflicts", "theirs").exit_code == 0
    assert ids("--search", "role:Theme") == ["1", "2"]
    theirs = open_project("theirs")
    edit(theirs, "set_status", (1, 0), "accepted")
    assert "Disagreements" in run("agreement", project.path, theirs.path).stdout
