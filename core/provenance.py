"""Keeping predictions, annotation and people's decisions apart.

Column formats hold labels as spans, so a reader gives them all as a sentence's `annotation`, each
with its source. In an export of ours, most of them are a model's.
"""

from thetamap.core.records import (
    ADDED,
    AnnotatedSpan,
    Argument,
    Label,
    Predicate,
    Proposition,
    Sentence,
    Source,
    replace,
    starts_in,
    with_first_reading,
)


def with_opinion(label: Label, value: str | None, source: Source) -> Label:
    """The label with an annotated value beside it. An earlier prediction counts for nothing."""
    if value is None or source == "model":
        return label
    if source == "gold":
        return replace(label, gold=value)
    return replace(label, user=value) if label.user is None else label


def with_span_labels(argument: Argument, span: AnnotatedSpan) -> Argument:
    propbank = with_opinion(argument.propbank, span.propbank, span.sources[0])
    role = with_opinion(argument.role, span.role, span.sources[1])
    return replace(argument, propbank=propbank, role=role)


def without_predictions(sentence: Sentence) -> Sentence:
    """With only what people gave in its annotation. Where a model gave a label, it is missing."""
    if not any("model" in _sources(each) for each in sentence.annotation):
        return sentence

    def given(value: str | None, source: Source) -> str | None:
        return None if source == "model" else value

    def span(each: AnnotatedSpan) -> AnnotatedSpan:
        propbank, role = map(given, (each.propbank, each.role), each.sources)
        return replace(each, propbank=propbank, role=role)

    propositions = (
        replace(
            each,
            verb_class=given(each.verb_class, each.source),
            arguments=tuple(map(span, each.arguments)),
        )
        for each in sentence.annotation
        if _sources(each) != {"model"}
    )
    return replace(sentence, annotation=tuple(propositions))


def without_annotation(sentence: Sentence) -> Sentence:
    """The sentence with the model's labels in place of a corpus's. A person's stay."""

    def predicted(_: str, label: Label) -> Label:
        return label if label.gold is None or label.model is None else replace(label, gold=None)

    if not any(parse.predicates for parse in sentence.parses):
        return sentence
    parses = []
    for parse in sentence.parses:
        predicates = (
            replace(
                each.map_labels(predicted),
                arguments=tuple(
                    a.map_labels(predicted)
                    for a in each.arguments
                    # In a clause, what the model gives no role is an argument only by annotation.
                    if not parse.syntax or a.propbank.model or is_decided(a)
                ),
                observed=(),
            )
            for each in parse.predicates
        )
        parses.append(replace(parse, predicates=tuple(predicates)))
    return replace(sentence, parses=tuple(parses), annotation=())


def is_decided(argument: Argument) -> bool:
    """Whether a person added it or gave it a label."""
    return argument.added or any(each.user is not None for each in argument.labels().values())


def with_unaligned_decisions(sentence: Sentence) -> Sentence:
    """Add to the first reading the verbs and arguments that it lacks and a person labelled."""
    decided = [each for each in sentence.annotation if "user" in _sources(each)]
    if not decided or not sentence.parses:
        return sentence
    verbs = list(sentence.parses[0].predicates)
    for proposition in decided:
        at = next((n for n, v in enumerate(verbs) if starts_in(v.span, [proposition.span])), None)
        if at is None:
            at = sum((verb.span or (0, 0)) < proposition.span for verb in verbs)
            verb_class = with_opinion(Label(), proposition.verb_class, proposition.source)
            verbs.insert(at, Predicate(proposition.lemma, proposition.span, verb_class=verb_class))
        verb = verbs[at]
        heads = [each.head for each in (*filter(is_decided, verb.arguments), *verb.removed)]
        added = (
            _argument_of(span, sentence.text)
            for span in proposition.arguments
            if "user" in span.sources and span.spans
            if not any(starts_in(head, span.spans) for head in heads)
        )
        verbs[at] = replace(verb, arguments=(*verb.arguments, *added))
    return with_first_reading(sentence, predicates=tuple(verbs))


def _sources(proposition: Proposition) -> set[Source]:
    return {proposition.source, *(each for span in proposition.arguments for each in span.sources)}


def _argument_of(annotated: AnnotatedSpan, text: str) -> Argument:
    start, end = annotated.spans[0]
    word = text[start:end].partition(" ")[0]
    argument = Argument(ADDED, word.lower(), (start, start + len(word)), (start, end), added=True)
    return with_span_labels(argument, annotated)
