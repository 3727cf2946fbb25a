"""Scoring a model's labels against annotation, as SemEval-2007 task 9 did."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from thetamap.core.ancora.labels import group_of, joined
from thetamap.core.ancora.predicates import propositions_of
from thetamap.core.records import NO_LABEL, Predicate, Proposition, Sentence


@dataclass
class Tally:
    """How often each label was annotated, predicted, and both."""

    gold: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.gold + other.gold, self.predicted + other.predicted, self.right + other.right
        )

    def measures(self, label: str | None = None) -> tuple[float, float, float]:
        """Precision, recall and F1 in percent, of one label or of all.

        >>> Tally(Counter(a=4), Counter(a=1), Counter(a=1)).measures()
        (100.0, 25.0, 40.0)
        """
        gold, predicted, right = (
            each.total() if label is None else each[label]
            for each in (self.gold, self.predicted, self.right)
        )
        return percent(right, predicted), percent(right, gold), percent(2 * right, gold + predicted)

    @property
    def f1(self) -> float:
        return self.measures()[2]


def percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


@dataclass
class AncoraScores:
    roles: Tally = field(default_factory=Tally)
    groups: Tally = field(default_factory=Tally)
    """Of verbs that have an annotated class, in 12 groups."""
    classes: Tally = field(default_factory=Tally)
    """Of those whose annotation names one of the 24 classes."""
    perfect: Counter[str] = field(default_factory=Counter)
    """Propositions with all right: in "roles", in "groups", in "both"."""
    propositions: int = 0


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
                scores.propositions += 1
                scores.perfect["roles"] += roles_right
                scores.perfect["groups"] += class_right is True
                scores.perfect["both"] += roles_right and class_right is not False
    return scores


def _count_roles(tally: Tally, predicate: Predicate | None, gold: Proposition | None) -> bool:
    annotated = gold.arguments if gold else ()
    unjudged = [span for each in annotated if "model" in each.sources for span in each.spans]
    missing = [
        (joined(each.propbank, each.role), each.spans)
        for each in annotated
        if each.spans and "model" not in each.sources and each.propbank != NO_LABEL
    ]
    tally.gold.update(label for label, _ in missing)
    spurious = False
    for argument in predicate.arguments if predicate else ():
        if argument.propbank.model and (head := argument.head):
            if any(start <= head[0] < end for start, end in unjudged):
                continue
            label = joined(argument.propbank.model, argument.role.model)
            tally.predicted[label] += 1
            for place, (wanted, spans) in enumerate(missing):
                if wanted == label and any(start <= head[0] < end for start, end in spans):
                    tally.right[missing.pop(place)[0]] += 1
                    break
            else:
                spurious = True
    return not (missing or spurious)


def _count_class(
    scores: AncoraScores, predicate: Predicate | None, gold: Proposition
) -> bool | None:
    if not gold.verb_class:
        return None
    label = (predicate and predicate.verb_class.model) or ""
    pairs = [(scores.groups, group_of(gold.verb_class), group_of(label))]
    if gold.verb_class != group_of(gold.verb_class):
        pairs.append((scores.classes, gold.verb_class, label))
    for tally, wanted, given in pairs:
        tally.gold[wanted] += 1
        tally.predicted[given] += bool(given)
        tally.right[wanted] += wanted == given
    return group_of(gold.verb_class) == group_of(label)
