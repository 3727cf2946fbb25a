"""The ``thetamap`` command. Each subcommand is a few lines over an importable function."""

import gc
import io
import logging
import os
import sys
from importlib import import_module

import click

from thetamap.core.cli._shared import printable
from thetamap.core.errors import ThetamapError, WouldLoseWork

# The words of each command, and the module and name of its click command.
_COMMANDS = {
    "label": "label:label",
    "train english": "english:train",
    "train lexicon": "english:lexicon",
    "train parser": "parser:train",
    "train reader": "reader:train",
    "train ancora": "ancora:train",
    "train features": "ancora:features",
    "train transfer": "ancora:transfer",
    "evaluate english": "english:evaluate",
    "evaluate parser": "parser:evaluate",
    "evaluate reader": "reader:evaluate",
    "evaluate readings": "parser:readings",
    "evaluate queue": "project:queue",
    "evaluate ancora": "ancora:evaluate",
    "export": "project:export",
    "import": "project:import_",
    "count": "project:count",
    "agreement": "project:agreement",
    "network": "network:network",
}


class _Commands(click.Group):
    """Imports a command only when it is wanted."""

    prefix = ""

    def list_commands(self, ctx: click.Context) -> list[str]:
        mine = [
            words.removeprefix(self.prefix) for words in _COMMANDS if words.startswith(self.prefix)
        ]
        return list(dict.fromkeys(words.split()[0] for words in mine))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Unless another kind is named, training and evaluation are for English."""
        if self.prefix and not {*args[:1]} & {*self.list_commands(ctx), "-h", "--help"}:
            args = ["english", *args]
        return super().parse_args(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if place := _COMMANDS.get(self.prefix + cmd_name):
            module, name = place.split(":")
            command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
            return command
        return super().get_command(ctx, cmd_name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="thetamap")
def thetamap() -> None:
    """Who does what to whom: VerbNet and PropBank roles on top of deep parses.

    \b
    Examples:
      thetamap label --text "The vase broke."
      thetamap label redwoods/wsj20 -o wsj20.thetamap
      thetamap export wsj20.thetamap -o roles.csv

    The window is thetamap-gui.
    """


_TRAIN = """Train a model, or compile the lexicons.

With no COMMAND it is english, whose options are under: thetamap train english --help

\b
Examples:
  thetamap train --data data -o english.model
  thetamap train corrected.thetamap -o mine.model
  thetamap train ancora ca_ancora-ud-train.conllu -o catalan.model
"""
_EVALUATE = """Score a model on annotated data, beside a baseline.

With no COMMAND it is english, whose options are under: thetamap evaluate english --help

\b
Examples:
  thetamap evaluate --data data
  thetamap evaluate parser data/redwoods/wsj20
"""
for _name, _help in (("train", _TRAIN), ("evaluate", _EVALUATE)):
    _group = _Commands(_name, help=_help)
    _group.prefix = f"{_name} "
    thetamap.add_command(_group)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(f"thetamap: {printable(record.getMessage())}", err=True)


def main() -> None:
    """Run the command, turning expected failures into one line and an exit status."""
    # Work is spread over processes, where the threads of BLAS would only fight each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # The work makes many objects and hardly any cycles.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.getLogger("thetamap").handlers = [_Messages()]
    try:
        thetamap(prog_name="thetamap")
    except ThetamapError as error:
        advice = ", or give --force to write over it" * isinstance(error, WouldLoseWork)
        click.echo(f"thetamap: {error}{advice}", err=True)
        sys.exit(1)
