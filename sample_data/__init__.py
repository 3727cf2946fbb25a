"""The sentences that the window opens on first start."""

from pathlib import Path

_FOLDER = Path(__file__).parent
PATHS = (_FOLDER / "english.jsonl", _FOLDER / "spanish.conllu", _FOLDER / "catalan.conllu")
