"""What CoNLL-2009 and CoNLL-U have in common: blocks of lines to read, and labels to write."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from thetamap.core.errors import InputError
from thetamap.core.files import numbered_lines
from thetamap.core.formats.ancora_clauses import MAX_WORDS, TOO_LONG
from thetamap.core.records import Predicate, Sentence
from thetamap.core.syntax import Syntax

_MAX_LINES = 5 * MAX_WORDS
# A spreadsheet puts quotation marks around a cell that has one, a comma or a semicolon.
_QUOTED = re.compile(r'(?<![^\t])"(?=[^\t",;]*+(?:[,;]|""))((?>(?:[^"\t]++|"")+))"(?![^\t])')


def read_blocks(path: Path, convert: Callable[[list[str]], Sentence]) -> Iterator[Sentence]:
    """Convert each block. Errors of `convert` count lines from its start, and stop only it."""
    for start, lines in _blocks(path):
        try:
            yield convert(lines)
        except InputError as error:
            place = start + (error.line or 0)
            yield Sentence("", error=str(InputError(error.cause, path.name, place)))


def _blocks(path: Path) -> Iterator[tuple[int, list[str]]]:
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


def head_of(cell: str, line: int) -> int | None:
    if not cell.isdecimal() or len(cell) > 9:
        raise InputError(
            f"the head is {cell[:20]!r}, not a number: parse the text first", line=line
        )
    return int(cell) - 1 if int(cell) else None


def with_syntax(sentences: Iterable[Sentence], name: str) -> Iterator[tuple[Sentence, Syntax]]:
    """The sentences that have words to write."""
    for sentence in sentences:
        syntax = sentence.parses[0].syntax if sentence.parses else None
        if syntax is None and not sentence.error:
            cause = f"{name} is for Spanish and Catalan trees, and sentence {sentence.id} has none"
            raise InputError(f"{cause}: choose another format")
        if syntax and syntax.tokens:
            yield sentence, syntax


def labelled_verbs(sentence: Sentence, syntax: Syntax) -> dict[int, tuple[str, dict[int, str]]]:
    """For each predicate's token, its class, and its roles (``arg0-agt``) by their top tokens."""
    return {
        predicate.node: (predicate.verb_class.value or "", _roles(predicate, sentence, syntax))
        for predicate in sorted(sentence.parses[0].predicates, key=lambda each: each.node or 0)
        if predicate.node is not None and predicate.status != "rejected"
    }


def _roles(predicate: Predicate, sentence: Sentence, syntax: Syntax) -> dict[int, str]:
    clause = syntax.clause_of(predicate.node)
    siblings = clause.siblings if clause else ()
    # Elided arguments get no label of ours, but what the corpus says of them is kept.
    annotated = (
        (each.propbank, each.role)
        for proposition in sentence.annotation
        if proposition.span == predicate.span
        for each in proposition.arguments
        if not each.spans
    )
    labels = dict(zip((each.top for each in siblings if not each.span), annotated, strict=False))
    tops = {sibling.head: sibling.top for sibling in siblings}
    for each in predicate.arguments:
        if each.node is not None:
            labels[tops.get(each.node, each.node)] = (each.propbank.value, each.role.value)
    return {
        top: f"arg{(number or '').removeprefix('ARG')}-{role or ''}"
        for top, (number, role) in labels.items()
        if number or role
    }
