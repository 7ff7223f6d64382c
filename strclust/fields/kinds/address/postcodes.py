"""Postcodes, as countries and spreadsheets write them."""

import polars as pl

from strclust.fields.kinds.codes import as_typed
from strclust.fields.tokens.rewriting import blanked, replaced, rewritten

# British, Canadian and Dutch postcodes mix letters and digits.
LETTERED_POSTCODE = (
    r"\b(?:[A-Za-z]{1,2}\d[A-Za-z\d]? ?\d[A-Za-z]{2}|[A-Za-z]\d[A-Za-z] ?\d[A-Za-z]\d|\d{4} ?[A-Z]{2})\b"
)
DUMMY_POSTCODE = r"^(?:0+|9{4,}|[xX]+)(?:-0+)?$"
_COUNTRY = r"(?:[A-Za-z]{1,3}-|CEP:? ?|〒 ?)"
# Whole, or in two parts as in the United States, Brazil, Portugal, Poland, Japan, Sweden and India.
_NUMERIC = r"\d{4,6}|\d{5}-\d{3,4}|\d{4}-\d{3}|\d\d-\d{3}|\d{3}-\d{4}|\d{3} \d{2,3}|\d\d\.\d{3}-\d{3}"
_BESIDE_A_TOWN = r"^[A-Za-z .,'-]{2,} (\d{4,6}(?:-\d{3,4})?)$|^(\d{4,6}) [A-Za-z]{3}\D*$"
_EIRCODE = r"[A-Z]\d[\dW] ?[A-Z\d]{4}"


def is_postcode(cells: pl.Series) -> pl.Series:
    """Say which cells are shaped like some country's postcode. So are many counts and years.

    >>> is_postcode(pl.Series(["01310-100", "D-10115", "sw1a 1aa", "5602.0", "12", "12.50"])).to_list()
    [True, True, True, True, False, False]
    """
    pattern = rf"(?i)^\s*(?:{_COUNTRY}?(?:{_NUMERIC})|{LETTERED_POSTCODE}|{_EIRCODE})\s*$"
    return as_typed(cells).str.contains(pattern).fill_null(False)


def has_zip_codes(cells: pl.Series) -> bool:
    """Say whether eight digits in this column are a ZIP+4 that lost its first zero, and no Brazilian code."""
    lengths = as_typed(cells).str.count_matches(r"\d")
    brazilian = cells.str.contains(r"\d{3}-\d{3}\s*$") | lengths.is_in([7, 8])
    return bool(
        brazilian.sum() <= (lengths.is_in([4, 5, 9])).sum() or cells.str.contains(r"\d{5}-\d{4}").any()
    )


def plain_postcodes(cells: pl.Series, zip_codes: bool) -> pl.Series:
    """Return postcodes without their country or town, and ZIP codes without their last four digits."""
    zip_code = r"^\s*(\d{4,5})[- ]?\d{4}\s*$" if zip_codes else r"^\s*(\d{5})[- ]\d{4}\s*$"
    rules = ((rf"^\s*{_COUNTRY}(\d{{3}})", "${1}"), (_BESIDE_A_TOWN, "${1}${2}"), (zip_code, "${1}"))

    def plain(some: pl.Series) -> pl.Series:
        return blanked(replaced(as_typed(some), rules), DUMMY_POSTCODE)

    return rewritten(cells, f"[^0-9]|[0-9]{{6}}|{DUMMY_POSTCODE}", plain)
