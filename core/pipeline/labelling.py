"""From files or typed text to predicted labels: what ``thetamap label`` does."""

from collections.abc import Iterator

from thetamap.core.records import Label, Language, Sentence, replace

TYPED = "typed"


def typed(text: str, language: Language = "en", lines: bool = False) -> Iterator[Sentence]:
    """The sentences of a string, waiting for the parser."""
    from thetamap.core.formats.text import split

    for position, sentence in enumerate(text.splitlines() if lines else split(text)):
        yield Sentence(str(position + 1), sentence, language, TYPED, position)


def without_annotation(sentence: Sentence) -> Sentence:
    """The sentence with the model's labels in place of a corpus's. A person's stay."""

    def predicted(label: Label) -> Label:
        return label if label.gold is None or label.model is None else replace(label, gold=None)

    if not any(parse.predicates for parse in sentence.parses):
        return sentence
    parses = []
    for parse in sentence.parses:
        predicates = (
            replace(
                each,
                verb_class=predicted(each.verb_class),
                arguments=tuple(
                    replace(a, propbank=predicted(a.propbank), role=predicted(a.role))
                    for a in each.arguments
                    # In a clause, what the model gives no role is an argument only by annotation.
                    if not parse.syntax or a.propbank.model or a.propbank.user or a.role.user
                ),
            )
            for each in parse.predicates
        )
        parses.append(replace(parse, predicates=tuple(predicates)))
    return replace(sentence, parses=tuple(parses), annotation=())
