"""The window's state on an asyncio loop, with no widget."""

import asyncio
import subprocess
import sys
import threading

import pytest

from thetamap.core.errors import InputError
from thetamap.core.project import edits
from thetamap.gui.state import State
from thetamap.gui.state.documents import Documents
from thetamap.gui.state.events import Event, Timer
from thetamap.gui.state.results import Results


@pytest.fixture
def loop(monkeypatch, tmp_path):
    monkeypatch.setenv("THETAMAP_HOME", str(tmp_path / "home"))
    loop = asyncio.new_event_loop()
    yield loop
    loop.close()


@pytest.fixture
def state(loop):
    state = State(loop)
    yield state
    state.set_project(None)


@pytest.fixture
def settle(loop, state):
    def run():
        while not state.workers.is_idle:
            loop.run_until_complete(asyncio.sleep(0.002))

    return run


def test_the_state_loads_without_qt():
    modules = ", ".join(f"thetamap.gui.state.{name}" for name in ("documents", "typed", "training"))
    code = f"import sys, {modules}; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_open_search_correct_and_undo(state, settle, corpus):
    results = Results(state)
    Documents(state).open([corpus])
    settle()
    results.search("lemma:break slot:ARG2")
    settle()
    results.step(1)
    assert (len(results), state.number, state.argument.filler) == (3, 1, "_window_n_1")
    state.apply(edits.set_label(state.passage.sentence, state.place, "role", "Result"))
    assert state.argument.role.user == "Result"
    results.step(1)
    state.undo()
    assert (results.position, state.number, state.argument.role.user) == (1, 1, None)


def test_only_the_latest_request_on_a_topic_is_answered(state, settle):
    go_on, answers = threading.Event(), []
    state.workers.request("verb", go_on.wait, answers.append)
    state.workers.request("verb", lambda: "latest", answers.append)
    go_on.set()
    settle()
    assert answers == ["latest"]


def test_a_worker_s_refusal_comes_back_on_the_state_s_thread(state, settle):
    def refuse(progress):
        raise InputError("no such verb")

    heard = []
    state.failed.connect(lambda problem: heard.append((problem, threading.current_thread())))
    state.workers.run("Working", refuse)
    settle()
    assert heard == [("no such verb", threading.current_thread())]


def test_a_timer_fires_once_however_often_it_was_started_and_not_if_stopped(loop):
    fired = []
    restarted, stopped = (Timer(loop, 0, lambda n=n: fired.append(n)) for n in range(2))
    for timer in (restarted, restarted, stopped):
        timer.start()
    stopped.stop()
    loop.run_until_complete(asyncio.sleep(0.01))
    assert (fired, restarted.is_running) == ([0], False)


def test_a_listener_s_bug_is_reported_and_the_others_still_hear(monkeypatch):
    event, heard = Event(), []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: heard.append(kind))
    event.connect(lambda number: 1 / number)
    event.connect(heard.append)
    event.emit(0)
    assert heard == [ZeroDivisionError, 0]
