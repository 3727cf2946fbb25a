"""Reading a corpus into an open project bit by bit, so that work can begin before it is all there.

The project records how far each load has come, so one that was stopped is known, and can go on.
"""

import hashlib
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

import msgspec

from thetamap.core import formats
from thetamap.core.errors import Cancelled, InputError
from thetamap.core.files import split_projects
from thetamap.core.pipeline.engine import Engine
from thetamap.core.progress import Progress, silent
from thetamap.core.project.relabelling import documents
from thetamap.core.project.relabelling.replacing import Replacement, replace_sentences
from thetamap.core.project.storage import addresses, meta, sentences
from thetamap.core.project.storage.sql import Connection
from thetamap.core.project.store import Project
from thetamap.core.records import Sentence
from thetamap.core.settings import Settings

_BATCH = 32


class Load(msgspec.Struct):
    id: str
    paths: list[str]
    fingerprint: str
    lines: bool
    known: list[str]
    """The documents that the project had before. Theirs are replaced, in one step at the end."""
    done: int = 0
    """How many sentences of other documents have been appended."""

    @property
    def can_go_on(self) -> bool:
        try:
            return fingerprint(list(map(Path, self.paths))) == self.fingerprint
        except InputError:
            return False


def fingerprint(paths: Sequence[Path]) -> str:
    """Changes when the corpus does. Refuses what cannot be read."""
    digest = hashlib.sha256()
    corpora, projects = split_projects(paths)
    for path in (*formats.find_inputs(corpora).files.values(), *projects):
        try:
            for each in sorted(path.iterdir()) if path.is_dir() else [path]:
                digest.update(repr((each.stat().st_size, each.stat().st_mtime_ns)).encode())
        except OSError as error:
            raise InputError(error.strerror or str(error), path) from None
    return digest.hexdigest()


def begin(
    project: Project, paths: Sequence[Path], files: Mapping[str, Path], lines: bool = False
) -> Load:
    """It takes the place of an unfinished load of the same corpus."""
    names, mark = [str(path.absolute()) for path in paths], fingerprint(paths)
    with project.database.writing() as db:
        present = set(addresses.documents(db))
        ours = {file for name, file in documents.files_of(db).items() if name in present}
        known = present | {name for name, path in files.items() if documents.digest(path) in ours}
        load = Load(uuid.uuid4().hex, names, mark, lines, sorted(known))
        _store(db, [*(each for each in _loads(db) if each.paths != names), load])
        documents.note_files(db, {name: files[name] for name in files.keys() - known})
    return load


def unfinished(project: Project) -> list[Load]:
    with project.database.reading() as db:
        return _loads(db)


def give_up(project: Project, load: Load) -> None:
    with project.database.writing() as db:
        _store(db, [each for each in _loads(db) if each.id != load.id])


def run(
    project: Project,
    load: Load,
    corpus: Iterable[Sentence],
    files: Mapping[str, Path] | None,
    settings: Settings,
    grown: Callable[[Sequence[Sentence]], object] = lambda _: None,
    progress: Progress = silent,
) -> Replacement:
    """Label what is left of the corpus. `grown` is told of each batch."""
    known, count = set(load.known), 0
    engine = Engine(settings, lambda: progress("Labelling", count, None))

    def left() -> Iterator[Sentence]:
        to_skip = load.done
        for sentence in corpus:
            if sentence.document in known or not to_skip:
                yield sentence
            else:
                to_skip -= 1

    def replacements() -> Iterator[list[Sentence]]:
        nonlocal count
        stream = left()
        # The first batch is one sentence, so that it shows at once.
        while batch := list(islice(stream, min(3 * count + 1, _BATCH))):
            progress("Labelling", count, None)
            batch, count = engine.label(batch), count + len(batch)
            _append(project, load, [each for each in batch if each.document not in known])
            grown(batch)
            yield [each for each in batch if each.document in known]

    description = f"Read {Path(load.paths[0]).name} again"
    labelled = chain.from_iterable(replacements())
    with closing(engine):
        outcome = replace_sentences(project, labelled, description, None, files, progress)
    give_up(project, load)
    outcome.written += load.done
    return outcome


def _append(project: Project, load: Load, labelled: list[Sentence]) -> None:
    packed = list(map(sentences.Packed.of, labelled))
    if not packed:
        return
    with project.database.writing() as db:
        loads = _loads(db)
        if load not in loads:
            raise Cancelled("another window has taken over the reading")
        for each in packed:
            sentences.append(db, each)
        loads[loads.index(load)].done += len(packed)
        _store(db, loads)
    load.done += len(packed)


def _loads(db: Connection) -> list[Load]:
    return msgspec.json.decode(meta.get(db, "loads") or "[]", type=list[Load])


def _store(db: Connection, loads: list[Load]) -> None:
    meta.put(db, "loads", msgspec.json.encode(loads).decode())
