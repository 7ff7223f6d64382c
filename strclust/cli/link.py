"""`strclust link`."""

from typing import TYPE_CHECKING, Any

import click

from strclust.cli.matching_options import (
    checking_options,
    how_option,
    matching_options,
    opened,
    spark_option,
    timed,
)
from strclust.cli.options import INPUT_FILE, OUTPUT_TABLE, output_option, reading_options, run_options
from strclust.runtime import progress
lazy from strclust import jobs

if TYPE_CHECKING:
    from strclust.tables import Reading


@click.command()
@click.argument("left", type=INPUT_FILE)
@click.argument("right", type=INPUT_FILE)
@output_option
@click.option(
    "--unmatched-left", type=OUTPUT_TABLE, metavar="FILE", help="Write LEFT's rows that have no partner."
)
@click.option("--unmatched-right", type=OUTPUT_TABLE, metavar="FILE", help="The same for RIGHT.")
@click.option(
    "--keep-unmatched",
    type=click.Choice(["left", "right", "both"]),
    help="Also write a line for each row of that side that has no partner.",
)
@click.option("--top", type=int, metavar="K", help="List each left row's K best candidates, with their rank.")
@how_option
@checking_options
@matching_options
@spark_option
@reading_options
@run_options
def link(
    left: str,
    right: str,
    output: str | None,
    unmatched_left: str | None,
    unmatched_right: str | None,
    reading: Reading,
    spark: str | None,
    **options: Any,
) -> None:
    """Match the rows of two lists, whose columns may be named, ordered and split differently.

    Writes one line a pair: left_row, right_row, confidence, then both rows' cells.

    \b
    strclust link members.csv donors.xlsx -o pairs.csv --unmatched-right new.csv
    """
    outputs = output, unmatched_left, unmatched_right
    with timed(output), opened(spark, reading, [left, right], outputs) as (tables, where):
        result = jobs.link(tables[0], tables[1], **options, **where)
        result.write(*outputs)
        progress.note(result.summary)
