"""Labelled sentences wait on disk until all are there, so that a project gets all or none."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

from thetamap.core.pipeline.typed_text import TYPED
from thetamap.core.project.editing.edits import decisions
from thetamap.core.project.editing.wording import display_text
from thetamap.core.project.storage.schema import pack, unpack
from thetamap.core.project.storage.sql import ProjectError
from thetamap.core.records import Sentence, replace


class Staged(NamedTuple):
    position: int
    text: str
    has_words: bool
    """Otherwise `text` is only the lemmas of an MRS."""
    has_annotation: bool
    has_decisions: bool
    offset: int
    length: int


class StagedSentences:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.documents: dict[str, dict[int, Staged]] = {}

    def __len__(self) -> int:
        return sum(map(len, self.documents.values()))

    def add(self, sentence: Sentence) -> None:
        """A second sentence with one address goes into a document of its own."""
        name, position = sentence.document or TYPED, sentence.position
        if name == TYPED and position in self.documents.get(name, ()):
            position = max(self.documents[name]) + 1
        for copy in count(2):
            if position not in self.documents.setdefault(name, {}):
                break
            name = f"{sentence.document} ({copy})"
        blob = pack(replace(sentence, document=name, position=position))
        about = bool(sentence.text), bool(sentence.annotation), any(decisions(sentence))
        self.documents[name][position] = Staged(
            position, display_text(sentence), *about, self._file.tell(), len(blob)
        )
        self._file.write(blob)

    def blob(self, staged: Staged) -> bytes:
        self._file.seek(staged.offset)
        return self._file.read(staged.length)

    def sentence(self, staged: Staged) -> Sentence:
        return unpack(self.blob(staged))


@contextmanager
def staging(sentences: Iterable[Sentence], project: Path) -> Iterator[StagedSentences]:
    with tempfile.TemporaryFile(dir=project.parent) as file:
        stage = StagedSentences(file)
        for sentence in sentences:
            try:
                stage.add(sentence)
            except OSError as error:
                raise ProjectError(f"cannot write: {error.strerror}", project) from None
        yield stage
