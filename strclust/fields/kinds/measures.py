"""Sizes inside a text, written in one unit so that 1 litre is 1000ml."""

import re
from functools import cache

import polars as pl

from strclust.fields.tokens.rewriting import any_of, on_distinct
from strclust.fields.tokens.wordlists import word_lists


@cache
def _units() -> dict[str, tuple[float, str]]:
    """Map each spelling of a unit to how many of which base unit it is."""
    return {
        spelling: (float(size), base)
        for base, entries in word_lists("measures").items()
        for size, *spellings in entries
        for spelling in spellings
    }


@cache
def _size() -> str:
    return rf"(?i)(^|[\s(,/]|[0-9] ?x)([0-9]{{1,6}}(?:[.,][0-9]{{1,3}})?)[ -]?({any_of(_units())})"


def size_pattern() -> str:
    """Return the pattern of a number with a unit."""
    return rf"{_size()}(?-u:\b)"


def _in_base_unit(found: re.Match[str]) -> str:
    before, number, unit = found.groups()
    size, base = _units()[unit.lower()]
    grouped = re.fullmatch(r"[1-9]\d{0,2},\d{3}", number)
    amount = f"{float(number.replace(',', '' if grouped else '.')) * size:.3f}".rstrip("0").rstrip(".")
    return f"{before.replace('x', ' x ').replace('X', ' x ')}{amount.replace('.', 'p')} {base}"


def in_base_units(cells: pl.Series) -> pl.Series:
    """Write each size in filled cells as a number and its base unit.

    >>> in_base_units(pl.Series(["Oil 1 Litre", "Flour 1,5kg", "Cola 12x33cl", "KX-5L"])).to_list()
    ['Oil 1000 ml', 'Flour 1500 g', 'Cola 12 x 330 ml', 'KX-5L']
    """
    convert = re.compile(rf"{_size()}(?![\w-])", re.ASCII).sub
    return on_distinct(cells, lambda some: pl.Series([convert(_in_base_unit, cell) for cell in some]))
