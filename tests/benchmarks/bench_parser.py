"""Times the built-in parser: in batch, and from a typed sentence to ten labelled readings.

    python tests/benchmarks/bench_parser.py [PROFILE]

The profile is WSJ 20 if THETAMAP_DATA is set, and otherwise the sample corpus.
"""

import argparse
import os
import statistics
import time
from pathlib import Path

from thetamap import sample_data
from thetamap.core.parsing.builtin.parser import BuiltinParser
from thetamap.core.parsing.evaluation import treebanked
from thetamap.core.pipeline.engine import Engine
from thetamap.core.records import Sentence
from thetamap.core.settings import Settings

TYPED = 200


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def unparsed(corpus):
    return [Sentence(each.id, each.text) for each in treebanked(corpus)]


def main():
    data = os.environ.get("THETAMAP_DATA")
    options = argparse.ArgumentParser(description=__doc__)
    default = Path(data, "redwoods", "wsj20") if data else sample_data.PATHS[0]
    options.add_argument("profile", nargs="?", type=Path, default=default)
    profile = options.parse_args().profile
    sentences = unparsed(profile)
    print("| Built-in parser | |\n|---|--:|")
    print(f"| Loading the model | {1000 * seconds(BuiltinParser):.0f} ms |")
    for cores in (1, 2):
        rate = len(sentences) / seconds(BuiltinParser(threads=cores).parse, sentences, 1)
        print(
            f"| One reading, {profile.name}, {cores} of the cores | {rate:.0f} sentences a second |"
        )
    engine = Engine(Settings(readings=10))
    engine.label(sentences[:1])
    for name, typed in ((profile.name, sentences), ("samples", unparsed(sample_data.PATHS[0]))):
        times = [1000 * seconds(engine.label, [each]) for each in typed[:: len(typed) // TYPED + 1]]
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(
            f"| Ten labelled readings, {name}: median, 95th percentile "
            f"| {median:.0f} ms, {slow:.0f} ms |"
        )


if __name__ == "__main__":
    main()
