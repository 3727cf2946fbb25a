"""What the window remembers between runs: one small JSON file in the user's data folder."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from thetamap.core.errors import ThetamapError
from thetamap.core.files import replacing
from thetamap.core.project.storage import drafts
from thetamap.core.settings import SETTINGS, Settings

VERSION = 2


class Visit(msgspec.Struct, frozen=True):
    """The project that holds a person's work on a corpus."""

    project: str
    fingerprint: str
    """Of the corpus when it was last read."""


class Preferences(msgspec.Struct, frozen=True):
    version: int = VERSION
    name: str = ""
    """What the person's decisions are signed with."""
    appearance: str = "system"
    labelling: Settings = Settings()
    use_ace: bool = False
    """ACE's settings are kept while the built-in parser is in use."""
    typed_readings: int = 10
    lines: bool = False
    folder: str = ""
    recent: tuple[str, ...] = ()
    visits: dict[str, Visit] = {}
    layout: dict[str, bytes] = {}

    def settings(self, typed: bool = False) -> Settings:
        """For a corpus, or for a typed sentence."""
        chosen = self.labelling if self.use_ace else replace(self.labelling, ace_grammar=None)
        return replace(chosen, readings=self.typed_readings) if typed else chosen


def load() -> Preferences:
    """The defaults, if the file is missing, damaged, or of a later version."""
    with suppress(OSError, msgspec.DecodeError, ThetamapError):
        stored = msgspec.json.decode(_path().read_bytes(), type=dict)
        if stored.get("version") == 1:
            stored = _from_version_1(stored)
        if stored.get("version") == VERSION:
            return msgspec.convert(stored, Preferences, dec_hook=lambda kind, text: kind(text))
    return Preferences()


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """It had the settings among the other keys, with 0 or "" for those that were not set."""
    flat = stored | {"readings": stored.get("corpus_readings")}
    labelling = {name: flat[name] for name in SETTINGS if flat.get(name)}
    typed = stored.get("readings", Preferences().typed_readings)
    return stored | {"version": 2, "labelling": labelling, "typed_readings": typed}


def update(**changes: object) -> None:
    """Change only these, since another window may have changed others."""
    changed = msgspec.structs.replace(load(), **changes)
    # A full disk must not stop the work that is merely being remembered.
    with suppress(OSError, ThetamapError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        with replacing(_path()) as scratch:
            scratch.write_bytes(msgspec.json.encode(changed, enc_hook=str))


def _path() -> Path:
    return drafts.folder().with_name("window.json")
