"""Times projects of several sizes through the API and the command.

    python tests/benchmarks/bench_project.py [--sizes 1 2000 100000] [--keep FOLDER]

The projects repeat WSJ 20 if THETAMAP_DATA is set, and the sample corpus if it is not.
"""

import argparse
import itertools
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

QUERIES = (
    "lemma:break role:Instrument p<0.8",
    "lemma:say",
    "class:give-13.1",
    "role:Agent",
    "propbank:ARGM*",
    "p<0.8",
    "market",
    "word:rise",
    "status:new slot:ARG2 the",
)


def corpus():
    from thetamap import sample_data

    data = os.environ.get("THETAMAP_DATA")
    return [Path(data, "redwoods", "wsj20")] if data else sample_data.PATHS[:1]


@cache
def labelled():
    from thetamap.core import formats
    from thetamap.core.pipeline.engine import Engine

    return Engine().label(list(formats.read(corpus())))


def build(size, path):
    from thetamap.core.project import save
    from thetamap.core.records import replace

    copies = (
        replace(sentence, document=f"{sentence.document} {copy}")
        for copy in itertools.count()
        for sentence in labelled()
    )
    save(itertools.islice(copies, size), path)


def print_table(description, title, measure):
    """A column for each size. `measure` gives the rows of a project that it may change."""
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 2000, 100_000])
    parser.add_argument("--keep", type=Path, help="build the projects here, or use those there")
    options, columns = parser.parse_args(), []
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder:
            built = Path(options.keep or folder, f"{size}.thetamap")
            if not built.exists():
                build(size, built)
            columns.append(dict(measure(Path(shutil.copy(built, Path(folder, "copy.thetamap"))))))
    print(f"| {title} |", *(f"{size:,} |" for size in options.sizes))
    print("|---" + "|--:" * len(columns) + "|")
    for name in dict.fromkeys(itertools.chain(*reversed(columns))):
        print(f"| {name} |", *(f"{column.get(name, '–')} |" for column in columns))


def timed(action, inputs=range(3), summary=statistics.median):
    times = []
    for each in inputs:
        start = time.perf_counter()
        action(each)
        times.append(1000 * (time.perf_counter() - start))
    return f"{summary(times):,.0f}" if summary(times) >= 10 else f"{summary(times):.1f}"


def through_the_api(project):
    from thetamap.core.project import bulk, edits, search
    from thetamap.core.project.search import counting, review, similar

    subjects = search.find(project, "slot:ARG1")
    places = random.Random(1).sample(subjects, min(len(subjects), 50))
    seen = {place: project.sentence(place.sentence) for place in places}
    project.engine.refresh(seen[places[0]])  # Loads the model.

    def correct(place):
        project.apply(edits.set_label(seen[place], place, "role", "Theme"))

    def look_up(query):
        search.concordance(project, search.find(project, query)[:30])

    def correct_all(query):
        project.apply(bulk.plan(project, search.find(project, query), "role", "Result").step)

    yield "Read a sentence", timed(lambda place: project.sentence(place.sentence), places)
    yield "Edit, on disk", timed(correct, places)
    yield "Undo", timed(lambda _: project.undo(), places)
    project.refresh()
    yield f"Search, the slowest of {len(QUERIES)}", timed(look_up, QUERIES, max)
    yield "Bulk edit of `lemma:rise slot:to`", timed(correct_all, ["lemma:rise slot:to"])
    yield "Refresh the suggestions that it bears on", timed(lambda _: project.refresh(), [0])
    yield "The next 100 of the queue", timed(lambda _: review.queue(project, 100))
    yield "Similar instances", timed(lambda place: similar.instances(project, place), places)
    yield "Count by slot and role", timed(lambda _: counting.count(project, ["slot", "role"]))
    yield "Count by lemma and role", timed(lambda _: counting.count(project, ["lemma", "role"]))


def replacing(project):
    """A line comes in at the top of the first document, so every sentence gets another number."""
    from thetamap.core.project import save
    from thetamap.core.records import replace

    name = project.sentence(0).document
    lines = [labelled()[-1], *labelled()[: len(project)]]
    longer = [replace(each, document=name, position=at) for at, each in enumerate(lines)]
    yield "Replace a document", timed(lambda _: save(longer, project.path), [0])
    yield "Undo that", timed(lambda _: project.undo(), [0])


def measure(path):
    from thetamap.core.project import Project

    def command(words):
        thetamap = [sys.executable, "-c", "from thetamap.core.cli import main; main()"]
        subprocess.run([*thetamap, *words], cwd=path.parent, capture_output=True, check=True)

    yield "File, MB", f"{path.stat().st_size / 1e6:.1f}"
    yield "`export` to JSON Lines", timed(command, [["export", path.name, "-o", "all.jsonl"]])
    yield "`export` to CSV", timed(command, [["export", path.name, "-o", "all.csv"]])
    yield "`import` of that table", timed(command, [["import", path.name, "all.csv"]])
    with Project.open(path) as project:
        yield from through_the_api(project)
        yield from replacing(project)


if __name__ == "__main__":
    print_table(__doc__, "Milliseconds, by sentences in the project", measure)
