"""Reading and writing corpora. The table in `known` maps a file to its format.

A format's module has ``read(path, options)``, which yields sentences, or
``write(sentences, stream)``, or both. Modules are imported when they are first needed.
"""

import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count, islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

from thetamap.core.errors import InputError
from thetamap.core.files import STDIN, beginning, is_project, open_text, replacing
from thetamap.core.formats.known import FORMATS, PROFILE, TEXT, WRITTEN, Format
from thetamap.core.records import Language, Sentence, replace
from thetamap.core.schemes import Layer

__all__ = [
    "FORMATS",
    "WRITTEN",
    "Format",
    "Inputs",
    "ReadOptions",
    "find_inputs",
    "input_format",
    "is_input_of",
    "is_profile",
    "output_format",
    "read",
    "write",
    "write_stream",
]


@dataclass(frozen=True)
class ReadOptions:
    lines: bool = False
    """Plain text has exactly one sentence per line."""
    language: Language | None = None
    """For text and treebanks. Without it, each document's words tell."""


_MARKED_UP = [each for each in FORMATS if each.module in ("text.html", "text.markdown")]
"""They may quote any other format, so their extensions come before signatures."""
_HIDDEN = (".", "~$")
"""Word and Excel keep a file that starts with ~$ beside each one that is open."""
_ABOUT_THE_CORPUS = re.compile(
    r"(?i)(?:readme|licen[cs]e)(?:\.\w+)*|(?-i:README|LICEN[CS]E|CONTRIBUTING|CHANGELOG)\b.*"
)
_OWN_MARK_WITHIN = 100_000
_MOST_NAMED = 20
_DECISION = re.compile(r'_source":"user"|[,;\t:=]user\b|SOURCE: user')
"""How each of our formats marks a label as a person's."""
_log = logging.getLogger(__name__)


@dataclass
class Inputs:
    """What some paths come to."""

    documents: dict[str, tuple[Path, Format]] = field(default_factory=dict)
    """Each under a name of its own."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """Files in the folders that are not read, and why."""

    @property
    def files(self) -> dict[str, Path]:
        return {name: path for name, (path, _) in self.documents.items()}

    @property
    def remark(self) -> str:
        named = [f"{path.name} ({why})" for path, why in islice(self.skipped.items(), _MOST_NAMED)]
        more = len(self.skipped) - len(named)
        return f"Skipped {', '.join(named)}{f' and {more:,} more' * bool(more)}" if named else ""


def read(
    paths: Iterable[str | PathLike[str]],
    options: ReadOptions | None = None,
    output: Path | None = None,
) -> Iterator[Sentence]:
    """Stream the sentences of files, profiles and folders of them; "-" is standard input.

    Missing inputs and those of an unknown kind are refused before anything is read. The `output`
    that they are bound for is no part of any folder.
    """
    inputs = find_inputs(paths, output)
    if inputs.remark:
        _log.warning(inputs.remark)
    return _sentences(inputs.documents, options or ReadOptions())


def write(
    sentences: Iterable[Sentence], path: str | PathLike[str], layers: Sequence[Layer] = ()
) -> int:
    """Write in the format that the extension names, whole or not at all. Returns how many.

    `layers` are any beyond the schemes', for which a table is to have columns.
    """
    path, counter = Path(path), count()
    chosen = output_format(path)
    with (
        replacing(path) as scratch,
        scratch.open("wb")
        if chosen.is_binary
        else scratch.open("w", encoding=chosen.encoding, newline="") as out,
    ):
        write_stream(
            (each for each, _ in zip(sentences, counter, strict=False)), chosen, out, layers
        )
    return next(counter)


def write_stream(
    sentences: Iterable[Sentence],
    chosen: Format,
    out: IO[Any] | None = None,
    layers: Sequence[Layer] = (),
) -> None:
    # Only a table must know its layers before its first sentence.
    more = [layers] if chosen.module.startswith("tables.") else []
    import_module(f"{__name__}.{chosen.module}").write(sentences, out or sys.stdout, *more)


def output_format(path: Path) -> Format:
    for candidate in WRITTEN:
        if path.suffix.lower() in candidate.extensions:
            return candidate
    known = _describe(WRITTEN)
    raise InputError(f"the extension names no format that can be written. Known: {known}", path)


def input_format(path: Path) -> Format | None:
    if path.is_dir():
        return PROFILE if is_profile(path) else None
    start, extension = beginning(path), Path(path.name.lower().removesuffix(".gz")).suffix
    named = next((each for each in FORMATS if extension in each.extensions), None)
    if named and (named.is_binary or named in _MARKED_UP or extension == ".ace"):
        return named
    for candidate in FORMATS:
        if candidate in _MARKED_UP and named not in (None, TEXT):
            continue
        if candidate.signature and re.search(candidate.signature, start):
            return candidate
    return TEXT if path == STDIN else named


def is_profile(path: Path) -> bool:
    return (path / "relations").is_file() or (path / "virtual").is_file()


def find_inputs(paths: Iterable[str | PathLike[str]], output: Path | None = None) -> Inputs:
    inputs = Inputs()
    for given in map(Path, paths):
        root = given.parent if given.name == "relations" else given
        chosen = input_format(root)
        found = {root: chosen} if chosen else _in_folder(root, inputs.skipped, output)
        if not found:
            cause = "no file of a known kind here" if root.is_dir() else "unknown kind of file"
            raise InputError(f"{cause}. Known: {_describe(FORMATS)}", root)
        for path, chosen in found.items():
            inside = path.relative_to(root).as_posix()
            name = plain = root.resolve().name if inside == "." else inside
            copy = 1
            while name in inputs.documents:
                copy += 1
                name = f"{plain} ({copy})"
            inputs.documents[name] = path, chosen
    return inputs


def is_input_of(folder: Path, path: Path) -> bool:
    """Whether a file in the folder is more than what labelling that folder has written."""
    if path in _in_folder(folder, {}, None):
        return True
    if not (chosen := input_format(path)) or not _is_own(path, chosen):
        return False
    return any(_DECISION.search(line) for line in _lines(path, chosen) if "user" in line)


def _in_folder(folder: Path, skipped: dict[Path, str], output: Path | None) -> dict[Path, Format]:
    """Less the files that were labelled from others in it."""
    found: dict[Path, Format] = {}
    target = output and output.resolve()
    for path in _walk(folder) if folder.is_dir() else ():
        if target and path.name == target.name and path.resolve() == target:
            continue
        if _ABOUT_THE_CORPUS.fullmatch(path.name):
            skipped[path] = "not a corpus"
        elif is_project(path):
            skipped[path] = "a project"
        elif (path / "virtual").is_file():
            skipped[path] = "a virtual profile"
        elif not (chosen := input_format(path)):
            skipped[path] = "of no known kind"
        elif chosen.module.startswith("tables.") and not _has_sentences(path):
            skipped[path] = "a table with no column of sentences"
        else:
            found[path] = chosen
    own = [path for path, chosen in found.items() if _is_own(path, chosen)]
    sources = {path.name for path in found.keys() - own}
    for path in own if sources else ():
        start = _start(path, found[path])
        if not found[path].names_documents or any(name in start for name in sources):
            skipped[path] = "an output of thetamap"
            del found[path]
    return found


def _has_sentences(path: Path) -> bool:
    from thetamap.core.formats.tables import sentences, table

    return table.is_table(path) or sentences.is_table(path)


def _is_own(path: Path, chosen: Format) -> bool:
    return bool(chosen.own_mark and re.search(chosen.own_mark, _start(path, chosen)))


def _start(path: Path, chosen: Format) -> str:
    if chosen.is_binary:
        return "".join(islice(_lines(path, chosen), _OWN_MARK_WITHIN // 200))
    return beginning(path, _OWN_MARK_WITHIN)


def _lines(path: Path, chosen: Format) -> Iterator[str]:
    """Of a format that we write. A workbook's are its rows."""
    if chosen.is_binary:
        from thetamap.core.formats.tables.workbook import sheets

        with sheets(path) as found:
            yield from ("\t".join(cells) + "\n" for rows in found.values() for _, cells in rows)
    else:
        with open_text(path, errors="replace") as stream:
            yield from stream


def _walk(folder: Path) -> Iterator[Path]:
    for child in sorted(folder.iterdir()):
        if not child.name.startswith(_HIDDEN):
            yield from _walk(child) if child.is_dir() and not is_profile(child) else [child]


def _sentences(inputs: dict[str, tuple[Path, Format]], options: ReadOptions) -> Iterator[Sentence]:
    is_empty = True
    for name, (path, chosen) in inputs.items():
        found = import_module(f"{__name__}.{chosen.module}").read(path, options)
        if chosen.module.startswith("mrs.") and options.language != "en":
            from thetamap.core.formats.mrs.grammar import only_english

            found = only_english(found, path)
        for position, sentence in enumerate(found):
            is_empty = False
            if sentence.document:  # An export of ours, which knows where its sentences are from.
                yield sentence
            else:
                identifier = sentence.id or str(position + 1)
                yield replace(sentence, id=identifier, document=name, position=position)
    if inputs and is_empty:
        raise InputError("there is no sentence in it", path)


def _describe(formats: Iterable[Format]) -> str:
    return ", ".join(f"{each.name} ({' '.join(each.extensions) or 'folder'})" for each in formats)
