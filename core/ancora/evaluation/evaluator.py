"""The tables of Morante and van den Bosch (2007), for any model and for their own set-up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final

from thetamap.core.ancora.classifier import Classifier
from thetamap.core.ancora.evaluation.baseline import baseline
from thetamap.core.ancora.evaluation.scores import AncoraScores, score
from thetamap.core.ancora.features.pool import groups_of
from thetamap.core.ancora.labeller import AncoraLabeller
from thetamap.core.ancora.labels import split
from thetamap.core.ancora.model import AncoraModel, load_model, shipped_model
from thetamap.core.ancora.training.corpus import Document, language_of, read_documents
from thetamap.core.ancora.training.trainer import AncoraTrainOptions, fit
from thetamap.core.errors import InputError
from thetamap.core.measures import ReportRow, ReportTable, Tally, percent
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Language, Sentence
from thetamap.core.schemes.ancora import describe

# Their F1 for roles, for 17 classes and for both, trained on 3LB.
_PUBLISHED = {
    ("es", "all"): (84.42, 83.83, 84.12),
    ("es", "3LB"): (83.10, 79.21, None),
    ("es", "CESS"): (85.74, 89.89, None),
    ("ca", "all"): (83.90, None, 85.69),
    ("ca", "3LB"): (86.86, 89.50, None),
    ("ca", "CESS"): (80.95, 89.22, None),
}
_TOP = 10


def evaluate(
    corpora: Sequence[Path],
    model_path: Path | None = None,
    language: Language | None = None,
    development: bool = False,
    ablation: bool = False,
    progress: Progress = silent,
) -> Iterator[ReportTable]:
    """Score a model on those of the documents that it was not trained on."""
    documents = read_documents(corpora, language, progress)
    language = language_of(documents)
    model = load_model(model_path or shipped_model(language))
    if model.language != language:
        raise InputError("this model is for the other language", model_path)
    trained = set(model.fingerprints)
    unseen = [each for each in documents if not each.is_among(trained)]
    if development:
        unseen = [each for each in unseen if each.split == "development"]
    elif len(unseen) < len(documents) and all(each.split != "training" for each in unseen):
        # The model was trained on this corpus with --hold-out, so score its test documents.
        unseen = [each for each in unseen if each.split == "test"] or unseen
    return _TestSet(unseen, progress).tables(model, ablation)


def reproduce(
    corpora: Sequence[Path],
    options: AncoraTrainOptions | None = None,
    development: bool = False,
    ablation: bool = False,
    progress: Progress = silent,
) -> Iterator[ReportTable]:
    """Train IB1 alone on 3LB, and test it on held-out documents of 3LB and of CESS."""
    options = options or AncoraTrainOptions(features="published", k=11)
    documents = read_documents(corpora, options.language, progress)
    if not any(each.part == "3LB" for each in documents):
        raise InputError("this set-up trains on 3LB, and no folder here has 3LB in its name")
    held_out: Final = "development" if development else "test"
    options = replace(options, learner="memory", part="3LB", hold_out=held_out)
    test = _TestSet([each for each in documents if each.split == held_out], progress)
    return test.tables(fit(documents, options, progress), ablation)


class _TestSet:
    def __init__(self, documents: Sequence[Document], progress: Progress) -> None:
        self._documents, self._progress = documents, progress
        self._sentences = [each for document in documents for each in document.sentences]
        self._parts = [document.part for document in documents for _ in document.sentences]
        if not any(each.annotation for each in self._sentences):
            raise InputError("no annotated documents are left that the model was not trained on")

    def _label(self, model: AncoraModel) -> list[Sentence]:
        return AncoraLabeller.of(model).label(self._sentences, self._progress)

    def _by_part(self, labelled: list[Sentence]) -> dict[str, AncoraScores]:
        pairs = list(zip(self._parts, labelled, strict=True))
        parts = {
            part: score(each for own, each in pairs if own == part)
            for part in sorted(set(self._parts) - {""})
        }
        return parts if len(set(self._parts)) == 1 and parts else {"all": score(labelled), **parts}

    def tables(self, model: AncoraModel, ablation: bool) -> Iterator[ReportTable]:
        labelled = self._label(model)
        ours = self._by_part(labelled)
        usual = self._by_part(list(baseline(model, self._sentences)))
        title = f"Held-out documents: {len(self._documents):,}. Sentences: {len(labelled):,}"
        header = ("Part", "Task", "Annotated", "Precision", "Recall", "F1", "Perfect")
        rows = [
            row for part in ours for row in _summary(model.language, part, ours[part], usual[part])
        ]
        yield ReportTable(title, (*header, "Baseline F1", "Published F1"), rows)
        whole = next(iter(ours.values()))
        if model.roles.linear:
            yield self._contributions(model, whole)
        yield _per_label("Each role", whole.roles)
        if whole.groups.gold:
            yield _per_label("Each group of classes", whole.groups)
        if whole.classes.gold:
            yield _per_label("Each class", whole.classes)
        for task, classifier in _classifiers(model).items():
            ranked = [
                (name, ", ".join(groups_of(name)), f"{weight:.3f}")
                for name, weight in _ranked(classifier)
            ]
            yield ReportTable(
                f"IB1's features for {task}", ("Feature", "Groups", "Gain ratio"), ranked
            )
        if ablation:
            yield from self._ablations(model)

    def _contributions(self, model: AncoraModel, whole: AncoraScores) -> ReportTable:
        roles, classes, apart = model.roles, model.classes, replace(model, compatibility=None)
        variants = {
            "IB1 alone": replace(apart, roles=roles.alone(), classes=classes and classes.alone()),
            "Linear model alone": replace(
                apart, roles=replace(roles, share=0), classes=classes and replace(classes, share=0)
            ),
            "Both": apart,
        }
        scores = {name: score(self._label(each)) for name, each in variants.items()}
        scores["Both, class and roles decided together"] = whole
        rows = [
            (name, each.roles.f1, each.groups.f1 if each.groups.gold else None)
            for name, each in scores.items()
        ]
        return ReportTable(
            "What each learner contributes", ("Learner", "Role F1", "Class F1"), rows
        )

    def _ablations(self, model: AncoraModel) -> Iterator[ReportTable]:
        """A conjunction goes with any group that it draws on."""
        for task, classifier in _classifiers(model).items():
            features = classifier.features
            groups = dict.fromkeys(group for name in features for group in groups_of(name))
            removals = {
                f"group: {group}": [name for name in features if group in groups_of(name)]
                for group in groups
            } | {name: [name] for name, _ in _ranked(classifier)[:_TOP]}
            full = self._f1(model, task, classifier.alone())
            rows: list[ReportRow] = [("nothing", 0, full, 0.0)]
            for name, removed in removals.items():
                if len(removed) < len(features):
                    left = self._f1(model, task, classifier.alone(without=removed))
                    rows.append((name, len(removed), left, full - left))
            yield ReportTable(
                f"IB1 alone on {task}, without", ("Removed", "Features", "F1", "Loss"), rows
            )

    def _f1(self, model: AncoraModel, task: str, classifier: Classifier) -> float:
        # The other task is not scored, so it gets the cheapest learner that there is.
        cheap = {name: each.alone(each.features[1:]) for name, each in _classifiers(model).items()}
        learners = cheap | {task: classifier}
        model = replace(
            model, roles=learners["roles"], classes=learners.get("classes"), compatibility=None
        )
        scores = score(self._label(model))
        return (scores.roles if task == "roles" else scores.groups).f1 or 0.0


def _classifiers(model: AncoraModel) -> dict[str, Classifier]:
    return {"roles": model.roles} | ({"classes": model.classes} if model.classes else {})


def _ranked(classifier: Classifier) -> list[tuple[str, float]]:
    pairs = zip(classifier.features, classifier.memory.weights.tolist(), strict=True)
    return sorted(pairs, key=lambda pair: -pair[1])


def _summary(
    language: str, part: str, ours: AncoraScores, usual: AncoraScores
) -> Iterator[ReportRow]:
    published = _PUBLISHED[language, part]
    for (task, tally), theirs in zip(ours.tasks().items(), published, strict=False):
        perfect = percent(sum(ours.perfect[task]), len(ours.perfect[task]))
        yield part, task, *tally.measures(), perfect, usual.tasks()[task].f1, theirs


def _per_label(title: str, tally: Tally) -> ReportTable:
    names = sorted((+(tally.gold + tally.predicted)), key=lambda name: (-tally.gold[name], name))
    rows = [(name, describe(split(name)[1] or name), *tally.measures(name)) for name in names]
    return ReportTable(title, ("Label", "Meaning", "Annotated", "Precision", "Recall", "F1"), rows)
