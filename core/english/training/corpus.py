"""The sentences that English models are trained and tested on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path

from thetamap.core import formats
from thetamap.core.english.annotation import Annotation
from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, silent
from thetamap.core.provenance import without_predictions
from thetamap.core.records import Sentence

_BATCH = 64
_TEST_SECTION = "wsj20"


@dataclass(frozen=True)
class DataFolder:
    """The public data in one folder, each part an archive or a folder under its usual name."""

    path: Path

    @property
    def training(self) -> list[Path]:
        return self._all("redwoods/wsj[01][0-9]*")

    @property
    def test(self) -> list[Path]:
        return self._all(f"redwoods/{_TEST_SECTION}*")

    @property
    def genres(self) -> list[Path]:
        """Fiction, travel guides, dialogue and e-mail: all but the news and Wikipedia."""
        return [each for each in self._all("redwoods/*") if not each.name.startswith("ws")]

    @property
    def annotation(self) -> list[Path]:
        return [self.find("propbank*"), self.find("semlink*")]

    def find(self, pattern: str) -> Path:
        return self._all(pattern)[0]

    def _all(self, pattern: str) -> list[Path]:
        candidates = sorted(self.path.glob(pattern))
        if found := [each for each in candidates if each.is_dir() or ".tar" in each.suffixes]:
            return found
        raise InputError(f"the data folder has no {pattern}", self.path)


def annotated(corpora: Sequence[str | PathLike[str]], sources: Annotation) -> Iterator[Sentence]:
    """The corpora's sentences with their own annotation, or that of the other files."""
    return map(without_predictions, sources.add_to(formats.read(corpora)))


def parsed(sentences: Iterable[Sentence], progress: Progress = silent) -> Iterator[Sentence]:
    """With the built-in parser's best reading for what is still plain text."""
    parser, stream, done = None, iter(sentences), 0
    while batch := list(islice(stream, _BATCH)):
        waiting = [at for at, each in enumerate(batch) if not each.parses and not each.error]
        if waiting:
            from thetamap.core.parsing.builtin.parser import BuiltinParser

            progress("Parsing", done, None)
            parser = parser or BuiltinParser()
            for at, each in zip(
                waiting, parser.parse([batch[at] for at in waiting], 1), strict=True
            ):
                batch[at] = each
            done += len(waiting)
        yield from batch
