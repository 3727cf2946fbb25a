"""The baseline: a verb's commonest class, and its commonest role for each function."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from thetamap.core.ancora.features.clause_view import ABSENT, ClauseView, function_of
from thetamap.core.ancora.features.lexicon import class_contexts, role_contexts
from thetamap.core.ancora.labels import split
from thetamap.core.ancora.model import AncoraModel
from thetamap.core.records import Argument, Label, Predicate, Sentence, with_first_reading


def baseline(model: AncoraModel, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    lexicon = model.lexicon
    # What all verbs do together, for those that the lexicon lacks.
    all_verbs: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for context, counts in lexicon.counts.items():
        all_verbs[_any_verb(context)].update(counts)

    def usual(context: str) -> str:
        if (label := lexicon.usual(context)) != ABSENT:
            return label
        return next((label for label, _ in all_verbs[_any_verb(context)].most_common(1)), "")

    def predicate(view: ClauseView) -> Predicate:
        tokens, arguments = view.words.tokens, []
        for sibling in view.clause.focus:
            context = role_contexts(view.lemma, function_of(sibling), view.voice, "")[1]
            number, role = map(Label, split(usual(context)))
            head = tokens[sibling.head].span
            arguments.append(Argument(sibling.function, head=head, propbank=number, role=role))
        verb_class = Label(usual(class_contexts(view.lemma, "")[0]))
        return Predicate(view.lemma, view.span, verb_class=verb_class, arguments=tuple(arguments))

    for sentence in sentences:
        predicates = tuple(map(predicate, model.views([sentence])))
        yield with_first_reading(sentence, predicates=predicates)


def _any_verb(context: str) -> str:
    kind, _, *rest = context.split("\t")
    return "\t".join([kind, *rest])
