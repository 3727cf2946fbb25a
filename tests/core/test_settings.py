"""The settings are declared once, and mean the same to the command and the API."""

import pytest

import thetamap.core as thetamap
from thetamap.core.settings import SETTINGS, Settings


def test_the_command_has_an_option_for_each_setting_with_its_default(command, monkeypatch):
    from thetamap.core.pipeline import batches

    used = []
    monkeypatch.setattr(batches, "_batches", lambda _: iter(()))
    monkeypatch.setattr(batches.Engine, "check", lambda self: used.append(self.settings))
    command("label", "--text", "It rains.")
    assert used == [Settings()]
    words = command("label", "--help").output.split()
    assert all(each.flag in words for each in SETTINGS.values())


@pytest.mark.parametrize("name", [n for n, each in SETTINGS.items() if each.minimum is not None])
def test_a_value_below_the_range_is_refused(command, name):
    low = SETTINGS[name].minimum - 1
    assert command("label", "--text", "It rains.", SETTINGS[name].flag, low).status == 2
    with pytest.raises(thetamap.InputError, match=f"{name} must be at least"):
        thetamap.label_text("It rains.", **{name: low})
