"""What the commands have in common: path types, progress bars and tables."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Any

import click

from thetamap.core.progress import Progress, silent
from thetamap.core.settings import SETTINGS

_Command = Callable[..., None]

PATH = click.Path(path_type=Path)
"""Existence is left to the readers, whose messages are one line."""
FORCE = click.option(
    "--force", is_flag=True, help="Write over an input, a project or an edited table."
)


def settings_options(*names: str) -> Callable[[_Command], _Command]:
    """The options for these settings, or for all. They reach a command under their own names."""

    def decorate(command: _Command) -> _Command:
        for name in reversed(names or list(SETTINGS)):
            each = SETTINGS[name]
            types = {Path: PATH, int: click.IntRange(each.minimum), str: click.STRING}
            option = click.option(
                each.flag,
                name,
                type=types.get(each.kind),
                is_flag=each.kind is bool or None,
                default=each.default,
                metavar="N" if each.kind is int else each.placeholder,
                help=each.help,
            )
            command = option(command)
        return command

    return decorate


MODEL = settings_options("model")
ANNOTATION = click.option(
    "--annotation",
    multiple=True,
    type=PATH,
    help="PropBank and SemLink, or any annotated file. Give it once for each.",
)


def output_option(
    about: str, required: bool = True, adds_to_project: bool = False
) -> Callable[[_Command], _Command]:
    """``-o`` and ``--force``. Every other path that the command is given counts as an input."""

    def decorate(command: _Command) -> _Command:
        @click.option("-o", "--output", required=required, type=PATH, help=about)
        @FORCE
        @wraps(command)
        def guarded(force: bool, **given: Any) -> None:
            check_output(given["output"], adds_to_project)
            command(**given)

        return guarded

    return decorate


def check_output(output: Path | None, adds_to_project: bool = False) -> None:
    from thetamap.core import outputs

    given = click.get_current_context().params
    if output and not given["force"]:
        values = (value for name, value in given.items() if name not in ("output", "report"))
        each = chain.from_iterable(v if isinstance(v, tuple) else [v] for v in values)
        outputs.check(output, [path for path in each if isinstance(path, Path)], adds_to_project)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar for the current stage on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def report(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                while tasks:
                    bar.remove_task(tasks.popitem()[1])
                tasks[stage] = bar.add_task(stage, total=total)
            bar.update(tasks[stage], completed=done, total=total)

        yield report


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Numbers go to the right, floats with two decimals. Text is never read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [list(row) for row in rows]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column, name in enumerate(header):
        numeric = any(isinstance(row[column], int | float) for row in cells)
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*(Text(_cell(value)) for value in row))
    console = Console(width=None if sys.stdout.isatty() else 160)
    console.print(Text(title, style="bold"))
    console.print(table)


def printable(text: str) -> str:
    """A corpus must not be able to send escape sequences to the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else str(value)
