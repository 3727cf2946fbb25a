"""The default English model: inference, explanation and storage."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from thetamap.core.english.models import english_format
from thetamap.core.english.models.default import lessons, networks
from thetamap.core.english.models.default.scoring import (
    ROLE_ROWS,
    ROW_OF_LABEL,
    Conditionals,
    Scorer,
)
from thetamap.core.english.models.default.tables import Tables, VerbPattern
from thetamap.core.english.models.instances import (
    NONE,
    PROPBANK,
    Belief,
    Distribution,
    Instance,
    as_labels,
    labelled,
    role_labels,
)
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes.counts import ContextCounts
from thetamap.core.learning.bayes.network import Network, NetworkExplanation
from thetamap.core.learning.bayes.sampling import Query, Sampling
from thetamap.core.learning.linear.loglinear import CueWeights
from thetamap.core.lexicon import verbnet
from thetamap.core.progress import in_batches

FORMAT = english_format("English model")
_LABEL_TO_ROW = np.eye(ROLE_ROWS)[ROW_OF_LABEL]
_RULED_OUT = 1e-12
"""The likelihood of a label that the class rules out. It is above zero, as people may give any."""
_BATCH = 500
_WEIGHTS = ("register", "class", "propbank", "role")


class DefaultModel:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self._completed: dict[str, dict[int, tuple[Instance, Instance]]] = {}

    def infer(
        self, instances: Sequence[Instance], sampling: Sampling | None = None
    ) -> list[Belief]:
        conditionals = self.scorer.conditionals(instances)
        beliefs = list(map(self._belief, instances, conditionals))
        if sampling:
            asked = list(map(self._query, instances, conditionals))
            for belief, (network, _), rows in zip(beliefs, asked, sampling.run(asked), strict=True):
                (belief.classes,) = _distributions(network, rows, "class")
                belief.propbank = _distributions(network, rows, "propbank")
                belief.roles = _distributions(network, rows, "role")
        return beliefs

    def explain(self, instance: Instance, shown: Mapping[int, int | None]) -> NetworkExplanation:
        (found,) = self.scorer.conditionals([instance])
        network, evidence = self._network_with_evidence(instance, found, shown)
        classes = found.options.classes
        order = np.argsort(-(found.register @ found.classes), kind="stable").tolist()
        if instance.verb_class is not None:
            order.sort(key=lambda option: classes[option] != instance.verb_class)
        if len(order) < 2:
            return NetworkExplanation(network, evidence)
        reasons = sorted(
            networks.reasons(self.scorer, found, *order[:2]), key=lambda r: -abs(r.weight)
        )
        return NetworkExplanation(network, evidence, classes[order[1]], tuple(reasons))

    def network(self, lemma: str) -> Network:
        return networks.verb_network(self.scorer, lemma)

    def verbs(self) -> list[str]:
        return sorted(
            {*self.scorer.tables.verbs(), *self.scorer.lessons.verbs(), *verbnet.load().verbs}
        )

    def teach(self, lemma: str, instances: Sequence[Instance]) -> None:
        # A verb is taught again after each edit, mostly with the same instances as before.
        known = self._completed.pop(lemma, {})
        new = [each for each in instances if id(each) not in known]
        self.scorer.teach(lemma, [])
        known |= {
            id(each): (each, done) for each, done in zip(new, self._complete(new), strict=True)
        }
        self._completed[lemma] = {id(each): known[id(each)] for each in instances}
        self.scorer.teach(lemma, [known[id(each)][1] for each in instances])

    def extended(self, instances: Sequence[Instance]) -> "DefaultModel":
        """A model that has learned from these instances too."""
        instances = self._complete(instances)
        predicted: list[Instance] = []
        for batch in in_batches([Instance.unlabelled(each.usage) for each in instances], _BATCH):
            predicted += map(labelled, batch, self.infer(batch))
        return DefaultModel(self.scorer.extended(lessons.informative(instances, predicted)))

    def _complete(self, instances: Sequence[Instance]) -> list[Instance]:
        """Where a person gave just a role, the PropBank label follows it."""
        beliefs = iter(self.infer([lessons.without_assumed(e) for e in instances if e.assumed]))
        return [lessons.with_inferred(e, next(beliefs)) if e.assumed else e for e in instances]

    def _belief(self, instance: Instance, found: Conditionals) -> Belief:
        classes = found.register @ found.classes
        if instance.verb_class is not None:
            classes = np.eye(len(classes))[found.options.classes.index(instance.verb_class)]
        propbank, roles = found.propbank, found.roles
        if any(label is not None for label in (*instance.propbank, *instance.roles)):
            propbank = propbank * _likelihoods(instance.propbank, PROPBANK)
            roles = roles * _likelihoods(instance.roles, role_labels())[:, None, None]
            # By filler, class and PropBank label; then how well each class explains each filler.
            joint = propbank[:, None] * roles.sum(axis=-1)[..., ROW_OF_LABEL]
            support = joint.sum(axis=-1)
            classes = classes * (support / support.max(axis=1, keepdims=True)).prod(axis=0)
            classes /= classes.sum()
            weights = classes / support
            role = np.einsum("fc,fp,fcpr->fr", weights, propbank @ _LABEL_TO_ROW, roles)
            propbank = np.einsum("fc,fcp->fp", weights, joint)
        else:
            role = classes @ ((propbank @ _LABEL_TO_ROW)[:, None, None] @ roles)[:, :, 0]
        return Belief(
            (found.options.classes, classes),
            [(PROPBANK, row) for row in propbank],
            [(role_labels(), row) for row in role],
            self._backoff(instance),
            self.scorer.evidence(found),
        )

    def _backoff(self, instance: Instance) -> str:
        usage, tables = instance.usage, self.scorer.tables
        if any(each.has_frame(VerbPattern.of(usage)) for each in (tables, self.scorer.lessons)):
            return ""
        if self.scorer.frames(usage.lemma):
            return "training never saw this verb in this frame"
        known = self.scorer.classes_of(usage.lemma, usage.sense)
        return "training never saw this verb" + (
            ": VerbNet's frames decide" if known else ", and VerbNet lacks it"
        )

    def _network_with_evidence(
        self, instance: Instance, found: Conditionals, shown: Mapping[int, int | None]
    ) -> tuple[Network, dict[str, str]]:
        network, evidence = networks.network_of_use(self.scorer, found, shown)
        labels = [
            instance.verb_class,
            *(each[n] for n in shown for each in (instance.propbank, instance.roles)),
        ]
        nodes = (
            node for node in network.nodes.values() if node.kind in ("class", "propbank", "role")
        )
        for node, label in zip(nodes, labels, strict=True):
            given = evidence | {node.name: label or NONE}
            if (
                label is not None
                and given[node.name] in node.states
                and network.infer(network.encode([given])).possible[0]
            ):
                evidence = given
        return network, evidence

    def _query(self, instance: Instance, found: Conditionals) -> Query:
        """For the sampler: the network with every slot."""
        slots: dict[int, int | None] = dict.fromkeys(range(len(instance.roles)))
        network, evidence = self._network_with_evidence(instance, found, slots)
        return network, network.encode([evidence])[0]

    def save(self, path: Path) -> None:
        data: dict[str, Any] = {"propbank": PROPBANK, "roles": role_labels()}
        arrays: dict[str, Any] = {}
        for part, tables in ("tables", self.scorer.tables), ("lessons", self.scorer.lessons):
            for name, counts in tables._asdict().items():
                data[f"{name} {part}"] = "\n".join(counts.contexts)
                arrays[f"{name} {part}"] = counts.matrix
        for name, weights in self.scorer.weights.items():
            data[f"{name} cues"] = "\n".join(weights.cues)
            arrays[f"{name} weights"] = weights.table.steps
        FORMAT.write(path, data, arrays)

    @classmethod
    def load(cls, path: Path) -> "DefaultModel":
        return cls(Scorer(*_read(path, path.stat().st_mtime_ns)))


@lru_cache(maxsize=1)
def _read(path: Path, modified: int) -> tuple[Tables, dict[str, CueWeights], Tables]:
    """Never changed once read, so the window's engines share one copy."""
    with FORMAT.read(path) as (data, arrays):
        if (tuple(data["propbank"]), tuple(data["roles"])) != (PROPBANK, role_labels()):
            raise ValueError("other labels")

        def tables(part: str) -> Tables:
            names = (f"{name} {part}" for name in Tables._fields)
            return Tables(*(ContextCounts(_lines(data[name]), arrays[name]) for name in names))

        weights = {
            name: CueWeights(_lines(data[f"{name} cues"]), arrays[f"{name} weights"])
            for name in _WEIGHTS
        }
        return tables("tables"), weights, tables("lessons")


def _lines(text: str) -> list[str]:
    """One long string loads several times faster than a list."""
    return text.split("\n") if text else []


def _distributions(network: Network, posteriors: Sequence[Floats], kind: str) -> list[Distribution]:
    return [
        (as_labels(node.states), row)
        for node, row in zip(network.nodes.values(), posteriors, strict=True)
        if node.kind == kind
    ]


def _likelihoods(given: Sequence[str | None], labels: Sequence[str]) -> Floats:
    rows = [[1 if each in (None, label) else _RULED_OUT for label in labels] for each in given]
    return np.array(rows).reshape(len(given), len(labels))
