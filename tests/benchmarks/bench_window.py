"""Times the real window on a large project, from a key to the pixels that answer it.

    python tests/benchmarks/bench_window.py [--corpus PROFILE] [--sentences N] [--keep FILE]

The project repeats the corpus, which is WSJ 20 if THETAMAP_DATA is set and the samples if not.
Each part runs in a fresh process, so that start-up and memory are those of `thetamap-gui`.
"""

import argparse
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

QUERIES = [
    "lemma:break role:Instrument p<0.8",
    "lemma:say",
    "class:give-13.1",
    "role:Agent",
    "p<0.8",
    "market",
    "status:new slot:ARG2 the",
]
TYPED = [
    "The girl watched the bird with a telescope.",
    "Who broke the window?",
    "My aunt gave the children a map of the island before they left.",
    "Prices rose to a record after the bank said that it would cut its rates next year.",
    "Regardless of the weather, we stayed in one place and took day trips to the coast.",
]


def build(corpus, size, path):
    from thetamap.core import formats, project
    from thetamap.core.pipeline.engine import Engine
    from thetamap.core.records import replace

    labelled = Engine().label(list(formats.read(corpus)))
    copies = (
        replace(sentence, document=f"{sentence.document} {copy}")
        for copy in itertools.count()
        for sentence in labelled
    )
    project.save(itertools.islice(copies, size), path)


def report(name, samples, target):
    """Each sample is wall time and CPU time. They differ when the machine is busy."""
    walls, cpus = (sorted(1000 * each for each in column) for column in zip(*samples, strict=True))
    figures = statistics.median(walls), walls[int(0.95 * len(walls))], statistics.median(cpus)
    print(f"{name:46}" + "".join(f"{each:9.0f}" for each in figures) + f"{target:>9}", flush=True)


class Driver:
    """Runs inside the event loop of `thetamap-gui`."""

    def __init__(self):
        from PySide6.QtWidgets import QApplication

        self.application = QApplication.instance()
        self.window = next(w for w in QApplication.topLevelWidgets() if hasattr(w, "state"))
        self.state = self.window.state

    def wait(self, condition=None):
        from PySide6.QtCore import QEventLoop

        while not (condition or (lambda: self.state.workers.is_idle))():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        self.application.processEvents()

    def press(self, key):
        from PySide6.QtGui import QKeySequence
        from PySide6.QtTest import QTest

        top = self.application.activePopupWidget() or self.window
        QTest.keyClick(top.focusWidget(), QKeySequence(key)[0].key())

    def time(self, key, condition=None):
        wall, cpu = time.perf_counter(), time.process_time()
        self.press(key)
        self.wait(condition)
        return time.perf_counter() - wall, time.process_time() - cpu

    def first_sentence(self, name, started, target):
        self.wait(lambda: self.state.passage)
        report(name, [(time.time() - started, time.process_time())], target)

    def load(self, started):
        wall, cpu = time.perf_counter(), time.process_time()
        self.wait(lambda: self.state.passage)
        opening = time.perf_counter() - wall, time.process_time() - cpu
        report("Corpus: first sentence, from Open", [opening], 1000)
        self.first_sentence("Corpus: first sentence, from the command", started, "")
        self.wait(lambda: len(self.state.project) > 40)
        steps = [self.time("J", lambda: True) for _ in range(30)]
        report("Corpus: next sentence while the rest loads", steps, "")

    def work(self, started):
        window = self.window
        self.first_sentence("Window up, with its first sentence", started, 2000)
        window.typing.warm_up()
        self.wait()
        window.results.go(len(window.results) // 2)
        for at in reversed(range(window.tabs.count())):
            window.tabs.setCurrentIndex(at)
            self.wait()
            steps = [self.time("J") for _ in range(40)]
            report(f"Next sentence, {window.tabs.tabText(at)} following", steps, 50)
        self.edit()
        searches = []
        for query in QUERIES:
            window.sidebar.query.setText(query)
            window.sidebar.query.setFocus()
            searches.append(self.time("Return"))
        report("Search, to the first hit with its network", searches, 200)
        report("Review queue", [self.time("Q")], 200)
        typed = []
        for text in TYPED * 2:
            window.typing.setText(text)
            window.typing.setFocus()
            typed.append(self.time("Return"))
        report("Enter to labelled readings (up to ten)", typed, 300)
        if sys.platform == "linux":
            status = Path("/proc/self/status").read_text()
            peak = int(status.partition("VmHWM:")[2].split()[0]) // 1024
            print(f"{'Peak memory, MB':46}{peak:9}{600:27}")

    def edit(self):
        changes, verdicts = [], []
        while len(changes) < 30:
            self.time("J")
            if self.state.verb and self.state.verb.arguments:
                self.time("R")
                changes.append(self.time("2", lambda: True))
                verdicts.append(self.time("F", lambda: True))
        report("Change a role: on disk and on the screen", changes, 30)
        report("Flag a verb", verdicts, 30)
        report("Undo", [self.time("Z", lambda: True) for _ in range(30)], 30)
        self.wait()


def drive(part, started, paths):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from thetamap.gui import app

    def run():
        driver = Driver()
        driver.window.resize(1280, 720)
        driver.window.activateWindow()
        try:
            getattr(driver, part)(float(started))
        finally:
            driver.window.close()

    application = QApplication([])
    original = application.exec
    application.exec = lambda: (QTimer.singleShot(0, run), original())[1]
    app.main(paths)


def main():
    data = os.environ.get("THETAMAP_DATA")
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", default=data and Path(data, "redwoods", "wsj20"))
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="build the project here, or use the one there")
    parser.add_argument("--drive", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.drive:
        drive(*options.drive[:2], options.drive[2:])
        return
    from thetamap import sample_data

    corpus = [options.corpus] if options.corpus else sample_data.PATHS
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "large.thetamap")
        built = options.keep or project
        if not built.exists():
            build(corpus, options.sentences, built)
        if options.keep:
            shutil.copy(built, project)
        environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "THETAMAP_HOME": folder}
        print(f"{'Milliseconds':46}{'median':>9}{'95%':>9}{'CPU':>9}{'target':>9}", flush=True)
        for part, paths in (("work", [project]), ("load", corpus)):
            command = [sys.executable, __file__, "--drive", part, time.time(), *paths]
            subprocess.run([str(each) for each in command], env=environment, check=True)


if __name__ == "__main__":
    main()
