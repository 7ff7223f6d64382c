"""Undo what a spreadsheet or a new export does to the spelling of a cell."""

import polars as pl

from strclust.fields.kinds.dates.reading import DateStyle, date_numbers

FIGURES = r"^[^\p{L}\d]*\d[^\p{L}]*$"
_NOTHING = ["n/a", "#n/a", "na", "nan", "null", "none"]  # which pandas and others turn into a blank, and back
_PHONE = r"^\+?(?:[-(). ]*\d){7,}$"
_CLOCK = r"(?i)(?<h>\d\d?):(?<m>\d\d)(?::(?<s>\d\d))?(?:[.\d]*\s*(?<half>[ap])\.?m)?"
_WITH_POINT = r"^[-+]?(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|\d*)(?:\.\d*)?$"
_WITH_COMMA = r"^[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?$"


def plain_cells(cells: pl.Series, dates: DateStyle | None = None, keep_case: bool = False) -> pl.Series:
    """Return one spelling for all those of a text, a number or, given the style of `dates`, a date.

    >>> cells = pl.Series([" Ann  LEE", "00754", "$1,234.50", "1.234,5", "1.05", "(937) 555-0111"])
    >>> plain_cells(cells).to_list()
    ['ann lee', '754', '1234.5', '1234.5', '1.05', '9375550111']
    >>> cells = pl.Series(["1961-03-04 00:00:00", "3/4/61", "3/4/61 2:05 PM"])
    >>> plain_cells(cells, DateStyle("mdy")).to_list()
    ['610304', '610304', '610304 845']
    """
    if dates is not None:
        distinct = cells.unique()
        plain = _dates(distinct, dates).fill_null(plain_cells(distinct))
        return cells.replace_strict(distinct, plain, return_dtype=pl.String)
    text = cells.str.strip_chars().str.replace_all(r"\s\s+|[^\S ]", " ")
    if not keep_case:
        text = text.str.to_lowercase()
    if not (text.str.len_bytes() == text.str.len_chars()).all():
        text = text.str.normalize("NFKC")
    text = text.scatter(text.is_in(_NOTHING).arg_true(), "")
    figures = text.str.contains(FIGURES).arg_true()
    return text.scatter(figures, _figures(text.gather(figures))) if len(figures) else text


def seconds_of_day(cells: pl.Series) -> pl.Series:
    """Return the time of day that follows each date, or 0."""
    if not cells.str.contains(":", literal=True).any():
        return pl.zeros(len(cells), pl.Int64, eager=True)
    hour, minute, second = (pl.col(part).cast(pl.Int64, strict=False).fill_null(0) for part in "hms")
    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    return (
        cells.str.extract_groups(_CLOCK)
        .struct.unnest()
        .select(3600 * hour + 60 * minute + second)
        .to_series()
    )


def _dates(cells: pl.Series, style: DateStyle) -> pl.Series:
    """A spreadsheet drops centuries and seconds, so neither counts."""
    parts = pl.DataFrame({"day": date_numbers(cells, style), "minute": seconds_of_day(cells) // 60})
    day, minute = pl.col("day"), pl.col("minute")
    spelled = pl.concat_str(
        day % 1_000_000, pl.when(minute > 0).then(minute), separator=" ", ignore_nulls=True
    )
    return parts.select(pl.when(day % 100 > 0).then(spelled)).to_series()


def _figures(cells: pl.Series) -> pl.Series:
    if cells.str.contains(r"^[1-9][0-9]*$").all():
        return cells
    cell, bare = pl.col("cell"), pl.col("bare")
    number = (
        pl.when(bare.str.contains(_WITH_POINT))
        .then(bare.str.replace_all(",", "", literal=True))
        .when(bare.str.contains(_WITH_COMMA))
        .then(bare.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True))
        .when(cell.str.contains(_PHONE))
        .then(cell.str.replace_all(r"\D", ""))
    )
    plain = pl.col("number").str.strip_prefix("+")
    plain = (
        pl.when(plain.str.contains(".", literal=True)).then(plain.str.strip_chars_end("0")).otherwise(plain)
    )
    plain = plain.str.strip_suffix(".").str.strip_chars_start("0").replace("", "0")
    return (
        pl.DataFrame({"cell": cells, "bare": cells.str.replace_all(r"""[\p{Sc}\s'’="]""", "")})
        .with_columns(number=number)
        .select(plain.fill_null(cell))
        .to_series()
    )
