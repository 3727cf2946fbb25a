"""[incr tsdb()] profiles. They are only ever read, and as a stream.

Only the fields in use are unescaped, and none is cast, so odd dates do no harm.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.records import Parse, Sentence

_SCORE = re.compile(r"\(:(?:ascore|score)\s+\.\s+(-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)\)")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    profile = _Profile(path)
    item_of = {row[0]: row[1] for row in profile.rows("parse", "parse-id", "i-id")}
    # Each round of treebanking adds a row; the latest counts.
    rounds = sorted(profile.rows("preference", "t-version", "parse-id", "result-id"), key=_version)
    preferred = {parse: result for _, parse, result in rounds}
    # Results need not be in the order of the items, so count them to know when all have come.
    expected = Counter(item_of.get(parse, parse) for (parse,) in profile.rows("result", "parse-id"))
    results = profile.rows("result", "parse-id", "result-id", "mrs", "derivation", "flags")
    waiting: dict[str, list[Parse]] = {}
    for item, text in profile.rows("item", "i-id", "i-input"):
        while expected[item]:
            parse, result, mrs, derivation, flags = next(results)
            owner = item_of.get(parse, parse)
            expected[owner] -= 1
            if mrs.strip():
                score = _SCORE.search(flags)
                reading = Parse(
                    "profile", score and float(score[1]), mrs, derivation=derivation or None
                )
                readings = waiting.setdefault(owner, [])
                readings.insert(0 if preferred.get(parse) == result else len(readings), reading)
        parses = tuple(waiting.pop(item, ()))
        # A profile without any result is a test suite, whose items are there to be parsed.
        error = "the profile has no parse for this item" if expected and not parses else None
        yield Sentence(item, text, parses=parses, error=error)


def _version(row: tuple[str, ...]) -> tuple[int, str]:
    return len(row[0]), row[0]


class _Profile:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.columns: dict[str, list[str]] = {}
        fields: list[str] = []
        for _, line in numbered_lines(folder / "relations"):
            words = line.partition("#")[0].split()
            if len(words) == 1 and words[0].endswith(":"):
                fields = self.columns[words[0][:-1]] = []
            elif words:
                fields.append(words[0])
        if "i-input" not in self.columns.get("item", ()) or not self._file("item"):
            raise InputError("this profile has no item table", folder)

    def rows(self, table: str, *names: str) -> Iterator[tuple[str, ...]]:
        """The named fields of each row. Those that the schema lacks are empty."""
        path, columns = self._file(table), self.columns.get(table)
        if not path or not columns:
            return
        places = [columns.index(name) if name in columns else None for name in names]
        for number, line in numbered_lines(path):
            fields = line.split("@")
            if len(fields) == len(columns):
                yield tuple("" if at is None else _unescape(fields[at]) for at in places)
            elif line.strip():
                cause = f"{len(fields)} fields, where the relations file has {len(columns)}"
                raise InputError(cause, path, number)

    def _file(self, table: str) -> Path | None:
        """Of a plain and a gzipped table, the newer one, as [incr tsdb()] has it."""
        files = (self.folder / table, self.folder / f"{table}.gz")
        filled = [path for path in files if path.is_file()]
        return max(filled, key=lambda p: (p.stat().st_size > 0, p.stat().st_mtime), default=None)


def _unescape(field: str) -> str:
    if "\\" not in field:
        return field
    return "\\".join(part.replace("\\s", "@").replace("\\n", "\n") for part in field.split("\\\\"))
