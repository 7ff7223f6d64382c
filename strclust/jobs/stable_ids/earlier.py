"""Read an earlier result: its rows, those that were merged into them, and their ids."""

from dataclasses import dataclass
from functools import partial

import polars as pl

from strclust.engine.listing import Layout, Listing
from strclust.engine.shards import Frame, Shards
from strclust.errors import StrclustError
from strclust.jobs.choices import content_names
from strclust.jobs.recognition.keys import TAG, VERSION_TAG, check_version
from strclust.jobs.recognition.sides import Side, as_cells, cell_columns
from strclust.jobs.stable_ids.first_format import likely_members
from strclust.tables.source import excerpt

MEMBERS = 1 << 16  # a result's row n stands at n * MEMBERS, and the rows that were merged into it follow


@dataclass(frozen=True, eq=False)
class Earlier:
    """The rows that had an id, which is their `owner`, and the highest id ever given."""

    listing: Listing
    ids: Shards  # beside the listing's rows
    side: Side
    size: int  # of the result's own rows, those that have an id
    last_id: int

    @classmethod
    def read(cls, old: Listing) -> Earlier:
        layout, home, header = old.layout, old.home, old.layout.empty
        if "cluster_id" not in header.names:
            raise StrclustError(
                f'{header.source.name} has no column "cluster_id". '
                "Give --previous an earlier result of dedupe."
            )
        if not old.size and "last_cluster_id" in header.names:
            raise StrclustError(
                f"{header.source.name} has no rows, so it cannot say which ids were given before. "
                "Give --previous the last result that had some."
            )
        names = [name for name in ("cluster_id", "last_cluster_id") if name in header.names]
        numbers = old.rows.map(
            lambda own: pl.DataFrame([whole_numbers(layout, own, name) for name in names])
        ).keep()
        last_id = numbers.select(pl.max_horizontal(0, pl.all().max())).collect().max().item()
        rows = old.rows.map(partial(_rows, layout), numbers).keep()
        side = Side(rows, list(cell_columns(header.names).values()), lambda places: home(places // MEMBERS))
        return cls(old, numbers, side, numbers.total(pl.col("cluster_id").is_not_null())[0], last_id)


def whole_numbers(layout: Layout, rows: Frame, name: str) -> pl.Series:
    """Return a column of ids, with null for a blank."""
    text = layout.text(rows)[name]
    numbers = text.cast(pl.Int64, strict=False)
    if numbers.has_nulls():  # A row that the user added has none; a spreadsheet may have written 7.0.
        text = text.str.strip_chars().str.strip_suffix(".0")
        numbers = text.cast(pl.Int64, strict=False)
    if len(bad := ((text != "") & ~numbers.is_between(1, 1 << 62).fill_null(False)).arg_true()):
        raise StrclustError(
            f'Row {rows["row"][bad[0]] + 1} of {layout.empty.source.name} has "{excerpt(text[bad[0]])}" in '
            f'column "{name}", which must be a whole number from 1.'
        )
    return numbers


def _rows(layout: Layout, rows: Frame, numbers: Frame) -> Frame:
    text, places, ids = layout.text(rows), rows["row"] * MEMBERS, numbers["cluster_id"]
    parts = [as_cells(text, places, ids)]
    if "source_keys" in text and (names := content_names(layout.empty)):
        check_version(
            max(text["source_keys"].str.extract(TAG).cast(pl.Int64, strict=False).drop_nulls(), default=0),
            layout.empty.source.name,
        )
        for at, changed in (_members(text["source_keys"], names, layout), likely_members(text, names)):
            cells = pl.DataFrame([changed[name].fill_null(text[name].gather(at)) for name in names])
            turns = at.to_frame("at").select(pl.int_range(1, pl.len() + 1).over("at")).to_series()
            parts.append(as_cells(cells, places.gather(at) + turns, ids.gather(at)).filter(turns < MEMBERS))
    return pl.concat(parts).drop_nulls("owner")


def _members(keys: pl.Series, names: list[str], layout: Layout) -> tuple[pl.Series, Frame]:
    """Return, for each row that was merged away, its result's place and the cells in which it differs."""
    listed = keys.str.starts_with(VERSION_TAG).arg_true()
    try:
        lists = (
            keys.gather(listed)
            .str.strip_prefix(VERSION_TAG)
            .str.json_decode(pl.List(pl.Struct(dict.fromkeys(names, pl.String))))
        )
    except pl.exceptions.PolarsError:
        raise StrclustError(
            f'Column "source_keys" of {layout.empty.source.name} was edited, and cannot be read. Give '
            "--previous the result as it was written, or remove that column."
        ) from None
    members = pl.DataFrame({"at": listed, "cells": lists}).explode("cells").drop_nulls()
    return members["at"], members["cells"].struct.unnest()
