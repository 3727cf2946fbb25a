"""Fitting, structure search and inference, beside pgmpy and pyAgrum on the same networks.

    THETAMAP_DATA=data python tests/benchmarks/bench_networks.py

The networks are the published ones with a class node, for every tenth verb of WSJ 00–19. A missing
label is a state of its own here, since the peers' estimators take no gaps. All run on one core.
"""

import gc
import logging
import os
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum
from pgmpy.base import DAG
from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork

from thetamap.core.english.annotation import Annotation
from thetamap.core.english.models.published.rows import NetworkDesign, rows_of
from thetamap.core.english.models.published.verb import LearnedVerb
from thetamap.core.english.training.collecting import collect_instances
from thetamap.core.english.training.corpus import DataFolder, annotated
from thetamap.core.learning.bayes import estimation

DESIGN = NetworkDesign("ML", "complete", "verbnet")
PARENTS = DESIGN.structure(("ARG1", "ARG2", "ARG3", "ARGM"), with_class=True)
EDGES = [(parent, name) for name, parents in PARENTS.items() for parent in parents]
FEATURES = [name for name in PARENTS if name.endswith("feature")]
LABELS = [name for name in PARENTS if name not in FEATURES]


def read_verbs():
    folder = DataFolder(Path(os.environ["THETAMAP_DATA"]))
    instances = defaultdict(list)
    for each in collect_instances(
        annotated(folder.training, Annotation(folder.annotation))
    ).instances:
        instances[each.usage.lemma].append(each)
    # By frequency, so that the sample has common and rare verbs in their true proportions.
    chosen = sorted(instances, key=lambda lemma: (-len(instances[lemma]), lemma))[5::10]
    return [
        [
            {name: row.get(name, "missing") for name in PARENTS}
            for each in instances[lemma]
            for row, _ in rows_of(each, DESIGN)
        ]
        for lemma in chosen
    ]


def learned(rows):
    return LearnedVerb.collect(PARENTS, ((row, 1) for row in rows))


def our_fit(rows):
    return learned(rows).network("verb", DESIGN)


def pgmpy_fit(rows):
    return DiscreteBayesianNetwork(EDGES).fit(pd.DataFrame(rows))


def our_search(rows):
    _, sample, families = learned(rows).encoded()
    return estimation.search(sample, families, families)


def pgmpy_search(rows):
    required = ExpertKnowledge(required_edges=EDGES)
    options = {"max_indegree": 3, "return_type": "dag", "show_progress": False}
    climber = HillClimbSearch("bic-d", DAG(EDGES), expert_knowledge=required, **options)
    return climber.fit(pd.DataFrame(rows))


def our_inference(network, questions):
    beliefs = network.infer(network.encode(questions))
    posteriors = [beliefs.marginal(list(network.nodes).index(name)) for name in LABELS]
    return posteriors[0]


def pgmpy_inference(model, questions):
    engine = VariableElimination(model)
    answers = (engine.query(LABELS, each, joint=False, show_progress=False) for each in questions)
    return np.array([each[LABELS[0]].values for each in answers])


def pyagrum_inference(network, questions):
    engine, answers = pyagrum.LazyPropagation(network), []
    for question in questions:
        engine.setEvidence(question)
        engine.makeInference()
        posteriors = [engine.posterior(name) for name in LABELS]
        answers.append(posteriors[0].tolist())
    return np.array(answers).reshape(len(questions), -1)


def to_pyagrum(network):
    theirs = pyagrum.BayesNet()
    for name, node in network.nodes.items():
        theirs.add(pyagrum.LabelizedVariable(name, name, list(node.states)))
        # Its tables vary fastest in the node, then in the parents in the order of their arcs.
        for parent in reversed(node.parents):
            theirs.addArc(parent, name)
        theirs.cpt(name).fillWith(node.table.ravel().tolist())
    return theirs


def timed(function, *columns):
    started = time.perf_counter()
    results = list(map(function, *columns))
    return time.perf_counter() - started, results


def row(task, peer, ours, theirs):
    print(f"| {task} | {ours:.3f} s | {peer}: {theirs:.2f} s | {theirs / ours:.0f}× |", flush=True)


def main():
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    verbs = read_verbs()
    gc.freeze()
    print("| Task | thetamap | Peer | Speed-up |\n|---|--:|--:|--:|")
    (ours, networks), (theirs, _) = timed(our_fit, verbs), timed(pgmpy_fit, verbs)
    row(f"Fit {len(verbs)} verbs", "pgmpy", ours, theirs)

    common = [rows for rows in verbs if len(rows) >= 10][::3]
    our_search(common[0]), pgmpy_search(common[-1])  # Both import on first use.
    (ours, _), (theirs, _) = timed(our_search, common), timed(pgmpy_search, common)
    row(f"Search the structure of {len(common)} verbs", "pgmpy", ours, theirs)

    questions = [[{name: each[name] for name in FEATURES} for each in rows] for rows in verbs]
    task = f"Infer class and roles of {sum(map(len, questions)):,} instances"
    ours, answers = timed(our_inference, networks, questions)
    for peer, inference, models in (
        ("pyAgrum", pyagrum_inference, list(map(to_pyagrum, networks))),
        ("pgmpy", pgmpy_inference, [each.to_pgmpy() for each in networks]),
    ):
        theirs, others = timed(inference, models, questions)
        assert all(map(np.allclose, answers, others)), f"{peer} gives other posteriors"
        row(task, peer, ours, theirs)


if __name__ == "__main__":
    main()
