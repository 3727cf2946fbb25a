"""All of the window's threads. Work runs on them, and its result comes back on the UI thread."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar

from thetamap.core.errors import Cancelled, ThetamapError
from thetamap.core.progress import Progress
from thetamap.gui.state.events import Event, EventLoop

T = TypeVar("T")
Lane = Literal["long", "saving", "search", "quick", "parser"]


@dataclass(eq=False)
class _Job:
    topic: str = ""
    cancelled: bool = False
    reported: float = 0.0
    lane: Lane = "quick"


class Workers:
    """Each lane is one thread: for long work, saving, searches, the panes, and typed sentences."""

    def __init__(self, loop: EventLoop) -> None:
        self.post = loop.call_soon_threadsafe
        """From any thread, have something done on the UI thread."""
        self.progressed = Event[[str, int, int]]()
        """The stage, the units done, and the total or 0."""
        self.long_work_ended = Event[[]]()
        """No long work is left."""
        self.failed = Event[[str]]()
        # Painting enters Python hundreds of times, and would wait 5 ms for the GIL each time.
        sys.setswitchinterval(0.0002)
        self._lanes: dict[Lane, ThreadPoolExecutor] = {}
        self._long: list[_Job] = []
        self._requests: dict[str, _Job] = {}
        self._is_stopping = False

    @property
    def is_idle(self) -> bool:
        return not self._long and not self._requests

    def run(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        always: Callable[[], object] | None = None,
        *,
        topic: str = "",
        failed: Callable[[str], object] | None = None,
        lane: Lane = "long",
    ) -> None:
        """Queue long work, which shows progress. `cancel` stops it, as does `forget(topic)`."""
        # A search is mostly over at once, and shows its progress only if it is not.
        job = _Job(topic, reported=time.monotonic() if lane == "search" else 0, lane=lane)

        def progress(stage: str, count: int, total: int | None) -> None:
            if job.cancelled:
                raise Cancelled("cancelled")
            if time.monotonic() - job.reported > 0.1:
                job.reported = time.monotonic()
                self.post(partial(self._report, job, stage, count, total or 0))

        def start() -> T:
            progress(title, 0, None)
            return work(progress)

        def finish(outcome: Callable[[], object]) -> None:
            if job in self._long:
                self._long.remove(job)
                if not self._long:
                    self.long_work_ended.emit()
                if always:
                    always()
                if not (topic and job.cancelled):
                    outcome()

        self._long.append(job)
        self._submit(lane, start, done, failed or self.failed.emit, finish)

    def request(
        self,
        topic: str,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
        lane: Lane = "quick",
    ) -> None:
        """Do short work. A later request on the same topic takes this one's place."""
        self.forget(topic)
        job = self._requests[topic] = _Job()

        def start() -> T:
            if job.cancelled:
                raise Cancelled("replaced")
            return work()

        def finish(outcome: Callable[[], object]) -> None:
            if not job.cancelled:
                del self._requests[topic]
                outcome()

        self._submit(lane, start, done, failed or self.failed.emit, finish)

    def forget(self, topic: str) -> bool:
        """Cancel the work on a topic. Returns whether a `request` was among it."""
        if request := self._requests.pop(topic, None):
            request.cancelled = True
        for job in self._long:
            job.cancelled |= job.topic == topic
        return request is not None

    def cancel(self) -> None:
        for job in self._long:
            job.cancelled = True

    def stop(self) -> None:
        """Cancel everything but saving, wait for the threads to end, and drop the results."""
        for job in self._long:
            job.cancelled |= job.lane != "saving"
        self._long.clear()
        for topic in list(self._requests):
            self.forget(topic)
        self._is_stopping = True
        while self._lanes:
            self._lanes.popitem()[1].shutdown()
        self._is_stopping = False
        self.long_work_ended.emit()

    def raise_if_stopping(self) -> None:
        """Short work calls this while it waits for a parser, so that `stop` need not wait too."""
        if self._is_stopping:
            raise Cancelled("stopped")

    def _submit(
        self,
        lane: Lane,
        work: Callable[[], T],
        done: Callable[[T], object] | None,
        failed: Callable[[str], object],
        finish: Callable[[Callable[[], object]], None],
    ) -> None:
        def task() -> None:
            outcome: Callable[[], object] | None = None
            try:
                result = work()
                if done:
                    outcome = partial(done, result)
            except Cancelled:
                pass
            except ThetamapError as error:
                outcome = partial(failed, str(error))
            except Exception as error:
                outcome = partial(_raise, error)
            self.post(partial(finish, outcome or (lambda: None)))

        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, lane)
        self._lanes[lane].submit(task)

    def _report(self, job: _Job, stage: str, count: int, total: int) -> None:
        if job in self._long:
            self.progressed.emit(stage, count, total)


def _raise(error: Exception) -> None:
    """A bug in a worker is reported as one on the UI thread is."""
    raise error
