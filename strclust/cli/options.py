"""The options that the commands share. Nothing heavy is imported until a command runs."""

import functools
import os
from collections.abc import Callable
from typing import Any

import click

Command = Callable[..., None]

# A command's files are checked against each other before it runs, if its parameters have these types.
INPUT_FILE = click.Path(allow_dash=True, readable=False)
OUTPUT_FILE = click.Path(allow_dash=True, readable=False)
OUTPUT_TABLE = click.Path(allow_dash=True, readable=False)

output_option = click.option(
    "-o",
    "--output",
    type=OUTPUT_TABLE,
    metavar="FILE",
    help="Write to this .csv, .tsv, .xlsx or .parquet file, not to standard output.",
)


def with_options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Make one decorator of several, which `--help` lists in this order."""
    return lambda command: functools.reduce(lambda inner, option: option(inner), reversed(options), command)


def reading_options(command: Command) -> Command:
    """Add the options that say how to read a file. The command gets them as one `reading` for `load`."""

    @with_options(
        click.option("--encoding", metavar="NAME", help="The file's encoding, such as cp1251."),
        click.option("--delimiter", metavar="MARK", help="A character, or comma, semicolon, tab, bar, none."),
        click.option("--no-header", is_flag=True, help="The first line is a record."),
        click.option("--header-line", type=int, metavar="N", help="The header is on this line."),
        click.option("--sheet", metavar="NAME", help="The workbook's sheet, by name or number."),
    )
    @functools.wraps(command)
    def run(**given: Any) -> None:
        from strclust.tables.source import READING_OPTIONS, Reading

        reading = Reading(**{name: given.pop(name) for name in READING_OPTIONS})
        command(reading=reading, **given)

    return run


def run_options(command: Command) -> Command:
    """Add `--jobs` and `--quiet`, show progress and notes, and check the files. The command gets neither."""

    @with_options(
        click.option(
            "--jobs",
            type=click.IntRange(min=1),
            metavar="N",
            is_eager=True,
            callback=_limit_libraries,
            help="Threads to use.  [default: all usable cores]",
        ),
        click.option("-q", "--quiet", is_flag=True, help="Show no progress and no summary."),
    )
    @functools.wraps(command)
    def run(jobs: int | None, quiet: bool, **given: Any) -> None:
        from strclust.cli.display import showing_progress
        from strclust.runtime.threads import limited_to

        _check_files(click.get_current_context())
        with limited_to(jobs), showing_progress(quiet):
            command(**given)

    return run


def _limit_libraries(_context: click.Context, _option: click.Parameter, jobs: int | None) -> int | None:
    if jobs:  # These size their pools when they are first imported.
        os.environ.update(dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS"), str(jobs)))
    return jobs


def _check_files(context: click.Context) -> None:
    def paths(kind: click.Path) -> list[str]:
        values = [context.params.get(p.name or "") for p in context.command.params if p.type is kind]
        return [path for value in values if value for path in ([value] if isinstance(value, str) else value)]

    inputs, tables, others = paths(INPUT_FILE), paths(OUTPUT_TABLE), paths(OUTPUT_FILE)
    if inputs.count("-") > 1:
        context.fail("Standard input can be read only once: give - for one file at most.")
    if (tables or others) and not context.params.get("spark"):  # Spark, which writes folders, checks its own.
        from strclust.tables import check_format, check_outputs

        check_outputs(tables + others, inputs)
        for path in tables:
            check_format(path)
