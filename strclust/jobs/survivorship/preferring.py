"""Rank rows by `--prefer`."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from strclust.engine.listing import Listing
from strclust.errors import StrclustError, suggest
from strclust.fields.kinds.dates.reading import DateStyle, date_numbers
from strclust.jobs.choices import split_assignment
from strclust.jobs.content import Ints
from strclust.jobs.recognition.spelling import seconds_of_day

_SHOWN = 1_000  # distinct values of a column that are looked at


@dataclass(frozen=True)
class Preference:
    """Favours the rows that have `value` in a column or, without one, the newest or the `oldest`."""

    column: str
    value: str | None = None
    oldest: bool = False
    dates: DateStyle | None = None

    def ranks(self, text: pl.DataFrame) -> Ints:
        """Return a number for each row, higher for those that are favoured.

        >>> Preference("seen").ranks(pl.DataFrame({"seen": ["2024-03-01", "", "2023-12-31"]})).tolist()
        [2, 0, 1]
        """
        cells = text[self.column].str.strip_chars()
        if self.value is not None:
            return (cells.str.to_lowercase() == self.value.lower()).to_numpy().astype(np.int64)
        ranks = moments(cells, self.dates).rank("dense", descending=self.oldest)
        return ranks.fill_null(0).to_numpy().astype(np.int64)


def read_preference(prefer: str, listing: Listing) -> Preference:
    """Read `COLUMN`, `oldest:COLUMN` or `COLUMN=VALUE`, and refuse one that would do nothing."""
    layout = listing.layout
    name, value, end = prefer, None, "newest"
    if prefer not in layout.empty.names:
        head, _, rest = prefer.partition(":")
        if head.strip().lower() in ("oldest", "newest") and rest:
            name, end = rest.strip(), head.strip().lower()
        else:
            name, value = split_assignment(prefer)
    name = layout.empty.find(name)
    values = some_values(listing, name)
    if value is not None:
        preference = Preference(name, value)
        if listing.size and not any(
            listing.rows.gather(lambda own: preference.ranks(layout.text(own)).any())
        ):
            raise StrclustError(
                f'No row has "{value}" in column "{name}", so --prefer would do nothing. '
                + suggest(value, values)
            )
        return preference
    dates = DateStyle.of(values)
    if 2 * moments(values, dates).count() < len(values):
        raise StrclustError(
            f'Column "{name}" holds no dates, so no row is the {end}. Name a date column, or a value to '
            f'prefer: --prefer "{name}=VALUE".'
        )
    return Preference(name, None, end == "oldest", dates)


def some_values(listing: Listing, name: str) -> pl.Series:
    """Return a sample of a column's distinct values that are not blank."""
    layout, value = listing.layout, pl.col("value")
    cells = listing.rows.map(lambda own: layout.text(own)[name].str.strip_chars().to_frame("value"))
    return cells.reduce(lambda own: own.filter(value != "").unique().bottom_k(_SHOWN, by=value.hash()))[
        "value"
    ]


def moments(cells: pl.Series, dates: DateStyle | None) -> pl.Series:
    """Return a number that rises with each cell's date and time, or null."""
    distinct = cells.unique()
    days = pl.Series(date_numbers(distinct, dates), dtype=pl.Int64).replace(0, None)
    return cells.replace_strict(distinct, days * 86_400 + seconds_of_day(distinct), return_dtype=pl.Int64)
