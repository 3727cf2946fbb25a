"""Markdown, read as the web page that it stands for."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from thetamap.core.errors import InputError
from thetamap.core.files import MAX_LINE, open_text
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.text import html
from thetamap.core.formats.text.marks import lead_of
from thetamap.core.records import Sentence

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:)(?s:.*?)\n(?:---|\.\.\.)[ \t]*\n")
_NOTE = re.compile(r"(?m)^\[\^\w+\]:[ \t]*")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    with open_text(path) as stream:
        text = stream.read(MAX_LINE + 1)
    if len(text) > MAX_LINE:
        raise InputError(f"longer than the limit of {MAX_LINE:,} characters", path)
    # Numbered examples are often indented, which would make them code.
    markdown = MarkdownIt("commonmark", {"breaks": options.lines}).enable("table").disable("code")
    page: str = markdown.render(_NOTE.sub("\n", _FRONT_MATTER.sub("", text)))
    lines = (f"<p>{each}" if lead_of(each).strip() else each for each in page.splitlines(True))
    return html.sentences_of(["".join(lines)], path, options)
