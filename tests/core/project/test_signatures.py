from datetime import UTC, datetime

from thetamap.core.project import Place, edits
from thetamap.core.project.sharing import exporting, merging
from thetamap.core.records import replace

ROLE = 0, 1, "role"


def decide(project, author, **signature):
    step = edits.set_label(project.sentence(0), Place(0, 0, 1), "role", "Theme")
    made = tuple(replace(each, **signature) for each in step.edits)
    project.apply(step._replace(edits=made, author=author))


def signatures(project):
    return project.signatures(0, project.sentence(0))


def test_a_decision_has_its_author_and_time_until_it_is_undone(project):
    decide(project, "Ana")
    author, time = signatures(project)[ROLE]
    assert author == "Ana"
    assert abs(datetime.now(UTC) - datetime.fromisoformat(time)).total_seconds() < 600
    project.undo()
    assert signatures(project) == {}


def test_importing_and_exporting_keep_the_author_and_time(open_project, tmp_path):
    ours, theirs = open_project(), open_project("theirs")
    decide(theirs, "Ben", time="2020-02-02T10:00:00+00:00")
    ours.apply(merging.plan(ours, theirs.path).step._replace(author="Ana"))
    ours.set_guidelines("Prefer Theme.")
    exporting.export(ours, tmp_path / "copy.thetamap")
    for each in (ours, open_project("copy")):
        assert signatures(each) == {ROLE: ("Ben", "2020-02-02T10:00:00+00:00")}
        assert each.guidelines == "Prefer Theme."


def test_a_file_that_names_nobody_gives_its_own_name(open_project, tmp_path):
    ours, theirs = open_project(), open_project("theirs")
    decide(theirs, "")
    exporting.export(theirs, tmp_path / "ben.jsonl")
    ours.apply(merging.plan(ours, tmp_path / "ben.jsonl").step._replace(author="Ana"))
    assert signatures(ours) == {ROLE: ("ben", "")}


def test_guidelines_can_be_undone(project):
    project.set_guidelines("One")
    project.set_guidelines("Two")
    project.undo()
    assert project.guidelines == "One"
    project.redo()
    assert project.guidelines == "Two"
