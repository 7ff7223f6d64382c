"""`strclust dedupe`."""

from typing import TYPE_CHECKING, Any

import click

from strclust.cli.matching_options import (
    checking_options,
    known_option,
    matching_options,
    opened,
    spark_option,
    timed,
)
from strclust.cli.options import (
    INPUT_FILE,
    OUTPUT_FILE,
    OUTPUT_TABLE,
    output_option,
    reading_options,
    run_options,
)
from strclust.runtime import progress
lazy from strclust import jobs
lazy from strclust.tables import check_format

if TYPE_CHECKING:
    from strclust.tables import Reading


@click.command()
@click.argument("files", metavar="FILE...", type=INPUT_FILE, nargs=-1, required=True)
@output_option
@click.option("--merge", is_flag=True, help="Write one best row a cluster.")
@click.option("--canonical", is_flag=True, help="Add each compared column's best value in the cluster.")
@click.option(
    "--plan", type=OUTPUT_TABLE, metavar="FILE", help="List each row that a merge removes, and its survivor."
)
@click.option(
    "--prefer",
    multiple=True,
    metavar="COLUMN[=VALUE]",
    help="Favour the newest row by this date, with oldest:COLUMN the oldest, or the rows with this value. "
    "Another settles the ties.",
)
@click.option(
    "--combine",
    multiple=True,
    metavar="COLUMN=RULE",
    help="Merge a column by commonest, longest, min, max, sum, any or list.",
)
@click.option("--households", is_flag=True, help="Add household_id: people who share a home.")
@checking_options
@click.option(
    "--previous", type=INPUT_FILE, metavar="FILE", help="Keep the cluster ids of this earlier result."
)
@click.option(
    "--changes", type=OUTPUT_TABLE, metavar="FILE", help="With --previous: list the merges and splits."
)
@click.option(
    "--save", type=OUTPUT_FILE, metavar="INDEX", help="Also save the list and its model, for match."
)
@matching_options
@known_option
@spark_option
@reading_options
@run_options
def dedupe(
    files: tuple[str, ...], output: str | None, reading: Reading, spark: str | None, **options: Any
) -> None:
    """Find the duplicates in one or more lists. No option is needed.

    Writes every row, in order and untouched, with cluster_id, cluster_size and confidence. Rows with the
    same cluster_id are the same person or thing. FILE is CSV, TSV, .txt, .xlsx or Parquet, or - for
    standard input.

    \b
    strclust dedupe list.xlsx -o result.xlsx
    strclust dedupe list.xlsx -o clean.xlsx --merge --review pairs.xlsx --report report.html
    """
    with timed(output), opened(spark, reading, [files], [output]) as ((table,), where):
        if output and not spark and not options["merge"]:
            check_format(output, len(table))
        result = jobs.dedupe(table, **options, **where)
        result.write(output)
        progress.note(result.summary)
