"""Reading and writing corpora. One table maps a file to its format.

A format's module has ``read(path, options)``, which yields sentences, or
``write(sentences, stream)``, or both. Modules are imported when they are first needed.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TextIO

from thetamap.core.errors import InputError
from thetamap.core.files import STDIN, beginning, replacing
from thetamap.core.records import Language, Sentence, replace


@dataclass(frozen=True)
class ReadOptions:
    lines: bool = False
    """Plain text has exactly one sentence per line."""
    language: Language | None = None
    """For treebanks that do not say which language they are in."""


@dataclass(frozen=True)
class Format:
    name: str
    module: str
    extensions: tuple[str, ...] = ()
    signature: str | None = None
    """A pattern that finds the format in a file's first lines, whatever its extension."""
    writes: bool = False
    encoding: str = "utf-8"
    """Of files that it writes."""


PROFILE = Format("[incr tsdb()] profile", "profile")
TEXT = Format("plain text", "text", (".txt", ".text"))
FORMATS = (
    PROFILE,
    Format("ACE output", "ace", (".ace",), r"\A(?:\s*(?:NOTE|WARNING): .*\n)*\s*(?:SENT|SKIP): "),
    Format(
        "SimpleMRS",
        "enriched",
        (".mrs", ".simplemrs"),
        r"(?i)\A(?:\s*(?:#|;|NOTE: ).*\n)*"
        r'\s*\[\s*(?:<[^>]*>\s*)?(?:".*"\s*)?(?:L?TOP|INDEX|RELS)\s*:',
        True,
    ),
    Format(
        "MRS or DMRS in JSON",
        "mrs_json",
        (".json",),
        r'\A\s*(?:\[\s*\{|\{(?!.*"parses"))(?s:.*?)"(?:relations|nodes|results|parses)"\s*:',
    ),
    Format(
        "MRS, DMRS or Robust MRS in XML",
        "mrs_xml",
        (".mrx", ".dmrx", ".rmrs"),
        r"(?i)\A(?=\s*<)(?s:.*?)<[dr]?mrs(?:-list)?[\s>]",
    ),
    Format(
        "SimpleDMRS or DMRS in PENMAN",
        "dmrs_text",
        (".dmrs", ".penman"),
        r"\A(?:\s*#.*\n)*\s*(?:dmrs(?: \S+)?\s*\{|\(\w+ / \S+\s+:(?:lnk|carg|cvarsort) )",
    ),
    Format("JSON Lines", "jsonl", (".jsonl", ".ndjson"), r'\A\s*\{.*"(?:text|parses)"\s*:', True),
    Format("AnCora XML", "ancora", (".xml",), r"\A\s*<(?s:.*?)(?:article|sentence)[\s>]"),
    Format(
        "CoNLL-U",
        "conllu",
        (".conllu",),
        r"(?m)\A(?:\s*#.*\n)*\s*1(?:-\d+)?(?:(?:\t[^\t\n]*){5}\t(?:\d+|_)(?:\t[^\t\n]*){3}\t*"
        r"|(?: +\S+){2} +[A-Z_]+(?: +\S+){2} +(?:\d+|_)(?: +\S+){3} *)$",
        True,
    ),
    Format(
        "CoNLL-2009",
        "conll2009",
        (".conll09", ".conll2009"),
        r"\A(?:\s*#.*\n)*\s*1(?:[ \t]+\S+){7}(?:[ \t]+(?:\d+|_)){2}(?:[ \t]+[a-zA-Z_]\S*){2}",
        True,
    ),
    Format("CESS trees", "cess", (".tbf",), r"\A\s*\(\s*\(\s*S[-.*\w]*\s+\((?![A-Z]{2})"),
    Format(
        "CoNLL-2012 columns",
        "conll2012",
        (".conll", ".conll12", ".gold_conll", ".v4_gold_conll"),
        r"\A(?:\s*#.*\n)*\s*\S+[ \t]+\d+[ \t]+[01](?:[ \t]+\S+){2}[ \t]+\S*[-*]\S*(?:[ \t]+\S+){2}",
        True,
    ),
    Format("CSV", "table", (".csv",), r"\A.*\bkey,.*,role_source\b", True, "utf-8-sig"),
    Format("TSV", "tsv", (".tsv",), r"\A.*\bkey\t.*\trole_source\b", True, "utf-8-sig"),
    TEXT,
)
_NOT_CORPORA = (".", "~$", "readme", "license", "licence")
"""Word and Excel keep a file that starts with ~$ beside each one that is open."""


def read(
    paths: Iterable[str | PathLike[str]], options: ReadOptions | None = None
) -> Iterator[Sentence]:
    """Stream the sentences of files, profiles and folders of them; "-" is standard input.

    Missing inputs and those of an unknown kind are refused before anything is read.
    """
    return _sentences(find_inputs(paths), options or ReadOptions())


def write(sentences: Iterable[Sentence], path: str | PathLike[str]) -> None:
    """Write in the format that the extension names, whole or not at all."""
    path = Path(path)
    chosen = output_format(path)
    with replacing(path) as scratch, scratch.open("w", encoding=chosen.encoding, newline="") as out:
        write_stream(sentences, chosen, out)


def write_stream(sentences: Iterable[Sentence], chosen: Format, out: TextIO | None = None) -> None:
    import_module(f"{__name__}.{chosen.module}").write(sentences, out or sys.stdout)


def output_format(path: Path) -> Format:
    for candidate in FORMATS:
        if candidate.writes and path.suffix.lower() in candidate.extensions:
            return candidate
    known = _describe(candidate for candidate in FORMATS if candidate.writes)
    raise InputError(f"the extension names no format that can be written. Known: {known}", path)


def input_format(path: Path) -> Format | None:
    if path.is_dir():
        return PROFILE if (path / "relations").is_file() else None
    start = beginning(path)
    for candidate in FORMATS:
        if candidate.signature and re.search(candidate.signature, start):
            return candidate
    extension = Path(path.name.lower().removesuffix(".gz")).suffix
    for candidate in FORMATS:
        if extension in candidate.extensions:
            return candidate
    return TEXT if path == STDIN else None


def find_inputs(paths: Iterable[str | PathLike[str]]) -> dict[str, tuple[Path, Format]]:
    """Each document under a name of its own, with its path and its format."""
    inputs: dict[str, tuple[Path, Format]] = {}
    for given in map(Path, paths):
        root = given.parent if given.name == "relations" else given
        found = list(_walk(root))
        if not found:
            cause = "no file of a known kind here" if root.is_dir() else "unknown kind of file"
            raise InputError(f"{cause}. Known: {_describe(FORMATS)}", root)
        for path, chosen in found:
            inside = path.relative_to(root).as_posix()
            name = plain = root.resolve().name if inside == "." else inside
            copy = 1
            while name in inputs:
                copy += 1
                name = f"{plain} ({copy})"
            inputs[name] = path, chosen
    return inputs


def _walk(path: Path) -> Iterator[tuple[Path, Format]]:
    if chosen := input_format(path):
        yield path, chosen
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.lower().startswith(_NOT_CORPORA):
                yield from _walk(child)


def _sentences(inputs: dict[str, tuple[Path, Format]], options: ReadOptions) -> Iterator[Sentence]:
    is_empty = True
    for name, (path, chosen) in inputs.items():
        reader = import_module(f"{__name__}.{chosen.module}")
        for position, sentence in enumerate(reader.read(path, options)):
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
