"""[incr tsdb()] profiles. They are only ever read, and as a stream.

Only the fields in use are unescaped, and none is cast, so odd dates do no harm.
"""

import re
from collections import Counter
from collections.abc import Iterator
from math import inf
from operator import itemgetter
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.records import Parse, Sentence

_NUMBER = r"-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
_SCORE = re.compile(rf"\(:(?:ascore|score)\s+\.\s+({_NUMBER})\)")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    for folder in _parts(path) if (path / "virtual").is_file() else [path]:
        yield from _sentences(_Profile(folder))


def _parts(virtual: Path) -> list[Path]:
    """A virtual profile names others, from the database's root: some folder above it."""
    parts = []
    for number, line in numbered_lines(virtual / "virtual"):
        for name in re.findall(r'"([^"]+)"', line.partition(";")[0]):
            places = (root / name for root in virtual.resolve().parents)
            if not (part := next((e for e in places if (e / "relations").is_file()), None)):
                raise InputError(f"there is no profile “{name}”", virtual / "virtual", number)
            parts.append(part)
    return parts


def _sentences(profile: "_Profile") -> Iterator[Sentence]:
    item_of = {row[0]: row[1] for row in profile.rows("parse", "parse-id", "i-id")}
    preferred, rejected = _verdicts(profile)
    ranks = _ranks(profile)
    # Results need not be in the order of the items, so count them to know when all have come.
    expected = Counter(item_of.get(parse, parse) for (parse,) in profile.rows("result", "parse-id"))
    results = profile.rows("result", "parse-id", "result-id", "mrs", "derivation", "flags")
    waiting: dict[str, list[tuple[bool, float, Parse]]] = {}
    turned_down = {item_of.get(parse, parse) for parse in rejected}
    for item, text in profile.rows("item", "i-id", "i-input"):
        while expected[item]:
            parse, result, mrs, derivation, flags = next(results)
            owner = item_of.get(parse, parse)
            expected[owner] -= 1
            if mrs.strip() and parse not in rejected:
                rank, score = ranks.get((parse, result), (inf, None))
                if score is None and (flagged := _SCORE.search(flags)):
                    score = float(flagged[1])
                reading = Parse("profile", score, mrs, derivation=derivation or None)
                is_other = preferred.get(parse) != result
                waiting.setdefault(owner, []).append((is_other, rank, reading))
        parses = tuple(each[2] for each in sorted(waiting.pop(item, ()), key=itemgetter(0, 1)))
        # A profile without any result is a test suite, whose items are there to be parsed.
        error = "the profile has no parse for this item" if expected and not parses else None
        if error and item in turned_down:
            error += ": the treebanker rejected them all"
        yield Sentence(item, text, parses=parses, error=error)


def _verdicts(profile: "_Profile") -> tuple[dict[str, str], set[str]]:
    """The result that the treebanker prefers for each parse, and the parses with no good one.

    Each round of treebanking adds rows, and only the latest counts.
    """
    trees = sorted(profile.rows("tree", "t-version", "parse-id", "t-active"), key=_version)
    latest = {row[1]: row for row in trees}
    rounds = sorted(profile.rows("preference", "t-version", "parse-id", "result-id"), key=_version)
    preferred = {e[1]: e[2] for e in rounds if _version(e) >= _version(latest.get(e[1], e))}
    return preferred, {parse for _, parse, active in latest.values() if active == "0"}


def _ranks(profile: "_Profile") -> dict[tuple[str, str], tuple[float, float | None]]:
    """Each result's rank and score, by the latest model that has scored it."""
    rows = profile.rows("score", "score-id", "parse-id", "result-id", "rank", "score")
    return {
        (parse, result): (
            int(rank) if rank.isdecimal() else inf,
            float(score) if re.fullmatch(_NUMBER, score) else None,
        )
        for _, parse, result, rank, score in sorted(rows, key=_version)
    }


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
        # A carriage return within a field is not escaped.
        for number, line in numbered_lines(path, newline="\n"):
            fields = line.removesuffix("\r").split("@")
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
