"""`strclust matrix`: the distance between every two values of a column."""

import click

from strclust.cli.display import read_table
from strclust.cli.metric_options import chosen_column, chosen_metric, column_option, metric_options
from strclust.cli.options import INPUT_FILE, OUTPUT_FILE, reading_options, run_options
from strclust.errors import StrclustError
lazy from strclust.cli.matrix_files import check_matrix_format, is_npy, require_square, write_matrix
lazy from strclust.matrix import distance_matrix
lazy from strclust.matrix.dense import square_form
lazy from strclust.tables import Reading


@click.command()
@click.argument("file", type=INPUT_FILE)
@column_option
@metric_options
@click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    metavar="FILE",
    help="Write to this .csv, .tsv, .xlsx, .parquet or .npy file, not to standard output.",
)
@click.option("--condensed", is_flag=True, help="In a .npy file, write each pair once, in SciPy's order.")
@reading_options
@run_options
def matrix(
    file: str,
    column: str | None,
    metric: str | None,
    raw: bool,
    output: str | None,
    condensed: bool,
    reading: Reading,
) -> None:
    """Write the square matrix of distances, from 0 to 1, labelled with the values.

    A .npy file holds the numbers alone, in the order of the rows.

    Example: strclust matrix people.csv --column name -o distances.csv
    """
    check_matrix_format(output)
    if condensed and not is_npy(output):
        raise StrclustError("A condensed matrix has no labels, so it goes in a .npy file. Add -o FILE.npy.")
    chosen, table = chosen_metric(metric, raw), read_table(file, reading)
    values = chosen_column(table, column)
    labels = values.to_list()
    if not condensed:
        require_square(len(labels), output, bytes_a_cell=12)  # both forms, for a moment
    distances = distance_matrix(labels, metric=chosen)
    if not condensed:
        distances = square_form(distances, len(labels))
    write_matrix(distances, labels, output, table.source, corner=values.name)
