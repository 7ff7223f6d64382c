"""Find the number format of each cell, which calamine leaves out: under `00000`, 754 is the postcode 00754.

openpyxl has the formats of an .xlsx file too, but takes longer than all the rest of a job.
"""

import html
import io
import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import iterparse

import polars as pl

from strclust.tables.workbooks.package import Package

# `formula` is one that was never calculated. `negative` is a stored number that may be a date before 1900.
FORMATS = pl.Schema(
    {"row": pl.Int64, "column": pl.Int64, "format": pl.String, "formula": pl.String, "negative": pl.Float64}
)
_BYTES_AT_ONCE = 1 << 22
_TAG = r"(?:\w+:)?"
_ROW_OR_CELL = rf"<{_TAG}(?:row|c)(?:\s[^>]*)?>(?:<{_TAG}f\b[^>]*>[^<]*(?:</{_TAG}f>)?)?(?:<{_TAG}v>[^<]+)?"
_ATTRIBUTE = r"""^[^>]*?\s{}=["']{}"""
_ODF = "{{urn:oasis:names:tc:opendocument:xmlns:{}:1.0}}{}"


def cell_formats(data: bytes, title: str) -> pl.DataFrame:
    """Return the `FORMATS` of the cells of a sheet that are not plain, with rows and columns from 0."""
    if not data.startswith(b"PK"):
        return _frame(_of_xls(data, title))
    package = Package(data)
    if "xl/workbook.xml" in package:
        return pl.concat([FORMATS.to_frame(), *_of_xlsx(package, title)])
    return _frame(_of_ods(package, title)) if "content.xml" in package else FORMATS.to_frame()


def _frame(cells: Iterator[tuple[int, int, str]]) -> pl.DataFrame:
    return pl.DataFrame([(*cell, None, None) for cell in cells], FORMATS, orient="row")


def _of_xls(data: bytes, title: str) -> Iterator[tuple[int, int, str]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, on_demand=True, logfile=io.StringIO())
    sheet = book.sheet_by_name(title)
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                style = book.xf_list[sheet.cell_xf_index(row, column)]
                yield row, column, book.format_map[style.format_key].format_str


def _of_ods(package: Package, title: str) -> Iterator[tuple[int, int, str]]:
    """An .ods cell holds the text that it shows. That gives the format of a padded or punctuated number."""
    styles = b"".join(
        package.open(part).read(_BYTES_AT_ONCE) for part in ("content.xml", "styles.xml") if part in package
    )
    if not re.search(rb'min-integer-digits="(?:[2-9]|\d\d)|embedded-text', styles):
        return

    def table(name: str) -> str:
        return _ODF.format("table", name)

    row, inside = 0, False
    for event, element in iterparse(package.open("content.xml"), ("start", "end")):
        if element.tag == table("table"):
            row, inside = 0, element.get(table("name")) == title
        elif element.tag == table("table-row") and event == "end":
            rows, column = range(row, row := row + int(element.get(table("number-rows-repeated"), 1))), 0
            for cell in element if inside else ():
                columns = range(column, column := column + int(cell.get(table("number-columns-repeated"), 1)))
                value, shown = cell.get(_ODF.format("office", "value"), ""), cell.findtext("{*}p", "")
                if value.isdecimal() and shown != value and re.sub(r"\D", "", shown).lstrip("0") == value:
                    code = "".join("0" if mark.isdecimal() else f"\\{mark}" for mark in shown)
                    yield from ((down, across, code) for down in rows for across in columns)
            element.clear()


def _of_xlsx(package: Package, title: str) -> Iterator[pl.DataFrame]:
    codes, above = _codes(package), 0
    tag = pl.col("tag")
    with package.open(package.sheets[title]) as sheet:
        for xml in map(_without_text, _whole_rows(sheet)):
            tags = _placed(xml.str.extract_all(_ROW_OR_CELL).item().to_frame("tag"), above)
            above = tags["row"].last() or above  # type: ignore[assignment]
            style = tag.str.extract(_ATTRIBUTE.format("s", r"(\d+)")).fill_null("0")
            cells = tags.filter(
                tag.str.contains(r"><"), ~tag.str.contains(_ATTRIBUTE.format("t", "s"))
            ).select(
                row=pl.col("row") - 1,
                column=pl.col("column") - 1,
                format=style.replace_strict(codes, default=None, return_dtype=pl.String),
                formula=tag.str.extract(rf">([^<]+)</{_TAG}f>$"),
                negative=tag.str.extract(r"v>(-.+)$").cast(pl.Float64, strict=False),
            )
            cells = cells.filter(pl.any_horizontal(pl.col("format", "formula").is_not_null()))
            yield cells.with_columns(pl.col("formula").map_elements(html.unescape, pl.String))


def _whole_rows(sheet: IO[bytes]) -> Iterator[str]:
    rest = b""
    while more := sheet.read(_BYTES_AT_ONCE):
        rows, end, rest = (rest + more).rpartition(b"row>")
        yield (rows + end).decode(errors="replace")


def _without_text(xml: str) -> pl.Series:
    """Drop the tags of text, which are most, unless some cell needs them to count its place by."""
    whole = pl.Series("tag", [xml])
    if whole.str.contains(r"<c(?:>|/>|\s[^r])").item():
        return whole
    return whole.str.replace_all(r'<c r="\w+"(?: s="\d+")? t="(?:s|inlineStr)">', "")


def _placed(tags: pl.DataFrame, above: int) -> pl.DataFrame:
    """Give each tag its `row` and `column`, from 1. One that names no place follows the one before."""
    tag = pl.col("tag")
    is_row = tag.str.contains(rf"^<{_TAG}row")
    place = tags.select(tag.str.extract(_ATTRIBUTE.format("r", "([A-Z0-9]+)"))).to_series()
    letters = place.str.strip_chars_end("0123456789")
    known = {name: _column_number(name) for name in letters.unique().drop_nulls()}
    named_column = (
        pl.when(is_row).then(0).otherwise(letters.replace_strict(known, default=None, return_dtype=pl.Int64))
    )

    def counted_on(named: pl.Expr, count: pl.Expr, start: int) -> pl.Expr:
        return count + (named - count).forward_fill().fill_null(start)

    named_row = pl.when(is_row).then(place.cast(pl.Int64, strict=False))
    return tags.with_columns(
        row=counted_on(named_row, is_row.cum_sum().cast(pl.Int64), above),
        column=counted_on(named_column, pl.int_range(pl.len()), 0),
    )


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters[-3:])))


def _codes(package: Package) -> dict[str, str]:
    """Map the number of each style that has a format to its code."""
    if "xl/styles.xml" not in package:
        return {}
    styles = package.xml("xl/styles.xml")
    own = {code.get("numFmtId"): code.get("formatCode") for code in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = [style.get("numFmtId") or "0" for style in styles.iterfind("{*}cellXfs/{*}xf")]
    if set(used) - {"0", *own}:
        from openpyxl.styles.numbers import BUILTIN_FORMATS

        own = {str(number): code for number, code in BUILTIN_FORMATS.items()} | own
    return {str(at): code for at, key in enumerate(used) if (code := own.get(key)) and code != "General"}
