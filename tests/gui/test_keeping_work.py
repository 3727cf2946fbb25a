"""Slips that must not cost a linguist any work, as they are made in the window."""

import shutil
import threading

import pytest
from PySide6.QtWidgets import QInputDialog, QMessageBox

from thetamap.core.files import resource
from thetamap.core.pipeline.engine import Engine
from thetamap.core.project import read

ANNOTATION = """\
d 0 0 The DT * - - (ARG1=Result*
d 0 1 window NN * - - *)
d 0 2 broke VBD * break break.01 (V=break-45.1*)
"""


@pytest.fixture
def slowly(monkeypatch):
    """Holds the labelling up after its first batches, until the event is set or it is cancelled."""
    go_on, label = threading.Event(), Engine.label

    def held_up(self, sentences):
        while sentences[0].position > 3 and not go_on.wait(0.01):
            self._waiting()
        return label(self, sentences)

    monkeypatch.setattr(Engine, "label", held_up)
    return go_on


@pytest.fixture
def long_corpus(corpus):
    corpus.write_text(corpus.read_text("utf-8") * 8, "utf-8")
    return corpus


def half_open(user, corpus):
    user.window.documents.open([corpus])
    user.qtbot.waitUntil(
        lambda: bool(user.state.verb) and len(user.state.project) == 5, timeout=60_000
    )


def test_reading_a_changed_corpus_again_keeps_the_rest_and_can_be_undone(start, tmp_path):
    a, b, gold = (tmp_path / name for name in ("a.txt", "b.txt", "gold.conll"))
    for path, text in (a, "The window broke. He left."), (b, "It rained."), (gold, ANNOTATION):
        path.write_text(text)
    user = start().open(a)
    user.will_pick(b)
    user.command("add")
    user.window.documents.import_annotation([gold])
    user.wait()
    user.will_pick(tmp_path / "p.thetamap")
    user.command("save_as")
    user.window.close()
    a.write_text("We sang. The window broke.")
    user = start().open(a)
    user.window.banner.offer.click()
    user.wait()
    assert [e.text for e in user.state.project.sentences()] == [
        *("We sang.", "The window broke.", "It rained.")
    ]
    assert ("Removed 1 sentence" in user.banner, user.state.number) == (True, 1)
    assert user.state.verb.arguments[0].role.gold == "Result"
    user.press("Ctrl+Z")
    assert (user.state.number, user.state.project.sentence(1).text) == (0, "He left.")


def test_a_comment_stays_with_its_sentence_while_a_command_relabels(start, command, tmp_path):
    text, path = tmp_path / "a.txt", tmp_path / "p.thetamap"
    text.write_text("He left. It rained. He left.")
    command("label", text, "-o", path)
    user = start().open(path)
    user.press("J", "J", "M")
    text.write_text("We sang. She came. He left. It rained. He left.")
    command("label", text, "-o", path)
    user.wait(lambda: user.state.number == 4)
    dialog = user.window.findChild(QInputDialog)
    dialog.setTextValue("the second")
    dialog.accept()
    assert [e.parses[0].predicates[0].comment for e in read(path)] == [*[""] * 4, "the second"]


def test_loading_goes_on_when_work_is_offered_at_the_next_start(start, long_corpus, slowly):
    user = start()
    half_open(user, long_corpus)
    user.window.commands["flag"].trigger()
    user.window.close()
    slowly.set()
    user = start()
    user.command("open_sample")
    user.window.banner.offer.click()
    user.wait()
    assert [row.id for row in user.state.project.rows(0, 99)] == list(map(str, range(1, 41)))
    assert user.state.verb.status == "flagged"


def test_saving_during_loading_completes_though_the_window_closes(
    start, command, long_corpus, slowly, tmp_path
):
    user, path = start(), tmp_path / "p.thetamap"
    half_open(user, long_corpus)
    user.will_pick(path)
    user.window.commands["save_as"].trigger()
    user.window.close()
    assert "has only part of clauses.ace" in command("export", path).messages
    slowly.set()
    assert len(start().open(long_corpus).state.project) == len(list(read(path))) == 40


def test_a_cancelled_load_says_so_and_can_go_on(start, long_corpus, slowly):
    user = start()
    half_open(user, long_corpus)
    user.state.workers.cancel()
    user.wait()
    assert "Only part" in user.banner
    slowly.set()
    user.window.banner.offer.click()
    user.wait()
    assert len(user.state.project) == 40


def test_a_cancelled_relabelling_changes_nothing(start, long_corpus, slowly):
    slowly.set()
    user = start().open(long_corpus)
    before = list(user.state.project.sentences())
    slowly.clear()
    user.window.commands["reparse"].trigger()
    user.qtbot.waitUntil(user.window.status.progress.isVisible)
    user.state.workers.cancel()
    user.wait()
    assert (list(user.state.project.sentences()), user.state.project.undo_text) == (before, None)


def test_the_other_window_follows_a_save_as(start, user, tmp_path):
    draft, path = user.state.project.path, tmp_path / "p.thetamap"
    other = start().open(draft)
    user.will_pick(path)
    user.command("save_as")
    other.press("F")
    assert next(read(path)).parses[0].predicates[0].status == "flagged"
    other.wait(lambda: other.window.windowTitle().startswith("p "))
    other.window.close()
    assert not list(draft.parent.iterdir())


def test_the_user_is_asked_about_a_model_that_has_moved(start, command, corpus, tmp_path):
    model, path = tmp_path / "mine.model", tmp_path / "p.thetamap"
    shutil.copy(resource("english.model"), model)
    command("label", corpus, "--model", model, "-o", path)
    moved = model.rename(tmp_path / "moved.model")
    user = start().open(path)
    assert "mine.model" in user.banner
    user.press("Esc", "F")
    user.enter("R", "pivot")  # With no model to rank them, all roles are offered.
    assert ("mine.model" in user.banner, user.state.argument.role.user) == (True, "Pivot")
    user.window.banner.offer.click()
    user.dialog.model.edit.setText(str(moved))
    user.confirm()
    assert (user.window.status.model.text(), user.state.verb.status) == ("moved.model", "flagged")
    user.press("Z")
    assert "mine.model" in user.banner
    assert user.window.status.model.text() == "mine.model (missing)"


@pytest.mark.parametrize("answer", ["Yes", "No"])
def test_the_window_asks_before_it_writes_over_an_edited_table(user, monkeypatch, tmp_path, answer):
    asked, path = [], tmp_path / "t.csv"

    def question(parent, title, text, *buttons):
        asked.append(text)
        return getattr(QMessageBox.StandardButton, answer)

    monkeypatch.setattr(QMessageBox, "question", question)
    user.export(path)
    user.export(path)
    path.write_text(path.read_text("utf-8").replace(",new,,", ",new,mine,", 1), "utf-8")
    user.export(path)
    assert ["has edits" in each for each in asked] == [True]
    assert ("mine" in path.read_text("utf-8")) == (answer == "No")
