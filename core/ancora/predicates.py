"""Between the learners' verdicts on a clause and the records that everything else passes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from thetamap.core.ancora import labels
from thetamap.core.ancora.features.clause_view import syntax_of
from thetamap.core.ancora.features.instances import aligned
from thetamap.core.ancora.verdicts import ClauseVerdicts, Verdict
from thetamap.core.formats.treebanks.clauses import Dependencies, sibling_at
from thetamap.core.learning.arrays import Floats
from thetamap.core.provenance import is_decided, with_opinion, with_span_labels
from thetamap.core.records import (
    NO_LABEL,
    AnnotatedSpan,
    Argument,
    Label,
    Predicate,
    Proposition,
    Sentence,
    Span,
    overlap,
    replace,
)
from thetamap.core.syntax import Sibling, Syntax

_Record = TypeVar("_Record", Predicate, Argument)


def marginals(verdict: Verdict, layer: str) -> dict[str, float]:
    """The probability of each class, each role or each number."""
    sums: dict[str, float] = {}
    if layer not in Predicate.FIELDS | Argument.FIELDS:
        return sums
    for label, share in zip(verdict.classifier.labels, verdict.probabilities.tolist(), strict=True):
        name = label if layer == "class" else labels.split(label)[layer == "role"]
        sums[name] = sums.get(name, 0) + share
    return sums


def _predicted(verdict: Verdict | None) -> tuple[Label, Label]:
    """The number and the role, each with the probability of all labels that have it."""
    if verdict is None:
        return Label(NO_LABEL), Label(NO_LABEL)
    number, role = labels.split(verdict.label)
    of_number, of_role = _alike(verdict.classifier.labels, verdict.label) @ verdict.probabilities
    return Label(number, _rounded(of_number)), Label(role, _rounded(of_role))


@lru_cache(1024)
def _alike(known: tuple[str, ...], label: str) -> Floats:
    """Which labels have the same number, and which the same role."""
    alike: Floats = (np.array(list(map(labels.split, known))) == labels.split(label)).T * 1.0
    return alike


def predicate_of(sentence: Sentence, syntax: Syntax, verdicts: ClauseVerdicts) -> Predicate:
    view = verdicts.view
    annotated = view.annotation(sentence)
    verb_class = Label()
    if verdict := verdicts.verb_class:
        verb_class = Label(verdict.label, _rounded(verdict.probabilities.max()))
    if annotated:
        verb_class = with_opinion(verb_class, annotated.verb_class, annotated.source)
    return Predicate(
        syntax.tokens[view.verb].lemma,
        view.span,
        node=view.verb,
        verb_class=verb_class,
        arguments=tuple(_arguments(syntax, verdicts, annotated)),
        backoff="" if verdicts.known else "verb",
    )


def _arguments(
    syntax: Syntax, verdicts: ClauseVerdicts, annotated: Proposition | None
) -> Iterator[Argument]:
    gold = aligned(verdicts.view, annotated) if annotated else {}
    by_top = {sibling.top: verdict for sibling, verdict in verdicts.roles}
    for sibling in verdicts.view.siblings:
        (propbank, role), given = _predicted(by_top.get(sibling.top)), gold.get(sibling.top)
        if propbank.model or (given and given.sources != ("model", "model")):
            yield _labelled(_argument(syntax, sibling), propbank, role, given)
    for given in annotated.arguments if annotated else ():
        if given.spans and given not in gold.values() and given.sources != ("model", "model"):
            top = _top_within(syntax, given.spans[0])
            if top is not None:
                argument = replace(_phrase(syntax, top), note="not a sibling of the verb")
                yield _labelled(argument, *_predicted(None), given)


def _labelled(
    argument: Argument, propbank: Label, role: Label, given: AnnotatedSpan | None
) -> Argument:
    argument = replace(argument, propbank=propbank, role=role)
    return with_span_labels(argument, given) if given else argument


def in_place_of(earlier: Sequence[Predicate], fresh: Sequence[Predicate]) -> tuple[Predicate, ...]:
    """The fresh predictions, with all that people and annotation said of the earlier records."""
    by_node = {each.node: each for each in fresh}
    kept = [_renewed(old, by_node.pop(old.node)) if old.node in by_node else old for old in earlier]
    return tuple(sorted([*kept, *by_node.values()], key=lambda each: each.span or (0, 0)))


def _renewed(old: Predicate, new: Predicate) -> Predicate:
    predicted = {each.node: each for each in new.arguments}
    for each in old.removed:
        predicted.pop(each.node, None)
    arguments = []
    for each in old.arguments:
        now = predicted.pop(each.node, None)
        if now or is_decided(each) or "gold" in (each.propbank.source, each.role.source):
            now = now or (each if each.added else _labelled(each, *_predicted(None), None))
            arguments.append(_with_predictions(each, now))
    arguments += predicted.values()
    return replace(_with_predictions(old, new), arguments=tuple(arguments), backoff=new.backoff)


def _with_predictions(old: _Record, new: _Record) -> _Record:
    for layer in new.FIELDS:
        before = old.label(layer)
        label = with_opinion(new.label(layer), before.gold, "gold")
        old = old.with_label(layer, with_opinion(label, before.user, "user"))
    return old


def _rounded(probability: float) -> float:
    return round(float(probability), 4)


def _argument(syntax: Syntax, sibling: Sibling) -> Argument:
    head = syntax.tokens[sibling.head]
    return Argument(
        slot=sibling.function or sibling.category,
        filler=head.lemma,
        head=head.span,
        span=sibling.span,
        node=sibling.head,
        feature=f"{sibling.category} {sibling.preposition}".strip(),
    )


def _phrase(syntax: Syntax, top: int) -> Argument:
    return _argument(syntax, sibling_at(top, syntax.tokens, Dependencies(syntax.tokens)))


def _top_within(syntax: Syntax, span: Span) -> int | None:
    """The word there that is nearest the root."""
    tokens = syntax.tokens
    for index in Dependencies(tokens).top_down:
        if overlap(tokens[index].span, span) and tokens[index].tag[:1] != "f":
            return index
    return None


def head_node(sentence: Sentence, reading: int, span: Span) -> int | None:
    """The token that heads those words: a preposition's object, a clause's verb."""
    syntax = syntax_of(sentence)
    top = _top_within(syntax, span) if syntax else None
    return None if syntax is None or top is None else Dependencies(syntax.tokens).content_word(top)


def argument_at(sentence: Sentence, reading: int, predicate: Predicate, node: int) -> Argument:
    """An unlabelled argument headed by that token, with its phrase."""
    syntax = syntax_of(sentence) or Syntax()
    clause = syntax.clause_of(predicate.node)
    for sibling in clause.siblings if clause else ():
        if sibling.head == node:
            return _argument(syntax, sibling)
    return _phrase(syntax, node)
