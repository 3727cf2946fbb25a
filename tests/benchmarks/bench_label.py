"""The command and the API on 1, 2,000 and 85,000 sentences, start-up included.

    THETAMAP_DATA=data python tests/benchmarks/bench_label.py [WORD]

With a word, only the tasks that have it. Memory is the peak of the sum over all processes.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

DATA = Path(os.environ["THETAMAP_DATA"]).resolve()
THETAMAP = [sys.executable, "-c", "from thetamap.core.cli import main; main()"]
SENTENCE = "She broke the vase with a hammer."
PYDELPHIN = """
import sys
from contextlib import suppress
from delphin import tsdb
from delphin.exceptions import PyDelphinException
from delphin.codecs import simplemrs
for path in sys.argv[1:]:
    for (mrs,) in tsdb.Database(path).select_from("result", ["mrs"]):
        with suppress(PyDelphinException):
            simplemrs.decode(mrs)
"""
API = "import sys, thetamap.core as t; t.to_dataframe(t.label_{}(*sys.argv[1:]))"


def measure(*words):
    """Seconds, and megabytes."""
    started, peak = time.perf_counter(), 0
    running = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    status = None
    while status is None:
        with suppress(psutil.NoSuchProcess):
            family = [running, *running.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        with suppress(psutil.TimeoutExpired):
            status = running.wait(0.25)
    assert not status, running.stderr.read()
    return time.perf_counter() - started, peak / 1e6


def row(task, *words):
    if not all(word in task for word in sys.argv[1:]):
        return
    seconds, megabytes = measure(*words)
    if seconds < 3:
        seconds = sorted([seconds, measure(*words)[0], measure(*words)[0]])[1]
    print(f"| {task} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)


def main():
    profiles = sorted(each.parent for each in (DATA / "redwoods").glob("*/relations"))
    one = DATA / "redwoods" / "wsj20"
    sizes = {"2,000": [one], "9,400": profiles[::10], "85,000": profiles}
    print("| Task | Time | Memory |\n|---|--:|--:|")
    row("`--help`", *THETAMAP, "--help")
    row("`label --text`, one sentence", *THETAMAP, "label", "--text", SENTENCE)
    row("API: one sentence to a DataFrame", sys.executable, "-c", API.format("text"), SENTENCE)
    for size, paths in sizes.items():
        row(f"`label`, about {size} parses", *THETAMAP, "label", *paths)
        row(f"pydelphin only decodes the {size}", sys.executable, "-c", PYDELPHIN, *paths)
    for size in ("2,000", "85,000"):
        task, project = f"API: {size} parses to a DataFrame", f"{size}.thetamap"
        row(task, sys.executable, "-c", API.format("files"), *sizes[size])
        row(f"`label`, {size} parses to a project", *THETAMAP, "label", *sizes[size], "-o", project)
    row("`network` as BIF", *THETAMAP, "network", "give", "-o", "give.bif")
    row("`train` on WSJ 00–19", *THETAMAP, "train", "--data", DATA, "-o", "english.model")
    row("`evaluate` on WSJ 20", *THETAMAP, "evaluate", "--data", DATA)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
