"""Lays the edit log over a stored sentence, whichever parser and model have made it since."""

from collections.abc import Iterable, Sequence
from typing import TypeVar, cast

from thetamap.core.errors import InputError
from thetamap.core.formats.keys import find
from thetamap.core.graph import EP, read_mrs
from thetamap.core.project.editing.edits import LEFT_OUT, Edit
from thetamap.core.project.editing.following import follow
from thetamap.core.project.editing.wording import display_text
from thetamap.core.records import Argument, Parse, Predicate, Sentence, Span, Status, replace

VerbOrArgument = TypeVar("VerbOrArgument", Predicate, Argument)

ORPHAN = "kept from another reading, because a person decided on it"


def lay_over(sentence: Sentence, log: Iterable[Edit]) -> Sentence:
    """The sentence with the latest decision on each thing, and the chosen reading first.

    What was decided on and is no longer there is put back into the first reading.
    """
    latest = in_force(log, sentence.text)
    if (removal := latest.pop(("", "", "sentence"), None)) and removal.value:
        return replace(sentence, text=display_text(sentence), parses=(), error=LEFT_OUT)
    parses = list(sentence.parses)
    if choice := latest.pop(("", "", "reading"), None):
        parses = with_choice(parses, choice.reading)
    if not parses and any(edit.is_decision for edit in latest.values()):
        parses = [Parse("edits")]
    for number, parse in enumerate(parses):
        verbs = list(parse.predicates)
        for edit in latest.values():
            _edit_verbs(verbs, edit, parse if number == 0 and edit.is_decision else None)
        parses[number] = replace(parse, predicates=tuple(verbs))
    return replace(sentence, parses=tuple(parses))


def in_force(log: Iterable[Edit], text: str) -> dict[tuple[str, str, str], Edit]:
    """The latest edit of each target, with offsets into this wording, oldest first."""
    latest: dict[tuple[str, str, str], Edit] = {}
    for edit in filter(None, (follow(each, text) for each in log)):
        latest.pop(edit.target, None)
        latest[edit.target] = edit
    return latest


def with_choice(parses: Sequence[Parse], chosen: Parse | None) -> list[Parse]:
    """The chosen reading in front: this sentence's own if it has it, or else the copy."""
    rest = [replace(parse, chosen=False) for parse in parses]
    if chosen is None:
        return rest
    at = find_reading(parses, chosen)
    return [replace(chosen if at is None else rest.pop(at), chosen=True), *rest]


def find_reading(parses: Sequence[Parse], wanted: Parse) -> int | None:
    """The reading that says the same, however its variables and EPs are numbered."""
    for at, parse in enumerate(parses):
        if parse.mrs == wanted.mrs:
            return at
    content = _content(wanted)
    same = (at for at, parse in enumerate(parses) if content and _content(parse) == content)
    return next(same, None)


def _content(parse: Parse) -> list[str]:
    try:
        graph = read_mrs(parse.mrs or "")
    except InputError:
        return []
    owners: dict[str, list[str]] = {}
    for ep in graph.eps:
        for variable in (ep.label, *([] if ep.is_quantifier else [ep.variable or ""])):
            owners.setdefault(variable, []).append(f"{ep.predicate}{ep.span}{ep.constant}")
    return sorted(
        f"{ep.predicate}{ep.span} {role} {sorted(owners[target])}"
        for ep in graph.eps
        for role, variable in (("LBL", ep.label), *ep.arguments.items())
        if (target := graph.qeq.get(variable, variable)) in owners
    )


def _edit_verbs(verbs: list[Predicate], edit: Edit, restore_in: Parse | None) -> None:
    assert edit.verb
    at = find(verbs, edit.verb_key, edit.verb.name)
    if at is None:
        if restore_in is None:
            return
        node = _node(restore_in, edit.verb.node, edit.verb.span, edit.verb.name)
        at = sum((verb.span or (0, 0)) <= (edit.verb.span or (1, 1)) for verb in verbs)
        verbs.insert(at, replace(edit.verb, node=node))
    verb = verbs[at]
    if edit.argument:
        verbs[at] = _edit_arguments(verb, edit, edit.argument, restore_in)
    elif edit.field == "status":
        verbs[at] = replace(verb, status=cast(Status, edit.value or "new"))
    elif edit.field == "comment":
        verbs[at] = replace(verb, comment=edit.value or "")
    else:
        decided = _with_decision(verb, edit)
        same_class = decided.verb_class.value == verb.verb_class.value
        verbs[at] = decided if same_class else replace(decided, successor=None)


def _with_decision(item: VerbOrArgument, edit: Edit) -> VerbOrArgument:
    return item.with_label(edit.field, replace(item.label(edit.field), user=edit.value))


def _edit_arguments(
    verb: Predicate, edit: Edit, copy: Argument, restore_in: Parse | None
) -> Predicate:
    known = [*verb.arguments, *verb.removed]
    removed = [at >= len(verb.arguments) for at in range(len(known))]
    at = find(known, edit.argument_key, copy.slot)
    if at is None:
        if restore_in is None:
            return verb
        at = len(known)
        known.append(
            _restored(copy, restore_in, edit.field == "argument" and edit.value == "added")
        )
        removed.append(False)
    argument = known[at]
    if edit.field == "argument":
        removed[at] = edit.value == "removed"
        if edit.value == "added":
            note = "" if argument.note == ORPHAN else argument.note
            known[at] = replace(argument, added=True, note=note)
    elif edit.field == "alignment":
        if edit.value is None:
            return verb
        aligned = argument.map_labels(lambda name, old: replace(old, gold=copy.label(name).gold))
        known[at] = replace(aligned, span=copy.span, note="")
    else:
        known[at] = _with_decision(argument, edit)
    return replace(
        verb,
        arguments=tuple(each for each, gone in zip(known, removed, strict=True) if not gone),
        removed=tuple(each for each, gone in zip(known, removed, strict=True) if gone),
    )


def _restored(argument: Argument, parse: Parse, added: bool) -> Argument:
    node = _node(parse, argument.node, argument.head, argument.filler)
    eps = _eps(parse)
    via = argument.via
    if parse.mrs and via is not None and not (eps[via:] and eps[via].predicate == argument.slot):
        start, end = argument.span or (0, 0)
        inside = (at for at, ep in enumerate(eps) if ep.span and start <= ep.span[0] < end)
        via = next((at for at in inside if eps[at].predicate == argument.slot), None)
    return replace(argument, node=node, via=via, note="" if added or argument.added else ORPHAN)


def _node(parse: Parse, node: int | None, span: Span | None, name: str) -> int | None:
    """Where the EP with these words is in this reading, which may number its EPs otherwise."""
    if parse.syntax:
        starts = [token.span and token.span[0] for token in parse.syntax.tokens]
        return starts.index(span[0]) if span and span[0] in starts else node
    eps = _eps(parse)
    if span is None:
        return node if node is not None and node < len(eps) else None
    here = [at for at, ep in enumerate(eps) if ep.span and ep.span[0] == span[0]]
    here = [at for at in here if not eps[at].is_quantifier]
    return min(here, key=lambda at: (eps[at].predicate != name, at != node), default=None)


def _eps(parse: Parse) -> list[EP]:
    try:
        return read_mrs(parse.mrs or "").eps
    except InputError:
        return []
