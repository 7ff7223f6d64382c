"""The lines that `link` writes: pairs, ranked candidates, and rows without a partner."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from strclust.engine.exchange import attach, over
from strclust.engine.listing import Layout, Listing, Output
from strclust.engine.shards import Frame, Shards
from strclust.errors import StrclustError
from strclust.matching.sharded.link import LinkedRows, with_copies
from strclust.tables import Table
from strclust.tables.stacking import shared_dialect

SIDES = ("left", "right")
OURS = ("left_row", "right_row", "rank", "confidence", "linked", "rivals")
LEAST_RIVAL = 0.05  # the probability from which a candidate counts as a rival


def sides_named(choice: str | None) -> tuple[str, ...]:
    sides = {None: (), "left": SIDES[:1], "right": SIDES[1:], "both": SIDES}
    if not isinstance(choice, str | None) or choice not in sides:
        raise StrclustError(f'--keep-unmatched takes "left", "right" or "both", not {choice!r}.')
    return sides[choice]


def best_candidates(found: LinkedRows, linked: Shards, top: int) -> Shards:
    """Return each left row's `top` candidates, with their `rank` and whether they are `linked`."""

    def best(pairs: Frame, *first: str) -> Frame:
        order = [*first, "probability"]
        pairs = pairs.sort("left_row", *order, "right_row", descending=[False, *[True] * len(order), False])
        return pairs.with_columns(rank=pl.int_range(1, pl.len() + 1).over("left_row")).filter(
            pl.col("rank") <= top
        )

    def ranked(pairs: Frame, links: Frame) -> Frame:
        links = links.select("left_row", "right_row", probability="confidence", linked=True)
        others = pairs.join(links, on=["left_row", "right_row"], how="anti").with_columns(linked=False)
        lines = best(pl.concat([links, others]), "linked")
        return lines.select(
            "left_row", "right_row", "rank", "linked", confidence=pl.col("probability").round(3)
        )

    return with_copies(found.rivals.send("left_row").map(best), found.stand_ins()).map(ranked, linked)


def count_rivals(found: LinkedRows, unmatched: Sequence[Shards], threshold: float) -> list[Shards]:
    """Give each unmatched row its number of `rivals`: candidates of which one is probably its partner."""
    stand_ins, home = found.stand_ins(), found.rivals.grid.by_hash
    pairs = found.rivals.filter(pl.col("probability").is_between(LEAST_RIVAL, 1 - LEAST_RIVAL)).keep()
    copied = (side.filter(pl.col("row") != pl.col("stand_in")) for side in stand_ins)
    copies = [
        side.select("stand_in").send("stand_in").map(lambda rows: rows.group_by("stand_in").len())
        for side in copied
    ]
    counted = []
    for at, (side, other) in enumerate((SIDES, SIDES[::-1])):
        own = attach(
            pairs.select("probability", own=f"{side}_row", stand_in=f"{other}_row"),
            copies[1 - at],
            "stand_in",
            home,
        )
        rows = pl.col("len").fill_null(0).cast(pl.Int64) + 1
        own = own.select(stand_in="own", rivals=rows, chance=pl.col("probability") * rows)
        own = over(own, "stand_in", pl.col("rivals").sum(), pl.col("chance").sum())
        own = own.filter((pl.col("chance") >= threshold) & (pl.col("rivals") > 1)).send("stand_in")
        alone = unmatched[at].map(partial(Frame.join, on="row", maintain_order="left"), stand_ins[at])
        alone = attach(alone, own.map(partial(Frame.unique, subset="stand_in")), "stand_in", home)
        counted.append(alone.select("row", pl.col("rivals").fill_null(0)))
    return counted


def with_unmatched(lines: Shards, unmatched: Mapping[str, Shards]) -> Shards:
    """Add a line for each unmatched row that has none. Left rows keep their order, and right ones follow."""
    last = lines.grid.size - 1
    if "right" in unmatched:
        right = (
            unmatched["right"]
            .select("rivals", right_row="row")
            .send("right_row", lambda rows: 0 * rows + last)
        )
        lines = lines.map(lambda own, more: pl.concat([own, more], how="diagonal"), right)
    if "left" in unmatched:

        def with_left(own: Frame, alone: Frame) -> Frame:
            alone = alone.select("rivals", left_row="row").join(own, on="left_row", how="anti")
            return pl.concat([own, alone], how="diagonal").sort(
                "left_row", nulls_last=True, maintain_order=True
            )

        lines = lines.map(with_left, unmatched["left"])
    return lines


def with_cells(lines: Shards, listings: Sequence[Listing], first_row: int) -> Output:
    """Return the lines with both rows' cells, and with rows counted from `first_row`."""
    ours = sum(name in OURS for name in lines.first_shard(lambda frame: frame.columns))
    for side, listing in zip(SIDES, listings, strict=True):
        cells = listing.rows.select(pl.all().name.prefix(f"{side}_"))
        lines = attach(lines, cells, f"{side}_row", listing.home)
    layouts = [listing.layout for listing in listings]
    types = [kind for side in layouts for kind in side.spark_types or [None] * len(side.empty.columns)]
    return Output(lines, partial(_paired, layouts, first_row), (*[None] * ours, *types))


def _paired(layouts: Sequence[Layout], first_row: int, lines: Frame) -> Table:
    """Put the left and the right row of each line side by side, after our own columns."""
    tables = [layout.table(lines, f"{side}_") for side, layout in zip(SIDES, layouts, strict=True)]
    cells = [
        replace(column, header=f"{side}_{name}")
        for side, table in zip(SIDES, tables, strict=True)
        for name, column in zip(table.names, table.columns, strict=True)
    ]
    lines = lines.with_columns(pl.col("left_row", "right_row") + first_row)
    ours = {name: lines[name] for name in OURS if name in lines}
    columns = Table(tuple(cells)).with_columns(ours).columns
    source = replace(tables[0].source, dialect=shared_dialect(tables))
    return Table(columns[-len(ours) :] + columns[: -len(ours)], source)
