"""`--combine`: a rule of the user's own for merging one column."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.engine.listing import Listing
from strclust.errors import StrclustError, suggest
from strclust.fields.kinds.dates.reading import DateStyle, is_date
from strclust.jobs.survivorship.flags import says
from strclust.jobs.survivorship.listing import CELL_LENGTH
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.preferring import moments, some_values
from strclust.jobs.survivorship.units import Part
from strclust.tables.source import excerpt

RULES = ("commonest", "longest", "min", "max", "sum", "any", "list")
_DECIMALS = 12  # to which a sum is exact
_AMOUNT = r"^\s*\(?[-+−]?\s*\p{Sc}?\s*[-+−]?[\d.,][\d.,'’\s]*(?:[eE][-+]?\d+)?\)?\s*[\p{Sc}%]?\s*$"
# Only a decimal mark is followed by other than three digits, or follows another kind of mark.
_SHOWS_COMMA = r",(?:\d\d?|\d{4,})\D*$|\.\d{3}[.,]|^\D*0,"
_SHOWS_POINT = r"\.(?:\d\d?|\d{4,})\D*$|,\d{3}[.,]|^\D*0\."


@dataclass(frozen=True)
class Combination:
    """A rule, and how its column spells numbers (with a decimal `point`) or `dates`."""

    rule: str
    point: str | None = None
    dates: DateStyle | None = None

    def scores(self, cells: pl.Series) -> NDArray[Any]:
        """Return a number for each cell, highest for the one that the rule picks.

        >>> Combination("min", point=".").scores(pl.Series(["9", "", "1,000"])).tolist()
        [2, 0, 1]
        """
        cell = pl.col("cell")
        if self.rule == "any":
            return (~says(cells, "no") & (cells != "")).to_numpy()
        if self.rule == "longest":
            values = cells.str.strip_chars().str.len_chars()
        elif self.rule == "commonest":
            values = pl.zeros(len(cells), eager=True)
        elif self.point:
            values = _amounts(cells, self.point)
        elif self.dates is not None:
            values = moments(cells, self.dates)
        else:
            values = (
                cells.to_frame("cell").select(pl.when(cell != "").then(cell.str.to_lowercase())).to_series()
            )
        return values.rank("dense", descending=self.rule == "min").fill_null(0).to_numpy()

    def total(self, cells: pl.Series, members: Members) -> pl.Series:
        """Return each cluster's sum, spelled as the most exact of its cells is; null if all are blank."""
        point = self.point or "."
        decimals = cells.str.extract(rf"\{point}(\d+)").str.len_chars().fill_null(0).clip(0, _DECIMALS)
        amounts = _digits(cells, point).cast(pl.Decimal(38, _DECIMALS), strict=False)
        parts = pl.DataFrame({"group": members.group, "cell": cells, "amount": amounts, "decimals": decimals})
        sums = (
            parts.drop_nulls()
            .group_by("group")
            .agg(
                pl.sum("amount"),
                pl.max("decimals"),
                before=pl.col("cell").str.extract(r"^[^\d\p{Sc}]*(\p{Sc} ?)").max().fill_null(""),
                after=pl.col("cell").str.extract(r"\d\)?(\s?[\p{Sc}%])\s*$").max().fill_null(""),
            )
        )
        spelled = [_spell_sum(*parts) for _, *parts in sums.iter_rows()]
        totals = pl.Series([None] * len(members.labels), dtype=pl.String)
        return totals.scatter(
            sums["group"], pl.Series(spelled, dtype=pl.String).str.replace(".", point, literal=True)
        )

    def numbers(self, cells: pl.Series) -> pl.Series:
        return _amounts(cells, self.point or ".")


def list_values(cells: pl.Series, kept: NDArray[np.bool_], members: Members) -> pl.Series:
    """Join each cluster's `kept` cells in alphabetical order; null for one, or too many for a cell."""
    values = pl.DataFrame({"group": members.group, "cell": cells}).filter(kept).group_by("group")
    lists = values.agg(pl.col("cell").sort().str.join("; "), several=pl.len() > 1)
    lists = lists.filter("several", pl.col("cell").str.len_bytes() <= CELL_LENGTH)
    return pl.Series([None] * len(members.labels), dtype=pl.String).scatter(lists["group"], lists["cell"])


def read_combination(name: str, rule: str, listing: Listing) -> Combination:
    """Read how to merge the column `name`, and refuse a rule that its cells do not allow."""
    if (rule := rule.strip().lower()) not in RULES:
        raise StrclustError(f'--combine has no rule "{rule}". {suggest(rule, RULES)}')
    if rule not in ("min", "max", "sum"):
        return Combination(rule)
    values, layout = some_values(listing, name), listing.layout
    if rule != "sum" and 2 * is_date(values).sum() > len(values):
        return Combination(rule, dates=DateStyle.of(values))
    if rule != "sum" and 2 * values.str.contains(_AMOUNT).sum() <= len(values):
        return Combination(rule)
    commas, points = (values.str.contains(shown).sum() for shown in (_SHOWS_COMMA, _SHOWS_POINT))
    dialect = layout.empty.source.dialect
    point = "," if commas > points or (commas == points and dialect and dialect.delimiter == ";") else "."

    def unread(own: pl.DataFrame) -> list[tuple[int, str]]:
        cells = layout.text(own)[name]
        bad = _amounts(cells, point).is_null() & ~pl.Series(Part(name, "").is_placeholder(cells))
        return [(own["row"][at], cells[at]) for at in bad.arg_true().head(1)]

    for row, cell in (bad for shard in listing.rows.gather(unread) for bad in shard):
        raise StrclustError(
            f'Row {row + 1} has "{excerpt(cell)}" in column "{name}", which is not a number like the others, '
            f"so --combine cannot take their {rule}."
        )
    return Combination(rule, point)


def _spell_sum(total: Decimal, decimals: int, before: str, after: str) -> str:
    whole, _, fraction = f"{abs(total):f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals, "0")
    return f"{'-' * (total < 0)}{before}{whole}{'.' * bool(fraction)}{fraction}{after}"


def _amounts(cells: pl.Series, point: str) -> pl.Series:
    return _digits(cells, point).cast(pl.Float64, strict=False)


def _digits(cells: pl.Series, point: str) -> pl.Series:
    """Strip numbers of signs of currency and marks for thousands. Brackets make one negative."""
    group, cell = "," if point == "." else r"\.", pl.col("cell")
    bare = cell.str.replace_all(r"[\s'’\p{Sc}%)]", "").str.replace(r"^[(−]", "-")
    is_number = cell.str.contains(_AMOUNT) & ~bare.str.contains(rf"{group}(?:\d?\d?|\d{{4,}})$")
    number = bare.str.replace_all(group, "").str.replace(",", ".")
    return cells.to_frame("cell").select(pl.when(is_number).then(number)).to_series()
