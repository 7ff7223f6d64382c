"""Read dates as countries, programs and spreadsheets write them."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.kinds.dates.months import month_numbers
from strclust.fields.tokens.rewriting import on_distinct, replaced, rewritten
from strclust.fields.tokens.splitting import Bytes, Splitter, split
from strclust.fields.tokens.transliteration import is_plain, to_ascii
from strclust.fields.tokens.vocabulary import NO_PLACEHOLDERS
from strclust.runtime.jit import kernel

CENTURY_PIVOT = 30  # a two-digit year below this is taken as 20xx
ORDERS = ("dmy", "mdy", "ymd")  # of three short numbers; the first wins a tie
BUDDHIST_YEARS, BUDDHIST_OFFSET = (2400, 2600), 543
# The year before the first of each era of Japan and Taiwan.
ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911}
_ERA_LETTERS = {"m": "明治", "t": "大正", "s": "昭和", "h": "平成", "r": "令和"}
_SECONDS = r"^-?[0-9]{9,10}(?:000)?$"  # or milliseconds, since 1970
_DIGITS = Splitter(kept="0123456789", keep_last=9)
_UNUSUAL = r"[^0-9/-]|^-?[0-9]+$"  # anything but numbers between slashes or hyphens
_TRIMMINGS = (
    (r"^\s+|\s+$", ""),
    (r"^(\d+)[.,]\d+$", "${1}"),  # a spreadsheet's fraction of a day
    (r"[ t,]+(?:at |um |a )?\d{1,2}:\d\d.*$", ""),
    (r"^[a-z-]+[.,]*\s+(\d{1,2}\S*\s+(?:de )?[a-z]{3}|[a-z]{3})", "${1}"),  # the day of the week
    (r"(\d)(?:st|nd|rd|th|er)\b|\b(?:of|the|del)\b|^(?:circa|abt|about|born)\b", "${1} "),
)
_UNSPACED = (
    (r"^(1[5-9]\d\d|20\d\d)(0\d|1[0-2])([0-3]\d)$", "${1} ${2} ${3}"),
    (r"^(\d\d?)(\d\d)(1[5-9]\d\d|20\d\d)$", "${1} ${2} ${3}"),
    (r"^(\d{4})(\d\d)(\d\d)$", "${1} ${2} ${3}"),
    (r"^(19[2-9]\d|20[2-9]\d)(0[1-9]|1[0-2])$", "${1} ${2}"),
    (r"^(\d\d?)(\d\d)(\d\d)$", "${1} ${2} ${3}"),
)
_SHAPE = (
    r"(?i)^\s*(?:\d{1,4}[-/. ]+\d{1,2}[-/. ]+\d{1,4}|(?:1[6-9]|20)\d\d[01]\d[0-3]\d(?:\.0+)?"
    r"|(?:[^\W\d]+[.,]* )?(?:\d{1,4}\S{0,2}[-/. ]*(?:de |of )?[^\W\d]{1,14}|[^\W\d]{3,14}\.? \d{1,2}\w{0,2})"
    r"[-/., ]*(?:del? )?\d{1,4}|\D{0,2}\s*\d{1,4}\s*[年년]\s*\d\d?\s*[月월]\s*\d\d?\s*[日일])"
    r"(?: ?[^\W\d]{0,4}\.?|[ t,]+\d\d?:\d\d.*)\s*$"
)


class DateStyle(NamedTuple):
    """How a column writes the dates that could be read in several ways."""

    order: str = ORDERS[0]
    serials: bool = True  # five digits count the days from 1900, rather than being six that lost a zero

    @staticmethod
    def of(cells: pl.Series) -> DateStyle:
        """Return the style under which most of the cells are days of the calendar."""
        cells = cells.drop_nulls()
        five, six = (cells.str.contains(rf"^\s*\d{{{size}}}(?:\.0+)?\s*$").sum() for size in (5, 6))
        serials = bool(five > six)
        numbers, long, _ = _pieces(cells.unique(), serials)
        fitting = [np.count_nonzero(_fits(numbers, order) & ~long) for order in ORDERS]
        return DateStyle(ORDERS[fitting.index(max(fitting))], serials)


def _from_eras(cells: pl.Series) -> pl.Series:
    text = cells.str.replace("元年", "1年", literal=True).str.normalize("NFKC").str.to_lowercase()
    era = text.str.extract(r"^\s*(\D+?)\s*\d").replace(_ERA_LETTERS).replace_strict(ERAS, default=None)
    year = text.str.extract(r"(\d+)").cast(pl.Int64, strict=False) + era.cast(pl.Int64)
    return (year.cast(pl.String) + text.str.replace(r"^\D*\d+", "")).fill_null(cells)


def _from_serials(text: pl.Series) -> pl.Series:
    days = pl.duration(days=pl.lit(text.cast(pl.Int32)))
    return pl.select((pl.date(1899, 12, 30) + days).cast(pl.String)).to_series()


def _from_seconds(text: pl.Series) -> pl.Series:
    seconds = text.str.replace(r"^(-?\d{9,10})000$", "${1}").cast(pl.Int64)
    # To the nearest midnight, since the zone is not known.
    return ((seconds + 43_200) // 86_400).cast(pl.Date).cast(pl.String)


def _spelt_out(cells: pl.Series, serials: bool) -> pl.Series:
    cells = rewritten(cells, rf"^\s*(?:{'|'.join(ERAS)}|(?i:[mtshr])\d\d?[./]\d\d?[./])", _from_eras)
    if not is_plain(cells):
        cells = to_ascii(cells.str.replace_all("[年月日년월일]", " "))
    text = replaced(cells.str.to_lowercase(), _TRIMMINGS)
    text = rewritten(text, _SECONDS, _from_seconds)
    if serials:
        text = rewritten(text, r"^(?:[0-9]{5}|[3-9][0-9]{3})$", _from_serials)
    return replaced(text, _UNSPACED)


class _Pieces(NamedTuple):
    numbers: NDArray[np.int64]  # each cell's first three, one a row; -1 where it has fewer
    long: NDArray[np.bool_]  # the first is a whole year
    named: NDArray[np.int64]  # the month that it names, or 0


@kernel
def _read_numbers(offsets: Any, starts: Any, lengths: Any, text: Bytes, numbers: Any, digits: Any) -> None:
    """Read each cell's first three numbers, and count the digits of the first."""
    for cell in range(len(digits)):
        for place in range(min(offsets[cell + 1] - offsets[cell], 3)):
            token, number = offsets[cell] + place, 0
            for at in range(starts[token], starts[token] + lengths[token]):
                number = number * 10 + text[at] - 48
            numbers[place, cell] = number
            digits[cell] = digits[cell] if place else lengths[token]


def _pieces(cells: pl.Series, serials: bool) -> _Pieces:
    text = rewritten(cells, _UNUSUAL, lambda some: _spelt_out(some, serials))
    tokens = split([(text, NO_PLACEHOLDERS, _DIGITS)])
    numbers, digits = np.full((3, len(cells)), -1), np.zeros(len(cells), np.int64)
    _read_numbers(tokens.offsets, tokens.starts, tokens.lengths, tokens.text, numbers, digits)
    named = np.zeros(len(cells), np.int64)
    if len(wordy := np.flatnonzero((numbers[0] >= 0) & (numbers[2] < 0))):
        named[wordy] = month_numbers(text.gather(wordy)).fill_null(0)
    return _Pieces(numbers, digits > 2, named)


def _in_order(numbers: NDArray[np.int64], order: str) -> NDArray[np.int64]:
    """Return the years, months and days of numbers that are written in this order."""
    return numbers[[order.index(part) for part in "ymd"]]


def _fits(numbers: NDArray[np.int64], order: str) -> NDArray[np.bool_]:
    year, month, day = _in_order(numbers, order)
    return np.asarray((year >= 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31))


def date_numbers(cells: pl.Series, style: DateStyle | None = None) -> NDArray[np.int32]:
    """Return each date as the number YYYYMMDD, with 0 for each part that it lacks.

    >>> cells = pl.Series(["24 Mar 1979", "03/24/1979", "28938", "昭和54年3月24日", "1979", "soon"])
    >>> date_numbers(cells).tolist()
    [19790324, 19790324, 19790324, 19790324, 19790000, 0]
    """
    style = style or DateStyle.of(cells)
    numbers, long, named = _pieces(cells, style.serials)
    first, second, third = numbers
    readings = [
        ((named > 0) & long, [first, named, second]),
        (named > 0, [second, named, first]),
        (long, numbers),
        (third < 0, [np.where(second > 999, second, -1), first, third]),
        *((_fits(numbers, order), _in_order(numbers, order)) for order in (style.order, *ORDERS)),
    ]
    # A day that no calendar has is kept, since it may be one slip from the right one.
    fitting, read = zip(*readings, strict=True)
    year, month, day = np.select(fitting, read, _in_order(numbers, style.order))
    century = np.where(long | (year >= 100), 0, np.where(year < CENTURY_PIVOT, 2000, 1900))
    buddhist = ~long & (year >= BUDDHIST_YEARS[0]) & (year <= BUDDHIST_YEARS[1])
    number = (year + century - BUDDHIST_OFFSET * buddhist) * 10_000 + month.clip(0) * 100 + day.clip(0)
    return np.where((year >= 0) & (year <= 9999) & (month < 100) & (day < 100), number, 0).astype(np.int32)


def parse_dates(cells: pl.Series) -> pl.Series:
    """Return each date as YYYYMMDD, or null where a cell holds none."""
    style = DateStyle.of(cells.unique())

    def parse(distinct: pl.Series) -> pl.Series:
        return pl.Series(date_numbers(distinct, style)).replace(0, None).cast(pl.String).str.zfill(8)

    return on_distinct(cells, parse)


def _is_day(cells: pl.Series, shape: str) -> pl.Series:
    shaped = cells.zip_with(cells.str.contains(shape).fill_null(False), cells.clear(1))
    if not shaped.count():
        return shaped.is_not_null()
    days = parse_dates(shaped).str.to_date("%Y%m%d", strict=False)
    return days.dt.year().is_between(1000, 2200).fill_null(False)


def is_date(cells: pl.Series) -> pl.Series:
    """Say which cells are whole dates by their look alone, with or without a time.

    >>> is_date(pl.Series(["5 października 1980", "1946-01-06T05:00:00Z", "16808", "12 Elm 4"])).to_list()
    [True, True, False, False]
    """
    return _is_day(cells, _SHAPE)


def may_be_date(cells: pl.Series) -> pl.Series:
    """Say which cells are whole dates, given that the column is said to hold some: 16808 and 060146 too."""
    return _is_day(cells, rf"{_SHAPE}|^\s*\d{{5,8}}(?:[.,]\d+)?\s*$")
