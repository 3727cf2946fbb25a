"""Events and timers for objects that know nothing of Qt."""

import sys
from collections.abc import Callable
from typing import Generic, ParamSpec, Protocol

P = ParamSpec("P")


class Event(Generic[P]):
    """Calls its listeners at once, in the order in which they connected.

    >>> opened = Event[[str]]()
    >>> opened.connect(print)
    >>> opened.emit("wsj20")
    wsj20
    """

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in self._listeners:
            try:
                listener(*args, **kwargs)
            except Exception as error:  # A bug in one pane must not leave the others out of date.
                sys.excepthook(type(error), error, error.__traceback__)


class EventLoop(Protocol):
    """Runs callbacks on the state's thread. An asyncio loop is one, and the window adapts Qt's."""

    def call_soon_threadsafe(self, callback: Callable[[], object], /) -> object: ...

    def call_later(self, seconds: float, callback: Callable[[], object], /) -> object: ...


class Timer:
    """Calls back once, some seconds after it was last started."""

    def __init__(self, loop: EventLoop, seconds: float, callback: Callable[[], object]) -> None:
        self._loop, self._seconds, self._callback = loop, seconds, callback
        self._latest: object = None

    @property
    def is_running(self) -> bool:
        return self._latest is not None

    def start(self) -> None:
        def expire() -> None:
            if self._latest is expire:
                self.stop()
                self._callback()

        self._latest = expire
        self._loop.call_later(self._seconds, expire)

    def stop(self) -> None:
        self._latest = None
