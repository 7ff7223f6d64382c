"""The sheets of a workbook, read by calamine, and the text of their cells."""

import datetime
import io
from collections.abc import Sequence
from functools import lru_cache
from itertools import batched, islice, repeat
from typing import Any

import polars as pl
from python_calamine import CalamineSheet, CellError, SheetTypeEnum, SheetVisibleEnum, load_workbook

from strclust.tables.text import SHEET_CELL, as_sheet_cells
from strclust.tables.workbooks.cell_formats import cell_formats
from strclust.tables.workbooks.number_formats import show_number

type Cell = tuple[str, float | None, str | None]  # the fields of a `SHEET_CELL`

_CELLS_AT_ONCE = 200_000  # that are held as Python objects
_DAY_ZERO = datetime.datetime(1899, 12, 30)
_DAY = datetime.timedelta(days=1)
_FIRST_YEAR = (datetime.datetime.min - _DAY_ZERO).days


class Workbook:
    """An open workbook, with the `titles` of its sheets and of the `visible` ones."""

    def __init__(self, data: bytes) -> None:
        self._data, self._book = data, load_workbook(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.titles = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        self._last: CalamineSheet | None = None

    def _sheet(self, title: str) -> CalamineSheet:
        if self._last is None or self._last.name != title:
            self._last = self._book.get_sheet_by_name(title, load_merged_cells=False)
        return self._last

    def glance(self, title: str, rows: int) -> list[str]:
        """Return the filled cells of a sheet's first rows, without their formats."""
        top = self._sheet(title).to_python(nrows=rows)
        return [str(value) for row in top for value in row if value != ""]

    def columns(self, title: str) -> list[pl.Series]:
        """Return a sheet's columns from cell A1 on: text, or `SHEET_CELL`s where there are numbers."""
        sheet, formats = self._sheet(title), cell_formats(self._data, title)
        unsaved = formats.drop_nulls("formula")
        corners = [corner for corner in (sheet.end, unsaved.select("row", "column").max().row(0)) if corner]
        height, width = (1 + max(-1 if at[axis] is None else at[axis] for at in corners) for axis in (0, 1))
        by_column = formats.partition_by("column", as_dict=True)
        parts: list[list[pl.Series]] = [[] for _ in range(width)]
        step = _CELLS_AT_ONCE // max(width, 1) + 1
        for number, rows in enumerate(batched(islice(_rows(sheet, width), height), step, strict=False)):
            start = number * step
            for column, values in enumerate(zip(*rows, strict=True)):
                own = by_column.get((column,), formats.clear())
                parts[column].append(
                    _cells(values, own.filter(pl.col("row").is_between(start, start + len(rows) - 1)), start)
                )
        return [_joined(column) for column in parts]

    def cells(self, title: str) -> pl.DataFrame:
        """Return each filled cell's `row` and `column`, from 1, and the text that is `shown`."""
        columns = (
            as_sheet_cells(cells)
            .struct.field("shown")
            .to_frame()
            .with_row_index("row", 1)
            .with_columns(column=at)
            for at, cells in enumerate(self.columns(title) or [pl.Series([""])], 1)
        )
        return pl.concat(columns).filter(pl.col("shown") != "")


def _rows(sheet: CalamineSheet, width: int) -> Any:
    """Yield rows of this width from cell A1 on, without end. calamine leaves out the columns at the left."""
    if sheet.start:
        left, right = [""] * sheet.start[1], [""] * (width - sheet.start[1] - sheet.width)
        yield from (left + row + right for row in sheet.iter_rows(preserve_errors=True))
    yield from repeat([""] * width)


def _cells(values: Sequence[Any], formats: pl.DataFrame, start: int) -> pl.Series:
    """Return a run of one column's values, from row `start` on, under their formats."""
    values, codes = list(values), list[str | None]([None]) * len(values)
    for row, _, code, formula, negative in formats.iter_rows():
        codes[at := row - start] = code
        if formula and values[at] == "":  # Some programs take any text that starts with = for a formula.
            values[at] = f"={formula}"
        elif negative and negative > _FIRST_YEAR and isinstance(values[at], datetime.time | datetime.date):
            values[at] = _DAY_ZERO + datetime.timedelta(days=negative)
    if CellError in (types := set(map(type, values))):
        values = [value.value if isinstance(value, CellError) else value for value in values]
    if types <= {str, CellError}:
        return pl.Series(values, dtype=pl.String)
    fields = zip(*map(_cell, values, codes, strict=True), strict=True)
    return pl.DataFrame(list(fields), SHEET_CELL.to_schema(), orient="col").to_struct()


def _joined(parts: Sequence[pl.Series]) -> pl.Series:
    has_numbers = any(part.dtype == SHEET_CELL for part in parts)
    return pl.concat(map(as_sheet_cells, parts) if has_numbers else parts)


@lru_cache(maxsize=1 << 16, typed=True)
def _cell(value: Any, code: str | None) -> Cell:
    """A date reads as in ISO 8601, since its format may hide the century or the year, or count by an era."""
    match value:
        case bool():
            return str(value).upper(), None, None
        case float() | int():
            return show_number(value, code or "General"), float(value), code or "General"
        case datetime.date():
            moment = (
                value
                if isinstance(value, datetime.datetime)
                else datetime.datetime.combine(value, datetime.time())
            )
            days = (moment - _DAY_ZERO) / _DAY
            shown = _to_the_second(moment).isoformat(" ").removesuffix(" 00:00:00")
            iso = "yyyy-mm-dd hh:mm:ss" if " " in shown else "yyyy-mm-dd"
            # Excel counts a 29 February 1900, and shows no earlier year.
            return (shown, days - (days < 61), code or iso) if days >= 2 else (shown, None, None)
        case datetime.time():
            moment = datetime.datetime.combine(_DAY_ZERO, value)
            return f"{_to_the_second(moment):%H:%M:%S}", (moment - _DAY_ZERO) / _DAY, code or "hh:mm:ss"
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
            shown = f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
            return shown, value / _DAY, code or "[h]:mm:ss"
    return value, None, None


def _to_the_second(moment: datetime.datetime) -> datetime.datetime:
    """Round off what storing a time as a fraction of a day has added or taken, within the day."""
    late = moment.microsecond >= 500_000 and moment.time() < datetime.time(23, 59, 59)
    return moment.replace(microsecond=0) + datetime.timedelta(seconds=late)
