"""Word documents: the body's paragraphs and tables, with tracked changes accepted."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.oxml.ns import qn

from thetamap.core.files import open_zipped
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.text import plain
from thetamap.core.records import Sentence

# Word stores a text box twice, the second time for its older versions.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_NOTE_MARK = re.compile(r"[\d,*†‡–-]+\s*")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    with open_zipped(path, "Word document") as stream:
        body = docx.Document(stream).element.body
    return plain.from_paragraphs(map(_text, body.xpath(_PARAGRAPHS)), path, options)


def _text(paragraph: Any) -> str:
    """python-docx's own text of a paragraph lacks insertions and fields."""
    return "".join(
        _run_text(run)
        for run in paragraph.iter(qn("w:r"))
        if next(run.iterancestors(qn("w:p"), qn("w:del"), qn("w:moveFrom"))) is paragraph
    )


def _run_text(run: Any) -> str:
    style, text = run.rPr, str(run.text)
    if style is not None and style.superscript and _NOTE_MARK.fullmatch(text):
        return text[len(text.rstrip()) :]
    return "" if style is not None and style.vanish is not None and style.vanish.val else text
