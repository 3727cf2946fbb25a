"""One task's learners: IB1, and a linear model beside it if there is one."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from thetamap.core.ancora.features.pool import RowMaker
from thetamap.core.archive import packed, unpacked
from thetamap.core.learning.arrays import Floats, Integers
from thetamap.core.learning.ib1.learner import IB1
from thetamap.core.learning.ib1.votes import VoteOptions
from thetamap.core.learning.linear.svm import Linear, LinearDesign, fit_linear
from thetamap.core.learning.rows import FeatureRow, Instances, atoms_of, narrowed
from thetamap.core.progress import Progress

_TIE_BREAK = 1e-9


class Opinion(NamedTuple):
    """Each label's probability for one instance."""

    neighbours: Floats
    linear: Floats | None
    combined: Floats


@dataclass(frozen=True)
class Classifier:
    features: tuple[str, ...]
    """Those of `memory`."""
    memory: IB1
    linear: Linear | None
    share: float = 0.3
    """The neighbours' part in the two models' joint opinion. Chosen on development documents."""

    @classmethod
    def fit(
        cls,
        instances: Instances,
        features: Sequence[str],
        k: int,
        design: LinearDesign | None,
        progress: Progress,
    ) -> "Classifier":
        memory = IB1(instances.only(features, progress), instances.labels, VoteOptions(k=k))
        if design is None:
            return cls(tuple(features), memory, None)
        linear = fit_linear(design, instances.rows, instances.names, instances.labels, progress)
        return cls(tuple(features), memory, linear)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.memory.labels

    @cached_property
    def maker(self) -> RowMaker:
        return RowMaker(single_features(self.features, self.linear.design if self.linear else None))

    def memory_rows(self, rows: Sequence[FeatureRow]) -> list[FeatureRow]:
        return narrowed(rows, self.maker.names, self.features)

    def opinions(self, rows: Sequence[FeatureRow]) -> Iterator[Opinion]:
        winners, shares = self.memory.classify(self.memory_rows(rows))
        # So that the greatest share is the winner's, however IB1 broke a tie.
        shares *= 1 - _TIE_BREAK
        shares[np.arange(len(rows)), winners] += _TIE_BREAK
        if self.linear is None:
            return (Opinion(each, None, each) for each in shares)
        linear = self.linear.probabilities(rows, self.maker.names)
        return map(Opinion, shares, linear, self.share * shares + (1 - self.share) * linear)

    def alone(self, without: Container[str] = ()) -> "Classifier":
        """Its IB1, less some features."""
        places = [at for at, name in enumerate(self.features) if name not in without]
        memory = self.memory.only(places) if len(places) < len(self.features) else self.memory
        return Classifier(tuple(self.features[at] for at in places), memory, None)

    def dump(self) -> tuple[dict[str, Any], dict[str, Integers]]:
        data, arrays = packed({"memory": self.memory, "linear": self.linear})
        return {"features": self.features, **data}, arrays

    @classmethod
    def load(cls, data: Mapping[str, Any], arrays: Mapping[str, Integers]) -> "Classifier":
        memory = IB1.load(*unpacked("memory", data, arrays))
        linear = Linear.load(*unpacked("linear", data, arrays)) if data["linear"] else None
        return cls(tuple(data["features"]), memory, linear)


def single_features(features: Sequence[str], design: LinearDesign | None) -> list[str]:
    """The single features that these learners' own are made of."""
    return atoms_of([*features, *(design.features if design else ()), "function"])
