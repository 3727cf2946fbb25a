"""Feature selection by hill climbing, which can be stopped and taken up again."""

import hashlib
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import dataclass
from typing import Literal

from thetamap.core.learning.ib1.folds import CrossValidation
from thetamap.core.learning.ib1.votes import VoteOptions
from thetamap.core.learning.rows import Instances
from thetamap.core.progress import Progress, silent


@dataclass(frozen=True)
class SelectionOptions:
    direction: Literal["forward", "bidirectional"] = "forward"
    folds: int = 10
    sample: int | None = None
    """How many instances to test, if not all. All are stored in any case."""
    passes: int = 3
    """The most times to go through the pool. A pass that changes nothing is the last."""
    screen: float | None = None
    """If given, a feature gets its exact trial only if a rough one, several times quicker, gains
    more than so many points of accuracy."""
    k: int = 11


@dataclass(frozen=True)
class SelectionStep:
    feature: str
    added: bool
    accuracy: float


@dataclass(frozen=True)
class FeatureSelection:
    features: tuple[str, ...]
    start: float
    """The accuracy of the basic set."""
    steps: tuple[SelectionStep, ...]


def fingerprint(instances: Instances, search: SelectionOptions) -> str:
    """Equal for searches whose trials have equal results."""
    digest = hashlib.sha256(repr((search.folds, search.sample, search.k, instances.names)).encode())
    for row, label, document in zip(
        instances.rows, instances.labels, instances.documents, strict=True
    ):
        digest.update("\t".join([*row, label, str(document)]).encode())
    return digest.hexdigest()[:16]


def select(
    instances: Instances,
    basic: Sequence[str],
    search: SelectionOptions,
    trials: MutableMapping[str, int] | None = None,
    checkpoint: Callable[[], None] = lambda: None,
    progress: Progress = silent,
) -> FeatureSelection:
    """Keep each feature that improves cross-validated accuracy, starting from the basic ones.

    A bidirectional search also drops each that the others do as well without. `trials` remembers
    every set tried, and `checkpoint` is called as it grows: given the same again, the search
    comes to where it was without computing anything.
    """
    validation = CrossValidation(instances, search.folds, search.sample, VoteOptions(k=search.k))
    known = {} if trials is None else trials
    bits = {name: 1 << at for at, name in enumerate(instances.names)}
    stage, done = "Scoring the basic features", 0

    def trial(present: Sequence[str], toggled: str, rough: bool = False) -> float:
        """The accuracy with one feature more or less or, if rough, the gain in it."""
        key = f"{sum(map(bits.__getitem__, present)):x} {toggled}{' ~' * rough}"
        if key not in known:
            count = validation.estimated_gain if rough else validation.correct
            known[key] = count(present, toggled, lambda: progress(stage, done, len(bits)))
            checkpoint()
        return 100 * known[key] / validation.tested

    chosen = list(basic)
    steps: list[SelectionStep] = []
    start = best = trial(chosen[:-1], chosen[-1])
    for number in range(1, search.passes + 1):
        stage, before = f"Selecting features, pass {number}", len(steps)
        order = [name for name in instances.names if name not in chosen]
        for done in range(len(bits)):
            if done == len(order) and search.direction == "bidirectional":
                order += chosen
            if done == len(order) or chosen == [order[done]]:
                break
            name = order[done]
            adding = name not in chosen
            if adding and search.screen is not None and trial(chosen, name, True) <= search.screen:
                continue
            score = trial(chosen, name)
            if score > best or (score == best and not adding):
                steps.append(SelectionStep(name, adding, score))
                best = score
                chosen = [*chosen, name] if adding else [each for each in chosen if each != name]
        if len(steps) == before:
            break
    return FeatureSelection(tuple(chosen), start, tuple(steps))
