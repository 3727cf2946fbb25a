"""The model of Roa, Kordoni and Zhang (2008): a small network learned for each verb alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from math import log
from pathlib import Path

import msgspec
import numpy as np

from thetamap.core.english.models import english_format
from thetamap.core.english.models.default import cues
from thetamap.core.english.models.instances import Belief, Distribution, Instance, as_labels
from thetamap.core.english.models.published.rows import (
    CLASS,
    NULL,
    FilledRow,
    NetworkDesign,
    States,
    rows_of,
)
from thetamap.core.english.models.published.verb import LearnedVerb, collect
from thetamap.core.learning.arrays import Floats
from thetamap.core.learning.bayes.network import Network, NetworkExplanation
from thetamap.core.learning.bayes.sampling import Query, Sampling
from thetamap.core.learning.reasons import Reason
from thetamap.core.progress import Progress, silent

FORMAT = english_format("published English model")
ANY_VERB = "*"
"""The network of all verbs together, which answers for what a verb's own never saw."""
_NO_OPINION: Distribution = ((), np.zeros(0))
_Answer = dict[str, Distribution]
"""The posterior of each node."""


class PublishedModel:
    def __init__(self, design: NetworkDesign, verbs: dict[str, LearnedVerb]) -> None:
        self.design, self._verbs = design, verbs
        self._taught: dict[str, LearnedVerb] = {}
        self._networks: dict[str, Network] = {}

    @classmethod
    def fit(
        cls, instances: Sequence[Instance], design: NetworkDesign, progress: Progress = silent
    ) -> "PublishedModel":
        by_verb = defaultdict(list)
        for instance in instances:
            by_verb[instance.usage.lemma].append(instance)
        verbs = {}
        for done, (lemma, own) in enumerate(sorted(by_verb.items())):
            progress("Learning networks", done, len(by_verb))
            learned = collect(own, design)
            verbs[lemma] = learned.refined() if design.learner == "SEM" else learned
        return cls(design, verbs | {ANY_VERB: collect(instances, design, any_verb=True)})

    def network(self, lemma: str) -> Network:
        if lemma not in self._verbs and lemma not in self._taught:
            lemma = ANY_VERB
        if lemma not in self._networks:
            learned = self._taught.get(lemma) or self._verbs[lemma]
            self._networks[lemma] = learned.network(lemma, self.design)
        return self._networks[lemma]

    def verbs(self) -> list[str]:
        return sorted(self._verbs.keys() - {ANY_VERB})

    def teach(self, lemma: str, instances: Sequence[Instance]) -> None:
        self._networks.pop(lemma, None)
        self._taught.pop(lemma, None)
        if instances:
            new, trained = collect(instances, self.design), self._verbs.get(lemma)
            self._taught[lemma] = trained.plus(new) if trained else new

    def infer(
        self, instances: Sequence[Instance], sampling: Sampling | None = None
    ) -> list[Belief]:
        rows = [rows_of(instance, self.design) for instance in instances]
        asked = []
        for instance, own in zip(instances, rows, strict=True):
            network = self.network(instance.usage.lemma)
            for row, filled in own:
                asked.append((network, row))
                if self._unknown_slots(network, filled):
                    asked.append((self.network(ANY_VERB), row))
        answers = iter(_posteriors(asked, sampling))
        return list(map(self._belief, instances, rows, repeat(answers)))

    def _belief(
        self,
        instance: Instance,
        rows: Sequence[FilledRow],
        answers: Iterator[_Answer],
    ) -> Belief:
        """It takes as many of the `answers` as `infer` asked for these rows."""
        network = self.network(instance.usage.lemma)
        labels = {layer: [_NO_OPINION] * len(instance.roles) for layer in ("PropBank", "role")}
        classes, unseen = None, set()
        for row, filled in rows:
            found, unknown = next(answers), self._unknown_slots(network, filled)
            general = next(answers) if unknown else found
            classes = classes or found.get(CLASS)
            for slot, number in filled.items():
                if slot in unknown or row[f"{slot} feature"] not in found[f"{slot} feature"][0]:
                    unseen.add(slot)
                answer = general if slot in unknown else found
                for layer in self.design.layers:
                    labels[layer][number] = _given_filled(answer.get(f"{slot} {layer}"))
        backoff = ""
        if network.name == ANY_VERB:
            backoff = "training never saw this verb"
        elif unseen:
            backoff = f"training never saw such an {' or '.join(sorted(unseen))} with this verb"
        fit = sum(log(row.max()) for _, row in labels[self.design.layers[-1]] if len(row))
        classes = classes or self._lexical_classes(instance)
        return Belief(classes, labels["PropBank"], labels["role"], backoff, fit)

    def explain(self, instance: Instance, shown: Mapping[int, int | None]) -> NetworkExplanation:
        row, filled = rows_of(instance, self.design)[0]
        plain = self.network(instance.usage.lemma)
        nodes = (
            replace(node, item=shown.get(filled.get(name.split()[0], -1)))
            for name, node in plain.nodes.items()
        )
        network = Network(plain.name, nodes, plain.learned)
        evidence = {
            name: state
            for name, state in row.items()
            if name in plain.nodes and state in plain.nodes[name].states
        }
        features = {name: state for name, state in evidence.items() if name.endswith("feature")}
        ranked = Counter(network.posteriors(features).get(CLASS, {})).most_common(2)
        if len(ranked) < 2:
            return NetworkExplanation(network, evidence)

        def odds(given: States) -> float:
            classes = network.posteriors(given)[CLASS]
            return log(classes[ranked[0][0]] / classes[ranked[1][0]])

        reasons = [Reason("how often the verb has each class", odds({}))]
        for name, state in features.items():
            without = {other: value for other, value in features.items() if other != name}
            reasons.append(Reason(f"{name} is {state}", odds(features) - odds(without)))
        return NetworkExplanation(
            network, evidence, ranked[1][0], tuple(sorted(reasons, key=lambda r: -abs(r.weight)))
        )

    def save(self, path: Path) -> None:
        data = {"design": self.design, "verbs": self._verbs}
        FORMAT.write(path, msgspec.to_builtins(data), {})

    @classmethod
    def load(cls, path: Path) -> "PublishedModel":
        with FORMAT.read(path) as (data, _):
            return cls(
                msgspec.convert(data["design"], NetworkDesign),
                msgspec.convert(data["verbs"], dict[str, LearnedVerb]),
            )

    def _unknown_slots(self, network: Network, filled: Iterable[str]) -> set[str]:
        """The slots for which a verb's own network has no label to offer."""
        return {
            slot
            for slot in filled
            for node in (network.nodes.get(f"{slot} {layer}") for layer in self.design.layers)
            if network.name != ANY_VERB and (node is None or node.states == (NULL,))
        }

    def _lexical_classes(self, instance: Instance) -> Distribution:
        """For a verb that has no class node: its classes in VerbNet, by WordNet's frequencies."""
        usage = instance.usage
        given = instance.verb_class
        classes = (given,) if given else tuple(cues.memberships(usage.lemma, usage.sense))
        if not classes or not self.design.class_node:
            return _NO_OPINION
        return classes, cues.lexical_prior(usage.lemma, usage.sense, classes)[0]


def _posteriors(
    asked: Sequence[tuple[Network, States]], sampling: Sampling | None
) -> list[_Answer]:
    """Each question's posteriors by node. Questions that are the same are answered once."""
    groups: dict[Network, list[int]] = defaultdict(list)
    for at, (network, _) in enumerate(asked):
        groups[network].append(at)
    queries: list[Query] = []
    place = [0] * len(asked)
    answers: list[list[Floats]] = []
    for network, members in groups.items():
        rows, which = np.unique(
            network.encode([asked[at][1] for at in members]), axis=0, return_inverse=True
        )
        for at, row in zip(members, which.ravel().tolist(), strict=True):
            place[at] = len(queries) + row
        queries += [(network, row) for row in rows]
        if not sampling:
            beliefs = network.infer(rows)
            answers += map(
                list, zip(*map(beliefs.marginal, range(len(network.nodes))), strict=True)
            )
    if sampling:
        answers = sampling.run(queries)
    named: list[_Answer] = [
        {
            name: (node.states, row)
            for (name, node), row in zip(network.nodes.items(), rows, strict=True)
        }
        for (network, _), rows in zip(queries, answers, strict=True)
    ]
    return [named[at] for at in place]


def _given_filled(distribution: Distribution | None) -> Distribution:
    """Given that the slot is filled, so that its label is not ``null``."""
    states, row = distribution or _NO_OPINION
    kept = [at for at, state in enumerate(states) if state != NULL]
    chances = row[kept] + 1e-12
    return as_labels(states[at] for at in kept), chances / chances.sum()
