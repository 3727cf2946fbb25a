"""Verbs as numbered examples for a paper, with their roles in brackets: plain, HTML or gb4e."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TextIO

from thetamap.core.records import Argument, Predicate, Sentence
from thetamap.core.tokens import blank_markup

Use = tuple[Sentence, Predicate]

_LATEX = {
    **{each: f"\\{each}" for each in "&%$#_{}"},
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\\": r"\textbackslash{}",
    "|": r"\textbar{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
_OPENING_QUOTE = re.compile(r'(?<![^\s(\[])"')


class _Style(NamedTuple):
    """The patterns take the escaped words, and a role takes its name."""

    escape: Callable[[str], str]
    verb: str
    role: str


def _escape_latex(text: str) -> str:
    return "".join(_LATEX.get(each, each) for each in text)


_PLAIN = _Style(str, "{}", "{}")
_HTML = _Style(html.escape, "<i>{}</i>", "<sub>{}</sub>")
_GB4E = _Style(_escape_latex, r"\textit{{{}}}", r"\textsubscript{{{}}}")


def as_plain(uses: Iterable[Use]) -> str:
    """
    >>> from thetamap.core import label_text
    >>> print(as_plain(uses_in(label_text("The vase broke."))))
    (1) [The vase]Patient broke. (break-45.1)
    """
    return "\n".join(f"({n}) {_example(*use, _PLAIN)}" for n, use in enumerate(uses, 1))


def as_html(uses: Iterable[Use]) -> str:
    """For pasting into a word processor."""
    lines = (f"<p>({n})&#9;{_example(*use, _HTML)}</p>" for n, use in enumerate(uses, 1))
    return "\n".join(lines)


def as_latex(uses: Iterable[Use]) -> str:
    return "".join(_latex_lines(uses))


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    stream.write("% Examples from thetamap, for \\input. They need \\usepackage{gb4e}.\n")
    stream.writelines(_latex_lines(uses_in(sentences)))


def uses_in(sentences: Iterable[Sentence]) -> Iterator[Use]:
    """Each verb of each first reading, unless the input had no words for it."""
    for sentence in sentences:
        for parse in sentence.parses[:1] if sentence.text else ():
            yield from ((sentence, verb) for verb in parse.verbs if verb.span)


def _latex_lines(uses: Iterable[Use]) -> Iterator[str]:
    """Nothing if there is no use, since LaTeX refuses an empty list."""
    is_open = False
    for use in uses:
        yield "\\begin{exe}\n" * (not is_open) + f"\\ex {_example(*use, _GB4E)}\n"
        is_open = True
    yield "\\end{exe}\n" * is_open


def _example(sentence: Sentence, verb: Predicate, style: _Style) -> str:
    text = "".join(each if each.isprintable() else " " for each in blank_markup(sentence.text))
    if style is _GB4E:  # LaTeX would set every straight quotation mark as a closing one.
        text = _OPENING_QUOTE.sub("“", text).replace('"', "”")
    parts: list[str] = []
    at = 0

    def words(start: int, end: int) -> str:
        return style.escape(unicodedata.normalize("NFC", text[start:end]))

    for start, end, role in _stretches(verb):
        if role:
            brackets = style.escape("[") + words(start, end).strip() + style.escape("]")
            marked = brackets + style.role.format(style.escape(role))
        else:
            marked = style.verb.format(words(start, end))
        parts += words(at, start), marked
        at = end
    verb_class = style.escape(f" ({verb.verb_class.value})") if verb.verb_class.value else ""
    return " ".join(("".join(parts) + words(at, len(text))).split()) + verb_class


def _stretches(verb: Predicate) -> list[tuple[int, int, str]]:
    """The verb and its arguments, in order. A phrase that overlaps another shrinks to its head."""
    taken = [(*verb.span, "")] if verb.span else []
    for argument in verb.arguments:
        for start, end in filter(None, (argument.span, argument.head) if _role(argument) else ()):
            if all(end <= other[0] or other[1] <= start for other in taken):
                taken.append((start, end, _role(argument)))
                break
    return sorted(taken)


def _role(argument: Argument) -> str:
    """A numbered argument without a role is shown by its number. Modifiers are not bracketed."""
    number = argument.propbank.value or ""
    return argument.role.value or ("" if number.startswith("ARGM") else number)
