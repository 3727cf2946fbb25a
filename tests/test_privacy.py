"""Nothing tries to connect, and nothing is left in the home folder.

Each program runs under strace, in a network namespace that has only a loopback interface.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from thetamap import sample_data

SAMPLES = Path(sample_data.__file__).parent
OFFLINE = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
TRACE = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect,sendto,sendmsg,sendmmsg"]
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?"([^"]+)"')

COMMAND = """
from thetamap.core.cli import main
main()
"""
API = """
import thetamap.core as thetamap
sentences = thetamap.label_text("Farmers expect heavy showers.")
print(*thetamap.to_dataframe(sentences).role)
"""
CLUSTER = """
import sys
from distributed import LocalCluster
import thetamap.core as thetamap

with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
    sentences = thetamap.label_files(sys.argv[1], scheduler=cluster.scheduler_address)
    print(*thetamap.to_dataframe(sentences).role)
"""
WINDOW = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from thetamap.gui import app, window

application, timer = QApplication([]), QTimer(interval=20)

def look():
    for each in application.topLevelWidgets():
        if isinstance(each, window.Window) and each.state.verb:
            print(*(argument.role.value for argument in each.state.verb.arguments))
            each.close()

timer.timeout.connect(look)
timer.start()
sys.exit(app.main())
"""


@pytest.fixture(scope="module", autouse=True)
def can_trace():
    try:
        subprocess.run([*OFFLINE, *TRACE, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs strace, ip and network namespaces")


@pytest.fixture
def watch(tmp_path):
    """Runs a program as a new user. Gives its output, whom it called and the files it left."""

    def run(program, *words):
        home, log = tmp_path / "home", tmp_path / "strace.log"
        home.mkdir()
        (tmp_path / "story.txt").write_text("Farmers expect heavy showers.")
        # Nothing else is passed on: this process may itself have turned telemetry off.
        kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        done = subprocess.run(
            [*OFFLINE, *TRACE, "-o", log, sys.executable, "-c", program, *words],
            env=kept | {"HOME": str(home), "QT_QPA_PLATFORM": "offscreen"},
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        called = {(host, int(port)) for port, host in ADDRESS.findall(log.read_text())}
        left = {path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()}
        return done.stdout, called, left

    return run


def test_a_connection_and_a_file_would_be_seen(watch):
    program = """
import pathlib, socket
socket.socket().connect_ex(("127.0.0.1", 9))
(pathlib.Path.home() / "id").touch()
"""
    assert watch(program) == ("", {("127.0.0.1", 9)}, {"id"})


@pytest.mark.parametrize(
    "words",
    [
        [API],
        [COMMAND, "label", "story.txt"],
        [COMMAND, "label", "story.txt", "--jobs", "2"],
    ],
    ids=["API", "command", "workers"],
)
def test_labelling(watch, words):
    output, called, left = watch(*words)
    assert "Experiencer" in output
    assert (called, left) == (set(), set())


def test_a_cluster_talks_only_to_itself(watch):
    output, called, left = watch(CLUSTER, "story.txt")
    assert "Experiencer" in output
    assert ({host for host, _ in called}, left) == ({"127.0.0.1"}, set())


def test_the_window_leaves_only_its_own_files(watch):
    output, called, left = watch(WINDOW, "story.txt")
    assert "Experiencer" in output
    assert not called
    assert not {path for path in left if "/thetamap/" not in path}


def test_pgmpy_and_the_hub_client_that_it_imports(watch, tmp_path):
    _, called, left = watch(COMMAND, "network", "give", "-o", "give.bif")
    assert "probability" in (tmp_path / "give.bif").read_text()
    assert (called, left) == (set(), set())
