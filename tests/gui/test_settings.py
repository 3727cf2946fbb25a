import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from thetamap.core.files import resource
from thetamap.core.settings import SETTINGS, Settings
from thetamap.gui.state import preferences


def test_settings_are_checked_kept_and_applied(user, tmp_path):
    user.command("settings")
    user.dialog.use_ace.setCurrentIndex(1)
    user.dialog.activateWindow()
    user.wait(user.dialog.isActiveWindow)
    user.press("Alt+G")
    user.type(str(tmp_path / "erg.dat"))
    user.confirm()
    assert "erg.dat" in user.dialog.problem.text()
    user.dialog.use_ace.setCurrentIndex(0)
    user.dialog.fields["steps"].setValue(200)
    user.confirm()
    assert preferences.load().labelling.steps == 200
    user.window.banner.offer.click()
    user.wait()
    assert user.state.project.engine.settings.steps == 200


@pytest.mark.skipif(os.name == "nt", reason="ACE does not run on Windows")
def test_ace_is_chosen_in_the_settings_and_named_over_its_readings(user, cases, tmp_path):
    stand_in, ace = cases.parent / "core" / "parsing" / "stand_in_ace.py", tmp_path / "ace"
    ace.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "{stand_in}" "$@"\n')
    ace.chmod(0o755)
    (tmp_path / "erg.dat").write_text("grammar")
    user.command("settings")
    user.dialog.use_ace.setCurrentIndex(1)
    user.dialog.fields["ace_grammar"].edit.setText(str(tmp_path / "erg.dat"))
    user.dialog.fields["ace_executable"].edit.setText(str(ace))
    user.confirm()
    user.enter("T", "Parsers die")
    assert "ACE" in user.banner
    user.window.typing.clear()
    user.enter("Ctrl+L", "Kim Sandy")
    assert "ACE" in user.panes.heading.origin.text
    assert len(user.state.passage.sentence.parses) == 3
    user.window.typing.setText("Parsers hang")
    user.window.typing.submit()
    user.window.close()  # It would wait for a minute, if ACE were not stopped.
    assert user.state.project is None


def test_every_setting_is_in_the_dialog_and_comes_back_from_the_file(start, tmp_path):
    user, model = start(), shutil.copy(resource("english.model"), tmp_path / "own.model")
    user.command("settings")
    fields = user.dialog.fields
    assert [name for name, field in fields.items() if field.isVisible()] == list(SETTINGS)
    user.confirm()
    assert preferences.load().labelling == Settings()
    user.command("settings")
    user.dialog.fields["rerank"].click()
    user.dialog.fields["parser"].edit.setText(str(model))
    user.confirm()
    assert preferences.load().settings(typed=True) == Settings(
        rerank=True, parser=model, readings=10
    )


def test_a_file_of_version_1_opens_whole(start, tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(Path(__file__).with_name("window-version-1.json"), tmp_path / "home/window.json")
    settings = Settings(
        model="/home/ada/my.model",
        readings=3,
        class_given=True,
        steps=2000,
        seed=7,
        ace_grammar="/home/ada/erg.dat",
        ace_executable="/opt/ace/ace",
        ace_seconds=20,
        ace_megabytes=4000,
    )
    for _ in ("as version 1", "as closing the window has written it"):
        stored = preferences.load()
        assert stored.settings() == settings
        assert stored.settings(typed=True) == replace(settings, readings=5)
        assert (stored.appearance, stored.lines, stored.folder) == ("dark", True, "/home/ada")
        assert stored.recent == ("/home/ada/a.thetamap", "/home/ada/wsj20")
        visit = preferences.Visit("/home/ada/a.thetamap", "0f3a")
        assert stored.visits == {'["/home/ada/wsj20"]': visit}
        user = start()
        assert user.panes.alignment.width() > 5 * user.panes.structure.width()
        user.window.close()


def test_version_1_s_zeros_and_blanks_are_settings_that_are_not_set(start, tmp_path):
    (tmp_path / "home").mkdir()
    stored = '{"version":1,"model":"","ace_grammar":"","corpus_readings":0,"readings":10,"steps":0}'
    (tmp_path / "home/window.json").write_text(stored)
    preferences.update(lines=True)
    assert preferences.load() == preferences.Preferences(lines=True)
