"""What the window remembers between runs: one small JSON file in the user's data folder."""

from contextlib import suppress
from pathlib import Path

import msgspec

from thetamap.core.errors import ThetamapError
from thetamap.core.files import replacing
from thetamap.core.project.storage import drafts
from thetamap.core.settings import Settings

VERSION = 1


class Visit(msgspec.Struct, frozen=True):
    """The project that holds a person's work on a corpus."""

    project: str
    fingerprint: str
    """Of the corpus when it was last read."""


class Preferences(msgspec.Struct, frozen=True):
    version: int = VERSION
    appearance: str = "system"
    model: str = ""
    use_ace: bool = False
    ace_grammar: str = ""
    ace_executable: str = "ace"
    ace_seconds: int = Settings.ace_seconds
    ace_megabytes: int = Settings.ace_megabytes
    readings: int = 10
    """Of a typed sentence."""
    corpus_readings: int = 0
    """Of a corpus's sentences; 0 for all that are stored, and one from a parser."""
    steps: int = 0
    """Of MCMC; 0 for exact inference."""
    seed: int = 0
    class_given: bool = False
    lines: bool = False
    folder: str = ""
    recent: tuple[str, ...] = ()
    visits: dict[str, Visit] = {}
    layout: dict[str, bytes] = {}

    def settings(self, typed: bool = False) -> Settings:
        return Settings(
            model=Path(self.model) if self.model else None,
            readings=self.readings if typed else self.corpus_readings or None,
            ace_grammar=Path(self.ace_grammar) if self.use_ace and self.ace_grammar else None,
            ace_executable=self.ace_executable or "ace",
            ace_seconds=self.ace_seconds,
            ace_megabytes=self.ace_megabytes,
            steps=self.steps or None,
            seed=self.seed,
            class_given=self.class_given,
        )


def load() -> Preferences:
    """The defaults, if the file is missing, damaged, or of another version."""
    with suppress(OSError, msgspec.DecodeError):
        stored = msgspec.json.decode(_path().read_bytes(), type=Preferences)
        if stored.version == VERSION:
            return stored
    return Preferences()


def update(**changes: object) -> None:
    """Change only these, since another window may have changed others."""
    changed = msgspec.structs.replace(load(), **changes)
    # A full disk must not stop the work that is merely being remembered.
    with suppress(OSError, ThetamapError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        with replacing(_path()) as scratch:
            scratch.write_bytes(msgspec.json.encode(changed))


def _path() -> Path:
    return drafts.folder().with_name("window.json")
