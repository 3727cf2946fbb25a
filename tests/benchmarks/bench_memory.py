"""IB1 beside TiMBL on the same files of Spanish role instances: speed, and agreement.

    python tests/benchmarks/bench_memory.py ancora-3.0.1es.tar.xz [--features default]

Both use one core, and both are timed in CPU seconds. "Labelling" leaves out what each takes to
read and index the stored instances; "whole run" includes it.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from thetamap.core.cli._shared import print_table
from thetamap.core.memory.designs import read_features
from thetamap.core.memory.ib1 import IB1
from thetamap.core.memory.pool import atoms_of
from thetamap.core.pipeline.ancora_corpus import read_documents
from thetamap.core.pipeline.ancora_training import TrainingSet, TrainOptions

SIZES = (20_000, 100_000)


def instance_lines(corpus, features):
    names = read_features(features)["role"]
    training = TrainingSet(read_documents([corpus]), TrainOptions())
    instances = training.instances("role", atoms_of(names))
    return [
        " ".join("~".join(value.split()) for value in (*row, label)) + "\n"
        for row, label in zip(instances.only(names), instances.labels, strict=True)
    ]


def columns(path):
    cells = [line.split() for line in path.read_text("utf-8").splitlines()]
    return [each[:-1] for each in cells], [each[-1] for each in cells]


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--features", nargs="+", default=["published", "default"])
    parser.add_argument("--queries", type=int, default=3000)
    options = parser.parse_args()
    rows = []
    for features in options.features:
        lines = instance_lines(options.corpus, features)
        queries, stored = lines[-options.queries :], lines[: -options.queries]
        for size in SIZES:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                files = {"stored": stored[:size], "queries": queries, "one": queries[:1]}
                for file, content in files.items():
                    (folder / file).write_text("".join(content), "utf-8")
                mine, my_whole, my_part = ours(folder)
                theirs, their_whole, their_part = timbl(folder)
            same = sum(one == other for one, other in zip(mine, theirs, strict=True))
            rates = (round(len(queries) / each) for each in (my_part, their_part))
            ratios = their_part / my_part, their_whole / my_whole
            rows.append((features, len(files["stored"]), *rates, *ratios, 100 * same / len(mine)))
    header = ("Features", "Stored", "Ours /s", "TiMBL /s", "Labelling ×", "Whole run ×", "Same %")
    print_table(f"{options.queries:,} role instances", header, rows)


if __name__ == "__main__":
    main()
