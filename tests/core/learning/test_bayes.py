"""Exact inference against pgmpy's, and MCMC against exact inference, on random networks."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thetamap.core.errors import InputError
from thetamap.core.learning.bayes import estimation
from thetamap.core.learning.bayes.elimination import UNOBSERVED
from thetamap.core.learning.bayes.network import Network, Node
from thetamap.core.learning.bayes.sampling import Sampling


def random_network(seed, zeros=0.0):
    """With a full row of states that can occur, of which some are hidden."""
    random, nodes, row = np.random.default_rng(seed), [], {}
    for number in range(random.integers(2, 8)):
        parents = [node for node in nodes if random.random() < 0.4][:3]
        states = tuple("abcd"[: random.integers(2, 5)])
        table = random.dirichlet(np.ones(len(states)), [len(each.states) for each in parents])
        table[(random.random(table.shape) < zeros) & (table < table.max(-1, keepdims=True))] = 0
        table /= table.sum(axis=-1, keepdims=True)
        nodes.append(Node(f"n{number}", states, tuple(p.name for p in parents), table, "feature"))
        chances = table[tuple(each.states.index(row[each.name]) for each in parents)]
        row[f"n{number}"] = str(random.choice(states, p=chances))
    evidence = {name: state for name, state in list(row.items())[1:] if random.random() < 0.5}
    return Network("verb", nodes), evidence


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([0.0, 0.4]))
def test_exact_inference_agrees_with_pgmpy(seed, zeros):
    from pgmpy.inference import VariableElimination

    network, evidence = random_network(seed, zeros)
    oracle, ours = VariableElimination(network.to_pgmpy()), network.posteriors(evidence)
    for name in network.nodes.keys() - evidence.keys():
        theirs = oracle.query([name], evidence, show_progress=False).values
        assert list(ours[name].values()) == pytest.approx(theirs, abs=1e-9)


@given(st.integers(0, 10**6))
def test_a_batch_with_different_gaps_gives_what_each_row_gives_alone(seed):
    network, evidence = random_network(seed)
    rows = [dict(list(evidence.items())[start::2]) for start in range(3)]
    together = network.infer(network.encode(rows))
    for at, row in enumerate(rows):
        for number, alone in enumerate(network.posteriors(row).values()):
            assert together.marginal(number)[at] == pytest.approx(list(alone.values()))


def sampling_error(cases, steps, seed=0):
    queries = [(network, network.encode([evidence])[0]) for network, evidence in cases]
    sampled = Sampling(steps, seed).run(queries)
    return max(
        np.abs(estimate - list(exact.values())).max()
        for (network, evidence), found in zip(cases, sampled, strict=True)
        for estimate, exact in zip(found, network.posteriors(evidence).values(), strict=True)
    )


@pytest.mark.parametrize("zeros", [0.0, 0.5])
def test_mcmc_converges_on_the_exact_posterior(zeros):
    cases = [random_network(seed, zeros) for seed in range(30)]
    assert sampling_error(cases, 4000) < min(0.05, sampling_error(cases, 40) / 3)


def test_mcmc_follows_its_seed():
    cases = [random_network(seed) for seed in range(5)]
    assert sampling_error(cases, 50, 1) == sampling_error(cases, 50, 1) != sampling_error(cases, 50)


def test_impossible_evidence_is_refused_and_gives_no_nan():
    cause = Node("cause", ("a", "b"), (), np.array([1.0, 0.0]), "feature")
    effect = Node("effect", ("a", "b"), ("cause",), np.eye(2), "role")
    network = Network("verb", [cause, effect])
    assert np.isfinite(network.infer(network.encode([{"effect": "b"}])).marginal(0)).all()
    with pytest.raises(InputError, match="no chance"):
        network.posteriors({"effect": "b"})


def test_structural_em_finds_a_missing_edge_and_fills_the_gaps():
    random = np.random.default_rng(0)
    cause = random.integers(0, 2, 600)
    truth = np.stack([cause, cause, cause ^ (random.random(600) < 0.1), random.integers(0, 2, 600)])
    rows = truth.T.copy()
    # Gaps that are not at random: counting the complete rows alone would give 0.25.
    rows[(cause == 1) & (random.random(600) < 2 / 3), 0] = UNOBSERVED
    prior = ((0,), (0, 1), (2,), (3,))
    families, completed = estimation.structural_em(
        estimation.Sample(rows, np.ones(600), (2, 2, 2, 2)), prior
    )
    assert 0 in families[1]
    assert sum(2 in family and len(family) > 1 for family in families) == 1
    assert [family for family in families if 3 in family] == [(3,)]
    assert completed.counts((0,))[1] / 600 == pytest.approx(cause.mean(), abs=0.02)
