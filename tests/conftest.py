import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def exact_floats():
    """Training makes the processor round tiny floats to zero, which Hypothesis refuses."""
    yield
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora. Tests that need it are skipped without it."""
    folder = os.environ.get("THETAMAP_DATA")
    if not folder:
        pytest.skip("THETAMAP_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def cases():
    """Small inputs of the kinds that trip tools in this field."""
    return Path(__file__).parent / "cases"


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs ``thetamap`` in this process, and gives its exit status, output and messages."""
    from thetamap.core.cli import main

    def run(*words):
        monkeypatch.delenv("THETAMAP_DATA", raising=False)
        monkeypatch.setattr(sys, "argv", ["thetamap", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


class Outcome(NamedTuple):
    status: int
    output: str
    messages: str

    @property
    def records(self):
        assert self.status == 0, self.messages
        return [json.loads(line) for line in self.output.split("\n") if line]
