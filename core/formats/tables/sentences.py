"""A table of sentences, or a concordance, as corpus tools export them.

Its other columns become each sentence's metadata.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.language import with_language
from thetamap.core.formats.tables.cells import names_of, under_header
from thetamap.core.formats.text.marks import without_marks
from thetamap.core.formats.text.plain import split
from thetamap.core.records import Sentence

# In order of preference: in a concordance, "text" is often the name of the source.
_TEXTS = ("sentence", "sentences", "sentence_text", "utterance", "example", "text", "content")
_CONCORDANCE = (
    ("left", "left_context", "context_before", "pre"),
    ("kwic", "hit", "node", "query_item", "keyword", "match"),
    ("right", "right_context", "context_after", "post"),
)
_IDS = ("sent_id", "sentence_id", "id")
_BOUNDARY = re.compile(r"</?[sp](?: [^<>]*)?>")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    return with_language(_sentences(path, options), path, options.language)


def is_table(path: Path) -> bool:
    """Whether it has a column of sentences."""
    return any(under_header(path, _is_header))


def _is_header(names: list[str]) -> bool:
    return bool(_text_columns(names))


def _sentences(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    rows = under_header(path, _is_header)
    if not (first := next(rows, None)):
        cause = "no column is headed “sentence” or “text”, nor are there “left”, “kwic” and “right”"
        raise InputError(f"{cause}: name the column that has the sentences", path)
    line, header = first
    names = names_of(header)
    if {"exported", "role_source"} & set(names):
        raise InputError("this table of labels needs its column “key” back", path, line)
    places = _text_columns(names)
    if twice := [names[at] for at in places if names.count(names[at]) > 1]:
        raise InputError(f"two columns are called “{twice[0]}”", path, line)
    identifier = next((names.index(name) for name in _IDS if name in names), None)
    # The hit says which of a sentence's verbs the row is about, so it is kept too.
    others = {at: n for at, n in enumerate(_distinct(header)) if at not in (places[0], places[-1])}
    for _, cells in rows:
        cells = [cell.strip() for cell in cells] + [""] * (len(header) - len(cells))
        metadata = tuple((name, cells[at]) for at, name in others.items() if cells[at])
        texts = _texts([" ".join(cells[at].split()) for at in places], options.lines)
        given = "" if identifier is None else re.sub(r"^(\d+)\.0$", r"\1", cells[identifier])
        for number, text in enumerate(texts, 1):
            name = f"{given}.{number}" if given and len(texts) > 1 else given
            yield Sentence(name, text, metadata=metadata)


def _text_columns(names: list[str]) -> list[int]:
    parts = [next((names.index(e) for e in each if e in names), -1) for each in _CONCORDANCE]
    if min(parts) >= 0 and "sentence" not in names:
        return parts
    return [names.index(name) for name in _TEXTS if name in names][:1]


def _distinct(header: list[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for number, cell in zip(count(1), header):
        name = " ".join(cell.split()) or f"column {number}"
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} {seen[name]}"


def _texts(cells: list[str], is_one: bool) -> list[str]:
    """The sentences of a cell. Of a concordance line, only the one that has the hit."""
    if len(cells) == 1:
        text = " ".join(_BOUNDARY.sub(" ", cells[0]).split())
        return [without_marks(text)] if is_one and text else split(text)
    left, hit, right = (without_marks(cell) for cell in cells)
    left, right = _BOUNDARY.split(left)[-1], _BOUNDARY.split(right)[0]
    line = " ".join(f"{left} {_BOUNDARY.sub(' ', hit)} {right}".split())
    before = len("".join(left.split()))
    for text in [line] if is_one else split(line):
        before -= len("".join(text.split()))
        if before < 0:
            return [text]
    return []
