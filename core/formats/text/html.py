"""Web pages: the text of their body, less scripts, code, menus and footnote marks."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lxml import etree

from thetamap.core.errors import InputError
from thetamap.core.files import MAX_LINE, open_text
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.text import plain
from thetamap.core.records import Sentence

_CHUNK = 1 << 16
_INLINE = re.compile(
    "a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|nobr|q|rp|rt|ruby|"
    r"s|samp|small|span|strike|strong|su[bp]|time|tt|u|var|wbr|br|script|style|\w+:\w+"
)
_NOT_PROSE = re.compile("title|script|style|template|noscript|nav|svg|math|select|button|del|rt")
_NOTE_MARK = re.compile(r"[\s\d,*†‡–-]*|\s*(?:\[[^\[\]]*\]\s*)+")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    with open_text(path) as stream:
        yield from sentences_of(iter(partial(stream.read, _CHUNK), ""), path, options)


def sentences_of(chunks: Iterable[str], path: Path, options: ReadOptions) -> Iterator[Sentence]:
    return plain.from_paragraphs(_paragraphs(chunks, path), path, options)


def _paragraphs(chunks: Iterable[str], path: Path) -> Iterator[str]:
    page: Any = _Page()
    parser, size = etree.HTMLParser(target=page, no_network=True), 0
    parser.feed("<html>")  # It refuses to close a page that has no element.
    for chunk in chunks:
        parser.feed(chunk)
        size = 0 if page.paragraphs else size + len(chunk)
        if size > MAX_LINE:
            raise InputError(f"no paragraph ends within the limit of {MAX_LINE:,} characters", path)
        yield from page.paragraphs
        page.paragraphs.clear()
    parser.close()
    yield from page.paragraphs


class _Page:
    """What lxml's parser reports to. No tree is built."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self._pieces: list[str] = []
        self._skipped = self._preformatted = self._raised_from = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        is_listing = tag == "code" and self._preformatted
        if self._skipped or is_listing or _NOT_PROSE.fullmatch(tag) or "hidden" in attributes:
            self._skipped += 1
        elif tag == "br":
            self._pieces.append("\n")
        elif tag == "sup":
            self._raised_from = len(self._pieces)
        elif not _INLINE.fullmatch(tag):
            self.close()
            self._preformatted += tag == "pre"

    def end(self, tag: str) -> None:
        if self._skipped:
            self._skipped -= 1
        elif tag == "sup" and _NOTE_MARK.fullmatch("".join(self._pieces[self._raised_from :])):
            del self._pieces[self._raised_from :]
        elif not _INLINE.fullmatch(tag):
            self.close()
            self._preformatted -= tag == "pre"

    def data(self, text: str) -> None:
        if not self._skipped:
            self._pieces.append(text if self._preformatted else text.replace("\n", " "))

    def close(self) -> None:
        """End the paragraph."""
        if text := re.sub(r"[ \t\r\f]+", " ", "".join(self._pieces)).strip():
            self.paragraphs.append(text)
        self._pieces = []
