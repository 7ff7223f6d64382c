"""Rank rows by `--prefer`."""

import numpy as np
import polars as pl

from strclust.errors import StrclustError, suggest
from strclust.jobs.choices import split_assignment
from strclust.jobs.content import Ints
from strclust.tables import Table


def preference(table: Table, prefer: str) -> Ints:
    """Return a rank for each row, higher for the newest by `COLUMN`, or for those with `COLUMN=VALUE`.

    >>> preference(Table.of({"seen": ["2024-03-01", "", "2023-12-31"]}), "seen").tolist()
    [2, 0, 1]
    """
    name, value = (prefer, None) if prefer in table.names else split_assignment(prefer)
    name = table.find(name)
    cells = table.text[name].str.strip_chars()
    if value is not None:
        chosen = cells.str.to_lowercase() == value.lower()
        if len(cells) and not chosen.any():
            hint = suggest(value, cells.filter(cells != "").unique(maintain_order=True).head(1000))
            raise StrclustError(
                f'No row has "{value}" in column "{name}", so --prefer would do nothing. {hint}'
            )
        return chosen.to_numpy().astype(np.int64)

    from strclust.fields.kinds.dates import parse_dates

    days = parse_dates(cells).cast(pl.Int64, strict=False)
    if 2 * days.count() < (cells != "").sum():
        raise StrclustError(
            f'Column "{name}" holds no dates, so no row is the newest. Name a date column, or a value to '
            f'prefer: --prefer "{name}=VALUE".'
        )
    moments = days * 86_400 + _seconds(cells)
    return moments.rank("dense").fill_null(0).to_numpy().astype(np.int64)


def _seconds(cells: pl.Series) -> pl.Series:
    """Return the time of day that follows each date, or 0."""
    if not cells.str.contains(":", literal=True).any():
        return pl.Series([0])
    clock = cells.str.extract_groups(
        r"(?i)(?<h>\d\d?):(?<m>\d\d)(?::(?<s>\d\d))?(?:[.\d]*\s*(?<half>[ap])\.?m)?"
    )
    hour, minute, second = (pl.col(part).cast(pl.Int64, strict=False).fill_null(0) for part in "hms")
    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    return clock.struct.unnest().select(3600 * hour + 60 * minute + second).to_series()
