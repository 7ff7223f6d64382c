"""`strclust evaluate`: score a clustering against the truth."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from strclust.cli.display import read_table
from strclust.cli.options import INPUT_FILE, reading_options, run_options
from strclust.errors import StrclustError
from strclust.runtime import progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from strclust.tables import Reading, Table

REPORT = """\
Rand           {rand:.4f}
Jaccard        {jaccard:.4f}
Adjusted Rand  {adjusted_rand:.4f}

               Precision  Recall  F1
Pairs          {precision:.4f}     {recall:.4f}  {f1:.4f}
B-cubed        {bcubed_precision:.4f}     {bcubed_recall:.4f}  {bcubed_f1:.4f}

Pairs together in both (a)     {a:>{width},}
  in the clustering only (b)   {b:>{width},}
  in the truth only (c)        {c:>{width},}
  in neither (d)               {d:>{width},}"""


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option("--truth", required=True, metavar="COLUMN", help="The true cluster of each row.")
@click.option(
    "--labels", default="cluster_id", show_default=True, metavar="COLUMN", help="The cluster found."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for programs.")
@reading_options
@run_options
def evaluate(file: str, truth: str, labels: str, as_json: bool, reading: Reading) -> None:
    """Score a clustering against the truth: Rand, Jaccard, precision, recall and more.

    \b
    Example: strclust dedupe list.csv --ignore entity | strclust evaluate - --truth entity
    """
    from strclust import evaluation

    table = read_table(file, reading)
    true = _labels(table, truth)
    try:
        table.find(labels)
    except StrclustError as error:
        raise StrclustError(f"{error} --labels names the column of the clusters found.") from None
    if table.find(labels) == table.find(truth):
        progress.note("--truth and --labels name the same column, which agrees with itself.")
    scores = asdict(evaluation.evaluate(_labels(table, labels), true))
    width = len(f"{max(scores[count] for count in 'abcd'):,}")
    click.echo(json.dumps(scores) if as_json else REPORT.format(width=width, **scores))


def _labels(table: Table, name: str) -> NDArray[np.int64]:
    """Number a column's values. A blank is a value that no other row has."""
    import numpy as np
    import polars as pl

    from strclust.tables.source import counted

    cells = table.column(name).str.strip_chars()
    blank = (cells == "").to_numpy()
    if blank.all():
        raise StrclustError(
            f'"{table.find(name)}" has no values in {table.source.name}: there is nothing to score.'
        )
    if blank.any():
        progress.note(
            f'"{table.find(name)}" is blank in {counted(int(blank.sum()), "row")}; each counts as alone.'
        )
    codes = cells.cast(pl.Categorical).to_physical().to_numpy().astype(np.int64)
    return np.where(blank, -1 - np.arange(len(codes)), codes)
