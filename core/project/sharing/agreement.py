"""How far annotators agree. The order in which they are given changes nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from thetamap.core.progress import Progress, silent
from thetamap.core.project.places import Place
from thetamap.core.project.sharing import colleagues
from thetamap.core.project.sharing.colleagues import Work
from thetamap.core.project.sharing.judgements import ARGUMENT, PREDICATE, SPAN, Judgements
from thetamap.core.project.sharing.matching import pair_sentences
from thetamap.core.project.storage import sentences
from thetamap.core.project.store import Project
from thetamap.core.records import Sentence
from thetamap.core.schemes import all_layers

if TYPE_CHECKING:
    from thetamap.core.project.sharing.reliability import Interval

Annotator = Project | Work | str | PathLike[str]
"""An open project, work that was collected, or the path of a project or of an export."""


class LayerAgreement(NamedTuple):
    """See `Reliability` for the figures."""

    layer: str
    items: int
    observed: float | None
    kappa: float | None
    alpha: float | None
    kappa_interval: "Interval | None"
    alpha_interval: "Interval | None"


class Disagreement(NamedTuple):
    place: Place | None
    """In the first annotator's project, if that is open and has decided something there."""
    id: str
    lemma: str
    filler: str
    layer: str
    values: tuple[str | None, ...]
    """For each annotator. None is no opinion."""


class Confusion(NamedTuple):
    layer: str
    one: str
    other: str
    times: int


class Agreement(NamedTuple):
    layers: list[LayerAgreement]
    disagreements: list[Disagreement]
    confusions: list[Confusion]
    """The pairs of labels that were given to the same item, commonest first."""
    blind: tuple[bool | None, ...] = ()
    """For each annotator, whether they worked blind. None if their file does not say."""

    def blindness(self, people: Sequence[str]) -> str:
        said = {True: "on for", False: "off for", None: "not recorded for"}
        groups: dict[str, list[str]] = {words: [] for words in said.values()}
        for person, is_blind in zip(people, self.blind, strict=True):
            groups[said[is_blind]].append(person)
        parts = (f"{words} {', '.join(names)}" for words, names in groups.items() if names)
        return f"Blind mode was {'; '.join(parts)}."


def compare(annotators: Sequence[Annotator], progress: Progress = silent) -> Agreement:
    """Over every item that two or more have judged."""
    from thetamap.core.project.sharing.reliability import reliability

    labels = [layer.name for layer in all_layers()]
    items: dict[str, list[tuple[str | None, ...]]] = {
        name: [] for name in (*labels, PREDICATE, ARGUMENT, SPAN)
    }
    groups: dict[str, list[int]] = {name: [] for name in items}
    disagreements = []
    works = [_work_of(each, progress) for each in annotators]
    shared = _shared_sentences(works)
    for group, versions in enumerate(shared):
        progress("Comparing", group, len(shared))
        for item in _items(versions, _number_in(annotators[0], versions[0])):
            if item.layer in items:
                items[item.layer].append(item.values)
                groups[item.layer].append(group)
                if len(set(item.values) - {None}) > 1:
                    disagreements.append(item)
    confused = Counter(
        (each.layer, *pair)
        for each in disagreements
        if each.layer in labels
        for pair in combinations(sorted({v for v in each.values if v is not None}), 2)
    )
    return Agreement(
        [LayerAgreement(n, len(items[n]), *reliability(items[n], groups[n])) for n in items],
        disagreements,
        [Confusion(*pair, n) for pair, n in sorted(confused.items(), key=lambda e: (-e[1], e[0]))],
        tuple(each.is_blind for each in works),
    )


def _work_of(annotator: Annotator, progress: Progress) -> Work:
    if isinstance(annotator, Work):
        return annotator
    if isinstance(annotator, Project):
        return colleagues.work_in(annotator, progress)
    work = colleagues.read_work(Path(annotator), progress)
    if unparsed := [at for at, (_, made) in enumerate(work.decided) if not made]:
        # A column format has its labels on words, and only labelling puts them on slots.
        from thetamap.core.pipeline.batches import label_stream

        labelled = label_stream(work.decided[at][0] for at in unparsed)
        for at, sentence in zip(unparsed, labelled, strict=True):
            work.decided[at] = sentence, []
    return work


def _shared_sentences(works: list[Work]) -> list[list[Sentence | None]]:
    """Each sentence that several have decided on, as each of them has it."""
    import networkx

    decided = {
        (who, (sentence.document, sentence.position)): sentence
        for who, work in enumerate(works)
        for sentence, _ in work.decided
    }
    same: networkx.Graph[tuple[int, tuple[str, int]]] = networkx.Graph()
    # An alignment may depend on its direction, so the texts decide that, and not the order given.
    order = sorted(range(len(works)), key=lambda who: _content(works[who]))
    for one, other in combinations(order, 2):
        pairs = pair_sentences(works[one].texts, works[other].texts).items()
        edges = (((other, theirs), (one, ours)) for theirs, ours in pairs)
        same.add_edges_from(edge for edge in edges if all(end in decided for end in edge))
    found = []
    for members in networkx.connected_components(same):
        versions = {who: decided[who, address] for who, address in sorted(members)}
        found.append((min(each[1] for each in members), list(map(versions.get, range(len(works))))))
    return [versions for _, versions in sorted(found, key=lambda each: each[0])]


def _content(work: Work) -> list[tuple[str, list[tuple[int, str]]]]:
    return sorted((name, sorted(texts.items())) for name, texts in work.texts.items())


def _number_in(annotator: Annotator, sentence: Sentence | None) -> int | None:
    if not (sentence and isinstance(annotator, Project)):
        return None
    with annotator.database.reading() as db:
        return sentences.number_of(db, sentence.document, sentence.position)


def _items(versions: list[Sentence | None], number: int | None) -> Iterator[Disagreement]:
    """All that two or more have judged, whether they disagree or not."""
    text, identifier = min((each.text, each.id) for each in versions if each)
    people = [Judgements(each, text) if each else None for each in versions]
    given = {item: each for person in people if person for item, each in person.given.items()}
    for item in sorted(given, key=lambda e: (len(e.verb), e.verb, len(e.argument), e)):
        values = tuple(person.value(item) if person else None for person in people)
        if sum(value is not None for value in values) > 1:
            place = (
                None if number is None or not people[0] else Place(number, *people[0].place(item))
            )
            about = given[item].lemma, given[item].words
            yield Disagreement(place, identifier, *about, item.layer, values)
