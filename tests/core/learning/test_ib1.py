"""IB1 against its definition, and against TiMBL."""

import math
import random
import shutil
import subprocess
from collections import Counter
from itertools import islice, takewhile
from operator import eq

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thetamap.core.ancora.features.designs import read_features
from thetamap.core.ancora.training.corpus import read_documents
from thetamap.core.ancora.training.trainer import AncoraTrainOptions, TrainingSet
from thetamap.core.files import members
from thetamap.core.learning.ib1.learner import IB1
from thetamap.core.learning.ib1.votes import VoteOptions

TIMBL_METRICS = {"divergence": "-mS", "mvdm": "-mM", "overlap": "-mO"}
needs_timbl = pytest.mark.skipif(not shutil.which("timbl"), reason="timbl is not installed")


def noisy(count, seed):
    """Like real instances: few and many values, long tails, repeats, and labels that conflict."""
    chance, rows, labels = random.Random(seed), [], []
    for _ in range(count):
        values = [int(size ** chance.random()) for size in (4, 6, 12, 40, 400, 3000, 3, 9)]
        rows.append([f"v{value}" for value in values])
        noise = chance.randrange(6) * (chance.random() < 0.3)
        labels.append(f"L{(values[0] * 2 + values[2] % 3 + values[4] % 2 + noise) % 9}")
    return rows, labels


def entropy(items):
    return -sum(n / len(items) * math.log2(n / len(items)) for n in Counter(items).values())


def defined_distance(rows, labels, metric, ours, theirs):
    total = 0
    for column, one, other in zip(zip(*rows, strict=True), ours, theirs, strict=True):
        pairs = list(zip(column, labels, strict=True))
        gain = entropy(labels) + entropy(column) - entropy(pairs)
        if one == other or gain < 1e-12:
            continue
        apart = 1
        if metric != "overlap" and one in column:
            shares = [
                [pairs.count((value, label)) / column.count(value) for value in (one, other)]
                for label in set(labels)
            ]
            if metric == "mvdm":
                apart = sum(abs(p - q) for p, q in shares) / 2
            else:
                apart = sum(p * math.log2(2 * p / sum(pq)) for pq in shares for p in pq if p) / 2
        total += gain / entropy(column) * apart
    return total


def timbl(folder, rows, labels, queries, *flags):
    def save(name, rows, labels):
        lines = (
            " ".join(value.replace(" ", "~") for value in (*row, label))
            for row, label in zip(rows, labels, strict=True)
        )
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")

    save("stored", rows, labels)
    save("queries", queries, labels[:1] * len(queries))
    command = ["timbl", "-f", "stored", "-t", "queries", "-o", "answers", "-FColumns", *flags]
    subprocess.run([*command, "-a0", "-w1"], cwd=folder, check=True, capture_output=True)
    answers = (folder / "answers").read_text("utf-8").splitlines()
    return [line.split()[-1].replace("~", " ") for line in answers]


def disagreements(ours, folder, rows, labels, queries, *flags):
    """After retrying a tie, TiMBL 6.5 stops weighting votes for the rest of its run. So it is
    started again at each answer that differs, which counts only if it still does."""
    count = start = 0
    while start < len(queries) and count < 2:
        theirs = timbl(folder, rows, labels, queries[start:], *flags)
        same = sum(1 for _ in takewhile(bool, map(eq, ours[start:], theirs)))
        count, start = count + (same == 0), start + (same or 1)
    return count


ROWS = st.tuples(st.sampled_from("abc"), st.sampled_from("defgh"), st.sampled_from("ij"))


@given(
    st.lists(st.tuples(ROWS, st.sampled_from("XYZ")), min_size=1, max_size=25),
    ROWS,
    st.sampled_from(list(TIMBL_METRICS)),
)
def test_neighbours_are_the_nearest_at_the_defined_distances(instances, query, metric):
    rows, labels = zip(*instances, strict=True)
    learner = IB1(rows, labels, VoteOptions(metric, k=3))
    voters = learner.neighbours(query)
    distances = [defined_distance(rows, labels, metric, query, row) for row in rows]
    assert voters[0].distance == pytest.approx(min(distances), abs=1e-6)
    votes = Counter()
    for voter in voters:
        assert voter.distance == pytest.approx(distances[rows.index(voter.values)], abs=1e-6)
        assert voter.distance == pytest.approx(sum(voter.parts), abs=1e-6)
        votes[voter.label] += voter.vote
    assert votes[learner.predict([query])[0]] == pytest.approx(max(votes.values()))


def test_a_prediction_depends_on_neither_its_batch_nor_saving():
    rows, labels = noisy(3000, 1)
    learner, queries = IB1(rows, labels), noisy(70, 2)[0]
    together = learner.predict(queries)
    assert [learner.predict([query])[0] for query in queries] == together
    assert IB1.load(*learner.dump()).predict(queries) == together
    assert learner.predict([]) == []


def test_a_tie_goes_to_the_label_commonest_in_training():
    rows, labels = [["a"], ["a"], ["b"], ["b"], ["c"]], ["X", "Y", "X", "Y", "Y"]
    assert IB1(rows[:4], labels[:4], VoteOptions("overlap", k=1)).predict([["a"]]) == ["X"]
    assert IB1(rows, labels, VoteOptions("overlap", k=1)).predict([["a"]]) == ["Y"]


@needs_timbl
@pytest.mark.parametrize(
    ("metric", "k", "votes"),
    [
        ("divergence", 11, "inverse-linear"),
        ("mvdm", 11, "inverse-linear"),
        ("overlap", 11, "inverse-linear"),
        ("overlap", 3, "equal"),
        ("divergence", 1, "equal"),
    ],
)
def test_it_predicts_what_timbl_predicts(tmp_path, metric, k, votes):
    (rows, labels), queries = noisy(2000, 3), noisy(1000, 4)[0]
    flags = TIMBL_METRICS[metric], f"-k{k}", "-dZ" if votes == "equal" else "-dIL"
    ours = IB1(rows, labels, VoteOptions(metric, k, votes)).predict(queries)
    assert disagreements(ours, tmp_path, rows, labels, queries, *flags) <= len(queries) / 1000


@needs_timbl
@pytest.mark.parametrize("task", ["role", "class"])
def test_it_predicts_what_timbl_predicts_on_ancora(tmp_path, ancora, task):
    instances = ancora.instances(task, read_features("published")[task])
    rows, labels, queries = instances.rows[1000:], instances.labels[1000:], instances.rows[:1000]
    ours, flags = IB1(rows, labels).predict(queries), ("-mS", "-k11", "-dIL")
    assert disagreements(ours, tmp_path, rows, labels, queries, *flags) <= len(queries) / 1000


@pytest.fixture(scope="module")
def ancora(data, tmp_path_factory):
    """The first hundred documents in the archive."""
    folder = tmp_path_factory.mktemp("ancora")
    for name, content in islice(members(data / "ancora-3.0.1es.tar.xz", ".xml"), 100):
        (folder / name).write_bytes(content)
    return TrainingSet(read_documents([folder]), AncoraTrainOptions())
