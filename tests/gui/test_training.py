import multiprocessing

import pytest
from PySide6.QtWidgets import QMessageBox

from thetamap import sample_data
from thetamap.core.records import Label


def train(user, output, **choices):
    user.command("train")
    dialog = user.dialog
    for name, value in choices.items():
        getattr(dialog, name).setCurrentIndex(getattr(dialog, name).findData(value))
    dialog.output.edit.setText(str(output))
    return dialog


def finish(user):
    user.confirm()
    user.wait(lambda: user.dialog.ok.isEnabled())


def subject_role(user, number) -> Label:
    return user.state.project.sentence(number).parses[0].predicates[0].arguments[0].role


@pytest.mark.parametrize("model", ["default", "ML"])
def test_a_model_is_trained_from_the_project_and_used(user, tmp_path, model):
    user.enter("R", "instrument")
    user.press(*"AAAAA")
    train(user, tmp_path / "own.model", model=model).inference["steps"].setValue(300)
    finish(user)
    assert user.dialog.windowTitle() == "The model is trained"
    user.confirm()
    settings = user.state.project.engine.settings
    assert (settings.model, settings.steps) == (tmp_path / "own.model", 300)
    assert subject_role(user, 0).user == "Instrument"
    assert user.panes.explanation.network.inference.network.name == "break"


def test_a_spanish_model_is_trained_from_a_corrected_project(start, tmp_path):
    user = start().open(sample_data.PATHS[1])
    user.press(*["Shift+A"] * len(user.state.project))
    train(user, tmp_path / "own.model", language=False, learner="memory", extend=False)
    finish(user)
    assert dict(user.dialog.table.texts())["Sentences"] == str(len(user.state.project))
    user.confirm()
    assert user.state.project.engine.settings.model == tmp_path / "own.model"
    assert not user.banner


def test_a_failure_is_told_in_the_dialog_which_keeps_its_options(
    user, corpus, tmp_path, monkeypatch
):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)
    dialog = train(user, corpus, model="SEM")
    user.confirm()
    assert "Choose a corpus" in dialog.problem.text()
    dialog.corpora.edit.setText(str(corpus))
    user.confirm()
    assert "Choose another name" in dialog.problem.text()
    dialog.output.edit.setText(str(tmp_path / "own.model"))
    finish(user)
    assert "nothing to learn from" in dialog.problem.text()
    assert dialog.model.currentData() == "SEM"


def test_cancelling_leaves_no_process_and_no_file(user, tmp_path):
    user.press("A")
    (tmp_path / "models").mkdir()
    dialog = train(user, tmp_path / "models" / "own.model", extend=False)
    others = set(multiprocessing.active_children())  # Such as joblib's idle workers.
    user.confirm()
    user.wait(lambda: bool(set(multiprocessing.active_children()) - others))
    user.press("Ctrl+N")
    assert not dialog.ok.isEnabled()  # Training goes on, whatever is opened.
    dialog.workers.cancel()
    user.wait(dialog.ok.isEnabled)
    assert set(multiprocessing.active_children()) <= others
    assert not list((tmp_path / "models").iterdir())
