"""Labelling a stream of sentences in batches: in this process, on many cores, or on a cluster."""

import dataclasses
import gc
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path

import msgspec

from thetamap.core.errors import ThetamapError
from thetamap.core.pipeline.engine import Engine, shared_engine
from thetamap.core.progress import Waiting
from thetamap.core.records import Sentence
from thetamap.core.settings import Settings

_BATCH_EFFORT = 40_000
"""In characters of MRS: a few dozen sentences, and a fraction of a second."""
_TEXT_EFFORT = 12
"""What parsing a character of text takes, in the same unit."""
_FEW_BATCHES = 40
"""With fewer than this, starting workers would take longer than they save."""
_WINDOW = 64
"""Batches for each worker that may be under way, which bounds memory if the reader is slow."""
_decode = msgspec.msgpack.Decoder(list[Sentence]).decode


def label_stream(
    sentences: Iterable[Sentence],
    settings: Settings | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    waiting: Waiting = lambda: None,
) -> Iterator[Sentence]:
    """Label sentences in their order. The result is the same however the work is spread.

    By default a large input uses every core. `scheduler` is the address of a dask cluster.
    """
    settings = settings or Settings()
    batches = _batches(sentences)
    if jobs is None and scheduler is None:
        first = list(islice(batches, _FEW_BATCHES))
        batches = chain(first, batches)
        if len(first) < _FEW_BATCHES or settings.ace_grammar:
            jobs = 1
    with closing(Engine(settings, waiting)) as engine:
        engine.check()
        if jobs == 1 and scheduler is None:
            yield from chain.from_iterable(map(engine.label, batches))
        else:
            yield from _in_parallel(batches, settings, jobs, scheduler)


def _batches(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    batch, effort = [], 0
    for sentence in sentences:
        batch.append(sentence)
        parsed = sum(len(parse.mrs or "") or 6 * len(sentence.text) for parse in sentence.parses)
        effort += 100 + (parsed or _TEXT_EFFORT * len(sentence.text))
        if effort >= _BATCH_EFFORT:
            yield batch
            batch, effort = [], 0
    if batch:
        yield batch


def _in_parallel(
    batches: Iterator[list[Sentence]], settings: Settings, jobs: int | None, scheduler: str | None
) -> Iterator[Sentence]:
    import joblib

    with ExitStack() as stack:
        stack.enter_context(_stopping_quietly())
        if scheduler:
            stack.enter_context(_cluster(scheduler))
            stack.enter_context(joblib.parallel_config(backend="dask"))
        else:
            _provide_streams()
            # Ctrl-C reaches the workers too. This process stops them, without their tracebacks.
            ignoring_interrupts = {
                "initializer": signal.signal,
                "initargs": (signal.SIGINT, signal.SIG_IGN),
            }
            stack.enter_context(joblib.parallel_config(backend="loky", **ignoring_interrupts))
        workers = joblib.effective_n_jobs(jobs or -1)
        parallel = joblib.Parallel(
            workers, batch_size=1, pre_dispatch="4*n_jobs", return_as="generator"
        )
        stack.enter_context(parallel)
        task = joblib.delayed(_label_packed)
        for first in batches:
            window = chain([first], islice(batches, _WINDOW * workers))
            for packed in parallel(task(msgspec.msgpack.encode(each), settings) for each in window):
                yield from _decode(packed)


@contextmanager
def _stopping_quietly() -> Iterator[None]:
    """Stopping early is no fault. But joblib warns of the batches that it drops, and after
    killing the workers its manager thread may raise KeyError for one."""
    warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning, "joblib")
    usual = threading.excepthook

    def report(failure: threading.ExceptHookArgs) -> None:
        is_manager = failure.thread and failure.thread.name == "ExecutorManagerThread"
        if not (is_manager and failure.exc_type is KeyError):
            usual(failure)

    threading.excepthook = report
    try:
        yield
    finally:
        threading.excepthook = usual


def _provide_streams() -> None:
    """pythonw has none. loky flushes ours, and its workers would report their crashes on theirs."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115 - kept until the end
            os.environ.setdefault("PYTHONFAULTHANDLER", "")


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise ThetamapError(
            "a cluster needs dask: install thetamap with its cluster extra"
        ) from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError):
        raise ThetamapError(f"no dask scheduler answers at {address}") from None
    with client:
        try:
            yield
        except OSError as error:
            cause = "has no workers" if isinstance(error, TimeoutError) else f"failed: {error}"
            raise ThetamapError(f"the dask cluster at {address} {cause}") from None


def _label_packed(packed: bytes, settings: Settings) -> bytes:
    """Records cross as MessagePack, which is many times faster than pickling them."""
    gc.set_threshold(50_000)  # Labelling makes many objects and hardly any cycles.
    engine = shared_engine(dataclasses.replace(settings, threads=1))
    return msgspec.msgpack.encode(engine.label(_decode(packed)))
