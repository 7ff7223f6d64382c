"""The cells of an .xlsx workbook, with their formats.

Of the libraries, the fast ones drop the formats, and openpyxl takes several times as long as the matching.
"""

import datetime
import io
import math
import posixpath
import zipfile
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import fromstring

import polars as pl

from strclust.tables.text import SHEET_CELL
from strclust.tables.xlsx.number_formats import show_date, show_number
from strclust.tables.xlsx.sheet_xml import shared_strings, stored_cells, unescaped

Cell = tuple[str, float | None, str | None]  # what it shows, and the number and format behind that
_DAYS_FROM_1900_TO_1904 = 1462
_CELL = ("kind", "style", "value")


class Sheet(NamedTuple):
    title: str
    part: str
    visible: bool


class Workbook:
    """An open workbook."""

    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.unpacked_size = sum(part.file_size for part in self._zip.infolist())

    @cached_property
    def _main(self) -> str:
        return next(part for kind, part in self._links("").values() if kind == "officeDocument")

    @cached_property
    def sheets(self) -> list[Sheet]:
        links, sheets = self._links(self._main), []
        for sheet in fromstring(self._zip.read(self._main)).iterfind("{*}sheets/{*}sheet"):
            kind, part = links[next(value for key, value in sheet.items() if key.endswith("}id"))]
            if kind == "worksheet":
                sheets.append(Sheet(sheet.attrib["name"], part, sheet.get("state", "visible") == "visible"))
        return sheets

    def cells(self, sheet: Sheet, most_rows: int | None = None) -> pl.DataFrame:
        """Return each filled cell's `row` and `column`, from 1, and the fields of `SHEET_CELL`."""
        with self._zip.open(sheet.part) as part:
            stored = stored_cells(part, most_rows)
        # Each distinct number is formatted once.
        others = stored.filter(~pl.col("kind").is_in(["s", "inlineStr"])).select(_CELL).unique()
        shown = [self._cell(*cell) for cell in others.iter_rows()]
        others = others.hstack(pl.DataFrame(shown, SHEET_CELL.to_schema(), orient="row"))
        shared = stored.select(pl.when(kind="s").then("value").str.strip_chars().cast(pl.UInt32)).to_series()
        inline = pl.when(kind="inlineStr").then("value")
        cells = stored.join(others, on=_CELL, how="left", maintain_order="left")
        cells = cells.with_columns(shown=pl.coalesce("shown", inline, self._strings.gather(shared)))
        return cells.filter(pl.col("shown") != "").drop(_CELL)

    def _cell(self, kind: str, style: str, value: str) -> Cell:
        if kind == "b":
            return "TRUE" if value in ("1", "true") else "FALSE", None, None
        if kind == "d":
            return value.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00"), None, None
        if kind != "n" or not math.isfinite(number := float(value)):
            return unescaped(value), None, None
        code, is_date = self._formats.get(int(style), ("General", False))
        if is_date and 0 <= (days := number + self._days_ahead * (number >= 1)) < 2_958_466:
            # Excel counts a 29 February 1900.
            moment = datetime.datetime(1899, 12, 30) + datetime.timedelta(
                seconds=round((days + (days < 60)) * 86400)
            )
            return show_date(moment, code), days, code
        whole = int(value) if value.isdecimal() else number  # Keeps the digits that a float cannot.
        shown = show_number(whole, "General" if is_date else code)
        return (shown, number, code) if whole == number else (shown, None, None)

    @cached_property
    def _days_ahead(self) -> int:
        properties = fromstring(self._zip.read(self._main)).findall("{*}workbookPr")
        return _DAYS_FROM_1900_TO_1904 * any(found.get("date1904") in ("1", "true") for found in properties)

    @cached_property
    def _strings(self) -> pl.Series:
        parts = (self._zip.open(part) for part in self._parts("sharedStrings"))
        return pl.Series([text for part in parts for text in shared_strings(part)], dtype=pl.String)

    @cached_property
    def _formats(self) -> dict[int, tuple[str, bool]]:
        """Map each style to its number format, and whether that is a date's."""
        from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format

        codes = []
        for styles in (fromstring(self._zip.read(part)) for part in self._parts("styles")):
            own = styles.iterfind("{*}numFmts/{*}numFmt")
            # The built-in formats 27 to 36 and 50 to 58 are East Asian dates.
            known = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy-mm-dd") | BUILTIN_FORMATS
            known |= {int(found.attrib["numFmtId"]): found.attrib["formatCode"] for found in own}
            codes = [
                known.get(int(xf.get("numFmtId", 0)), "General") for xf in styles.iterfind("{*}cellXfs/{*}xf")
            ]
        return {
            at: (code, is_date_format(code) and not is_timedelta_format(code))
            for at, code in enumerate(codes)
        }

    def _parts(self, kind: str) -> list[str]:
        return [part for found, part in self._links(self._main).values() if found == kind]

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """Map the id of each link of a part to its kind and its target."""
        folder, name = posixpath.split(part)
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in fromstring(self._zip.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        }
