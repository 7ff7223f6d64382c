"""The options that `dedupe`, `link` and `explain` share."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from strclust.cli.display import read_table
from strclust.cli.options import OUTPUT_FILE, OUTPUT_TABLE, with_options
from strclust.runtime import progress
lazy from strclust.spark.session import own_session
lazy from strclust.spark.writing import check_targets
lazy from strclust.tables.source import READING_OPTIONS

if TYPE_CHECKING:
    from strclust.tables import Reading, Table

matching_options = with_options(
    click.option("--columns", multiple=True, metavar="A,B", help="Compare only these columns."),
    click.option("--ignore", multiple=True, metavar="A,B", help="Compare all columns but these."),
    click.option("--kind", multiple=True, metavar="COLUMN=KIND", help="Correct what a column was taken for."),
    click.option(
        "--threshold", default=0.5, show_default=True, metavar="P", help="Join at this probability or above."
    ),
    click.option("--within", multiple=True, metavar="COLUMN", help="Join only rows that are equal in this."),
    click.option(
        "--distinct",
        multiple=True,
        metavar="COLUMN",
        help="Never join rows whose filled values differ in this.",
    ),
)
spark_option = click.option(
    "--spark",
    metavar="MASTER",
    help="Run on Spark: local[2], a master's URL or sc://HOST. Inputs and -o may be folders of parts.",
)
summary_option = click.option(
    "--summary", type=OUTPUT_FILE, metavar="FILE.json", help="Write the summary for programs."
)
how_option = click.option(
    "--how",
    type=click.Choice(["one-to-one", "many-to-one", "one-to-many", "many-to-many"]),
    help="How many partners a row may have, left to right.  [default: inferred]",
)
known_option = click.option(
    "--known", metavar="COLUMN", help="A partly filled true id: obey it, and learn from it."
)
id_option = click.option(
    "--id", metavar="COLUMN", help="Know rows by this lasting key, however they are edited."
)
checking_options = with_options(
    click.option(
        "--review",
        type=OUTPUT_TABLE,
        metavar="FILE",
        help="Obey the yes/no marks in this .xlsx or .csv file, then add the next doubtful pairs to it.",
    ),
    id_option,
    click.option("--report", type=OUTPUT_FILE, metavar="FILE.html", help="Write a page about the run."),
    summary_option,
)


def read_tables(reading: Reading, *files: str | tuple[str, ...]) -> list[Table]:
    """Read each table. Meanwhile the matcher is imported, which takes as long as a million rows."""
    from strclust.runtime.threads import both

    tables, _ = both(
        lambda: [read_table(file, reading) for file in files], lambda: import_module("strclust.jobs")
    )
    return tables


@contextmanager
def opened(
    master: str | None,
    reading: Reading,
    files: Sequence[str | tuple[str, ...]],
    outputs: Sequence[str | None],
) -> Iterator[tuple[Sequence[Any], dict[str, Any]]]:
    """Yield the tables for the enclosed job, and the keywords that say where it runs.

    One machine reads them now. Spark is started for the job, and its executors read them.
    """
    if master is None:
        yield read_tables(reading, *files), {}
        return
    paths = [[Path(name) for name in ([file] if isinstance(file, str) else file)] for file in files]
    check_targets(outputs, [path for table in paths for path in table])
    with own_session(master) as session:
        yield paths, {"spark": session} | {name: getattr(reading, name) for name in READING_OPTIONS}


@contextmanager
def timed(output: str | None) -> Iterator[None]:
    """End the enclosed work by saying where its result went, and how long it took."""
    start = time.perf_counter()
    yield
    done = f"Wrote {output}" if output and output != "-" else "Done"
    progress.note(f"{done} in {time.perf_counter() - start:.1f} s.")
