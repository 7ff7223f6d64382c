"""The field of a date, and how near two dates are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from strclust.arrays.hashing import Ids, intern
from strclust.fields.field import FIRM, Attribute, Comparisons, Encoded, Field, Level, SourceColumn
from strclust.fields.kinds.dates.months import month_numbers
from strclust.fields.kinds.dates.reading import DateStyle, date_numbers
from strclust.fields.tokens.rewriting import rewritten
from strclust.fields.tokens.splitting import gists
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import Vocabulary, Words
from strclust.runtime.jit import kernel

PARTS = ("year", "month", "day")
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
# Where either date lacks its day, they are compared only as far as both go.
_OF_BIRTH_YEARS = (
    Level("equal", 0.94, 0.015, by_value=True),
    Level("another month", 0.01, 0.01),
    Level("within a year", 0.03, 0.03),
    Level("different", 0.018, 0.35),
    Level("a generation apart", 0.0003, 0.58, measured=False),
)
_OF_EVENT_YEARS = (
    Level("equal", 0.75, 0.05, by_value=True),
    Level("another month", 0.03, 0.05),
    Level("within a year", 0.1, 0.15),
    Level("different", 0.1, 0.6),
    Level("a generation apart", 0.02, 0.15),
)
SAME_YEAR, OTHER_MONTH, NEXT_YEAR, OTHER_YEAR, OTHER_GENERATION = range(1, 6)
YEARS = 60.0  # over which a list's dates are taken to spread, where one is known only in part
# A program that stores a birthday as local midnight in UTC writes the evening before, east of Greenwich.
_EVE = r"^\d{4}-\d\d-\d\d[T ](?:1[3-9]|2[0-3]):[03]0:00(?:\.0+)? ?(?:Z|UTC|\+00:?0*)$"


def _next_days(moments: pl.Series) -> pl.Series:
    return moments.str.head(10).str.to_date("%Y-%m-%d", strict=False).dt.offset_by("1d").cast(pl.String)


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
        if a % 100 == 0 or b % 100 == 0:
            monthly = a % 10_000 >= 100 and b % 10_000 >= 100
            if years_apart == 0:
                level = OTHER_MONTH if monthly and not same_month else SAME_YEAR
            else:
                level = NEXT_YEAR + (years_apart > 1) + (years_apart >= GENERATION)
            share = words[lefts[pair, 0]].share if a == b else 1 / (YEARS * (12 if monthly else 1))
            levels[1, pair], chances[1, pair] = level, share
            continue
        # A date that is known only to the year is often entered as the first of January.
        vague = a % 10_000 == 101 or b % 10_000 == 101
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
    styles: tuple[DateStyle, ...] = ()  # for each source

    key_is_rare = False

    @classmethod
    def fitted(
        cls, name: str, sources: tuple[SourceColumn, ...], of_people: bool, samples: Sequence[pl.Series]
    ) -> Self:
        kinds = {source.kind for source in sources}
        birth = "birth date" in kinds or (of_people and kinds <= set(PARTS))
        return cls(name, sources, of_people, birth, tuple(map(DateStyle.of, samples)))

    def with_sources(self, more: Sequence[SourceColumn]) -> Self:
        wider, unseen = super().with_sources(more), DateStyle.of(pl.Series(dtype=pl.String))
        return replace(wider, styles=(*self.styles, *[unseen] * (len(wider.sources) - len(self.sources))))

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        year = f"{self.name}, by year"
        if self.birth:
            return (
                Attribute(self.name, _OF_BIRTH, companions=0.06, firmness=FIRM, commonest=0.05),
                Attribute(year, _OF_BIRTH_YEARS, companions=0.1, firmness=FIRM, commonest=0.05),
            )
        return (
            Attribute(self.name, _OF_EVENTS, companions=0.3, descriptive=True),
            Attribute(year, _OF_EVENT_YEARS, companions=0.3, descriptive=True),
        )

    def encode(self, cells: pl.DataFrame) -> Encoded:
        whole, parts = np.zeros(len(cells), np.int32), np.zeros(len(cells), np.int32)
        for source, style, placeholders in zip(self.sources, self.styles, self.placeholders, strict=True):
            column = cells[source.column]
            ids, firsts = intern(column.hash().to_numpy().copy())
            distinct = column.gather(firsts)
            if source.kind in PARTS:
                text = to_ascii(distinct).str.to_lowercase()
                number = text.str.extract(r"\d{1,4}", 0).cast(pl.Int32)
                number = number.fill_null(month_numbers(text)) if source.kind == "month" else number
                values = number.fill_null(0).to_numpy()
                scale = 100 ** (2 - PARTS.index(source.kind))
                parts += (values * (values < 100 if scale < 10_000 else 1) * scale).astype(np.int32)[ids]
            else:
                days = rewritten(distinct, _EVE, _next_days) if self.birth else distinct
                numbers = date_numbers(days, style)
                numbers[np.isin(gists(self.clean(distinct, source)), placeholders)] = 0
                whole = np.where(whole != 0, whole, numbers[ids])
        dates = np.where(whole != 0, whole, parts)
        vocabulary, ids = Vocabulary.of_values(np.where(np.isin(dates, DUMMIES), 0, dates).astype(np.int64))
        return Encoded(ids[:, None], vocabulary)

    def compare(self, left: Ids, right: Ids, vocabulary: Vocabulary, out: Comparisons) -> None:
        _compare(left, right, vocabulary.words, out.levels, out.chances)
