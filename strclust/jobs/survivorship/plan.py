"""The plan: a line for each row that is merged into another, for the system that the list came from."""

import polars as pl

from strclust.engine.exchange import attach, over
from strclust.engine.shards import Shards
from strclust.errors import StrclustError
from strclust.jobs.survivorship.stage import Survivors
from strclust.tables.source import excerpt


def plan_lines(survivors: Survivors, rows: Shards) -> Shards:
    """Return the lines for these `rows`, which hold the list's cells and our columns. Rows count from 1."""
    merger, ids = survivors.merger, {}
    if (key := merger.rules.id) is not None:
        ids = {"id": pl.col(str(merger.layout.empty.names.index(key))), "survivor_id": pl.col("survivor_id")}
        _check_ids(
            rows.map(lambda own: own.select("row", "cluster_size", id=merger.layout.table(own).column(key))),
            key,
        )
    best = survivors.best.select("label", pl.col("^survivor_(row|id)$"))
    merged_away = attach(rows, best, "label", survivors.home).filter(pl.col("row") != pl.col("survivor_row"))
    return merged_away.select("cluster_id", pl.col("row", "survivor_row") + 1, "confidence", **ids)


def _check_ids(rows: Shards, key: str) -> None:
    """An id that is blank or names two rows would have that system merge or delete a stranger."""
    given = pl.col("id").str.strip_chars()
    rows = over(
        rows.with_columns(hash=given.hash(), holders=pl.lit(1, pl.Int64)), "hash", pl.col("holders").sum()
    )
    unclear = rows.filter((pl.col("cluster_size") > 1) & ((given == "") | (pl.col("holders") > 1)))
    for row, cell in unclear.reduce(lambda own: own.head(1))["row", "id"].iter_rows():
        fault = f'shares "{excerpt(cell)}" with another row' if cell.strip() else "is blank"
        raise StrclustError(
            f'--plan names rows by "{key}", but in that column row {row + 1} {fault}. Give each row '
            "an id of its own, or leave out --id and use the plan's row numbers."
        )
