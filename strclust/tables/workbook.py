"""Read one sheet of an .xlsx workbook, as it is shown."""

import zipfile
import zlib
from itertools import islice, zip_longest
from xml.etree.ElementTree import ParseError

import polars as pl

from strclust.errors import StrclustError, suggest
from strclust.runtime import memory
from strclust.tables import body
from strclust.tables.header import SAMPLE_ROWS, Line, find_top
from strclust.tables.sheets import EMPTY, Cell, Sheet, Workbook
from strclust.tables.source import Reading, Source
from strclust.tables.table import Table
from strclust.tables.text import SHEET_CELL

_MEMORY_A_BYTE = 4  # of unpacked XML
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    LookupError,
    ValueError,
    EOFError,
    RuntimeError,
    StopIteration,
)


def read_workbook(data: bytes, name: str, reading: Reading) -> Table:
    """Read the sheet that the user names, or else the first that holds a table."""
    try:
        book = Workbook(data)
        memory.require(_MEMORY_A_BYTE * book.unpacked_size, f"Reading {name}", "Save the sheet as CSV.")
        sheet, notes = _choose(book, reading, name)
        rows = list(book.rows(sheet))
    except StrclustError:
        raise
    except _DAMAGE:
        raise StrclustError(
            f"{name} is damaged, or is an archive but no .xlsx workbook. Save the table as .xlsx or CSV."
        ) from None

    lines = (Line(number, [cell[0] for cell in row]) for number, row in enumerate(rows, 1) if row)
    sample = list(islice(lines, SAMPLE_ROWS + (reading.header_line or 0)))
    top = find_top(sample, reading, f'Sheet "{sheet.title}" of {name}')
    rows = rows[top.line.number - 1 :]
    body.check_width(max(map(len, rows)), name)
    grid = [_column(cells) for cells in zip_longest(*rows, fillvalue=EMPTY)]
    margin = next(at for at, cells in enumerate(grid) if cells.dtype == SHEET_CELL or (cells != "").any())
    source = Source(name, sheet=sheet.title, has_header=top.is_header, notes=notes + top.notes)
    return body.check_cells(body.to_table(grid[margin:], source))


def _choose(book: Workbook, reading: Reading, name: str) -> tuple[Sheet, tuple[str, ...]]:
    if reading.sheet is not None:
        known = {str(at): sheet for at, sheet in enumerate(book.sheets, 1)}
        known |= {sheet.title.lower(): sheet for sheet in book.sheets}
        if (wanted := str(reading.sheet)).lower() not in known:
            titles = [sheet.title for sheet in book.sheets]
            raise StrclustError(f'{name} has no sheet "{wanted}". {suggest(wanted, titles)}')
        return known[wanted.lower()], ()
    visible = [sheet for sheet in book.sheets if sheet.visible] or book.sheets
    tops = {
        sheet: [c[0] for row in islice(book.rows(sheet), SAMPLE_ROWS) for c in row if c[0]]
        for sheet in visible
    }
    headed = [sheet for sheet in visible if reading.likely_header in {cell.lower() for cell in tops[sheet]}]
    fullest = max(map(len, tops.values()))
    chosen = next(sheet for sheet in headed or visible if headed or 2 * len(tops[sheet]) >= fullest)
    others = ", ".join(f'"{sheet.title}"' for sheet in visible if tops[sheet] and sheet != chosen)
    return chosen, (f"Did not read the other sheets: {others}. Choose one with --sheet.",) if others else ()


def _column(cells: tuple[Cell, ...]) -> pl.Series:
    shown, numbers, formats = ([cell[part] for cell in cells] for part in range(3))
    if not any(formats):
        return pl.Series(shown, dtype=pl.String)
    parts = {"shown": shown, "number": numbers, "format": formats}
    return pl.DataFrame(parts, schema=SHEET_CELL.to_schema()).to_struct()
