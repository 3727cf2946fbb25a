"""Labelled instances, from annotated sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from thetamap.core.ancora.features.clause_view import ClauseView
from thetamap.core.ancora.features.lexicon import Fact, Lexicon, class_facts, role_facts
from thetamap.core.ancora.features.pool import RowMaker, Task, describing_sibling
from thetamap.core.ancora.labels import NONE, joined
from thetamap.core.learning.rows import Instances
from thetamap.core.progress import Progress, silent
from thetamap.core.records import AnnotatedSpan, Proposition, starts_in
from thetamap.core.syntax import Clause, Sibling, Syntax


@dataclass(frozen=True)
class AnnotatedClause:
    """An annotated clause."""

    view: ClauseView
    verb_class: str | None
    roles: tuple[tuple[Sibling, str], ...]

    def facts(self) -> Iterator[Fact]:
        if self.verb_class:
            yield from class_facts(self.view, self.verb_class)
        for sibling, label in self.roles:
            if label != NONE:
                yield from role_facts(self.view, sibling, label)

    def items(self, task: Task) -> Sequence[tuple[Sibling | None, str]]:
        if task == "role":
            return self.roles
        return [(describing_sibling(self.view), self.verb_class)] if self.verb_class else []


Document = Sequence[AnnotatedClause]


def aligned(syntax: Syntax, clause: Clause, proposition: Proposition) -> dict[int, AnnotatedSpan]:
    """For each sibling's top token, the annotated argument that its content word lies in."""
    wordless = (each for each in proposition.arguments if not each.spans)
    found = {}
    for sibling in clause.siblings:
        if word := syntax.tokens[sibling.head].span:
            argument = next((e for e in proposition.arguments if starts_in(word, e.spans)), None)
        else:
            argument = next(wordless, None)
        if argument:
            found[sibling.top] = argument
    return found


def example_of(view: ClauseView, syntax: Syntax, proposition: Proposition) -> AnnotatedClause:
    arguments = aligned(syntax, view.clause, proposition)
    roles = []
    for sibling in view.clause.focus:
        argument = arguments.get(sibling.top)
        if argument is None:
            # Where the corpus leaves a complement without a role, the role is missing, not absent.
            if not sibling.function:
                roles.append((sibling, NONE))
        elif argument.propbank is not None and argument.role is not None:
            roles.append((sibling, joined(argument.propbank, argument.role)))
    return AnnotatedClause(view, proposition.verb_class or None, tuple(roles))


def facts_of(documents: Iterable[Document]) -> Iterator[Fact]:
    return (fact for document in documents for example in document for fact in example.facts())


def instances_of(
    documents: Sequence[Document],
    task: Task,
    names: Sequence[str],
    lexicon: Lexicon,
    hide_own: bool,
    progress: Progress = silent,
) -> Instances:
    """With `hide_own`, each document sees the lexicon without what it put there itself."""
    maker = RowMaker(names)
    found = Instances(tuple(names), [], [], [])
    for number, document in enumerate(documents):
        progress(f"Extracting {task} features", number, len(documents))
        visible = lexicon.without(facts_of([document])) if hide_own else lexicon
        for example in document:
            if items := example.items(task):
                found.rows.extend(maker.rows(example.view, [each for each, _ in items], visible))
                found.labels.extend(label for _, label in items)
                found.documents.extend([number] * len(items))
    return found
