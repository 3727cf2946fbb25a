"""Plain text: prose, hard-wrapped or not, or one sentence a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, pairwise
from pathlib import Path

from thetamap.core.files import numbered_lines
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.language import with_language
from thetamap.core.formats.text.marks import is_broken, unwrapped, without_marks
from thetamap.core.records import Sentence

_LINES_AT_ONCE = 200
_NARROWEST_WRAP, _WIDEST_WRAP = 38, 135
_CLOSERS = r"""(?>(?:["'’”»)\]]|.⌋)*)"""
_EMOJI = r"[\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]"
# A stop with any closing quotes and emoji after it, and the first letter or digit that follows.
_STOP = re.compile(
    rf"(?<![.?!…])([.?!…]++){_CLOSERS}(?>(?:\s*+{_EMOJI}++)*)"
    r"(?=(?:\s[\W_]{0,40}+|(?<=[a-z\d]{2}[.?!])(?=(?:[A-Z][a-z]+|[AI])(?:,? |['’])))(\w{1,20}))"
)
_LAST_WORD = re.compile(r"[\w\u0300-\u036f.&]*$")
_FINISHED = re.compile(rf"[.?!…]{_CLOSERS}(?:[^\w,;]|_|(?<=\[)\d+)*$|⌋$")
_ITEM = re.compile(r"(?:[-*•–#]+|\(?(?:\d{1,3}[a-z]?|[a-z])[.)])\s")
_NUMBERING = re.compile(rf"(?:\s*{_ITEM.pattern}){{1,2}}")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]|[A-Z]")
_BEFORE_NAMES = re.compile(
    r"mrs?|ms|messrs|dr|prof|rev|hon|sens?|reps?|gov|gen|col|capt|lt|sgt|adm|maj|mt|ft|"
    r"vs?|cf|e\.g|i\.e|viz|approx|ca"
)
_ABBREVIATIONS = re.compile(
    r"inc|corp|cos?|ltd|bros|jr|sr|st|ave|blvd|dept|univ|etc|al|jan|feb|aug|sept?|oct|nov|dec|"
    r"calif|conn|colo|fla|mich|minn|okla|ariz|tenn|wis|ore|kan|neb|nev|ala|ind|va|ga|md|ky|vt"
)
_ALSO_WORDS = {"Mass", "Ill", "Pa", "La", "Mo", "Del", "Wash", "Miss", "Ark"}
_BEFORE_NUMBERS = re.compile(r"nos?|pp?|figs?|vol|ch|sec|art|eq|ex|mar|apr|jun|jul")
_OPENERS = re.compile(
    r"A|An|The|Th(?:is|at|ese|ose|ere|en|ey|eir)|I|Its?|He|His|She|Her|We|Our|You|My|But|And|So|"
    r"Yet|In|On|At|For|As|If|By|Wh(?:en|at|o|y|ile|ere)|How|However|Some|Many|Most|Mrs?|Ms|Now"
)
_CAPITALIZED = re.compile(rf"(?!I |Mr|Ms)(?:{_OPENERS.pattern}) [a-z]")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Messrs|Dr|Prof)\.$")
_OPENS = re.compile(r"\W{0,5}[A-Z]")
_DANGLING = re.compile(r"\b(?:the|an?|and|or|but|its|their|whose|than)$")


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    return from_lines((line for _, line in numbered_lines(path)), path, options)


def from_lines(lines: Iterable[str], path: Path | None, options: ReadOptions) -> Iterator[Sentence]:
    """With `options.lines`, each line that is not blank, under its line number."""
    if options.lines:
        numbered = enumerate(map(without_marks, lines), 1)
        sentences = (Sentence(str(number), line) for number, line in numbered if line.strip())
    else:
        sentences = (Sentence("", text) for text in _sentences(lines) if text)
    return with_language(sentences, path, options.language)


def from_paragraphs(texts: Iterable[str], path: Path, options: ReadOptions) -> Iterator[Sentence]:
    """No sentence runs on from one to the next. With `options.lines`, each is a line."""
    gap = [] if options.lines else [""]
    return from_lines((line for text in texts for line in text.split("\n") + gap), path, options)


def split(text: str) -> list[str]:
    """The sentences of typed or pasted text.

    >>> split("Dr. Lee left at 5 p.m. on Monday. “Why?” she asked. nobody knew")
    ['Dr. Lee left at 5 p.m. on Monday.', '“Why?” she asked.', 'nobody knew']
    """
    return [sentence for sentence in _sentences(text.splitlines()) if sentence]


def _sentences(lines: Iterable[str]) -> Iterator[str]:
    for filled, paragraph in groupby(map(str.strip, lines), key=bool):
        if not filled:
            continue
        last = next(paragraph)
        run = [last]
        while block := list(islice(paragraph, _LINES_AT_ONCE)):
            for line, is_wrapped in zip(block, _wraps([last, *block]), strict=True):
                if not is_wrapped:
                    yield from _split_prose(run)
                    run = []
                run.append(line)
            last = block[-1]
            *whole, rest = _split_prose(run)
            # What has found no end in so many lines is given up on, to keep time linear.
            if len(rest) > _LINES_AT_ONCE * _WIDEST_WRAP:
                whole, rest = [*whole, rest], ""
            yield from whole
            run = [rest]
        yield from _split_prose(run)


def _wraps(lines: list[str]) -> list[bool]:
    """For each break between lines, whether a margin made it rather than the writer."""
    width = sorted(map(len, lines))[len(lines) * 9 // 10]
    breaks = list(pairwise(lines))

    def is_full(line: str, following: str) -> bool:
        # Proportional fonts and wrapping by hand leave a ragged margin.
        fits = len(line) + 1 + len(following.split(maxsplit=1)[0]) <= 0.8 * width
        item = _ITEM.match(following)
        return not fits and not (item and (len(item[0]) == 2 or following[item.end()].isupper()))

    unfinished = [pair for pair in breaks if not _FINISHED.search(pair[0][-20:])]
    capitals = sum(following[0].isupper() for _, following in unfinished)
    openers = sum(bool(_CAPITALIZED.match(following)) for _, following in unfinished)
    # A list of sentences without stops has ragged lines, capitals, or no stop anywhere.
    wrapped = (
        (width >= _NARROWEST_WRAP or (lines[0][0].isupper() and not capitals))
        and width <= _WIDEST_WRAP
        and any(_FINISHED.search(e[-20:]) or _STOP.search(e) or e[-1] == ":" for e in lines)
        and 4 * len(unfinished) >= len(breaks)
        and 3 * sum(is_full(*pair) for pair in unfinished) >= 2 * len(unfinished)
        and capitals <= 1 + len(unfinished) // 2
        and 2 * openers <= len(unfinished)
    )
    cased = any(line[0].isupper() for line in lines)
    return [
        (wrapped and is_full(line, following))
        or bool(_TITLE.search(line[-10:]))
        or is_broken(line, following)
        or bool(_DANGLING.search(line[-20:]))
        or (cased and line[-1] == "," and following[0].islower())
        for line, following in breaks
    ]


def _split_prose(lines: list[str]) -> Iterator[str]:
    text, start = without_marks(unwrapped(lines)), 0
    for stop in _STOP.finditer(text):
        before = text[max(start, stop.start() - 20) : stop.start()]
        numbering = stop.start() - start < 20 and _NUMBERING.fullmatch(text, start, stop.end() + 1)
        # In “Oh! yes”, the sentence's own capital shows that the next would have one.
        goes_on = stop[1] != "." and stop[2].islower() and _OPENS.match(text, start)
        if not (numbering or goes_on) and _ends_sentence(before, stop):
            yield text[start : stop.end()].strip()
            start = stop.end()
    yield text[start:].strip()


def _ends_sentence(before: str, stop: re.Match[str]) -> bool:
    marks, following = stop.groups()
    word = match[0] if (match := _LAST_WORD.search(before)) else ""
    if stop.end() == stop.start(2) and re.search(r"[./@\\_]\S*$", before):
        return False  # An address, such as www.example.Org.
    if following[0].islower() and (stop[0] != marks or marks not in ".?!" or not word):
        return False  # “Why?” she asked.
    if marks != "." or (word == "I" and not before[:-1].rstrip().rpartition(" ")[2].istitle()):
        return True
    lower = word.lower()
    if _BEFORE_NAMES.fullmatch(lower) or (
        following[0].isdigit() and _BEFORE_NUMBERS.fullmatch(lower)
    ):
        return False
    if _INITIALS.fullmatch(word) or _ABBREVIATIONS.fullmatch(lower) or word in _ALSO_WORDS:
        return bool(_OPENERS.fullmatch(following))
    return True
