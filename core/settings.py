"""What a user can set about labelling, declared once.

The command's options, the API's keywords and the window's preferences all come from `SETTINGS`.

>>> SETTINGS["ace_seconds"].flag, SETTINGS["ace_seconds"].default
('--ace-seconds', 60)
"""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from thetamap.core.errors import InputError


class Setting(NamedTuple):
    name: str
    kind: type
    """Path, int, str or bool."""
    default: Any
    flag: str
    title: str
    """Its name in a dialog, and in messages."""
    help: str
    minimum: int | None = None
    unset: str = ""
    """What it means to give none, where the default is None."""
    placeholder: str | None = None
    """What stands for its value in the command's help."""


def _declare(kind: type, default: Any, title: str, help: str, **more: Any) -> Any:
    return field(default=default, metadata={"kind": kind, "title": title, "help": help, **more})


@dataclass(frozen=True)
class Settings:
    model: Path | None = _declare(
        Path,
        None,
        "Model",
        "A model of your own, from thetamap train.",
        unset="The models that come with thetamap",
    )
    readings: int | None = _declare(
        int,
        None,
        "Readings",
        "At most N readings. By default: all that are stored, or one from the parser.",
        minimum=1,
        unset="All stored, or one if parsed",
    )
    rerank: bool = _declare(
        bool, False, "Rerank the readings", "Let the verbs' networks reorder the readings."
    )
    class_given: bool = _declare(bool, False, "Class given", "Take annotated classes as observed.")
    steps: int | None = _declare(
        int,
        None,
        "MCMC steps",
        "Infer by N steps of MCMC, not exactly.",
        minimum=1,
        unset="None: exact inference",
    )
    seed: int = _declare(int, 0, "MCMC seed", "For MCMC.", minimum=0)
    parser: Path | None = _declare(
        Path,
        None,
        "Parser model",
        "A model from thetamap train parser.",
        unset="The parser that comes with thetamap",
    )
    ace_grammar: Path | None = _declare(
        Path,
        None,
        "ACE grammar image",
        "Parse text with ACE.",
        flag="--ace",
        unset="None: the built-in parser",
        placeholder="GRAMMAR",
    )
    ace_executable: str = _declare(
        str, "ace", "ACE program", "If ace is not on the PATH.", placeholder="PATH"
    )
    ace_seconds: int = _declare(
        int, 60, "ACE’s seconds for a sentence", "ACE's time for each sentence.", minimum=1
    )
    ace_megabytes: int = _declare(
        int, 1500, "ACE’s megabytes", "ACE's memory for each sentence.", minimum=2
    )
    threads: int | None = None
    """For the built-in parser; by default, all cores. Users do not set it."""

    def __post_init__(self) -> None:
        for name, setting in SETTINGS.items():
            value = getattr(self, name)
            if setting.kind is Path:  # API users give paths as strings.
                object.__setattr__(self, name, Path(value) if value else None)
            elif setting.minimum is not None and value is not None and value < setting.minimum:
                raise InputError(f"{name} must be at least {setting.minimum}, not {value}")


SETTINGS = {
    each.name: Setting(
        name=each.name,
        default=each.default,
        **{"flag": f"--{each.name.replace('_', '-')}", **each.metadata},
    )
    for each in fields(Settings)
    if each.metadata
}
