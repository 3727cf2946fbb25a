"""Words and punctuation marks, in a plain spelling, with their places in the text as it is."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from thetamap.core.records import Span

# Wikipedia markup as the Redwoods profiles have it: ⌊>link>⌋, ⌊=Heading¦2=⌋.
# And the colour codes of text that was saved from a terminal.
_MARKUP = re.compile(r"¦[^⌊⌋]*+(?:⌋|(?=⌊))|⌊.|.⌋|\x1b\[[\d;]*m")
_ITALICS_OPEN, _ITALICS_CLOSE = re.compile(r"⌊/(?:⌊.){0,3}"), re.compile(r"(?:.⌋){0,3}/⌋")
_PLAIN = str.maketrans("‘’‚‛ʼ´`′“”„‟«»″‐‑−", "''''''''" + '"""""""' + "---")
# Accents, soft hyphens and word joiners, which stay inside their word.
_LETTER = r"[^\W_][\u0300-\u036f\u00ad\u2060]*+"
_TOKEN = re.compile(
    rf"""(?:[^\W\d_]\.)+[^\W\d_]\b(?!-)    # U.S, whose last stop may end the sentence too
    | \d+(?:[.,:]\d+)+
    | (?:{_LETTER})+(?:(?:(?<=n)'t|&(?=\w)|'(?!(?:s|d|m|re|ve|ll)\b)(?=\w))(?:{_LETTER})*)*
    | '(?:s|d|m|re|ve|ll)\b
    | -{{2,}} | \.{{3,}} | '' | \S""",
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = {"''": '"', "—": "--", "―": "--", "---": "--"}
_SILENT = {"So", "Sk", "Cf", "Cc", "Cs", "Co", "Cn", "Mn", "Me"}


class TextToken(NamedTuple):
    form: str
    start: int
    end: int
    spaced: bool = True
    """Whether the sentence's start or a space comes before it, markup aside."""


def markup_spans(text: str) -> list[Span]:
    """The stretches of `text` that are markup, which parsers skip.

    >>> markup_spans("In ⌊>Africa>⌋")
    [(3, 5), (11, 13)]
    """
    return [match.span() for match in _MARKUP.finditer(text)]


def blank_markup(text: str) -> str:
    """The text with spaces in place of its markup, so that offsets hold."""
    return _MARKUP.sub(lambda match: " " * len(match[0]), text)


def tokenize(text: str) -> list[TextToken]:
    """Split a sentence, leaving out markup, emoji and invisible characters.

    >>> [token.form for token in tokenize("Kim’s dog didn’t eat 2.5 ⌊>pies>⌋ 🥧.")]
    ['Kim', "'s", 'dog', "didn't", 'eat', '2.5', 'pies', '.']
    """
    tokens: list[TextToken] = []
    for match in _TOKEN.finditer(blank_markup(text).translate(_PLAIN)):
        form, (start, end) = match[0], match.span()
        if not (form.isascii() and form.isprintable()):
            form = _plain(form)
        if form == "–":  # An en dash is a hyphen in a range, and a dash between spaces.
            form = "--" if text[end : end + 1].isspace() else "-"
        if form:
            gap = text[tokens[-1].end : start] if tokens else " "
            spaced = gap == " " or bool(gap and _MARKUP.sub("", gap))
            tokens.append(TextToken(_SPELLINGS.get(form, form), start, end, spaced))
    return _with_italics(tokens, text) if "⌊/" in text else tokens


def covered(tokens: Sequence[TextToken], span: Span) -> list[int]:
    """The tokens that overlap a span."""
    return [at for at, token in enumerate(tokens) if token.start < span[1] and span[0] < token.end]


def spell(tokens: Sequence[TextToken]) -> str:
    """The words with one space wherever the text has any."""
    return "".join(" " * token.spaced + token.form for token in tokens).lstrip()


def plain(text: str) -> str:
    """The same for any way of typing or typesetting a stretch of text.

    >>> plain("⌊>Kim>⌋ didn’t 🙂 ﬁt")
    "Kim didn't fit"
    """
    return text if text.isascii() and text.isprintable() else spell(tokenize(text))


def _with_italics(tokens: list[TextToken], text: str) -> list[TextToken]:
    """The grammar counts the marks of italics, and no other markup, as part of the word."""
    starts = {match.end(): match.start() for match in _ITALICS_OPEN.finditer(text)}
    ends = {match.start(): match.end() for match in _ITALICS_CLOSE.finditer(text)}
    return [
        t._replace(start=starts.get(t.start, t.start), end=ends.get(t.end, t.end)) for t in tokens
    ]


def _plain(form: str) -> str:
    if form != "°" and unicodedata.category(form[0]) in _SILENT:
        return ""
    composed = unicodedata.normalize("NFKC", form.replace("\u00ad", "").replace("\u2060", ""))
    return "".join(composed.split())
