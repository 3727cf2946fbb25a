"""Learning the default model: counts first, then weights for what the counts leave unexplained.

The weights learn against tables that were counted without the instance's own document, as the
tables will be for any new text.
"""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from thetamap.core.english.models.default import cues, slot_cues
from thetamap.core.english.models.default.cues import EVERYDAY, NEWS, ClassOptions
from thetamap.core.english.models.default.scoring import Scorer
from thetamap.core.english.models.default.tables import Tables, VerbPattern, slot_contexts_of
from thetamap.core.english.models.instances import PROPBANK, Instance, role_labels
from thetamap.core.english.slots.usage import Usage
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.linear import loglinear
from thetamap.core.learning.linear.loglinear import CueWeights
from thetamap.core.lexicon import verbnet
from thetamap.core.progress import Progress, silent
from thetamap.core.schemes.propbank import NUMBERED

_FOLDS = 8
_CLASS_PENALTY, _LABEL_PENALTY, _REGISTER_PENALTY = 2.0, 3.0, 3.0
_UNLABELLED_WEIGHT = 0.1
"""Of a verb from another genre. If higher, quotations in the news are not taken for news."""
_PARTIAL_WEIGHT = 0.3
"""Of an instance whose class is known only through its roleset."""
_BORROWED, _BORROWED_WEIGHT = 4, 0.5
"""How many news instances of each verb and class also count as everyday ones, and for how much."""
_RIVALS, _RIVAL_WEIGHT = 7, 0.6
"""How many random classes an example's class is also compared with, and for how much."""


class EverydayExample(NamedTuple):
    """A verb in an everyday sentence, with the classes that its sense is in."""

    usage: Usage
    classes: frozenset[str]
    weight: float


class _ClassItem(NamedTuple):
    """One training item for the class weights."""

    options: ClassOptions
    prior: Floats
    allowed: frozenset[str]
    weight: float
    register: str | None
    """None where a class is compared with random rivals."""
    verb_specific: bool
    """Whether it also trains the weights that are its verb's alone."""


def fit(
    instances: Sequence[Instance],
    examples: Sequence[EverydayExample],
    unlabelled: Sequence[Usage] = (),
    progress: Progress = silent,
) -> Scorer:
    """`instances` are the news. `unlabelled` verbs only show what else the other register has."""
    progress("Counting", 0, None)
    shares = list(_class_shares(instances))
    tables = Tables.tally(instances, shares)
    folds = [zlib.crc32(each.document.encode()) % _FOLDS for each in instances]
    whole = Scorer(tables, {})
    held_out = []
    for fold in range(_FOLDS):
        progress("Counting", fold, _FOLDS)
        members = [at for at, own in enumerate(folds) if own == fold]
        part = [instances[at] for at in members]
        rest = Scorer(
            tables.without(Tables.tally(part, [shares[at] for at in members])), whole.weights
        )
        held_out.append(
            (rest, [(whole.options(instances[at]), instances[at], shares[at]) for at in members])
        )
    whole.weights["register"] = _fit_register(instances, examples, unlabelled, progress)
    whole.weights["class"] = _fit_classes(whole, held_out, examples, progress)
    whole.weights["propbank"] = _fit_propbank(held_out, progress)
    whole.weights["role"] = _fit_roles(held_out, progress)
    return whole


_Folds = Sequence[tuple[Scorer, Sequence[tuple[ClassOptions, Instance, Mapping[str, float]]]]]


def _class_shares(instances: Sequence[Instance]) -> Iterator[dict[str, float]]:
    """Each instance's class, or else a partial label: the classes that its roleset has elsewhere.
    For a roleset that SemLink never annotates, such as break.01, they are its mapped classes."""
    linked: dict[str | None, Counter[str]] = defaultdict(Counter)
    for each in instances:
        if each.verb_class and each.roleset:
            linked[each.roleset][each.verb_class] += 1
    for each in instances:
        if each.verb_class:
            yield {each.verb_class: 1}
        elif seen := linked.get(each.roleset):
            yield {class_id: _PARTIAL_WEIGHT * n / seen.total() for class_id, n in seen.items()}
        elif each.roleset:
            lemma, number = each.usage.lemma, each.roleset.rpartition(".")[2]
            mapped = {
                r.verb_class
                for r in verbnet.load().rolesets.get(lemma, ())
                if r.name == f"{lemma}.{number}"
            }
            classes = tuple(sorted(mapped & cues.memberships(lemma, each.usage.sense).keys()))
            prior, _ = cues.lexical_prior(lemma, each.usage.sense, classes)
            yield dict(zip(classes, (prior * _PARTIAL_WEIGHT).tolist(), strict=True))
        else:
            yield {}


def _fit_register(
    instances: Sequence[Instance],
    examples: Sequence[EverydayExample],
    unlabelled: Sequence[Usage],
    progress: Progress,
) -> CueWeights:
    usages = [*(each.usage for each in instances), *(each.usage for each in examples), *unlabelled]
    is_news = np.arange(len(usages)) < len(instances)
    groups, offsets = map(cues.register_cues, usages), np.zeros((len(usages), 2))
    allowed = np.stack([is_news, ~is_news], axis=1)
    weights = np.repeat([1, _UNLABELLED_WEIGHT], [len(usages) - len(unlabelled), len(unlabelled)])
    stage = "Learning registers"
    return loglinear.fit(groups, offsets, allowed, _REGISTER_PENALTY, stage, progress, weights)


def _fit_classes(
    whole: Scorer, folds: _Folds, examples: Sequence[EverydayExample], progress: Progress
) -> CueWeights:
    items = [each for each in _class_items(whole, folds, examples) if len(each.prior) > 1]
    width = max((len(each.prior) for each in items), default=1)
    offsets = np.full((len(items), width), -np.inf)
    allowed = np.zeros(offsets.shape, np.bool_)
    for row, item in enumerate(items):
        offsets[row, : len(item.prior)] = np.log(item.prior)
        allowed[row, : len(item.prior)] = [each in item.allowed for each in item.options.classes]

    def groups() -> Iterator[list[str]]:
        for done, (options, prior, _, _, register, verb_specific) in enumerate(items):
            progress("Finding class cues", done, len(items))
            if register:
                yield from cues.class_cues(options, register, verb_specific)
            else:
                said, _ = cues.clause_statements(options)
                pairs = zip(options.classes, options.fits, strict=True)
                yield from (cues.class_level_cues(class_id, fit, said) for class_id, fit in pairs)
            yield from ([] for _ in range(width - len(prior)))

    weights = np.array([each.weight for each in items])
    stage = "Learning classes"
    return loglinear.fit(groups(), offsets, allowed, _CLASS_PENALTY, stage, progress, weights)


def _class_items(
    whole: Scorer, folds: _Folds, examples: Sequence[EverydayExample]
) -> Iterator[_ClassItem]:
    """The news; everyday examples; and, since those are few, some news of each verb and class
    as if it were everyday, for the cues that all verbs share."""
    everyday = [(each, True) for each in examples]
    borrowed: Counter[tuple[str, ...]] = Counter()
    for scorer, items in folds:
        for options, instance, shares in items:
            if shares:
                table = scorer.class_table(VerbPattern.of(instance.usage), options.classes)
                yield _ClassItem(
                    options, table[0], frozenset(shares), sum(shares.values()), NEWS, True
                )
                borrowed[key := (instance.usage.lemma, *shares)] += 1
                if borrowed[key] <= _BORROWED:
                    example = EverydayExample(instance.usage, frozenset(shares), _BORROWED_WEIGHT)
                    everyday.append((example, False))
    lexicon, chance = verbnet.load(), random.Random(0)
    all_classes = sorted(lexicon.classes)
    for (usage, classes, weight), verb_specific in everyday:
        options = whole.options(Instance.unlabelled(usage))
        classes &= set(options.classes)
        if not classes:
            continue
        prior, _ = cues.lexical_prior(usage.lemma, usage.sense, options.classes)
        yield _ClassItem(options, prior, classes, weight, EVERYDAY, verb_specific)
        # A verb with one class has no rival of its own, so it is compared with random ones.
        tops = {lexicon.top_class(each) for each in options.classes}
        rivals = [
            c for c in chance.sample(all_classes, _RIVALS) if lexicon.top_class(c) not in tops
        ]
        both = ClassOptions.of(usage, (*sorted(classes), *rivals))
        yield _ClassItem(
            both, np.ones(len(both.classes)), classes, weight * _RIVAL_WEIGHT, None, False
        )


def _fit_propbank(folds: _Folds, progress: Progress) -> CueWeights:
    tables: list[Floats] = [np.zeros((0, len(PROPBANK)))]
    labels = []
    for scorer, items in folds:
        places = [place for _, each, _ in items for place in slot_contexts_of(each.usage)]
        found = [label for _, each, _ in items for label in each.propbank]
        tables.append(scorer.propbank_table(places)[[label in PROPBANK for label in found]])
        labels += [PROPBANK.index(label) for label in found if label in PROPBANK]

    def groups() -> Iterator[list[str]]:
        for done, (scorer, items) in enumerate(folds):
            for options, instance, _ in items:
                progress("Finding PropBank cues", done, len(folds))
                found = slot_cues.propbank_cues(options, scorer.is_familiar(options.usage.lemma))
                yield from (
                    g
                    for g, label in zip(found, instance.propbank, strict=True)
                    if label in PROPBANK
                )

    return _fit_labels(groups(), np.vstack(tables), labels, "Learning PropBank labels", progress)


def _fit_roles(folds: _Folds, progress: Progress) -> CueWeights:
    groups, tables, labels = [], [], []
    for scorer, items in folds:
        for options, instance, _ in items:
            if not instance.verb_class:
                continue
            option = options.classes.index(instance.verb_class)
            table = scorer.role_table(instance.usage.lemma, instance.verb_class)
            for number, (label, role) in enumerate(
                zip(instance.propbank, instance.roles, strict=True)
            ):
                if label in NUMBERED and role in role_labels():
                    row, column = table[NUMBERED.index(label)], role_labels().index(role)
                    if row[column]:
                        groups.append(slot_cues.role_cues(options, option, number))
                        tables.append(row)
                        labels.append(column)
    rows = np.array(tables).reshape(-1, len(role_labels()))
    return _fit_labels(groups, rows, labels, "Learning roles", progress)


def _fit_labels(
    groups: Iterable[list[str]], chances: Floats, right: list[int], stage: str, progress: Progress
) -> CueWeights:
    """For each slot: its cues, the tables' probability of each label, and the right label."""
    with np.errstate(divide="ignore"):
        offsets = np.log(chances)
    allowed = np.eye(chances.shape[1], dtype=np.bool_)[right]
    return loglinear.fit(groups, offsets, allowed, _LABEL_PENALTY, stage, progress)
