"""`strclust match`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import click

from strclust.cli.matching_options import opened, spark_option, summary_option, timed
from strclust.cli.options import INPUT_FILE, OUTPUT_TABLE, output_option, reading_options, run_options
from strclust.runtime import progress
lazy from strclust.jobs.index.index import load
lazy from strclust.tables import Table, write
lazy from strclust.tables.locking import locked

if TYPE_CHECKING:
    from strclust.tables import Reading


@click.command()
@click.argument("index_file", metavar="INDEX", type=INPUT_FILE)
@click.argument("files", metavar="FILE...", type=INPUT_FILE, nargs=-1, required=True)
@output_option
@click.option("--top", type=int, metavar="K", help="List each row's K likeliest clusters, with their rank.")
@click.option(
    "--threshold", type=float, metavar="P", help="Match at this probability or above.  [default: the index's]"
)
@click.option("--add", is_flag=True, help="Let the rows join the index. Newcomers get new ids.")
@click.option(
    "--changes", type=OUTPUT_TABLE, metavar="FILE", help="With --add: list the clusters that merged."
)
@summary_option
@spark_option
@reading_options
@run_options
def match(
    index_file: str,
    files: tuple[str, ...],
    output: str | None,
    add: bool,
    changes: str | None,
    summary: str | None,
    reading: Reading,
    spark: str | None,
    **options: Any,
) -> None:
    """Say who each row of FILE is, among the rows that dedupe --save wrote to INDEX.

    Writes every row, in order and untouched, with cluster_id (blank for nobody), confidence and match_row,
    the closest saved row.

    \b
    strclust match customers.strclust signups.csv -o screened.csv
    strclust match customers.strclust signups.csv -o signups_with_ids.csv --add
    """
    if add and (given := [name for name, value in options.items() if value is not None]):
        raise click.UsageError(f"--{given[0]} does not go with --add. Look first, and then add.")
    if changes and not add:
        raise click.UsageError("--changes lists what --add did to the index. Add --add.")
    with timed(output), opened(spark, reading, [files], [output]) as ((table,), where):
        with locked(index_file) if add else nullcontext():  # Others that add wait their turn.
            index = load(index_file)
            result = index.add(table, **where) if add else index.match(table, **options, **where)
            if add:
                index.save(index_file)
        result.write(output)
        if changes and result.changes is not None:
            write(Table.of(result.changes), changes)
        if summary:
            result.write_summary(summary)
        progress.note(result.summary)
