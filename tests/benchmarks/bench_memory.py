"""IB1 beside TiMBL on the same files of Spanish role instances: speed, and agreement.

    THETAMAP_DATA=data python tests/benchmarks/bench_memory.py

Both use one core, and both are timed in CPU seconds. "Labelling" leaves out what each takes to
read and index the stored instances; "whole run" includes it.
"""

import gc
import os
import subprocess
import tempfile
import time
from pathlib import Path

from thetamap.core.ancora.features.designs import read_features
from thetamap.core.ancora.training.corpus import read_documents
from thetamap.core.ancora.training.trainer import AncoraTrainOptions, TrainingSet
from thetamap.core.learning.ib1.learner import IB1
from thetamap.core.learning.rows import atoms_of

SIZES, QUERIES = (20_000, 100_000), 5000


def instance_lines(training, features):
    names = read_features(features)["role"]
    instances = training.instances("role", atoms_of(names))
    return [
        " ".join("~".join(value.split()) for value in (*row, label)) + "\n"
        for row, label in zip(instances.only(names), instances.labels, strict=True)
    ]


def columns(path):
    cells = [line.split() for line in path.read_text("utf-8").splitlines()]
    return cells, [each.pop() for each in cells]


def ours(folder):
    """The answers, the seconds of the whole run, and those of labelling."""
    start = time.process_time()
    learner = IB1(*columns(folder / "stored"))
    ready = time.process_time()
    answers = learner.predict(columns(folder / "queries")[0])
    end = time.process_time()
    return answers, end - start, end - ready


def timbl(folder):
    def seconds(queries):
        before = os.times()
        command = f"timbl -f stored -t {queries} -o answers -FColumns -a0 -mS -w1 -k11 -dIL"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        after = os.times()
        return sum(after[2:4]) - sum(before[2:4])

    start_up, whole = seconds("one"), seconds("queries")
    return columns(folder / "answers")[1], whole, whole - start_up


def compare(stored, queries):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, lines in {"stored": stored, "queries": queries, "one": queries[:1]}.items():
            (folder / file).write_text("".join(lines), "utf-8")
        mine, my_whole, my_part = ours(folder)
        theirs, their_whole, their_part = timbl(folder)
    same = sum(one == other for one, other in zip(mine, theirs, strict=True))
    return (
        f"{len(stored):,} | {QUERIES / my_part:,.0f} | {QUERIES / their_part:,.0f} | "
        f"{their_part / my_part:.1f}× | {their_whole / my_whole:.1f}× | {same / QUERIES:.2%}"
    )


def main():
    corpus = Path(os.environ["THETAMAP_DATA"], "ancora-3.0.1es.tar.xz")
    training = TrainingSet(read_documents([corpus]), AncoraTrainOptions())
    gc.freeze()  # So that walking the corpus is not counted as IB1's time.
    print("| Features | Stored | Ours a second | TiMBL | Labelling | Whole run | Same answer |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for features in ("published", "default"):
        lines = instance_lines(training, features)
        for size in SIZES:
            print(f"| {features} | {compare(lines[:size], lines[-QUERIES:])} |", flush=True)


if __name__ == "__main__":
    main()
