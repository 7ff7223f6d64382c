"""What a column's cells look like, which says how far a change in one leaves the row the same."""

from enum import Enum, auto

import polars as pl

from strclust.engine.shards import Frame
from strclust.fields.kinds.dates.reading import DateStyle, is_date
from strclust.jobs.recognition.sides import Side
from strclust.jobs.recognition.spelling import FIGURES, plain_cells

FEW_VALUES = 12  # a status has no more; given names soon have
GENERATION = 16  # years; dates that lie closer together cannot be what tells a parent from a child
_DATES_TRIED = 200
_PAST_TWELVE = r"^\s*(?:\d\d?[-/.] ?)?(?:1[3-9]|[23]\d)[-/.]"
_PROSE = r"^(?:\S+\s+){5}\S"
_CODE = r"^[^\s@]*\d[^\s@]*$"
_MONEY = r"\p{Sc}|[.,]\d\d\s*$"


class Shape(Enum):
    WORDS = auto()
    PROSE = auto()
    CODE = auto()
    CATEGORY = auto()
    NUMBER = auto()
    MONEY = auto()
    DATE = auto()
    RECENT_DATE = auto()


def shape_of(*samples: pl.Series) -> Shape:
    """Return the shape of a column, from its cells in either list.

    >>> shape_of(pl.Series(["3.09", "12.5", "6.30"])), shape_of(pl.Series(["open", "shut"] * 3))
    (<Shape.MONEY: 6>, <Shape.CATEGORY: 4>)
    """
    sides = [cells.filter(cells != "") for cells in samples]

    def mostly(pattern: str) -> bool:
        return any(2 * cells.str.contains(pattern).sum() > len(cells) for cells in sides)

    if any(2 * is_date(cells.head(_DATES_TRIED)).sum() > len(cells.head(_DATES_TRIED)) for cells in sides):
        years = pl.concat(sides).str.extract(r"\b(\d{4})\b").cast(pl.Int64, strict=False).drop_nulls()
        recent = len(years) and 2000 < min(years) > max(years) - GENERATION
        return Shape.RECENT_DATE if recent else Shape.DATE
    if mostly(FIGURES):
        return Shape.MONEY if mostly(_MONEY) else Shape.NUMBER
    longest = max(sides, key=len)
    if longest.n_unique() <= min(FEW_VALUES, len(longest) / 2):
        return Shape.CATEGORY
    return Shape.CODE if mostly(_CODE) else Shape.PROSE if mostly(_PROSE) else Shape.WORDS


def date_styles(old: pl.Series, new: pl.Series) -> tuple[DateStyle, DateStyle]:
    """Return how each list writes its dates: as they themselves show, or else as fits the other's.

    >>> date_styles(pl.Series(["02/01/2024", "03/01/2024"]), pl.Series(["2024-02-01", "2024-03-01"]))[0].order
    'mdy'
    """
    readings = []
    for cells in (old, new):
        style = DateStyle.of(cells)
        is_shown = cells.str.contains(_PAST_TWELVE).any()
        styles = [style] if is_shown else [style._replace(order=order) for order in ("dmy", "mdy")]
        readings.append({style: set(plain_cells(cells, style)) for style in styles})
    pairs = [(a, b) for a in readings[0] for b in readings[1]]
    return max(pairs, key=lambda pair: (len(readings[0][pair[0]] & readings[1][pair[1]]), pair[0] == pair[1]))


def counters(side: Side, sample: Frame) -> list[str]:
    """Return the columns that number the rows without a gap."""
    numbered = [
        c.name for c in sample if c.cast(pl.Int64, strict=False).count() == c.n_unique() == len(c) > 1
    ]
    found = []
    for name in numbered:
        number = pl.col(name).cast(pl.Int64, strict=False)
        spans = side.rows.select(low=number.min(), high=number.max(), rows=pl.len()).collect()
        if spans.select(pl.max("high") - pl.min("low") + 1 == pl.sum("rows")).item():
            found.append(name)
    return found
