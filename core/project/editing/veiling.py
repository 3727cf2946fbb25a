"""A sentence as a blind project shows it."""

from thetamap.core.provenance import is_decided
from thetamap.core.records import Label, Parse, Predicate, Sentence, replace


def veiled(sentence: Sentence) -> Sentence:
    """With only a person's labels. On a verb that they accepted, the model's stand beside those."""
    return replace(sentence, parses=tuple(map(_reading, sentence.parses)), annotation=())


def _reading(parse: Parse) -> Parse:
    verbs = tuple(_verb(each, parse.syntax is not None) for each in parse.predicates)
    return replace(parse, predicates=verbs, evidence=None)


def _verb(verb: Predicate, is_clause: bool) -> Predicate:
    def label(_: str, old: Label) -> Label:
        if verb.status == "accepted" and old.user is not None:
            return replace(old, gold=None)
        return Label(user=old.user)

    # In a clause it is the model that says which phrases are arguments, and not the grammar.
    shown = (each for each in verb.arguments if not is_clause or is_decided(each))
    return replace(
        verb.map_labels(label),
        arguments=tuple(replace(each.map_labels(label), note="") for each in shown),
        removed=tuple(replace(each.map_labels(label), note="") for each in verb.removed),
        successor=None,
        backoff="",
        observed=(),
    )
