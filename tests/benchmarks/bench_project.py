"""Times a project of 100,000 sentences, made by repeating a labelled corpus.

python tests/benchmarks/bench_project.py [--corpus PROFILE] [--keep big.thetamap]

The corpus is WSJ 19 if THETAMAP_DATA is set, and otherwise the sample corpus.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path

from thetamap.core import formats
from thetamap.core.pipeline.batches import label_stream
from thetamap.core.pipeline.engine import Settings
from thetamap.core.project import Place, Project, edits, overview, review, save, search, similar
from thetamap.core.records import replace

QUERIES = (
    "market",
    "word:rise",
    "lemma:break role:Instrument p<0.8",
    "lemma:say",
    "class:give-13.1",
    "role:Agent",
    "role:Theme p<0.9",
    "slot:ARG1",
    "propbank:ARGM*",
    "pred:_rise_v_1",
    "status:new p<0.8",
    "is:disagreement",
    "the class:45 has:Patient",
)


def build(path, size=100_000, corpus=None):
    """Make the project, unless it is there already, and return its path."""
    if not Path(path).exists():
        data = os.environ.get("THETAMAP_DATA")
        default = Path(data, "redwoods", "wsj19") if data else files("thetamap.sample_data")
        labelled = list(label_stream(formats.read([str(corpus or default)]), Settings(), 1))
        repeated = enumerate(islice(cycle(labelled), size))
        save((replace(s, id=str(n + 1), document="big", position=n) for n, s in repeated), path)
    return Path(path)


def timed(name, action, inputs=range(3)):
    """Processor time is what stays the same on a busy machine; an edit also waits for the disk."""
    wall, processor = [], []
    for each in inputs:
        start = time.perf_counter(), time.process_time()
        result = action(each)
        wall.append(1000 * (time.perf_counter() - start[0]))
        processor.append(1000 * (time.process_time() - start[1]))
    figures = statistics.median(processor), statistics.median(wall), max(wall)
    print(f"{name:52}", *(f"{each:9.1f}" for each in figures))
    return result


def measure(path):
    print(f"{'milliseconds':52}", *(f"{each:>9}" for each in ("CPU", "median", "worst")))
    timed("open, and list 200 rows", lambda _: first_page(path))
    with Project.open(path) as project:
        chance = random.Random(1)
        numbers = chance.sample(range(len(project)), 50)
        timed("200 rows anywhere", lambda n: project.rows(n, n + 200), numbers)
        timed("a sentence", project.sentence, numbers)
        places = chance.sample(search.find(project, "slot:ARG1"), 50)
        seen = {place: project.sentence(place.sentence) for place in places}
        project.engine.refresh(seen[places[0]])  # Loads the model, as the window does at once.

        def correct(place):
            project.apply(edits.set_label(seen[place], place, "role", "Theme"))

        def accept(place):
            project.apply(edits.set_status(seen[place], place, "accepted"))

        timed("an edit, on disk", correct, places)
        timed("accepting a verb, on disk", accept, places)
        timed("an edited sentence, its verb taught", lambda p: project.sentence(p.sentence), places)
        timed("a slice of catching up", lambda _: project.catch_up(), range(50))
        timed("undo", lambda _: project.undo(), range(100))
        for query in QUERIES:
            name = f"{query} ({len(search.find(project, query)):,} hits)"
            timed(
                name, lambda _, q=query: search.concordance(project, search.find(project, q)[:30])
            )
        timed("the next 100 of the queue", lambda _: review.queue(project, 100))
        timed("similar instances", lambda place: similar.instances(project, place), places)
        say = search.find(project, "lemma:say")[:3]
        if say:
            timed("similar instances of say", lambda p: similar.instances(project, Place(*p)), say)
        timed("heat map of the corpus", lambda _: overview.slots_by_role(project))
        timed("progress counts", lambda _: overview.counts(project))
        timed("sorting by certainty", lambda _: project.order("certainty"))
        counts = overview.counts(project)
    size = path.stat().st_size / 1e6
    print(f"{counts.sentences:,} sentences, {counts.verbs:,} verbs, {size:.0f} MB on disk")
    if sys.platform == "linux":
        import resource

        print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB")


def first_page(path):
    with Project.open(path) as project:
        return project.rows(0, 200)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="build the project here, or reuse it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = options.keep or Path(folder, "big.thetamap")
        if not path.exists():
            timed(
                "labelling and building", lambda _: build(path, options.size, options.corpus), [0]
            )
        measure(path)


if __name__ == "__main__":
    main()
