"""Scoring a model's labels against annotation, as SemEval-2007 task 9 did."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from thetamap.core.ancora.features.clause_view import propositions_of
from thetamap.core.ancora.labels import joined
from thetamap.core.measures import Tally
from thetamap.core.records import NO_LABEL, Predicate, Proposition, Sentence, starts_in
from thetamap.core.schemes.ancora import group_of

ROLES, CLASSES, BOTH = "roles (SR)", "classes (SC)", "both"


@dataclass
class AncoraScores:
    roles: Tally = field(default_factory=Tally)
    groups: Tally = field(default_factory=Tally)
    """Of verbs that have an annotated class, in 12 groups."""
    classes: Tally = field(default_factory=Tally)
    """Of those whose annotation names one of the 24 classes."""
    perfect: defaultdict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    """By task: for each proposition, whether all its labels are right."""

    def tasks(self) -> dict[str, Tally]:
        if not self.groups.gold:
            return {ROLES: self.roles}
        return {ROLES: self.roles, CLASSES: self.groups, BOTH: self.roles + self.groups}


def score(sentences: Iterable[Sentence]) -> AncoraScores:
    """An argument is right if its head lies in an annotated one and both labels match.

    Annotated arguments without words are left out. Those that the model had no sibling for, and
    the model's arguments of verbs that the annotation passes over, are errors.
    """
    scores = AncoraScores()
    for sentence in sentences:
        gold = propositions_of(sentence)
        predicted = {each.span[0]: each for each in sentence.parses[0].predicates if each.span}
        for start in gold.keys() | predicted.keys():
            roles_right = _count_roles(scores.roles, predicted.get(start), gold.get(start))
            if start in gold:
                class_right = _count_class(scores, predicted.get(start), gold[start])
                scores.perfect[ROLES].append(roles_right)
                scores.perfect[BOTH].append(roles_right and class_right is not False)
                if class_right is not None:
                    scores.perfect[CLASSES].append(class_right)
    return scores


def _count_roles(tally: Tally, predicate: Predicate | None, gold: Proposition | None) -> bool:
    annotated = gold.arguments if gold else ()
    unjudged = [span for each in annotated if "model" in each.sources for span in each.spans]
    missing = [
        (joined(each.propbank, each.role), each.spans)
        for each in annotated
        if each.spans and "model" not in each.sources and each.propbank != NO_LABEL
    ]
    spurious = False
    for argument in predicate.arguments if predicate else ():
        head = argument.head
        if argument.propbank.model and head and not starts_in(head, unjudged):
            label = joined(argument.propbank.model, argument.role.model)
            match = next((e for e in missing if e[0] == label and starts_in(head, e[1])), None)
            tally.add(label if match else None, label)
            if match:
                missing.remove(match)
            else:
                spurious = True
    for label, _ in missing:
        tally.add(label)
    return not (missing or spurious)


def _count_class(
    scores: AncoraScores, predicate: Predicate | None, gold: Proposition
) -> bool | None:
    if not gold.verb_class:
        return None
    label = (predicate and predicate.verb_class.model) or ""
    scores.groups.add(group_of(gold.verb_class), group_of(label) or None)
    if gold.verb_class != group_of(gold.verb_class):
        scores.classes.add(gold.verb_class, label or None)
    return group_of(gold.verb_class) == group_of(label)
