"""Dates in any spelling, in one column or split over three."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Ids, intern
from strclust.fields.field import FIRM, Attribute, Comparisons, Encoded, Field, Level
from strclust.fields.tokens.splitting import gists
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import Vocabulary, Words
from strclust.fields.tokens.wordlists import word_lists
from strclust.runtime.jit import kernel

PARTS = ("year", "month", "day")
CENTURY_PIVOT = 30  # a two-digit year below this is taken as 20xx
# What programs and people write for "unknown".
DUMMIES = (19000101, 19700101, 18991230, 18991231, 17530101, 10101, 11111111, 99991231, 99999999)
EQUAL, SWAPPED, SLIP, PARTLY, CLOSE, DIFFERENT, FAR_APART = range(1, 8)
GENERATION = 15  # years

_OF_BIRTH = (
    Level("equal", 0.9, 1e-4, by_value=True),
    Level("day and month swapped", 0.015, 1e-4),
    Level("one slip", 0.055, 5e-3),
    Level("partly equal", 0.022, 0.02),
    Level("within a year", 0.008, 0.04),
    Level("different", 0.004, 0.35),
    Level("a generation apart", 0.0003, 0.58),
)
_OF_EVENTS = tuple(
    level._replace(match=match, chance=chance)
    for level, match, chance in zip(
        _OF_BIRTH,
        (0.6, 0.01, 0.03, 0.03, 0.13, 0.17, 0.03),
        (0.01, 1e-3, 0.02, 0.05, 0.2, 0.6, 0.1),
        strict=True,
    )
)
_WEEKDAY = r"^[a-z-]+[.,]*\s+(\d{1,2}\S*\s+(?:de )?[a-z]{3}|[a-z]{3})"  # any word before the month's own
_TIME = r"[ t]+\d{1,2}:\d\d.*$"


def _month_number(words: pl.Expr) -> pl.Expr:
    months = {start: int(number) for number, *starts in word_lists("dates")["month"] for start in starts}
    return pl.coalesce(words.str.head(size).replace_strict(months, default=None) for size in (4, 3))


def _pieces(cells: pl.Series) -> pl.DataFrame:
    """Return each cell's first three numbers, the digits of the first, and any month that it names."""
    text = (
        to_ascii(cells)
        .str.to_lowercase()
        .str.strip_chars()
        .str.strip_suffix(".0")
        .str.replace(_TIME, "")
        .str.replace(_WEEKDAY, "${1}")
    )
    text = text.str.replace(r"^(1[5-9]\d\d|20\d\d)(0\d|1[0-2])([0-3]\d)$", "${1} ${2} ${3}")
    text = text.str.replace(r"^(\d\d)(\d\d)(1[5-9]\d\d|20\d\d)$", "${1} ${2} ${3}")
    text = text.str.replace(r"^(\d{4})(\d\d)(\d\d)$", "${1} ${2} ${3}")
    numbers = pl.col("text").str.extract_all(r"\d+")
    return pl.DataFrame({"text": text}).select(
        *(
            numbers.list.get(index, null_on_oob=True).cast(pl.Int32, strict=False).alias(f"n{index}")
            for index in range(3)
        ),
        long=numbers.list.first().str.len_bytes() > 2,
        named=_month_number(pl.col("text").str.extract(r"[a-z]{3,}", 0)),
    )


def is_day_first(cells: pl.Series) -> bool:
    """Say whether a column writes 03/04 for the third of April, as its dates past the twelfth show."""
    return _shows_day_first(_pieces(cells))


def _shows_day_first(pieces: pl.DataFrame) -> bool:
    pieces = pieces.filter(~pl.col("long") & pl.col("named").is_null())
    return bool((pieces["n0"] > 12).sum() >= (pieces["n1"] > 12).sum())


def date_numbers(cells: pl.Series, day_first: bool | None = None) -> NDArray[np.int32]:
    """Return each date as the number YYYYMMDD, with 0 for each part that it lacks.

    >>> date_numbers(pl.Series(["24 Mar 1979", "03/24/1979", "1979-03-24", "1979", "soon"])).tolist()
    [19790324, 19790324, 19790324, 19790000, 0]
    """
    pieces = _pieces(cells)
    if day_first is None:
        day_first = _shows_day_first(pieces)
    first, second, third, named = pl.col("n0"), pl.col("n1"), pl.col("n2"), pl.col("named")
    flipped = (first > 12) | ((second <= 12) & day_first)
    year, month, day = (
        pl.when(named.is_not_null() & pl.col("long")).then(spelt)
        .when(named.is_not_null()).then(spelt_last)
        .when("long").then(iso)
        .when(third.is_null()).then(monthly)
        .when(flipped).then(european)
        .otherwise(american)
        for spelt, spelt_last, iso, monthly, european, american in (
            (first, second, first, pl.when(second > 999).then(second), third, third),
            (named, named, second, first, second, first),
            (second, first, third, None, first, second),
        )
    )  # fmt: skip
    year = year + pl.when(year >= 100).then(0).when(pl.col("long")).then(0).when(year < CENTURY_PIVOT).then(
        2000
    ).otherwise(1900)
    month, day = month.fill_null(0), day.fill_null(0)
    number = pl.when((year <= 9999) & (month < 100) & (day < 100)).then(year * 10_000 + month * 100 + day)
    return pieces.select(number.fill_null(0).cast(pl.Int32)).to_series().to_numpy()


def parse_dates(cells: pl.Series) -> pl.Series:
    """Return each date as YYYYMMDD, or null where a cell holds none."""
    distinct = cells.unique()
    numbers = pl.Series(date_numbers(distinct)).replace(0, None).cast(pl.String).str.zfill(8)
    return cells.replace_strict(distinct, numbers, return_dtype=pl.String)


@kernel
def _compare(lefts: Ids, rights: Ids, words: Words, levels: Any, chances: Any) -> None:
    for pair in range(len(lefts)):
        a, b = words[lefts[pair, 0]].value, words[rights[pair, 0]].value
        if a == 0 or b == 0:
            continue
        years_apart, same_month, same_day = (
            abs(a // 10_000 - b // 10_000),
            a // 100 % 100 == b // 100 % 100,
            a % 100 == b % 100,
        )
        # A date that is known only to the year is often entered as the first of January.
        vague = a % 100 == 0 or b % 100 == 0 or a % 10_000 == 101 or b % 10_000 == 101
        changed, x, y = 0, a, b
        for _ in range(8):
            changed, x, y = changed + (x % 10 != y % 10), x // 10, y // 10
        if a == b:
            level = EQUAL
        elif years_apart == 0 and a // 100 % 100 == b % 100 and a % 100 == b // 100 % 100:
            level = SWAPPED
        elif changed == 1 or (
            same_month and (years_apart == 0 or (same_day and (years_apart == 1 or not vague)))
        ):
            level = SLIP
        elif changed == 2 or (years_apart == 0 and (same_day or vague)):
            level = PARTLY
        else:
            level = CLOSE if years_apart <= 1 else DIFFERENT if years_apart < GENERATION else FAR_APART
        levels[0, pair], chances[0, pair] = level, words[lefts[pair, 0]].share


@dataclass(frozen=True)
class Date(Field):
    birth: bool = False
    day_first: tuple[bool, ...] = ()  # for each source

    key_is_rare = False

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        if self.birth:
            return (Attribute(self.name, _OF_BIRTH, companions=0.06, firmness=FIRM, commonest=0.05),)
        return (Attribute(self.name, _OF_EVENTS, companions=0.3, descriptive=True),)

    def encode(self, cells: pl.DataFrame) -> Encoded:
        whole, parts = np.zeros(len(cells), np.int32), np.zeros(len(cells), np.int32)
        for source, day_first in zip(self.sources, self.day_first, strict=True):
            column = cells[source.column]
            ids, firsts = intern(column.hash().to_numpy().copy())
            distinct = column.gather(firsts)
            if source.kind in PARTS:
                text = pl.lit(to_ascii(distinct).str.to_lowercase())
                number = pl.coalesce(text.str.extract(r"\d{1,4}", 0).cast(pl.Int32), _month_number(text))
                values = pl.select(number.fill_null(0)).to_series().to_numpy()
                scale = 100 ** (2 - PARTS.index(source.kind))
                parts += (values * (values < 100 if scale < 10_000 else 1) * scale).astype(np.int32)[ids]
            else:
                numbers = date_numbers(distinct, day_first).copy()
                placeholders = gists(pl.Series(source.placeholders, dtype=pl.String))
                numbers[np.isin(gists(to_ascii(distinct)), placeholders)] = 0
                whole = np.where(whole != 0, whole, numbers[ids])
        dates = np.where(whole != 0, whole, parts)
        vocabulary, ids = Vocabulary.of_values(np.where(np.isin(dates, DUMMIES), 0, dates).astype(np.int64))
        return Encoded(ids[:, None], vocabulary)

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        _compare(left, right, vocabulary.words, out.levels, out.chances)
