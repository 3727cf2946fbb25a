"""Making a file in a process of its own, for work that is too heavy for the window's.

It stops at once when it is cancelled, never makes the window lag, and gives its memory back.
"""

import multiprocessing
import os
import signal
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from thetamap.core.errors import InputError, ThetamapError
from thetamap.core.progress import Progress

T = TypeVar("T")
_REPORT_SECONDS = 0.1


def make_in_child(path: Path, make: Callable[[Path, Progress], T], progress: Progress) -> T:
    """`make` is sent to the child, so it is a module's function or a `partial` of one."""
    try:
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
            result = _supervise(make, Path(folder, path.name), progress)
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror or error}", path) from None
    return result


def _supervise(make: Callable[[Path, Progress], T], scratch: Path, progress: Progress) -> T:
    context = multiprocessing.get_context("spawn")
    inbox, outbox = context.Pipe(duplex=False)
    child = context.Process(target=_run_in_child, args=(make, scratch, outbox), daemon=True)
    child.start()
    outbox.close()
    stage: tuple[str, int, int | None] = ("Starting", 0, None)
    try:
        while True:
            progress(*stage)
            kind, content = inbox.recv() if inbox.poll(_REPORT_SECONDS) else ("progress", stage)
            if kind == "result":
                return cast(T, content)
            if kind != "progress":
                raise (ThetamapError if kind == "problem" else RuntimeError)(content)
            stage = content
    except EOFError:
        raise ThetamapError("the work was stopped by the system: is memory short?") from None
    finally:
        child.kill()
        child.join()
        inbox.close()


def _run_in_child(make: Callable[[Path, Progress], object], scratch: Path, outbox: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The window decides what Ctrl-C means.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As in the command, for the same bytes.
    reported = 0.0

    def progress(stage: str, done: int, total: int | None) -> None:
        """If the window has died, this fails, which ends the child too."""
        nonlocal reported
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            outbox.send(("progress", (stage, done, total)))

    try:
        outbox.send(("result", make(scratch, progress)))
    except ThetamapError as error:
        outbox.send(("problem", str(error)))
    except Exception:
        outbox.send(("fault", traceback.format_exc()))
