"""Which of a project's documents a file is."""

import hashlib
import json
import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from thetamap.core.project.editing.sameness import Version, align
from thetamap.core.project.storage import addresses, meta
from thetamap.core.project.storage.sql import Connection


def digest(path: Path) -> str:
    """It stands for the path, so that a project does not tell others of one's folders."""
    return hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]


def files_of(db: Connection) -> dict[str, str]:
    """The digest of each document's file, by the document's name."""
    return dict(json.loads(meta.get(db, "files") or "{}"))


def note_files(db: Connection, files: Mapping[str, Path]) -> None:
    digests = {name: digest(path) for name, path in files.items()}
    meta.put(db, "files", json.dumps(digests | files_of(db)))


class Names:
    """Gives each incoming document the name that it has, or is to have, in the project."""

    def __init__(self, db: Connection, incoming: Mapping[str, object]) -> None:
        self._db, self.files = db, files_of(db)
        self._by_file = {file: name for name, file in self.files.items()}
        self._present, self._incoming = set(addresses.documents(db)), incoming
        self._given: set[str] = set()

    def of(self, name: str, file: Path | None, texts: Version) -> str:
        """A namesake from another folder is another document, unless it has much the same text."""
        known = digest(file) if file else None
        chosen = self._by_file.get(known or "", name)
        is_namesake = known and self.files.get(chosen, known) != known and chosen in self._present
        if chosen in self._given or (is_namesake and not self._is_mostly(chosen, texts)):
            taken = self._present | self._given | self._incoming.keys()
            chosen = next(each for n in count(2) if (each := f"{name} ({n})") not in taken)
        if known:
            self.files[chosen] = known
        self._given.add(chosen)
        return chosen

    def _is_mostly(self, name: str, texts: Version) -> bool:
        old = {at: each.text for at, each in next(addresses.versions(self._db, name)).items()}
        return 2 * len(align(old, texts)) >= min(len(old), len(texts))
