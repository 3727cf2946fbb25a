"""The look-up table that every score stands beside."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from thetamap.core.english.models.instances import Belief, Distribution, Instance
from thetamap.core.english.slots.usage import Usage
from thetamap.core.learning.bayes.sampling import Sampling
from thetamap.core.lexicon import verbnet
from thetamap.core.records import NO_LABEL

_Key = tuple[str, ...]


class CommonestLabels:
    """The commonest label for a SEM-I predicate and slot; else the lemma's, or the slot's."""

    def __init__(self, instances: Iterable[Instance]) -> None:
        self._counts: dict[_Key, Counter[str]] = defaultdict(Counter)
        for each in instances:
            self._count(_keys("class", each.usage), each.verb_class)
            for filler, label, role in zip(
                each.usage.fillers, each.propbank, each.roles, strict=True
            ):
                if not filler.understood:
                    self._count(_keys("propbank", each.usage, filler.slot), label)
                    self._count(_keys("role", each.usage, filler.slot), role)

    def infer(
        self, instances: Sequence[Instance], sampling: Sampling | None = None
    ) -> list[Belief]:
        return [self._belief(each.usage) for each in instances]

    def _belief(self, usage: Usage) -> Belief:
        propbank, roles = (
            [
                self._look_up(() if each.understood else _keys(layer, usage, each.slot), NO_LABEL)
                for each in usage.fillers
            ]
            for layer in ("propbank", "role")
        )
        first = next(iter(verbnet.load().classes_of(usage.lemma)), NO_LABEL)
        return Belief(self._look_up(_keys("class", usage), first), propbank, roles)

    def _count(self, keys: Iterable[_Key], label: str | None) -> None:
        for key in keys if label is not None else ():
            self._counts[key][label or NO_LABEL] += 1

    def _look_up(self, keys: Iterable[_Key], otherwise: str) -> Distribution:
        seen = next(
            (self._counts[key] for key in keys if key in self._counts),
            Counter([otherwise]),
        )
        return list(seen), np.array(list(seen.values())) / seen.total()


def _keys(layer: str, usage: Usage, slot: str = "") -> Iterator[_Key]:
    yield layer, usage.name, usage.lemma, slot
    yield layer, usage.lemma, slot
    if slot:
        yield layer, slot
