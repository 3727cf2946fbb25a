"""Annotated clauses: the labels to learn, and the facts that they add to a lexicon."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from thetamap.core.ancora.features.clause_view import ClauseView
from thetamap.core.ancora.features.lexicon import Fact, class_facts, role_facts
from thetamap.core.ancora.features.pool import Task, describing_sibling
from thetamap.core.ancora.labels import NONE, joined
from thetamap.core.records import AnnotatedSpan, Proposition, starts_in
from thetamap.core.syntax import Sibling


@dataclass(frozen=True)
class AnnotatedClause:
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


def aligned(view: ClauseView, proposition: Proposition) -> dict[int, AnnotatedSpan]:
    """For each sibling's top token, the annotated argument that its content word lies in."""
    wordless = (each for each in proposition.arguments if not each.spans)
    found = {}
    for sibling in view.clause.siblings:
        if word := view.words.tokens[sibling.head].span:
            argument = next((e for e in proposition.arguments if starts_in(word, e.spans)), None)
        else:
            argument = next(wordless, None)
        if argument:
            found[sibling.top] = argument
    return found


def annotated_clause(view: ClauseView, proposition: Proposition) -> AnnotatedClause:
    arguments = aligned(view, proposition)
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


def facts_of(clauses: Iterable[AnnotatedClause]) -> Iterator[Fact]:
    return (fact for clause in clauses for fact in clause.facts())
