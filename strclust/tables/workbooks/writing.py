"""Write an .xlsx workbook in which text stays text.

XlsxWriter makes the workbook and polars spells its rows: cell by cell, they outlast the rest of a job.
"""

import datetime
import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import BinaryIO

import polars as pl
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from strclust.errors import StrclustError
from strclust.runtime.threads import each_into
from strclust.tables.table import Column, Table
from strclust.tables.text import SHEET_CELL, as_text

MAX_CHARACTERS = 32_767  # Excel's limit
_LONGEST_TITLE = 31
_NOT_IN_XML = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
_TO_ESCAPE = re.compile(rf"[{_NOT_IN_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_IN_XML}])")
_EXACT_DIGITS = 10**15
_WIDEST = 45  # characters
_CELLS_AT_ONCE = 200_000
_PACKING = 2  # of 9: the size of the file against time
_SHEET_PART = "xl/worksheets/sheet1.xml"
_TEXT, _HEADER = "<text>", "<header>"  # in place of a number's format
_TEXT_STYLES = {_TEXT: {"num_format": "@"}, _HEADER: {"num_format": "@", "bold": True, "bottom": 1}}
_TAGS = {True: (' t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"), False: ("><v>", "</v></c>")}


def write_workbook(table: Table, file: BinaryIO) -> None:
    """Write `table` as one sheet."""
    _check_fit(table)
    headers = [pl.DataFrame({"value": [str(column.header)], "format": _HEADER}) for column in table.columns]
    columns = [
        pl.concat([header, _cells(column)]) for header, column in zip(headers, table.columns, strict=True)
    ]
    formats = sorted({code for column in columns for code in column["format"].unique()})
    shell = _empty_workbook(table, formats)
    before, samples, after = re.split(rb"</?sheetData>", shell.read(_SHEET_PART))
    styles = dict(zip(formats, re.findall(r'<c r="A\d+"( s="\d+"|)', samples.decode()), strict=True))
    extent = f'<dimension ref="A1:{xl_col_to_name(len(columns) - 1)}{len(table) + 1}"'
    before = re.sub(rb'<dimension ref="[^"]*"', extent.encode(), before)

    step, packed = max(_CELLS_AT_ONCE // len(columns), 1), io.BytesIO()
    most_bytes = sum(6 * column["value"].estimated_size() + 100 * len(column) for column in columns)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=_PACKING) as book:
        for part in shell.infolist():
            if part.filename != _SHEET_PART:
                book.writestr(part, shell.read(part))
        with book.open(_SHEET_PART, "w", force_zip64=most_bytes > zipfile.ZIP64_LIMIT) as sheet:
            sheet.write(before + b"<sheetData>")
            starts = range(0, len(table) + 1, step)
            each_into(sheet.write, lambda at: _rows([c.slice(at, step) for c in columns], at, styles), starts)
            sheet.write(b"</sheetData>" + after)
    file.write(packed.getbuffer())


def _empty_workbook(table: Table, formats: Sequence[str]) -> zipfile.ZipFile:
    """Return the workbook without its cells, but with one sample of each format."""
    with xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # The same result, the same bytes.
        title = re.sub(r"[\[\]:*?/\\]", " ", table.source.sheet or "")[:_LONGEST_TITLE].strip("' ")
        sheet = book.add_worksheet(title or "Sheet1")
        for at, (column, text) in enumerate(zip(table.columns, table.text, strict=True)):
            longest = max(map(len, [f"{column.header}  ", *text.head(1000)]))
            sheet.set_column(at, at, min(longest + 2, _WIDEST))
        for row, code in enumerate(formats):
            sheet.write_number(row, 0, 0, book.add_format(_TEXT_STYLES.get(code, {"num_format": code})))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    return zipfile.ZipFile(packed)


def _cells(column: Column) -> pl.DataFrame:
    """Return each cell's `value` and `format`: a number's own, or that of text."""
    cells, shown = column.cells, as_text(column.cells)
    if cells.dtype == SHEET_CELL:
        numbers, code = cells.struct.field("number"), pl.lit(cells.struct.field("format"))
        is_number = numbers.is_finite()
    elif cells.dtype.is_integer() or cells.dtype.is_float():
        numbers, code = cells, pl.lit("0" if cells.dtype.is_integer() else "General")
        is_number = cells.cast(pl.Float64).abs() < _EXACT_DIGITS
    else:
        return shown.to_frame("value").with_columns(format=pl.lit(_TEXT))
    when = pl.when(is_number)
    return pl.select(
        value=when.then(as_text(numbers)).otherwise(shown), format=when.then(code).otherwise(pl.lit(_TEXT))
    )


def _rows(columns: Sequence[pl.DataFrame], above: int, styles: Mapping[str, str]) -> bytes:
    """Return the XML of a run of rows that has so many `above` it."""
    numbers = pl.int_range(above + 1, above + 1 + len(columns[0]), eager=True).cast(pl.String)
    pieces = [pl.lit('<row r="'), pl.lit(numbers), pl.lit('">')]
    for at, column in enumerate(columns):
        value, code = column.get_columns()
        if len(odd := value.filter(value.str.contains(rf"[{_NOT_IN_XML}]|_x")).unique()):
            value = value.replace(odd, [escaped(text) for text in odd])
        value = value.str.replace_many(["&", "<", ">"], ["&amp;", "&lt;", "&gt;"])
        opening = {code: f'"{styles[code]}' + _TAGS[code in _TEXT_STYLES][0] for code in code.unique()}
        closing = {code: _TAGS[code in _TEXT_STYLES][1] for code in opening}
        cell = (
            pl.lit(f'<c r="{xl_col_to_name(at)}'),
            numbers,
            code.replace(opening),
            value,
            code.replace(closing),
        )
        pieces += [pl.when(value != "").then(piece) for piece in cell]
    rows = pl.select(pl.concat_str([*pieces, pl.lit("</row>")], ignore_nulls=True).str.join().cast(pl.Binary))
    return bytes(rows.item())


def escaped(text: str) -> str:
    """Spell out, as a workbook does, the characters that XML cannot hold.

    >>> escaped("a\\rb _x0041_")
    'a_x000D_b _x005F_x0041_'
    """
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _check_fit(table: Table) -> None:
    advice = "Write a .csv or .parquet file instead."
    for cells in table.text:
        if len(rows := (cells.str.len_chars() > MAX_CHARACTERS).arg_true()):
            raise StrclustError(
                f"A cell of a sheet holds {MAX_CHARACTERS:,} characters, and row {rows[0] + 1} of "
                f'"{cells.name}" has more. {advice}'
            )
