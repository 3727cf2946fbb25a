"""The ACE parser, for those who have it and a compiled grammar, as one long-lived process."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from delphin.exceptions import PyDelphinException

from thetamap.core.constraints import Constraint
from thetamap.core.errors import InputError, ThetamapError
from thetamap.core.graph import STRING
from thetamap.core.parsing import MAX_TOKENS, check_readings, refusal, wait_for
from thetamap.core.progress import Waiting
from thetamap.core.records import Parse, Sentence, replace
from thetamap.core.settings import Settings
from thetamap.core.tokens import tokenize

# On import it sets the whole process's locale, and fails if LANG names one that is not installed.
with patch("locale.setlocale"):
    from delphin import ace

SOURCE = "ace"
_OLDEST = (0, 9, 24)
"""The first version that reports scores on standard output."""
_MAX_BYTES = 10_000
"""ACE reads a longer line as two sentences, which would shift every later answer."""
_START_SECONDS = 120
_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
"""ACE decodes its input as its locale says."""
_EMPTY_LINE = re.compile("^\n")
"""Not the end of the output, which is an empty string."""
_BROKEN = (OSError, ValueError, AssertionError, subprocess.SubprocessError, PyDelphinException)
"""What pydelphin raises when ACE dies, or leaves its answer half written."""
_SPAN = re.compile(rf"{STRING}|<(\d+):(\d+)>")


class _Process(ace.ACEParser):  # type: ignore[misc]
    """pydelphin's process, plus what it lacks: UTF-8 in any locale, and a way to stop it."""

    is_speechless = False

    def _open(self) -> None:
        if self.run_infos:  # pydelphin would start a dead ACE again, even one that we stopped.
            raise ace.ACEProcessError("ACE has ended")
        super()._open()
        for pipe in (self._p.stdin, self._p.stdout):
            pipe.reconfigure(encoding="utf-8", errors="replace")

    def _result_lines(self, termini: object = None) -> Any:
        """An answer ends with two empty lines. But what ACE cannot decode gets only one."""
        lines = super()._result_lines([_EMPTY_LINE])
        self.is_speechless = not lines and not self._p.stdin.closed  # pydelphin closes a dead one.
        return lines and lines + super()._result_lines([_EMPTY_LINE])

    def is_ready(self) -> bool:
        """Wait for the note that ACE prints once it has loaded its grammar."""
        return any(line.startswith("NOTE: tsdb run:") for line in self._p.stdout)

    def watch(self, task: Callable[[], Any], seconds: float, waiting: Waiting) -> Any:
        """The result of a task that waits for ACE, or None if ACE died.

        If time runs out, which raises TimeoutError, or if `waiting` raises, ACE is killed.
        """
        deadline = time.monotonic() + seconds

        def check() -> None:
            waiting()
            if time.monotonic() > deadline:
                raise TimeoutError

        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(task)
            try:
                wait_for(future, check)
            finally:
                if not future.done():
                    self._p.kill()
        with suppress(*_BROKEN):
            return future.result()
        return None

    def kill(self) -> None:
        self._p.kill()
        self._p.wait()
        for pipe in (self._p.stdin, self._p.stdout):
            with suppress(OSError):
                pipe.close()


class AceParser:
    """Runs the ACE that the settings name, within their limits of time and memory.

    A missing grammar or executable raises `ThetamapError`. What goes wrong later is the `error`
    of one sentence, and ACE is started again for the next.
    """

    def __init__(self, settings: Settings, waiting: Waiting = lambda: None) -> None:
        grammar = settings.ace_grammar or Path()
        self._grammar = grammar.expanduser()
        if not self._grammar.is_file():
            raise InputError("no such file: ACE needs a compiled grammar, such as erg.dat", grammar)
        self._executable, self._waiting = _find(settings.ace_executable), waiting
        self._timeout, self._megabytes = settings.ace_seconds, settings.ace_megabytes
        self._process: _Process | None = None
        self._readings = 0

    def parse(self, sentences: Sequence[Sentence], readings: int) -> list[Sentence]:
        check_readings(readings)
        if readings != self._readings:  # The number is fixed when ACE starts.
            self.close()
            self._readings = readings
        results = []
        try:
            for sentence in sentences:
                parses, error = self._parse(sentence.text)
                results.append(replace(sentence, parses=parses, error=error))
        except BaseException:  # An answer that is still due would go to the next sentence.
            self.close()
            raise
        return results

    def parse_under(self, sentence: Sentence, constraints: Sequence[Constraint]) -> Sentence:
        raise ThetamapError("ACE cannot parse under constraints: use the built-in parser")

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._log.close()
            self._process = None

    def _parse(self, text: str) -> tuple[tuple[Parse, ...], str | None]:
        if cause := refusal(text):
            return (), cause
        line, starts, ends = _plain_line(text)
        if len(line.encode()) > _MAX_BYTES:
            return (), f"the sentence is longer than ACE's limit of {_MAX_BYTES:,} bytes"
        process, late = self._started(), f"ACE ran out of time ({self._timeout} s)"
        try:
            # ACE keeps to its time limit only roughly, so it gets as long again.
            seconds = 2 * self._timeout + 1
            response = process.watch(partial(process.interact, line), seconds, self._waiting)
        except TimeoutError:
            self.close()
            return (), late
        if not response or "total" not in response:  # Every whole answer ends with its timings.
            cause = self._last_complaint()
            self.close()
            if process.is_speechless:
                return (), f"ACE could not read the sentence: is the locale {_LOCALE} installed?"
            return (), f"ACE stopped unexpectedly{cause}"
        parses = [
            Parse(
                SOURCE,
                dict(result.get("flags", ())).get(":ascore"),
                _restore_spans(result["mrs"], starts, ends),
                derivation=result.get("derivation"),
            )
            for result in response["results"][: self._readings]
            if result.get("mrs")
        ]
        if parses:
            return tuple(parses), None
        cause = str(response.get("error", ""))
        if "RAM" in cause or "memory" in cause:
            return (), f"ACE ran out of memory ({self._megabytes:,} MB)"
        if "time" in cause:
            return (), late
        return (), "ACE found no parse" + (f": {cause}" if cause else "")

    def _started(self) -> _Process:
        if self._process is None:
            options = {
                "-n": self._readings,
                "--max-words": 2 * MAX_TOKENS,  # It splits some words that we do not.
                "--timeout": self._timeout,
                "--max-chart-megabytes": self._megabytes * 4 // 5,
                "--max-unpack-megabytes": self._megabytes,
            }
            arguments = [str(part) for option in options.items() for part in option]
            self._log = tempfile.TemporaryFile()  # noqa: SIM115 - lives as long as the process
            with suppress(*_BROKEN):
                env = os.environ | {"LC_ALL": _LOCALE}
                process = _Process(
                    self._grammar, arguments, self._executable, env, stderr=self._log
                )
                self._process = process
                if process.watch(process.is_ready, _START_SECONDS, self._waiting):
                    return process
            with self._log:
                raise ThetamapError(f"ACE could not be started{self._last_complaint()}")
        return self._process

    def _last_complaint(self) -> str:
        """The last thing that ACE complained of, ready to follow a message."""
        self._log.seek(max(0, self._log.seek(0, 2) - 500))
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return f": {lines[-1]}" if lines and not lines[-1].startswith("NOTE") else ""


def _find(executable: str) -> str:
    given = Path(executable).expanduser()
    found = shutil.which(given.absolute() if given.name != executable else executable)
    if found is None:
        if given.name != executable and given.is_file():
            raise InputError("ACE cannot be run: the file is not executable", executable)
        raise InputError("ACE was not found: install it, or use the built-in parser", executable)
    try:
        said = subprocess.run(
            [found, "-V"], stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=True
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(f"ACE cannot be run: {error}", executable) from None
    version = re.search(rb"ACE version (\d+)\.(\d+)\.(\d+)", said)
    if not version or tuple(map(int, version.groups())) < _OLDEST:
        raise InputError("this is not ACE 0.9.24 or later", executable)
    return str(Path(found).absolute())


def _plain_line(text: str) -> tuple[str, list[int], list[int]]:
    """One line without markup or invisible characters; and, for each of its offsets, the
    offset in `text` where a span would start, and where one would end."""
    line, starts, ends = "", [], [0]
    for token in tokenize(text):
        form = " " * (token.spaced and bool(line)) + token.form
        size = len(token.form)
        starts += [token.start] * (len(form) - size)
        starts += (min(token.start + i, token.end - 1) for i in range(size))
        ends += [ends[-1]] * (len(form) - size)
        ends += [*(min(token.start + i, token.end) for i in range(1, size)), token.end]
        line += form
    return line, [*starts, ends[-1]], ends


def _restore_spans(mrs: str, starts: list[int], ends: list[int]) -> str:
    def restore(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        start, end = (min(int(offset), len(ends) - 1) for offset in match.groups())
        return f"<{starts[start]}:{ends[end]}>"

    return _SPAN.sub(restore, mrs)
