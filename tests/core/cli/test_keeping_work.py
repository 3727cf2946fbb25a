"""Slips that must not cost a linguist any work, as they are made at the command line."""

import csv
import shutil
from pathlib import Path

import pytest

import thetamap.core as thetamap
from thetamap import sample_data
from thetamap.core.files import resource
from thetamap.core.project import Place, Project, edits, search

GOLD = """\
d 0 0 The DT * - - (ARG1=Result*
d 0 1 window NN * - - *)
d 0 2 broke VBD * break break.01 (V=break-45.1*)
d 0 3 . . * - - *
"""
PROJECT = "p.thetamap"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def label(command):
    """Writes the lines to a file, and labels that into the project."""

    def label(*lines, name="a.txt", output=PROJECT):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("\n".join(lines))
        outcome = command("label", name, "--lines", "-o", output)
        assert outcome.status == 0, outcome.messages
        return outcome.messages

    return label


def edit(name, place, *arguments, path=PROJECT):
    with Project.open(path) as project:
        place = Place(*place)
        project.apply(getattr(edits, name)(project.sentence(place.sentence), place, *arguments))


def texts(path=PROJECT):
    return [each.text for each in thetamap.read(path)]


def decided(path=PROJECT):
    """Each decision as its sentence's document and position, its words and its value."""
    return [
        (each.document, each.position, edits.words(each, made.argument or made.verb), made.value)
        for each in thetamap.read(path)
        for made in edits.decisions(each)
    ]


def change(path, changes, drop=(), **dialect):
    """Change cells by the filler of their row, as in a spreadsheet."""
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for row in rows:
        row.update(changes.get(row["filler"], {}))
    with Path(path).open("w", newline="", **{"encoding": "utf-8"} | dialect) as stream:
        names = dict.fromkeys(name for row in rows for name in row if name not in drop)
        writer = csv.DictWriter(stream, list(names), extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(
    "words",
    [
        "train p.thetamap -o p.thetamap",
        "train gold.conll -o p.thetamap",
        "train ancora p.thetamap -o p.thetamap",
        "network give -o p.thetamap",
        "label gold.conll -o gold.conll",
        "label a.txt --annotation gold.conll -o gold.conll",
        "label . -o gold.conll",
        "label link.conll -o gold.conll",
        "export p.thetamap -o p.thetamap",
        "export p.thetamap -o other.thetamap",
        "export other.thetamap -o gold.conll",
    ],
)
def test_no_output_replaces_an_input_or_a_project(command, label, words):
    label("She left.")
    Path("gold.conll").write_text(GOLD)
    Path("link.conll").hardlink_to("gold.conll")
    command("label", "gold.conll", "-o", "other.thetamap")
    before = {each: each.read_bytes() for each in Path().iterdir()}
    outcome = command(*words.split())
    assert (outcome.status, "--force" in outcome.messages) == (1, True)
    assert {each: each.read_bytes() for each in Path().iterdir()} == before


def test_force_writes_over_it(command, label):
    Path("gold.conll").write_text(GOLD)
    assert command("label", "gold.conll", "-o", "gold.conll", "--force").status == 0
    assert "Result" not in Path("gold.conll").read_text()
    label("She left.")
    label("He came.", name="b.txt", output="b.thetamap")
    assert command("export", "b.thetamap", "-o", PROJECT, "--force").status == 0
    assert texts() == ["He came."]


def test_the_api_has_the_same_gate(label):
    label("She left.")
    Path("gold.conll").write_text(GOLD)
    with pytest.raises(thetamap.InputError, match="one of the inputs"):
        thetamap.write(thetamap.label_files("gold.conll"), "gold.conll")
    with pytest.raises(thetamap.InputError, match="a project"):
        thetamap.train(["gold.conll"], PROJECT)
    assert (Path("gold.conll").read_text(), texts()) == (GOLD, ["She left."])


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.conll", "t.mrs", "t.thetamap"])
def test_an_untouched_output_is_written_again(command, label, name):
    label("She left.")
    for role in ("Agent", "Source"):
        edit("set_label", (0, 0, 0), "role", role)
        assert command("export", PROJECT, "-o", name).status == 0
    assert command("import", PROJECT, name).output == "Imported 0 changes; 0 conflicts.\n"


@pytest.mark.parametrize(
    ("cells", "dialect"),
    [
        ({"role": "Theme"}, {}),
        ({"my notes": "ask Kim"}, {}),
        ({"comment": "café"}, {"encoding": "cp1252"}),
        ({"role": "Theme"}, {"encoding": "utf-16"}),
    ],
)
def test_an_edited_table_is_not_written_over(command, label, cells, dialect):
    label("She broke the vase.")
    command("export", PROJECT, "-o", "t.csv")
    change("t.csv", {"the vase": cells}, **dialect)
    before = Path("t.csv").read_bytes()
    cause = "columns of your own" if "my notes" in cells else "thetamap import"
    for words in ("export", PROJECT), ("label", "a.txt"):
        outcome = command(*words, "-o", "t.csv")
        assert (outcome.status, cause in outcome.messages) == (1, True)
    assert Path("t.csv").read_bytes() == before


def test_a_table_may_be_written_over_for_as_long_as_its_import_stands(command, label):
    label("She broke the vase.")
    command("export", PROJECT, "-o", "t.csv")
    change("t.csv", {"the vase": {"role": "Theme"}})
    assert command("import", PROJECT, "t.csv").status == 0
    with Project.open(PROJECT) as project:
        project.undo()
        assert command("export", PROJECT, "-o", "t.csv").status == 1
        project.redo()
    edit("set_label", (0, 0, 1), "role", "Result")
    assert command("export", PROJECT, "-o", "t.csv").status == 0


def test_labelling_into_a_project_replaces_only_the_documents_given(command, label):
    label("She left.", "He came.")
    label("It rained.", name="b.txt")
    for text in ("We sang.", "We danced.", "We sang."):
        assert command("label", "--text", text, "-o", PROJECT).status == 0
    everything = ["She left.", "He came.", "It rained.", "We sang.", "We danced."]
    assert texts() == everything
    assert "Removed 1 sentence" in label("He came.", "Dawn broke.")
    assert texts() == ["He came.", "Dawn broke.", *everything[2:]]
    with Project.open(PROJECT) as project:
        project.undo()
    assert texts() == everything


def test_a_namesake_in_another_folder_is_another_document(label):
    label("She left.", "He came.", name="one/text.txt")
    for _ in range(2):
        label("It rained.", name="two/text.txt")
    assert texts() == ["She left.", "He came.", "It rained."]


def test_labelling_part_of_an_export_into_its_project_removes_nothing(command, label):
    label("She left.", "He came.", "It rained.")
    command("export", PROJECT, "--search", "lemma:leave", "-o", "part.jsonl")
    assert command("label", "part.jsonl", "-o", PROJECT).status == 0
    assert texts() == ["She left.", "He came.", "It rained."]


def test_a_text_and_its_own_export_displace_nothing(command, label):
    label("She left.", "He came.", output="a.jsonl")
    for _ in range(2):
        outcome = command("label", "a.txt", "a.jsonl", "-o", PROJECT)
        assert ("Wrote 4 sentences" in outcome.messages, len(texts())) == (True, 4)


def test_an_edit_follows_the_second_of_two_equal_sentences(label):
    label("He left.", "It rained.", "He left.")
    edit("set_status", (2, 0), "flagged")
    label("Dawn broke.", "We sang.", "He left.", "It rained.", "He left.")
    assert decided() == [("a.txt", 4, "left", "flagged")]


def test_edits_follow_a_mended_typo(label):
    label("Teh boy broke the vase with a hamer.")
    edit("set_label", (0, 0, 1), "role", "Theme")
    edit("set_label", (0, 0, 2), "role", "Result")
    messages = label("The small boy broke the vase with a hammer.")
    assert (len(texts()), "could not follow" in messages) == (1, False)
    assert decided() == [("a.txt", 0, "the vase", "Theme"), ("a.txt", 0, "with a hammer", "Result")]


def test_an_edit_that_cannot_follow_is_kept_and_reported_and_comes_back(label):
    label("The boy broke the vase with a hammer.", "He left.")
    edit("set_label", (0, 0, 1), "role", "Theme")
    edit("set_label", (0, 0, 2), "role", "Result")
    edit("comment", (1, 0), "why?")
    before = decided()
    messages = label("The boy broke the vase with a stick.")
    assert messages.count("could not follow") == 2
    assert decided() == [
        ("a.txt", 0, "the vase", "Theme"),
        ("a.txt (earlier)", 0, "with a hammer", "Result"),
        ("a.txt (earlier)", 1, "left", "why?"),
    ]
    label("The boy broke the vase with a stick.", "He left.")
    assert ("a.txt", 1, "left", "why?") in decided()
    with Project.open(PROJECT) as project:
        assert all([project.undo(), project.undo()])
    assert decided() == before


def test_an_edit_that_was_begun_before_a_relabelling_stays_with_its_sentence(label):
    label("He left.", "It rained.", "He left.", "We sang.")
    with Project.open(PROJECT) as project:
        steps = [edits.comment(project.sentence(n), Place(n, 0), str(n)) for n in (2, 3)]
        label("Dawn broke.", "She came.", "He left.", "It rained.", "He left.")
        for step in steps:
            project.apply(step)
    assert decided() == [("a.txt", 4, "left", "2"), ("a.txt (earlier)", 3, "sang", "3")]


@pytest.mark.parametrize("drop", [(), ("text",)])
def test_a_row_whose_sentence_has_gone_is_unusable(command, label, drop):
    label("She broke the vase.")
    command("export", PROJECT, "-o", "t.csv")
    change("t.csv", {"the vase": {"role": "Theme"}, "She": {"role": "Cause"}}, drop)
    label("She broke the news gently.")
    outcome = command("import", PROJECT, "t.csv")
    assert (outcome.status, outcome.messages.count("is not in this project")) == (1, 2)
    assert decided() == []


@pytest.mark.parametrize("project", [PROJECT, "fresh.thetamap"])
def test_rows_follow_their_sentences_to_new_places_and_wordings(command, label, project):
    label("He left.", "Teh boy broke the vase with a hamer.", "He left.")
    edit("set_status", (2, 0), "flagged")
    command("export", PROJECT, "-o", "t.csv")
    edit("set_status", (2, 0), "new")
    change("t.csv", {"with a hamer": {"role": "Result"}})
    lines = "We sang.", "Dawn broke.", "He left.", "The old boy broke the vase with a hammer."
    label(*lines, "He left.", output=project)
    assert command("import", project, "t.csv", "--conflicts", "theirs").status == 0
    assert decided(project) == [
        *(("a.txt", 3, "with a hammer", "Result"), ("a.txt", 4, "left", "flagged"))
    ]


def test_a_changed_class_gives_one_answer_everywhere(command, label):
    label("She frightened the cat.", "The storm frightened the horses.")
    for way in ("import", "edit"):
        value = {"import": "admire-31.2", "edit": "hit-18.1"}[way]
        if way == "import":
            command("export", PROJECT, "-o", "t.csv")
            change("t.csv", {"She": {"class": value}})
            command("import", PROJECT, "t.csv")
        else:
            edit("set_label", (0, 0), "class", value)
        read = list(thetamap.read(PROJECT))
        role = read[0].parses[0].predicates[0].arguments[0].role.value
        assert role != "Stimulus"
        found = command("export", PROJECT, "--search", f"role:{role} slot:ARG1").records
        assert found[0] == command("export", PROJECT).records[0]
        assert found[0]["parses"][0]["predicates"][0]["arguments"][0]["role"] == role
        with Project.open(PROJECT) as project:
            assert Place(0, 0, 0) in search.find(project, f"role:{role}")
            assert list(project.sentences()) == read == list(thetamap.read(PROJECT))


def test_roles_follow_a_class_that_is_changed_and_accepted_in_one_table(command, label):
    label("She frightened the cat.")
    command("export", PROJECT, "-o", "t.csv")
    change("t.csv", {"She": {"class": "admire-31.2", "status": "accepted"}})
    assert command("import", PROJECT, "t.csv").status == 0
    (verb,) = next(thetamap.read(PROJECT)).parses[0].predicates
    assert [each.role.user for each in verb.arguments] == ["Experiencer", "Stimulus"]


def test_accepting_in_a_table_takes_what_the_table_showed(command, label):
    label("She frightened the cat.")
    command("export", PROJECT, "-o", "t.csv")
    edit("set_label", (0, 0), "class", "admire-31.2")
    change("t.csv", {"She": {"status": "accepted"}})
    command("import", PROJECT, "t.csv")
    (verb,) = next(thetamap.read(PROJECT)).parses[0].predicates
    assert [each.role.user for each in verb.arguments] == ["Stimulus", "Experiencer"]


def test_a_colleagues_left_out_sentence_is_taken_with_its_edits(command, label):
    label("She left.", "He came.")
    shutil.copy(PROJECT, "theirs.thetamap")
    edit("comment", (0, 0), "odd", path="theirs.thetamap")
    with Project.open("theirs.thetamap") as theirs:
        theirs.apply(edits.leave_out(theirs.sentence(0)))
    outputs = [command("import", PROJECT, "theirs.thetamap").output for _ in range(2)]
    assert ("2 changes" in outputs[0], "0 changes" in outputs[1], texts()) == (
        *(True, True, ["He came."]),
    )


def test_a_persons_labels_in_conll_columns_are_taken(command, label):
    label("The window broke.")
    marked = GOLD.replace("Result", "Result:user").replace("break-45.1", "23.2:user")
    Path("theirs.conll").write_text(marked)
    assert command("import", PROJECT, "theirs.conll").status == 0
    assert decided() == [("a.txt", 0, "broke", "split-23.2"), ("a.txt", 0, "The window", "Result")]


@pytest.mark.parametrize("drop", [("exported",), ("exported", "role_probability")])
def test_old_suggestions_in_a_table_without_its_exported_column_are_not_taken(command, label, drop):
    label("She frightened the cat.", "He left the room.")
    command("export", PROJECT, "-o", "t.csv")
    edit("set_label", (0, 0), "class", "admire-31.2")
    change("t.csv", {"the room": {"propbank": "ARG4"}}, drop)
    outcome = command("import", PROJECT, "t.csv")
    assert (outcome.status, "“exported”" in outcome.messages) == (1, True)
    assert decided() == [
        ("a.txt", 0, "frightened", "admire-31.2"),
        ("a.txt", 1, "the room", "ARG4"),
    ]


def test_a_missing_model_is_never_replaced_in_silence(command, label):
    Path("a.txt").write_text("She frightened the cat.")
    shutil.copy(resource("english.model"), "mine.model")
    command("label", "a.txt", "--model", "mine.model", "-o", PROJECT)
    command("export", PROJECT, "-o", "t.csv")
    Path("mine.model").rename("moved.model")
    outcome = command("import", PROJECT, "t.csv")
    assert (outcome.status, "mine.model is missing" in outcome.messages) == (1, True)
    edit("set_label", (0, 0), "class", "admire-31.2")

    def subject(outcome):
        return outcome.records[0]["parses"][0]["predicates"][0]["arguments"][0]["role"]

    outcome = command("export", PROJECT, "--search", "role:Stimulus")
    assert (subject(outcome), "mine.model is missing" in outcome.messages) == ("Stimulus", True)
    assert "has taken the place of" in command("label", PROJECT, "-o", PROJECT).messages
    assert subject(command("export", PROJECT)) == "Experiencer"


@pytest.mark.parametrize("name", ["roles.csv", "roles.jsonl", "roles.conll", "roles.mrs"])
def test_an_output_is_not_read_back_from_its_folder_and_what_is_skipped_is_named(command, name):
    for file in ("licensed-drivers.txt", "LICENSE.txt", "photo.png"):
        Path(file).write_text("They drive.")
    for output in (name, name, "other.jsonl"):
        outcome = command("label", ".", "-o", output)
        assert "Wrote 1 sentence " in outcome.messages
    assert all(each in outcome.messages for each in ("LICENSE.txt", "photo.png", name))


def test_an_export_with_decisions_counts_as_an_input_of_its_folder(command, label):
    label("She left.")
    edit("set_label", (0, 0, 0), "role", "Source")
    command("export", PROJECT, "-o", "corrected.jsonl")
    assert command("label", ".", "-o", "corrected.jsonl").status == 1


def test_if_every_sentence_fails_so_does_the_command(command):
    lines = sample_data.PATHS[1].read_text("utf-8").split("\n\n")[0].replace("\t0\t", "\t99\t")
    Path("broken.conllu").write_text(lines, "utf-8")
    assert command("label", "broken.conllu", "-o", "out.conllu").status == 1
    assert "# error = " in Path("out.conllu").read_text("utf-8")
