"""The names of the months, in the languages that people keep lists in."""

from functools import cache

import polars as pl
lazy from babel import dates

from strclust.fields.tokens.rewriting import on_distinct
from strclust.fields.tokens.transliteration import to_ascii

# Where two languages give one word to different months, the earlier wins.
LANGUAGES = "en es fr de pt it nl pl ru uk cs sk hu ro tr el sv da nb fi ca id bg sr hr sl lt lv ar he de_AT"
_ENGLISH = "january february march april may june july august september october november december"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
SHORTEST = 3  # letters, to which a name may be cut


@cache
def _months(language: str) -> dict[str, int]:
    """Map each name of a month in ASCII, and each start of one, to its number."""
    if language == "en":  # Most lists need no other, and are spared loading any.
        names = list(enumerate(_ENGLISH.split(), 1))
    else:
        names = [
            named
            for width in ("abbreviated", "wide")
            for context in ("format", "stand-alone")
            for named in dates.get_month_names(width, context, language).items()
        ]
    words = to_ascii(pl.Series([name for _, name in names])).str.to_lowercase().str.extract(r"[a-z]{3,}", 0)
    months: dict[str, int] = {}
    for (number, _), word in zip(names, words.fill_null(""), strict=True):
        for size in range(SHORTEST, len(word) + 1):
            months.setdefault(word[:size], number)
    return months


def _month(word: str | None) -> int | None:
    if word in (numerals := _ROMAN.split()):
        return numerals.index(word) + 1
    if not word:
        return None
    return next(filter(None, (_months(language).get(word) for language in LANGUAGES.split())), None)


def month_numbers(text: pl.Series) -> pl.Series:
    """Return the month that each text names, in lower-case ASCII, or null.

    >>> month_numbers(pl.Series(["7 de marzo", "5 pazdziernika", "12.xi.1980", "soon"])).to_list()
    [3, 10, 11, None]
    """
    words = text.str.extract(r"[a-z]{3,}|\b[ivx]{1,2}\b", 0)
    return on_distinct(words, lambda distinct: pl.Series(list(map(_month, distinct)), dtype=pl.Int32))
