"""How far two annotators agree, on the labels that both have decided."""

from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from thetamap.core.progress import Progress, silent
from thetamap.core.project.editing.edits import LEFT_OUT
from thetamap.core.project.sharing import comparing
from thetamap.core.project.sharing.colleagues import from_colleague
from thetamap.core.project.sharing.comparing import Conflict
from thetamap.core.project.store import Project
from thetamap.core.records import NO_LABEL
from thetamap.core.schemes import all_layers


class Score(NamedTuple):
    layer: str
    items: int
    observed: float | None
    """The share of items with the same label."""
    kappa: float | None


class Agreement(NamedTuple):
    layers: list[Score]
    disagreements: list[Conflict]
    """In the order of the sentences. Verdicts, removed arguments and readings are here too."""


def compare(project: Project, other: str | PathLike[str], progress: Progress = silent) -> Agreement:
    pairs: dict[str, list[tuple[str, str]]] = {layer.name: [] for layer in all_layers()}
    disagreements = []
    proposals = dict(sorted(from_colleague(project, Path(other), [], progress).items()))
    sentences = project.sentences(list(proposals), progress=progress)
    for sentence, (number, proposed) in zip(sentences, proposals.items(), strict=True):
        for edit, *_ in proposed:
            here = comparing.ours(sentence, number, edit, sentence.error == LEFT_OUT)
            value = edit.value or NO_LABEL
            if not here.decided or edit.field == "comment":
                continue
            # Only what both gave a label counts, so that it does not matter who is first.
            both_have_it = edit.argument is None or here.place.argument is not None
            if edit.field in pairs and both_have_it and here.value != "rejected":
                pairs[edit.field].append((here.value, value))
            if here.value != value:
                disagreements.append(comparing.conflict(sentence, here, [edit]))
    return Agreement([score(layer, each) for layer, each in pairs.items()], disagreements)


def score(layer: str, pairs: Sequence[tuple[str, str]]) -> Score:
    """Cohen's kappa. It is undefined if there are no items, or if both used just one label.

    >>> score("role", [("Agent", "Agent"), ("Theme", "Theme"), ("Theme", "Agent")]).kappa
    0.4
    """
    size = len(pairs)
    same = sum(ours == theirs for ours, theirs in pairs)
    first, second = Counter(each[0] for each in pairs), Counter(each[1] for each in pairs)
    chance = sum(count * second[label] for label, count in first.items())
    kappa = (size * same - chance) / (size * size - chance) if size * size > chance else None
    return Score(layer, size, same / size if size else None, kappa)
