"""`strclust evaluate`: score clusters or links against the truth."""

import json
from dataclasses import asdict

import click
lazy import numpy as np
lazy import polars as pl
lazy from numpy.typing import NDArray

from strclust.cli.display import read_table
from strclust.cli.options import INPUT_FILE, reading_options, run_options
from strclust.errors import StrclustError
from strclust.runtime import progress
lazy from strclust import evaluation
lazy from strclust.tables import Reading, Table, load, numbers
lazy from strclust.tables.source import counted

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

LINK_REPORT = """\
Precision  {precision:.4f}
Recall     {recall:.4f}
F1         {f1:.4f}

Links that are true (a)  {a:>{width},}
  that are false (b)     {b:>{width},}
  that were missed (c)   {c:>{width},}"""
SIDES = "left_row", "right_row"


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option("--truth", metavar="COLUMN", help="The true cluster of each row; blank where it is unknown.")
@click.option("--labels", metavar="COLUMN", help="The cluster found.  [default: cluster_id]")
@click.option("--true-pairs", type=INPUT_FILE, metavar="FILE", help="For links: the true left_row,right_row.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for programs.")
@reading_options
@run_options
def evaluate(
    file: str, truth: str | None, labels: str | None, true_pairs: str | None, as_json: bool, reading: Reading
) -> None:
    """Score clusters or links against the truth: precision, recall, Rand, Jaccard and more.

    \b
    Example: strclust dedupe list.csv --ignore entity | strclust evaluate - --truth entity
    """
    if true_pairs and not (truth or labels):
        links, true = read_table(file, reading), load(true_pairs)
        if "rank" in links.names:
            progress.note("Every line counts as a link, whatever its rank.")
        scores, report = asdict(evaluation.evaluate_links(_pairs(links), _pairs(true))), LINK_REPORT
    elif truth and not true_pairs:
        scores, report = (
            asdict(_of_clusters(read_table(file, reading), labels or "cluster_id", truth)),
            REPORT,
        )
    else:
        raise StrclustError(
            "Give --truth COLUMN to score clusters, or --true-pairs FILE alone to score links."
        )
    width = len(f"{max(scores.get(count, 0) for count in 'abcd'):,}")
    click.echo(json.dumps(scores) if as_json else report.format(width=width, **scores))


def _of_clusters(table: Table, labels: str, truth: str) -> evaluation.Evaluation:
    true = _labels(table, truth)
    try:
        table.find(labels)
    except StrclustError as error:
        raise StrclustError(f"{error} --labels names the column of the clusters found.") from None
    if table.find(labels) == table.find(truth):
        progress.note("--truth and --labels name the same column, which agrees with itself.")
    known = true >= 0
    found = _labels(table, labels)[known]
    if not known.all():
        scored, unknown = counted(len(found), "row"), counted(len(true) - len(found), "row")
        progress.note(f'Scored the {scored} with a truth; "{table.find(truth)}" is blank in {unknown}.')
    if alone := int((found < 0).sum()):
        progress.note(f'"{table.find(labels)}" is blank in {counted(alone, "row")}; each counts as alone.')
    return evaluation.evaluate(found, true[known])


def _labels(table: Table, name: str) -> NDArray[np.int64]:
    """Number a column's values. A blank gets a negative number that no other row has."""
    cells = table.column(name).str.strip_chars()
    blank = (cells == "").to_numpy()
    if blank.all():
        raise StrclustError(
            f'"{table.find(name)}" has no values in {table.source.name}: there is nothing to score.'
        )
    codes = cells.cast(pl.Categorical).to_physical().to_numpy().astype(np.int64)
    return np.where(blank, -1 - np.arange(len(codes)), codes)


def _pairs(table: Table) -> NDArray[np.int64]:
    """Return the linked rows. A line with a blank side is of a row that has no partner."""
    advice = "Links are two columns, left_row and right_row, that count the rows from 1."
    try:
        rows = np.column_stack([numbers(table, side) for side in SIDES])
    except StrclustError as error:
        raise StrclustError(f"{error} {advice}") from None
    sound = np.isnan(rows) | ((rows >= 1) & (rows < 2**53) & (rows == rows.round()))
    if (bad := np.argwhere(~sound)).size:
        row, side = bad[0]
        raise StrclustError(
            f"Row {row + 1} of {table.source.name} has {SIDES[side]} {rows[row, side]:g}. {advice}"
        )
    return rows[~np.isnan(rows).any(axis=1)].astype(np.int64)
