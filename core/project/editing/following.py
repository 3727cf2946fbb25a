"""Carrying edits and annotation over to another wording of their sentence."""

import re

from thetamap.core.project.editing.edits import Edit
from thetamap.core.project.editing.wording import Rewording, rewording
from thetamap.core.records import (
    Argument,
    Parse,
    Predicate,
    Proposition,
    Sentence,
    Span,
    replace,
)

_LINK = re.compile(r"<(\d+):(\d+)>")


class _Gone(Exception):
    """A word that was decided on is not in the new wording."""


def follow(edit: Edit, text: str) -> Edit | None:
    """The edit with offsets into this text, or None if the words that it is about have gone."""
    if edit.text == text or edit.field == "sentence" or not (edit.text and text):
        return edit
    change = rewording(edit.text, text)
    try:
        return replace(
            edit,
            text=text,
            verb_key=_key(edit.verb_key, change),
            argument_key=_key(edit.argument_key, change),
            verb=edit.verb and _verb(edit.verb, change),
            argument=edit.argument and _argument(edit.argument, change),
            reading=edit.reading and _reading(edit.reading, change),
        )
    except _Gone:
        return None


def follow_key(key: str, old: str, new: str) -> str | None:
    """A verb's or an argument's key in another wording, unless its word has gone."""
    try:
        return key if old == new or not (old and new) else _key(key, rewording(old, new))
    except _Gone:
        return None


def annotation_for(old: Sentence, text: str) -> tuple[Proposition, ...]:
    """The sentence's annotation, as far as its words are in this text."""
    if old.text == text:
        return old.annotation
    change, moved = rewording(old.text, text), []
    for each in old.annotation:
        if span := change.words(each.span):
            placed = ((a, tuple(filter(None, map(change.phrase, a.spans)))) for a in each.arguments)
            arguments = (replace(a, spans=spans) for a, spans in placed if spans or not a.spans)
            moved.append(replace(each, span=span, arguments=tuple(arguments)))
    return tuple(moved)


def _words(span: Span | None, change: Rewording) -> Span | None:
    if span and not (span := change.words(span)):
        raise _Gone
    return span


def _key(key: str, change: Rewording) -> str:
    offset, slash, rest = key.partition("/")
    if not offset.isdecimal():
        return key
    start, _ = _words((int(offset), int(offset) + 1), change) or (0, 0)
    return f"{start}{slash}{rest}"


def _argument(argument: Argument, change: Rewording) -> Argument:
    head = _words(argument.head, change)
    return replace(argument, head=head, span=argument.span and change.phrase(argument.span))


def _verb(verb: Predicate, change: Rewording) -> Predicate:
    return replace(
        verb,
        span=_words(verb.span, change),
        arguments=tuple(_argument(each, change) for each in verb.arguments),
        removed=tuple(_argument(each, change) for each in verb.removed),
    )


def _reading(parse: Parse, change: Rewording) -> Parse:
    """A reading accounts for every word, so it survives only a change of spelling."""
    if change.likeness < 1 or not parse.mrs:
        raise _Gone

    def link(match: re.Match[str]) -> str:
        start, end = change.phrase((int(match[1]), int(match[2]))) or (-1, -1)
        return f"<{start}:{end}>"

    verbs = tuple(_verb(each, change) for each in parse.predicates)
    return replace(parse, mrs=_LINK.sub(link, parse.mrs), derivation=None, predicates=verbs)
