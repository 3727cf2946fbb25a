"""Scoring English models on annotated corpora, always beside the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from thetamap.core.english.annotation import Annotation
from thetamap.core.english.evaluation.paper import PaperRow, paper_table
from thetamap.core.english.evaluation.scores import (
    EnglishScores,
    ScoredLabel,
    accuracy,
    calibration_error,
    score,
    verb_at,
)
from thetamap.core.english.labeller import label
from thetamap.core.english.models.baseline import CommonestLabels
from thetamap.core.english.models.loading import Inferrer, load_model
from thetamap.core.english.training.collecting import collect_instances
from thetamap.core.english.training.corpus import annotated, parsed
from thetamap.core.english.training.everyday import verbnet_examples
from thetamap.core.english.training.trainer import (
    Learner,
    TrainOptions,
    fit,
    rare_garbage_collection,
)
from thetamap.core.errors import InputError
from thetamap.core.learning.bayes.sampling import Sampling
from thetamap.core.lexicon import verbnet
from thetamap.core.measures import ReportRow, Tally
from thetamap.core.progress import Progress, in_batches, silent
from thetamap.core.records import Sentence, replace

MODEL, BASELINE = "thetamap", "baseline"
_BATCH = 200


@dataclass
class Result:
    """One system's scores on each view of the test data."""

    stored: EnglishScores
    """On the corpus's own parses. An item without one counts as wrong."""
    completed: EnglishScores
    """With the built-in parser's reading for each item that has none."""
    from_text: EnglishScores | None
    everyday: list[ScoredLabel]


@dataclass
class Evaluation:
    results: dict[str, Result]
    paper: list[PaperRow] = field(default_factory=list)

    def rows(self) -> list[ReportRow]:
        """Each measure with the number of its test items, then each system's figure."""
        columns = [_measures(result) for result in self.results.values()]
        return [
            (name, count, *(column[name][1] for column in columns))
            for name, (count, _) in columns[0].items()
            if count
        ]


def evaluate(
    corpora: Sequence[str | PathLike[str]],
    annotation: Sequence[str | PathLike[str]] = (),
    training: Sequence[str | PathLike[str]] = (),
    *,
    model: str | PathLike[str] | None = None,
    learners: Sequence[Learner] = (),
    everyday: str | PathLike[str] | None = None,
    from_text: bool = False,
    paper: bool = False,
    steps: int | None = None,
    class_given: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Score the shipped model, or `model`, on the annotated sentences of `corpora`.

    The baseline, the other `learners` and the `paper`'s models learn from `training`, less any
    test sentence in it. `everyday` is VerbNet 3.2, for its example sentences.
    """
    if (paper or learners) and not training:
        raise InputError("further models need corpora to be trained on")
    systems: dict[str, Inferrer] = {MODEL: load_model(Path(model) if model else None)}
    with rare_garbage_collection():
        sources = Annotation(list(map(Path, annotation)), progress)
        tests = list(parsed(s for s in annotated(corpora, sources) if s.annotation))
        if not tests:
            raise InputError(
                "no sentence is annotated: a profile needs its annotation beside it, "
                "and a model's labels do not count"
            )
        seen = {(each.id, each.text) for each in tests}
        others = annotated(training, sources) if training else ()
        learned_from = list(
            parsed(s for s in others if s.annotation and (s.id, s.text) not in seen)
        )
        if training:
            instances = collect_instances(
                learned_from, "heads", progress, sources.bank.article
            ).instances
            systems[BASELINE] = CommonestLabels(instances)
            for learner in learners:
                systems[learner] = fit(instances, TrainOptions(learner, extend=False), progress)
        unparsed = (each if each.parses else replace(each, error=None) for each in tests)
        texts = (replace(each, parses=(), error=None) for each in tests if from_text)
        examples = verbnet_examples(Path(everyday)) if everyday else []
        views = [tests, *(list(parsed(each, progress)) for each in (unparsed, texts, examples))]
        results = {}
        for name, system in systems.items():
            sampling = Sampling(steps) if steps and name == MODEL else None
            stored, completed, plain, tried = (
                _labelled(system, view, sampling, class_given and view is not views[-1], progress)
                for view in views
            )
            results[name] = Result(
                score(stored), score(completed), score(plain) if plain else None, _everyday(tried)
            )
        table = (
            paper_table(learned_from, tests, results[BASELINE].stored, progress) if paper else []
        )
    return Evaluation(results, table)


def _labelled(
    system: Inferrer,
    sentences: list[Sentence],
    sampling: Sampling | None,
    class_given: bool,
    progress: Progress,
) -> list[Sentence]:
    """Labelled afresh: what an export of ours holds already must not count for this system."""
    done: list[Sentence] = []
    for some in in_batches(sentences, _BATCH, "Labelling", progress):
        batch = [
            replace(each, parses=tuple(replace(parse, predicates=()) for parse in each.parses[:1]))
            for each in some
        ]
        done += label(system, batch, sampling, class_given)
    return done


def _everyday(labelled: Sequence[Sentence]) -> list[ScoredLabel]:
    """By top-level class. A word that the parser did not take for a verb is wrong."""
    judgements = []
    for sentence in labelled:
        (wanted,) = sentence.annotation
        verb = verb_at(sentence, wanted.span)
        top = verbnet.load().top_class(verb.verb_class.model or "none") if verb else "no verb"
        chance = verb.verb_class.probability if verb else None
        judgements.append(ScoredLabel(wanted.lemma, wanted.verb_class or "", top, chance or 0.0))
    return judgements


def _measures(result: Result) -> dict[str, tuple[int, float | str | None]]:
    scores, plain = result.stored, result.from_text or EnglishScores()
    arguments = scores.arguments.measures()

    def f1(tally: Tally) -> tuple[int, float | None]:
        return tally.gold.total(), tally.f1

    def error(judgements: list[ScoredLabel]) -> tuple[int, str]:
        return len(judgements), f"{calibration_error(judgements) or 0:.3f}"

    return {
        "Slot accuracy, VerbNet": (len(scores.roles), accuracy(scores.roles)),
        "Slot accuracy, PropBank": (len(scores.propbank), accuracy(scores.propbank)),
        "Class accuracy": (len(scores.classes), accuracy(scores.classes)),
        "Argument F1": f1(scores.arguments),
        "  precision": (arguments.annotated, arguments.precision),
        "  recall": (arguments.annotated, arguments.recall),
        "  in the items that have a parse": f1(scores.in_parsed),
        "  with the parser for those that have none": f1(result.completed.arguments),
        "  from plain text": f1(plain.arguments),
        "ARGM F1": f1(scores.modifiers),
        "Everyday class accuracy": (len(result.everyday), accuracy(result.everyday)),
        "Calibration error, roles": error(scores.roles),
        "Calibration error, classes": error(scores.classes),
    }
