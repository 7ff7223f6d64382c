"""The two lists between which rows are recognised, and which of their columns correspond."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import polars as pl

from strclust.engine.listing import Listing
from strclust.engine.shards import Frame, Home, Shards
from strclust.jobs.choices import users_own
from strclust.tables.table import distinct_names, plain_name

SAMPLE = 5_000  # rows that show what the columns hold and how they changed
_PREFIX = "cell "  # keeps the user's headers apart from `row` and `owner`


@dataclass(frozen=True, eq=False)
class Side:
    """Each `row`'s number, its `owner`, and its text in `columns`. Rows of one owner are one entity."""

    rows: Shards
    columns: Sequence[str]
    home: Home  # of a row's number

    @classmethod
    def of(cls, listing: Listing) -> Side:
        """Return a list in which each row is its own owner."""
        layout = listing.layout
        columns = cell_columns(layout.empty.names)
        rows = listing.rows.map(lambda own: as_cells(layout.text(own), own["row"], own["row"]))
        return cls(rows, list(columns.values()), listing.home)

    def sample(self) -> Frame:
        """Return a few rows, chosen by their content."""
        return self.rows.select(self.columns).reduce(lambda own: own.bottom_k(SAMPLE, by=own.hash_rows()))


def cell_columns(names: Iterable[str]) -> dict[str, str]:
    """Return the column of a `Side` for each of the user's own.

    >>> cell_columns(["First_Name", "cluster_id"])
    {'First_Name': 'cell first name'}
    """
    own = users_own(list(names))
    return dict(zip(own, distinct_names(_PREFIX + plain_name(name) for name in own), strict=True))


def as_cells(text: Frame, rows: pl.Series, owners: pl.Series) -> Frame:
    """Return a batch of a `Side`."""
    cells = [text[name].alias(column) for name, column in cell_columns(text.columns).items()]
    return pl.DataFrame([rows.alias("row"), owners.alias("owner"), *cells])


def follow_renames(old: Side, new: Side) -> Side:
    """Give each column that only `old` has the name of the new one that holds most of its values."""
    lost, gained = ([c for c in a.columns if c not in b.columns] for a, b in ((old, new), (new, old)))
    if not lost or not gained:
        return old
    values = old.sample().select(lost).unpivot(variable_name="lost").filter(pl.col("value") != "").unique()
    values = values.with_columns(of=pl.len().over("lost"))
    wanted = values["value"].implode()

    def held(own: Frame) -> Frame:
        found = (
            own.select(value=pl.col(c).filter(pl.col(c).is_in(wanted)).unique(), gained=pl.lit(c))
            for c in gained
        )
        return pl.concat(found)

    overlaps = (
        values.join(new.rows.map(held).reduce(Frame.unique), on="value")
        .group_by("lost", "gained", "of")
        .len()
    )
    overlaps = overlaps.filter(2 * pl.col("len") > pl.col("of")).sort(
        "len", "lost", "gained", descending=True
    )
    names: dict[str, str] = {}
    for before, after in overlaps.select("lost", "gained").iter_rows():
        if before not in names and after not in names.values():
            names[before] = after
    columns = [names.get(column, column) for column in old.columns]
    return replace(old, rows=old.rows.map(lambda own: own.rename(names)), columns=columns)
