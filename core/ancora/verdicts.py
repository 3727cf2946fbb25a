"""Applying a model to clauses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from thetamap.core.ancora.classifier import Classifier, Opinion
from thetamap.core.ancora.features.clause_view import ClauseView, function_of
from thetamap.core.ancora.features.pool import describing_sibling
from thetamap.core.ancora.labels import split
from thetamap.core.ancora.lessons import WEIGHT, lesson_context
from thetamap.core.ancora.model import AncoraModel
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.rows import FeatureRow
from thetamap.core.syntax import Sibling

# CESS says of some adjuncts that they are of time or of place.
_IMPLIED_ROLES = {"cct": ("tmp",), "ccl": ("loc", "des", "ori")}


@dataclass(slots=True)
class Verdict:
    """The probabilities of one verb's class, or of one sibling's role."""

    classifier: Classifier
    row: FeatureRow
    opinion: Opinion
    probabilities: Floats
    context: Floats | None = None
    """What the clause's other labels multiplied the classifier's own opinion by."""

    @property
    def label(self) -> str:
        return self.classifier.labels[self.probabilities.argmax()]

    def weigh(self, factors: Floats) -> None:
        weighed = self.probabilities * factors
        if total := weighed.sum():
            self.probabilities = weighed / total
            self.context = factors if self.context is None else factors * self.context

    def weigh_corrections(self, corrections: Mapping[str, int]) -> None:
        """Weigh in how often people gave each label in such a clause."""
        if corrections:
            counts = WEIGHT * np.array([corrections.get(e, 0) for e in self.classifier.labels])
            self.probabilities = (self.probabilities + counts) / (1 + counts.sum())


@dataclass(slots=True)
class ClauseVerdicts:
    view: ClauseView
    known: bool
    """Whether training saw the verb."""
    verb_class: Verdict | None
    roles: list[tuple[Sibling, Verdict]]

    def with_siblings(self) -> list[tuple[Sibling | None, Verdict]]:
        """Each verdict with the sibling that it is on, or with None if it is the class."""
        return [(None, self.verb_class), *self.roles] if self.verb_class else [*self.roles]


def decide(model: AncoraModel, views: Sequence[ClauseView]) -> list[ClauseVerdicts]:
    focus = [[each for each in view.clause.focus if each.span] for view in views]
    roles = iter(_verdicts(model, model.roles, views, focus))
    classes = class_verdicts(model, views)
    found = []
    for view, siblings, verb_class in zip(views, focus, classes, strict=True):
        pairs = [(sibling, next(roles)) for sibling in siblings]
        for sibling, verdict in pairs:
            if implied := _IMPLIED_ROLES.get(sibling.function):
                fitting = [split(label)[1] in implied for label in model.roles.labels]
                verdict.weigh(np.where(fitting, 1, 1e-6))
        if pairs and verb_class and model.compatibility:
            of_class, of_roles = model.compatibility.factors(
                verb_class.probabilities,
                np.array([verdict.probabilities for _, verdict in pairs]),
                list(map(function_of, siblings)),
            )
            verb_class.weigh(of_class)
            for (_, verdict), factors in zip(pairs, of_roles, strict=True):
                verdict.weigh(factors)
        found.append(ClauseVerdicts(view, model.lexicon.knows(view.lemma), verb_class, pairs))
        for asked, each in found[-1].with_siblings() if model.lessons.counts else ():
            each.weigh_corrections(model.lessons.seen(lesson_context(view, asked)))
    return found


def class_verdicts(model: AncoraModel, views: Sequence[ClauseView]) -> Sequence[Verdict | None]:
    if model.classes is None:
        return [None] * len(views)
    return _verdicts(model, model.classes, views, [[describing_sibling(view)] for view in views])


def _verdicts(
    model: AncoraModel,
    classifier: Classifier,
    views: Sequence[ClauseView],
    siblings: Sequence[Sequence[Sibling | None]],
) -> list[Verdict]:
    rows = [
        row
        for view, some in zip(views, siblings, strict=True)
        for row in classifier.maker.rows(view, some, model.lexicon)
    ]
    if not rows:
        return []
    pairs = zip(rows, classifier.opinions(rows), strict=True)
    return [Verdict(classifier, row, opinion, opinion.combined) for row, opinion in pairs]
