"""PDFs that have text, less page numbers and running heads."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2

from thetamap.core.errors import InputError
from thetamap.core.files import MAX_LINE, open_bytes
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.text import plain
from thetamap.core.formats.text.marks import lead_of, unwrapped
from thetamap.core.records import Sentence

MAX_PAGES = 20_000

_PDFIUM = threading.Lock()
"""The library may not be called from two threads at once."""
_LINE = re.compile(r"\S[^\r\n\x02\ufffe]*(?:[\x02\ufffe]|(?<=\S))")
"""PDFium ends a line that has a hyphen with one of these, and with no line break."""
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?(?:\d{1,5}|[ivx]{1,6})(?: (?:of|/) \d+)?[^\w.]*")
_FEWEST_REPEATS = 3
_NEARBY = 12
"""Lines on either side that show where a column's margin is."""


class _Line(NamedTuple):
    text: str
    left: float
    right: float


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    pages = _pages(path)
    if not any(pages):
        raise InputError("this PDF has no text. If it is a scan, run OCR on it first", path)
    lines = list(_body(pages))
    texts = (line.text for line in lines) if options.lines else _paragraphs(lines)
    return plain.from_paragraphs(texts, path, options)


def _pages(path: Path) -> list[list[_Line]]:
    pages, size = [], 0
    try:
        with _PDFIUM, open_bytes(path) as stream, closing(pypdfium2.PdfDocument(stream)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(f"more than the limit of {MAX_PAGES:,} pages", path)
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as words:
                    size += words.count_chars()
                    if size > MAX_LINE:
                        raise InputError(f"longer than the limit of {MAX_LINE:,} characters", path)
                    pages.append(list(_lines(words)))
    except pypdfium2.PdfiumError as error:
        is_locked = "password" in str(error)
        cause = "is locked: save it without a password" if is_locked else "is damaged, or no PDF"
        raise InputError(f"this file {cause}", path) from None
    return pages


def _lines(words: Any) -> Iterator[_Line]:
    def box(offset: int) -> Any:
        index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(words, offset)
        return words.get_charbox(max(index, 0))

    for line in _LINE.finditer(words.get_text_range()):
        text = re.sub("[\x02\ufffe]", "-", line[0])
        yield _Line(text, box(line.start())[0], box(line.end() - 1)[2])


def _body(pages: list[list[_Line]]) -> Iterator[_Line]:
    """A running head is at a page's top or bottom, and recurs there with other numbers."""

    def shape(line: _Line) -> str:
        return re.sub(r"\d+", "0", line.text)

    edges = Counter(each for page in pages for each in set(map(shape, page[:2] + page[-2:])))
    often = max(_FEWEST_REPEATS, len(pages) // 4)
    heads = {each for each, count in edges.items() if count >= often and each[-1] not in ".?!"}
    for page in pages:
        for edge in (0, 0, -1, -1):
            if page and (shape(page[edge]) in heads or _PAGE_NUMBER.fullmatch(page[edge].text)):
                del page[edge]
        yield from page


def _paragraphs(lines: list[_Line]) -> Iterator[str]:
    run: list[str] = []
    for at, line in enumerate(lines):
        run.append(line.text)
        nearby = lines[max(0, at - _NEARBY) : at + _NEARBY]
        if at + 1 == len(lines) or not _runs_on(line, lines[at + 1].text, nearby):
            yield unwrapped(run)
            run = []


def _runs_on(line: _Line, following: str, nearby: list[_Line]) -> bool:
    """Whether the margin ended this line, and not the writer."""
    if lead_of(following) and not following[0].isdigit():
        return False
    if following[0].islower():
        return True
    column = [each.right for each in nearby if each.left < line.right and line.left < each.right]
    letter = (line.right - line.left) / len(line.text)
    margin = max(column, default=0) - letter * (len(following.split()[0]) + 4)
    # In a list of examples one line is the longest, though it reaches no margin.
    return line.right >= margin and sum(right >= margin for right in column) > len(column) / 3
