"""What CoNLL-2009 and CoNLL-U have in common: blocks of lines to read, and labels to write."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, cast, get_args

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats.treebanks.clauses import MAX_WORDS, TOO_LONG, WrittenRole
from thetamap.core.records import Predicate, Sentence, Source
from thetamap.core.syntax import Syntax

_MAX_LINES = 5 * MAX_WORDS
# A spreadsheet puts quotation marks around a cell that has one, a comma or a semicolon.
_QUOTED = re.compile(r'(?<![^\t])"(?=[^\t",;]*+(?:[,;]|""))((?>(?:[^"\t]++|"")+))"(?![^\t])')


_COMMENT = re.compile(r"#\s*(\w+)\s*=\s*(.*)")
_WORD = re.compile(r"\d+\s+(\S+)")
NO_ROLE = "arg-"
"""The label of a phrase that a person has decided is no argument. Only its sources are written."""


class LabelledVerb(NamedTuple):
    verb_class: str
    source: Source
    """Of the class."""
    roles: dict[int, WrittenRole]
    """By each phrase's top token."""


def read_blocks(
    path: Path, convert: Callable[[list[str]], Sentence], name: str
) -> Iterator[Sentence]:
    return (converted(block, convert, path, name) for block in blocks(path))


def converted(
    block: tuple[int, list[str]], convert: Callable[[list[str]], Sentence], path: Path, name: str
) -> Sentence:
    """Errors of `convert` count lines from the block's start, and become its sentence's."""
    start, lines = block
    try:
        return convert(lines)
    except InputError as error:
        comments = comments_of(lines)
        words = (match[1] for match in map(_WORD.match, lines) if match and match[1] != "_")
        return Sentence(
            comments.get("sent_id", ""),
            comments.get("text") or " ".join(words),
            error=str(InputError(error.cause, path.name, start + (error.line or 0))),
            unread=Syntax(format=name, lines=tuple(lines)),
        )


def comments_of(lines: Iterable[str]) -> dict[str, str]:
    return {match[1]: match[2] for match in map(_COMMENT.match, lines) if match}


def blocks(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each sentence's lines, after the number of the first."""
    start, has_words = 0, False
    lines: list[str] = []
    for number, line in numbered_lines(path):
        if '"' in line:
            line = _QUOTED.sub(lambda cell: cell[1].replace('""', '"'), line)
        if line := line.strip(" \t"):
            start = start if lines else number
            has_words = has_words or line[0] != "#"
            lines.append(line)
            if len(lines) > _MAX_LINES:
                raise InputError(f"{TOO_LONG}: is a blank line missing?", path, start)
        elif has_words:
            yield start, lines
            lines, has_words = [], False
    if has_words:
        yield start, lines


def cells_of(line: str) -> list[str]:
    """Columns are separated by tabs, or by spaces in a line that has none."""
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def pairs_of(cell: str) -> dict[str, str]:
    """
    >>> pairs_of("gen=m|num=s"), pairs_of("_")
    ({'gen': 'm', 'num': 's'}, {})
    """
    return dict(pair.split("=", 1) for pair in cell.split("|") if "=" in pair)


def with_pairs(cell: str, pairs: dict[str, str]) -> str:
    """The cell with these pairs in place of its own of the same names. Empty ones are left out.

    >>> with_pairs("gen=m|num=s", {"gen": "", "ne": "person"})
    'num=s|ne=person'
    """
    kept = [each for each in cell.split("|") if each.partition("=")[0] not in ("", "_", *pairs)]
    added = [f"{name}={value}" for name, value in sorted(pairs.items()) if value]
    return "|".join(kept + added) or "_"


def head_of(cell: str, line: int) -> int | None:
    if not cell.isdecimal() or len(cell) > 9:
        raise InputError(
            f"the head is {cell[:20]!r}, not a number: parse the text first", line=line
        )
    return int(cell) - 1 if int(cell) else None


def sources_of(text: str, line: int) -> tuple[Source, Source]:
    """Of a number and a role. A label without any is annotation.

    >>> sources_of("model:user", 0), sources_of("", 0)
    (('model', 'user'), ('gold', 'gold'))
    """
    names = (text.lower() or "gold").split(":")
    if len(names) > 2 or not set(names) <= set(get_args(Source)):
        raise InputError(f"the source {text[:20]!r} is not model, gold or user", line=line)
    return cast(Source, names[0]), cast(Source, names[-1])


def spelled(sources: Iterable[Source]) -> str:
    """The inverse of `sources_of`."""
    text = ":".join(dict.fromkeys(sources))
    return "" if text == "gold" else text


def by_verb(cell: str) -> dict[int, str]:
    """
    >>> by_verb("3:model,7:model:user")
    {2: 'model', 6: 'model:user'}
    """
    return {
        int(verb) - 1: rest for verb, rest in re.findall(r"(\d{1,9}):([^,]+)", cell) if int(verb)
    }


def with_syntax(
    sentences: Iterable[Sentence], name: str
) -> Iterator[tuple[Sentence, Syntax | None]]:
    """The sentences that have words to write, and with None those that have an error."""
    for sentence in sentences:
        syntax = sentence.parses[0].syntax if sentence.parses else None
        if syntax is None and (sentence.language == "en" or not sentence.error):
            cause = f"{name} is for Spanish and Catalan trees, and sentence {sentence.id} has none"
            raise InputError(f"{cause}: choose another format")
        if syntax is None or syntax.tokens:
            yield sentence, syntax


def unparsed_lines(sentence: Sentence, name: str, width: int) -> list[str]:
    """A sentence without a tree: the input's own lines, or else just its words."""
    if sentence.unread and sentence.unread.format == name:
        return list(sentence.unread.lines)
    words = enumerate(sentence.text.split() or ["_"], 1)
    return ["\t".join([str(number), word, *"_" * (width - 2)]) for number, word in words]


def labelled_verbs(sentence: Sentence, syntax: Syntax) -> dict[int, LabelledVerb]:
    """By each predicate's token."""
    return {
        each.node: LabelledVerb(
            each.verb_class.value or "",
            each.verb_class.source or "model",
            _roles(each, sentence, syntax),
        )
        for each in sorted(sentence.parses[0].verbs, key=lambda each: each.node or 0)
        if each.node is not None
    }


def _roles(predicate: Predicate, sentence: Sentence, syntax: Syntax) -> dict[int, WrittenRole]:
    clause = syntax.clause_of(predicate.node)
    siblings = clause.siblings if clause else ()
    # Elided arguments get no label of ours, but what the corpus says of them is kept.
    annotated = (
        (each.propbank, each.role, each.sources)
        for proposition in sentence.annotation
        if proposition.span == predicate.span
        for each in proposition.arguments
        if not each.spans
    )
    labels = dict(zip((each.top for each in siblings if not each.span), annotated, strict=False))
    tops = {sibling.head: sibling.top for sibling in siblings}
    for each in predicate.removed:
        if each.node in tops:
            labels[tops[each.node]] = None, None, ("user", "user")
    for each in predicate.arguments:
        if each.node is not None:
            sources = each.propbank.source or "model", each.role.source or "model"
            labels[tops.get(each.node, each.node)] = each.propbank.value, each.role.value, sources
    return {
        top: WrittenRole(f"arg{(number or '').removeprefix('ARG')}-{role or ''}", sources)
        for top, (number, role, sources) in labels.items()
        if number or role or "user" in sources
    }
