"""The command line: one module a command, loaded when it is called."""

import atexit
import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from strclust.errors import StrclustError, suggest
from strclust.version import __version__

COMMANDS = {
    "dedupe": "Find the duplicates in a list.",
    "link": "Match the rows of two lists.",
    "match": "Say who new rows are, in a saved list.",
    "review": "See the result in the browser, correct it and export it.",
    "explain": "Show why two rows were or were not joined.",
    "compare": "Print the similarity of two strings.",
    "phonetic": "Add the Soundex or Phonix signature of a column.",
    "matrix": "Write the distances between the values of a column.",
    "cluster": "Group strings or points by a method of your choice.",
    "zone": "Cut a map into compact zones of equal load.",
    "evaluate": "Score a clustering against the truth.",
}
BAD_INPUT = 2
INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports these signals


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f'There is no command "{cmd_name}". {suggest(cmd_name, COMMANDS)}')
        command: click.Command = getattr(import_module(f"strclust.cli.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except StrclustError as error:
            _fail(str(error))
        except MemoryError:
            _fail("The machine ran out of memory. Close other programs, or use fewer rows or columns.")
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(INTERRUPTED)
        except BrokenPipeError:
            _abandon_output()
            sys.exit(PIPE_CLOSED)
        except OSError as error:
            _abandon_output()
            _fail(f"Cannot use {error.filename or 'standard output'}: {error.strerror or error}.")


def _fail(message: str) -> None:
    click.echo(f"Error: {message}", err=True)
    sys.exit(BAD_INPUT)


def _abandon_output() -> None:
    """Keep Python from failing again when it flushes standard output on the way out."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="strclust")
def cli() -> None:
    """Find the duplicates in a messy list, link two lists, and compare and cluster strings.

    Start with: strclust dedupe list.csv -o result.csv
    """


def main() -> None:
    """Run the command line."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Unwinds, removing drafts.
    # Numba's many long-lived objects make collections slow, above all the last: a fifth of a short run.
    gc.set_threshold(1_000_000)
    sys.setswitchinterval(0.0001)  # A thread back from a kernel should not wait long for one that imports.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its other threads would only spin beside ours.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal may lack some of the user's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    cli(prog_name="strclust")
