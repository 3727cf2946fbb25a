"""The table of Roa, Kordoni and Zhang (2008), run again on our data."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from thetamap.core.english.evaluation.scores import EnglishScores, accuracy, score
from thetamap.core.english.labeller import label
from thetamap.core.english.models.published.model import PublishedModel
from thetamap.core.english.models.published.rows import NetworkDesign
from thetamap.core.english.training.collecting import collect_instances
from thetamap.core.learning.bayes.sampling import Sampling
from thetamap.core.progress import Progress
from thetamap.core.records import Sentence

CAVEAT = (
    "The paper used automatic parses from the 2006 grammar and states no split. These are "
    "treebanked parses, on which the baseline already passes the published figures."
)


class PaperRow(NamedTuple):
    labels: Literal["verbnet", "propbank"]
    steps: int
    learner: Literal["ML", "SEM"]
    features: Literal["naive", "complete"]
    class_given: bool
    published: float
    sampled: float | None = None
    exact: float | None = None
    baseline: float | None = None


_PUBLISHED = (
    PaperRow("verbnet", 1_000, "ML", "naive", False, 78.41),
    PaperRow("verbnet", 10_000, "ML", "naive", False, 84.48),
    PaperRow("verbnet", 10_000, "ML", "naive", True, 87.92),
    PaperRow("verbnet", 1_000, "ML", "complete", False, 84.74),
    PaperRow("verbnet", 10_000, "ML", "complete", False, 86.79),
    PaperRow("verbnet", 10_000, "ML", "complete", True, 87.76),
    PaperRow("verbnet", 1_000, "SEM", "naive", False, 84.25),
    PaperRow("verbnet", 1_000, "SEM", "complete", False, 87.26),
    PaperRow("propbank", 1_000, "ML", "naive", False, 87.46),
    PaperRow("propbank", 1_000, "SEM", "naive", False, 90.27),
)


def paper_table(
    training: Sequence[Sentence],
    tests: Sequence[Sentence],
    baseline: EnglishScores,
    progress: Progress,
) -> list[PaperRow]:
    """Each row's model learns from what the published alignment keeps, and is scored on all
    ARGn slots, whether or not that alignment would have kept them."""
    instances = collect_instances(training, "published", progress).instances
    with_class = {each.usage.lemma for each in instances if each.verb_class}
    models: dict[NetworkDesign, PublishedModel] = {}
    rows = []
    for done, row in enumerate(_PUBLISHED):
        design = NetworkDesign(row.learner, row.features, row.labels, class_node=row.class_given)
        if design not in models:
            own = [i for i in instances if row.labels == "propbank" or i.usage.lemma in with_class]
            models[design] = PublishedModel.fit(own, design, progress)
        progress("The paper's table", done, len(_PUBLISHED))
        sampled, exact = (
            score(label(models[design], tests, sampling, row.class_given))
            for sampling in (Sampling(row.steps, progress=progress), None)
        )
        figures = (
            accuracy(each.roles if row.labels == "verbnet" else each.propbank)
            for each in (sampled, exact, baseline)
        )
        rows.append(PaperRow(*row[:6], *figures))
    return rows
