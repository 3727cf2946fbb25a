import csv
import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from thetamap import sample_data
from thetamap.core.project import edits


def test_open_select_correct_undo_redo_reopen_export(start, corpus, tmp_path):
    user = start()
    user.will_pick(corpus)
    user.press("Ctrl+O")
    assert len(user.panes.sidebar.table.rows) == 5

    user.click_row(user.panes.sidebar.table, 2, 1)
    user.click_word("rain")
    assert user.state.argument.role.value == "Stimulus"

    user.enter("R", "topic")
    assert user.state.argument.role.user == "Topic"
    assert "Topic" in user.panes.alignment.table.texts()[2]

    user.press("Ctrl+Z")
    role = user.state.argument.role
    assert (role.value, role.source) == ("Stimulus", "model")
    user.press("Ctrl+Shift+Z")
    assert user.state.argument.role.value == "Topic"

    user.will_pick(tmp_path / "work")
    user.press("Ctrl+S")
    user.window.close()
    user = start().open(tmp_path / "work.thetamap")
    assert user.state.number == 2  # Where the work stopped.
    user.press("K")
    user.export(tmp_path / "out.jsonl")
    user.export(tmp_path / "out.csv")

    records = [
        json.loads(line) for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    ]
    argument = records[2]["parses"][0]["predicates"][0]["arguments"][1]
    assert (argument["role"], argument["role_source"]) == ("Topic", "user")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as table:
        mine = [row["role"] for row in csv.DictReader(table) if row["role_source"] == "user"]
    assert mine == ["Topic"]

    user.press("Ctrl+Z")  # The history has outlived the window, and leads back to the sentence.
    assert user.state.number == 2
    assert user.state.verb.arguments[1].role.user is None


def test_choices_are_ranked_with_the_class_s_own_roles_first(user):
    user.press("J", "J", "S", "R")
    names = [row[1] for row in user.focus.parent().table.texts()]
    assert names[0] == "Experiencer"
    assert set(names[1 : names.index("none")]) == {"Stimulus", "Attribute"}
    user.press("2")
    assert user.state.argument.role.user == names[1]


def test_a_label_is_changed_in_place_and_can_be_withdrawn(user):
    user.press("Down", "Left", "Return")
    user.type("arg3")
    user.press("Return")
    assert user.state.argument.propbank.user == "ARG3"
    user.enter("P", "withdraw")
    assert user.state.argument.propbank.source == "model"


def test_a_new_class_brings_its_roles(user):
    user.enter("C", "wish-62")
    assert {each.role.value for each in user.state.verb.arguments} <= {"Experiencer", "Theme", None}


def test_escape_leaves_a_label_alone(user):
    user.press("C", "Down", "Esc")
    assert user.state.project.undo_text is None


def test_accept_goes_to_the_next_and_undo_comes_back(user):
    user.press("A", "A")
    assert user.state.number == 2
    assert [row.status for row in user.state.project.rows(0, 3)] == ["accepted", "accepted", "new"]
    user.press("Z")
    assert (user.state.number, user.state.verb.status) == (1, "new")


def test_an_argument_is_added_from_words_removed_and_restored(user):
    user.press("W", "End", "Left", "N")
    user.type("time")
    user.press("Return")
    added = user.state.argument
    assert (user.state.passage.words(added.head), added.role.user) == ("today", "Time")

    user.click_word("vase")
    user.press("Del")
    assert "_vase_n_1" not in [each.filler for each in user.state.verb.arguments]
    table = user.panes.alignment.table
    user.click_row(table, [row[-1] for row in table.texts()].index("removed"))
    user.press("Return")
    assert user.state.argument.filler == "_vase_n_1"


def test_an_argument_is_added_from_an_ep(user):
    user.click_row(user.panes.structure.table, 5, 1)
    user.press("N", "Esc")
    assert user.state.argument.filler == "_today_n_1"


def test_words_added_to_a_spanish_verb_are_exported_with_their_role(start, tmp_path):
    user = start().open(sample_data.PATHS[1])
    user.click_word("el")
    user.press("N")  # The article is no argument, but any word may be made one.
    user.type("ins")
    user.press("Return")
    user.export(tmp_path / "out.conllu")
    lines = (tmp_path / "out.conllu").read_text("utf-8").splitlines()
    assert [line.split("\t")[1] for line in lines if "ins" in line.split("\t")[-1]] == ["el"]


def test_dragging_selects_words(user):
    view = user.panes.sentence
    first, last = (view.text.words[at].area.center().toPoint() for at in (3, 5))
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=first)
    QTest.mouseMove(view.viewport(), last)
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=last)
    assert user.state.passage.words(user.state.selection.words) == "the vase today"


def test_flag_comment_and_not_a_predicate(user):
    user.press("F")
    user.enter("M", "check <b>this</b>")
    assert (user.state.verb.status, user.state.verb.comment) == ("flagged", "check <b>this</b>")
    assert "check <b>this</b>" in user.panes.alignment.detail.text
    user.press("X")
    assert len(user.panes.alignment.table.rows) == 1
    user.press("X")
    assert len(user.panes.alignment.table.rows) == 3


def test_a_correction_refreshes_the_verb_s_other_sentences(user):
    def opinion():
        label = user.state.project.sentence(4).parses[0].predicates[0].verb_class
        return label.model, label.probability

    before = opinion()
    user.enter("C", "hurt-40.8.3")
    assert opinion() != before


def test_a_correction_reaches_every_reading(start, cases):
    user = start().open(cases / "ace-output.txt")
    user.enter("C", "wish-62")

    def roles(reading):
        verb = user.state.passage.sentence.parses[reading].predicates[0]
        return {each.role.value for each in verb.arguments}

    assert roles(0) <= {"Experiencer", "Theme", None}
    user.wait(lambda: user.state.passage.sentence == user.state.project.sentence(0))
    assert roles(1) <= {"Experiencer", "Theme", None}


def test_the_queue_asks_about_one_label_at_a_time_least_certain_first(user):
    def decided():
        return [
            (each.field, each.position)
            for sentence in user.state.project.sentences()
            for each in edits.decisions(sentence)
        ]

    user.press("Q")
    place, layer = user.window.results.questions[0]
    label = edits.label_of(user.state.verb, user.state.argument, layer)
    assert label.probability == min(row.certainty for row in user.state.project.rows(0, 5))
    assert (user.state.place, user.panes.alignment.layer) == (place, layer)
    user.press("A")
    assert decided() == [(layer, place.sentence)]

    number = user.state.number
    user.press("Shift+A")
    assert user.state.project.rows_of([number])[0].status == "accepted"
    user.wait(lambda: all(each.sentence != number for each in user.window.results.places[3:]))


def test_a_data_set_is_built_from_typed_sentences(start, tmp_path):
    user = start()
    user.press("Ctrl+N")
    user.enter("T", "Ada opened the gate. The gtae opened.")
    user.press("J", "Shift+Del", "T", "Up")
    assert user.window.typing.text() == "The gtae opened."
    user.window.typing.setText("The gate opened.")
    user.press("Return")
    user.export(tmp_path / "out.jsonl")
    lines = (tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["text"] for line in lines] == [
        "Ada opened the gate.",
        "The gate opened.",
    ]


def test_a_bulk_edit_is_previewed_and_is_one_undo_step(user):
    def roles():
        verbs = (each.parses[0].predicates[0] for each in user.state.project.sentences())
        return [verb.arguments[1].role.user for verb in verbs]

    user.enter("Ctrl+F", "lemma:break slot:ARG2")
    assert [row[2].split(" today")[0] for row in user.panes.sidebar.table.texts()] == [
        "the vase",
        "the window",
        "the plate",
    ]
    user.press("Ctrl+B")
    user.type("result")
    user.wait(user.dialog.ok.isEnabled)
    assert [row[-1] for row in user.dialog.table.texts()] == ["Result"] * 3
    assert roles() == [None] * 5
    user.confirm()
    assert roles() == ["Result", "Result", None, None, "Result"]
    user.press("Ctrl+Z")
    assert roles() == [None] * 5


def test_a_bulk_edit_refuses_a_label_that_does_not_exist(user):
    user.enter("Ctrl+F", "slot:ARG2")
    user.press("Ctrl+B")
    user.type("Patinet")
    user.wait(lambda: "Patinet" in user.dialog.table.hint)
    assert not user.dialog.ok.isEnabled()


def test_a_bad_search_says_why(user):
    user.enter("Ctrl+F", "p<much")
    assert "much" in user.panes.sidebar.table.hint


def test_letters_in_a_text_box_are_not_commands(user):
    user.press("Ctrl+F")
    user.type("axf")
    assert user.panes.sidebar.query.text() == "axf"
    assert user.state.project.undo_text is None
