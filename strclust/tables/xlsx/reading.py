"""Read one sheet of an .xlsx workbook, as it is shown."""

import math
import zipfile
import zlib
from xml.etree.ElementTree import ParseError

import numpy as np
import polars as pl

from strclust.errors import StrclustError, suggest
from strclust.runtime import memory
from strclust.tables import body
from strclust.tables.header import SAMPLE_ROWS, Line, find_top
from strclust.tables.source import Reading, Source
from strclust.tables.table import Table
from strclust.tables.text import SHEET_CELL
from strclust.tables.xlsx.sheets import Sheet, Workbook

_MEMORY_A_BYTE = 4  # of unpacked XML
_MEMORY_A_CELL = 20  # an empty one too
_DAMAGE = (
    pl.exceptions.PolarsError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    LookupError,
    ValueError,
    EOFError,
    RuntimeError,
    StopIteration,
    OverflowError,
)


def read_workbook(data: bytes, name: str, reading: Reading) -> Table:
    """Read the sheet that the user names, or else the first that holds a table."""
    try:
        book = Workbook(data)
        memory.require(_MEMORY_A_BYTE * book.unpacked_size, f"Reading {name}", "Save the sheet as CSV.")
        sheet, notes = _choose(book, reading, name)
        cells = book.cells(sheet)
    except StrclustError:
        raise
    except _DAMAGE:
        raise StrclustError(
            f"{name} is damaged, or is an archive but no .xlsx workbook. Save the table as .xlsx or CSV."
        ) from None

    first_rows = cells["row"].unique().sort().head(SAMPLE_ROWS + (reading.header_line or 0))
    by_row = cells.filter(pl.col("row").is_in(first_rows.implode())).sort("row").partition_by("row")
    top = find_top([_line(row) for row in by_row], reading, f'Sheet "{sheet.title}" of {name}')
    source = Source(name, sheet=sheet.title, has_header=top.is_header, notes=notes + top.notes)
    return body.check_cells(body.to_table(_grid(cells, top.line.number, name), source))


def _line(row: pl.DataFrame) -> Line:
    shown = dict(row.select("column", "shown").iter_rows())
    return Line(row["row"][0], [shown.get(column + 1, "") for column in range(max(shown))])


def _grid(cells: pl.DataFrame, top: int, name: str) -> list[pl.Series]:
    """Return the columns from the first filled one on, without the rows above `top`."""
    cells = cells.filter(pl.col("row") >= top)
    rows, columns = cells["row"].to_numpy() - top, cells["column"].to_numpy()
    body.check_width(columns.max(), name)
    shape = (np.ptp(columns) + 1, rows.max() + 1)
    memory.require(
        _MEMORY_A_CELL * math.prod(shape), f"Reading {name}", "Delete the cells far from the table."
    )
    places = np.zeros(shape, np.uint32)
    places[columns - columns.min(), rows] = np.arange(1, len(cells) + 1)
    blank = pl.DataFrame([("", None, None)], SHEET_CELL.to_schema(), orient="row")
    known = pl.concat([blank, cells.select(blank.columns)], rechunk=True)
    return [
        column["shown"] if column["format"].is_null().all() else column.to_struct()
        for column in (known[own] for own in places)
    ]


def _choose(book: Workbook, reading: Reading, name: str) -> tuple[Sheet, tuple[str, ...]]:
    if reading.sheet is not None:
        known = {str(at): sheet for at, sheet in enumerate(book.sheets, 1)}
        known |= {sheet.title.lower(): sheet for sheet in book.sheets}
        if (wanted := str(reading.sheet)).lower() not in known:
            titles = [sheet.title for sheet in book.sheets]
            raise StrclustError(f'{name} has no sheet "{wanted}". {suggest(wanted, titles)}')
        return known[wanted.lower()], ()
    visible = [sheet for sheet in book.sheets if sheet.visible] or book.sheets
    tops = {sheet: book.cells(sheet, SAMPLE_ROWS)["shown"].to_list() for sheet in visible}
    headed = [sheet for sheet in visible if reading.likely_header in {cell.lower() for cell in tops[sheet]}]
    fullest = max(map(len, tops.values()))
    chosen = next(sheet for sheet in headed or visible if headed or 2 * len(tops[sheet]) >= fullest)
    others = ", ".join(f'"{sheet.title}"' for sheet in visible if tops[sheet] and sheet != chosen)
    return chosen, (f"Did not read the other sheets: {others}. Choose one with --sheet.",) if others else ()
