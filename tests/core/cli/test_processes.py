"""Work that is spread over processes: the same output, and nothing left behind."""

import os
import signal
import subprocess
import sys
import time
from functools import partial, partialmethod
from pathlib import Path

import pytest

import thetamap.core as thetamap
from thetamap import sample_data

MAIN = [sys.executable, "-c", "from thetamap.core.cli import main; main()"]
SAMPLE = Path(sample_data.__file__).with_name("english.jsonl")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Enough readings for several dozen batches."""
    path = tmp_path_factory.mktemp("corpus") / "corpus.mrs"
    readings = [parse.mrs for each in thetamap.read(SAMPLE) for parse in each.parses]
    path.write_text("\n".join((readings * 100)[:2500]), "utf-8")
    return path


@pytest.fixture(scope="module")
def alone(corpus):
    return list(thetamap.label_files(corpus, jobs=1))


def test_two_processes_give_what_one_gives(corpus, alone):
    assert list(thetamap.label_files(corpus, jobs=2)) == alone


def test_a_cluster_gives_the_same_even_if_a_worker_is_killed(corpus, alone):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        labelled = thetamap.label_files(corpus, scheduler=cluster.scheduler_address)
        first = next(labelled)
        os.kill(cluster.workers[0].pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        assert [first, *labelled] == alone


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_leaves_no_file_and_no_process(corpus, tmp_path, jobs):
    import psutil

    words = ["label", *[corpus] * 200, "-o", tmp_path / "out.jsonl", "--jobs", jobs]
    running = psutil.Popen(
        [*MAIN, *words],
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run started in the background would pass on its deafness to Ctrl+C.
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    )
    while running.poll() is None and not any(each.stat().st_size for each in tmp_path.iterdir()):
        time.sleep(0.05)
    children = running.children(recursive=True)
    os.killpg(running.pid, signal.SIGINT)
    _, messages = running.communicate(timeout=60)
    assert running.returncode != 0
    assert b"Traceback" not in messages
    assert not list(tmp_path.iterdir())
    _, alive = psutil.wait_procs(children, timeout=10)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


def test_help_loads_no_heavy_library():
    listing = subprocess.run(
        [sys.executable, "-X", "importtime", *MAIN[1:], "--help"], capture_output=True, text=True
    )
    assert "label" in listing.stdout
    assert not {"numpy", "pandas", "delphin", "PySide6"} & set(listing.stderr.split())


def test_workers_start_without_standard_streams_as_under_pythonw(cases, tmp_path):
    program = (
        "import sys, thetamap.core as t; sys.stdout = sys.stderr = None; "
        "t.write(t.label_files(sys.argv[1], jobs=2), sys.argv[2])"
    )
    paths = cases / "old-grammar.mrs", tmp_path / "a.jsonl"
    subprocess.run([sys.executable, "-c", program, *paths], check=True)
    assert '"lemma"' in paths[1].read_text()


def test_a_cluster_without_workers_is_not_blamed_on_the_output(
    command, cases, tmp_path, monkeypatch
):
    distributed = pytest.importorskip("distributed")
    from joblib._dask import DaskDistributedBackend

    waits_briefly = partialmethod(DaskDistributedBackend.__init__, wait_for_workers_timeout=0.2)
    monkeypatch.setattr(DaskDistributedBackend, "__init__", waits_briefly)
    options = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    with distributed.LocalCluster(n_workers=0, protocol="tcp", **options) as cluster:
        words = "--scheduler", cluster.scheduler_address, "-o", tmp_path / "a.csv"
        outcome = command("label", cases / "old-grammar.mrs", *words)
    assert "has no workers" in outcome.messages
    assert list(tmp_path.iterdir()) == []
