"""`--column`, `--metric` and `--raw`, for the commands that compare strings."""

import click
lazy import polars as pl

from strclust.cli.options import with_options
from strclust.errors import StrclustError, suggest
lazy from strclust.fields.kinds.text.metric import LearnedSimilarity
lazy from strclust.folding import fold
lazy from strclust.metrics import Metric, as_metric
lazy from strclust.tables import Table

column_option = click.option(
    "--column", metavar="NAME", help="The column of strings, if the file has several."
)
metric_options = with_options(
    click.option(
        "--metric",
        metavar="NAME",
        help="monge-elkan (the default), monge-elkan-levenshtein, levenshtein, gotoh, jaro-winkler, dice, "
        "jaccard, soundex, phonix, or learned, which is that of dedupe and link.",
    ),
    click.option("--raw", is_flag=True, help="Let case, accents and punctuation count."),
)


def chosen_metric(metric: str | None, raw: bool) -> Metric:
    """Return the metric that the two options ask for."""
    if metric == "learned":  # It cleans the texts itself, and reads their punctuation.
        return LearnedSimilarity()
    return as_metric(metric, None if raw else fold)


def chosen_column(table: Table, column: str | None) -> pl.Series:
    """Return the text of the column that `--column` names, or of the only one."""
    if column is None and len(table.names) != 1:
        raise StrclustError(f"Say which column to use, with --column. {suggest('', table.names)}")
    return table.column(table.names[0] if column is None else column)
