"""Times the real window on projects of several sizes, from a key to the pixels that answer it.

    python tests/benchmarks/bench_window.py [--sizes 1 2000 100000] [--keep FOLDER]

Each size runs in a fresh process, so that start-up and memory are those of `thetamap-gui`.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from bench_project import QUERIES, corpus, print_table

TYPED = (
    "The girl watched the bird with a telescope.",
    "Who broke the window?",
    "My aunt gave the children a map of the island before they left.",
    "Prices rose to a record after the bank said that it would cut its rates next year.",
    "Regardless of the weather, we stayed in one place and took day trips to the coast.",
)


def report(name, *seconds):
    figure = f"{1000 * statistics.median(seconds):,.0f}"
    print(json.dumps([name, figure + f" ({1000 * max(seconds):,.0f})" * (len(seconds) > 1)]))


class Driver:
    """Runs inside the event loop of `thetamap-gui`."""

    def __init__(self, application, started):
        self.application, self.started = application, started
        self.window = next(w for w in application.topLevelWidgets() if hasattr(w, "state"))
        self.state = self.window.state
        self.window.resize(1280, 720)
        self.window.activateWindow()

    def wait(self, condition=None):
        from PySide6.QtCore import QEventLoop

        while not (condition or (lambda: self.state.workers.is_idle))():
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        self.application.processEvents()

    def time(self, key, condition=None):
        """Until every pane has followed, or until `condition` holds and the window is painted."""
        from PySide6.QtGui import QKeySequence
        from PySide6.QtTest import QTest

        start, top = time.perf_counter(), self.application.activePopupWidget() or self.window
        QTest.keyClick(top.focusWidget(), QKeySequence(key)[0].key())
        self.wait(condition)
        return time.perf_counter() - start

    def is_explained(self):
        return self.state.verb is None or self.window.panes.explanation.is_current

    def enter(self, box, text):
        box.setText(text)
        box.setFocus()
        return self.time("Return")

    def load(self):
        start = time.perf_counter()
        self.wait(lambda: self.state.passage)
        report("A profile: from Open to its first sentence", time.perf_counter() - start)
        self.wait(lambda: len(self.state.project) > 40)
        steps = [self.time("J", lambda: True) for _ in range(30)]
        report("A profile: next sentence while the rest loads", *steps)
        self.wait()
        report("A profile: all of it labelled", time.perf_counter() - start)

    def work(self):
        window = self.window
        self.wait(lambda: self.state.passage)
        report("Window up, with its first sentence", time.time() - self.started)
        window.typed.warm_up()
        self.wait()
        window.results.go(len(window.results) // 2)
        for at in range(window.panes.tabs.count() if len(window.results) > 1 else 0):
            window.panes.tabs.setCurrentIndex(at)
            self.wait()
            steps = [self.time("J") for _ in range(40)]
            report(f"Next sentence, {window.panes.tabs.tabText(at)} following", *steps)
        window.panes.tabs.setCurrentIndex(0)
        report("Search", *(self.enter(window.panes.sidebar.query, query) for query in QUERIES))
        report("Open the review queue", self.time("Q"))
        self.time("Q")
        report("Enter to ten labelled readings", *(self.enter(window.typing, t) for t in TYPED * 2))
        window.results.go(len(window.results) // 3)
        self.edit()
        if sys.platform == "linux":
            peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
            print(json.dumps(["Peak memory, MB", f"{int(peak) * 1.024 / 1000:.0f}"]))

    def edit(self):
        """With a person's pauses, in which the window starts to refresh other suggestions."""
        from PySide6.QtTest import QTest

        changes, steps = [], []
        while len(changes) < 20:
            QTest.qWait(200)
            steps.append(self.time("J", self.is_explained))
            if self.state.verb and self.state.verb.arguments:
                self.time("R", lambda: True)
                QTest.qWait(200)
                changes.append(self.time("23"[len(changes) % 2], lambda: True))
        report("Change a role, on disk and on screen", *changes)
        if len(self.window.results) > 20:
            report("Next sentence, while other suggestions are refreshed", *steps)
        report("Undo", *(self.time("Z", lambda: True) for _ in changes))


def drive(part, started, *paths):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from thetamap.gui import app

    def run():
        driver = Driver(application, float(started))
        try:
            getattr(driver, part)()
        finally:
            driver.window.close()

    application = QApplication([])
    original = application.exec
    application.exec = lambda: (QTimer.singleShot(0, run), original())[1]
    app.main(paths)


def measure(path):
    from thetamap.core.project import Project

    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "THETAMAP_HOME": str(path.parent)}
    environment["QT_LOGGING_RULES"] = "*.warning=false"
    with Project.open(path) as project:
        parts = {"work": [path]} | ({"load": corpus()} if len(project) == 2000 else {})
    for part, paths in parts.items():
        command = map(str, [sys.executable, __file__, "--drive", part, time.time(), *paths])
        run = subprocess.run([*command], env=environment, stdout=subprocess.PIPE, check=True)
        yield from map(json.loads, run.stdout.splitlines())


if __name__ == "__main__":
    if sys.argv[1:2] == ["--drive"]:
        drive(*sys.argv[2:])
    else:
        print_table(__doc__, "Milliseconds, median (worst), by sentences in the project", measure)
