"""Find the table in a workbook."""

import zipfile
import zlib
from itertools import dropwhile
from xml.etree.ElementTree import ParseError

import polars as pl
from python_calamine import CalamineError, PasswordError

from strclust.errors import StrclustError, suggest
from strclust.tables import body
from strclust.tables.header import SAMPLE_ROWS, TopLine, find_top
from strclust.tables.source import Reading, Source
from strclust.tables.table import Table
from strclust.tables.text import as_text
from strclust.tables.workbooks.book import Workbook

_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    LookupError,
    ValueError,
    EOFError,
    OSError,
)


def read_workbook(data: bytes, name: str, reading: Reading) -> Table:
    """Read the sheet that the user names, or else the first that holds a table."""
    try:
        book = Workbook(data)
        title, notes = _choose(book, reading, name)
        grid = book.columns(title)
    except StrclustError:
        raise
    except PasswordError:
        raise StrclustError(f"{name} is a workbook with a password. Save a copy without one.") from None
    except _DAMAGE as error:
        raise StrclustError(
            f"{name} is a damaged workbook, has cells very far from its table, or is no workbook ({error}). "
            "Save the table as .xlsx or CSV."
        ) from None
    del book

    top = find_top(
        _top_lines(grid, SAMPLE_ROWS + (reading.header_line or 0)), reading, f'Sheet "{title}" of {name}'
    )
    grid = list(dropwhile(body.is_empty, (cells[top.line.number - 1 :] for cells in grid)))
    source = Source(name, sheet=title, has_header=top.is_header, notes=notes + top.notes)
    return body.check_cells(body.to_table(grid, source))


def _top_lines(grid: list[pl.Series], count: int) -> list[TopLine]:
    """Return the first `count` rows that are not empty."""
    if not grid:
        return []
    text = pl.DataFrame({str(at): as_text(cells) for at, cells in enumerate(grid)})
    filled = text.select(pl.any_horizontal(pl.all() != "")).to_series().arg_true().head(count)
    return [TopLine(row + 1, cells) for row, cells in zip(filled, text[filled].iter_rows(), strict=True)]


def _choose(book: Workbook, reading: Reading, name: str) -> tuple[str, tuple[str, ...]]:
    if reading.sheet is not None:
        known = {str(at): title for at, title in enumerate(book.titles, 1)}
        known |= {title.lower(): title for title in book.titles}
        if (wanted := str(reading.sheet)).lower() not in known:
            raise StrclustError(f'{name} has no sheet "{wanted}". {suggest(wanted, book.titles)}')
        return known[wanted.lower()], ()
    visible = book.visible or book.titles
    # Backwards, so that the likeliest sheet is the one still in memory.
    tops = {title: book.glance(title, SAMPLE_ROWS) for title in reversed(visible)}
    headed = [title for title in visible if reading.likely_header in {cell.lower() for cell in tops[title]}]
    fullest = max(map(len, tops.values()))
    chosen = next(title for title in headed or visible if headed or 2 * len(tops[title]) >= fullest)
    others = ", ".join(f'"{title}"' for title in visible if tops[title] and title != chosen)
    return chosen, (f"Did not read the other sheets: {others}. Choose one with --sheet.",) if others else ()
