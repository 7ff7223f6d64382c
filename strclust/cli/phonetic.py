"""`strclust phonetic`: the rows, plus the phonetic signature of a column."""

import click
lazy import polars as pl

from strclust.cli.display import read_table
from strclust.cli.metric_options import chosen_column, column_option
from strclust.cli.options import INPUT_FILE, output_option, reading_options, run_options
lazy from strclust.phonetic import signatures
lazy from strclust.tables import Reading, write


@click.command()
@click.argument("file", type=INPUT_FILE)
@column_option
@click.option(
    "--code",
    type=click.Choice(["soundex", "phonix"], case_sensitive=False),
    default="phonix",
    show_default=True,
    help="The signature, which also names the new column.",
)
@click.option("--length", type=int, default=4, show_default=True, help="The length of a Phonix code.")
@output_option
@reading_options
@run_options
def phonetic(
    file: str, column: str | None, code: str, length: int, output: str | None, reading: Reading
) -> None:
    """Add a code that is equal for names that sound alike. It is blank for a value with no letters.

    Example: strclust phonetic people.csv --column surname --code soundex
    """
    table = read_table(file, reading)
    codes = pl.Series(signatures(chosen_column(table, column).to_list(), code, length), dtype=pl.String)
    write(table.with_columns({code: codes}), output)
