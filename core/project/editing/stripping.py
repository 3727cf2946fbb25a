"""Records as they were before any person decided anything in them."""

from thetamap.core.records import Label, Parse, Predicate, Sentence, replace


def undecided(sentence: Sentence) -> Sentence:
    parses = list(sentence.parses)
    if any(each.chosen for each in parses) and None not in [each.score for each in parses]:
        parses.sort(key=lambda each: -(each.score or 0))
    annotation = (
        each
        for each in sentence.annotation
        if each.source != "user" and not any("user" in span.sources for span in each.arguments)
    )
    bare = (undecided_reading(each) for each in parses if each.source != "edits")
    return replace(sentence, parses=tuple(bare), annotation=tuple(annotation))


def undecided_reading(parse: Parse) -> Parse:
    verbs = (_verb(each) for each in parse.predicates if not _is_a_persons(each))
    return replace(parse, predicates=tuple(verbs), chosen=False)


def _verb(verb: Predicate) -> Predicate:
    known = (each for each in (*verb.arguments, *verb.removed) if not each.added)
    return replace(
        verb.map_labels(_label),
        arguments=tuple(each.map_labels(_label) for each in known),
        removed=(),
        status="new",
        comment="",
        successor=verb.successor if verb.verb_class.user is None else None,
    )


def _label(_: str, label: Label) -> Label:
    return label if label.user is None else replace(label, user=None)


def _is_a_persons(verb: Predicate) -> bool:
    """Whether it is there only because somebody decided on it."""
    labels = [each for item in (verb, *verb.arguments) for each in item.labels().values()]
    is_decided = verb.status != "new" or any(each.user is not None for each in labels)
    return is_decided and all(each.model is None and each.gold is None for each in labels)
