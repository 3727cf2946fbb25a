"""The baseline: a verb's commonest class, and its commonest role for each function."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from thetamap.core.ancora.features.clause_view import ABSENT, ClauseView, function_of
from thetamap.core.ancora.features.lexicon import class_contexts, role_contexts
from thetamap.core.ancora.labels import split
from thetamap.core.ancora.model import AncoraModel
from thetamap.core.ancora.predicates import syntax_of
from thetamap.core.records import Argument, Label, Predicate, Sentence, replace


def baseline(model: AncoraModel, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    lexicon = model.lexicon
    # What all verbs do together, for those that the lexicon lacks.
    anyone: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for context, counts in lexicon.counts.items():
        anyone[_any_verb(context)].update(counts)

    def usual(context: str) -> str:
        if (label := lexicon.usual(context)) != ABSENT:
            return label
        return next((label for label, _ in anyone[_any_verb(context)].most_common(1)), "")

    def predicate(view: ClauseView) -> Predicate:
        tokens, arguments = view.words.tokens, []
        for sibling in view.clause.focus:
            context = role_contexts(view.lemma, function_of(sibling), view.voice, "")[1]
            number, role = map(Label, split(usual(context)))
            head = tokens[sibling.head].span
            arguments.append(Argument(sibling.function, head=head, propbank=number, role=role))
        verb_class = Label(usual(class_contexts(view.lemma, "")[0]))
        return Predicate(
            view.lemma, tokens[view.verb].span, verb_class=verb_class, arguments=tuple(arguments)
        )

    for sentence in sentences:
        if syntax := syntax_of(sentence):
            words = model.words(syntax)
            predicates = tuple(predicate(ClauseView(words, clause)) for clause in syntax.clauses)
            yield replace(sentence, parses=(replace(sentence.parses[0], predicates=predicates),))


def _any_verb(context: str) -> str:
    kind, _, *rest = context.split("\t")
    return "\t".join([kind, *rest])
