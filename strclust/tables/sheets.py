"""The cells of an .xlsx workbook, with their formats.

Of the libraries, the fast ones drop the formats, and openpyxl takes several times as long as the matching.
"""

import datetime
import io
import math
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse

from strclust.tables.number_formats import show_date, show_number

Cell = tuple[str, float | None, str | None]  # what it shows, and the number and format behind that
EMPTY: Cell = ("", None, None)
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_DAYS_FROM_1900_TO_1904 = 1462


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

    def rows(self, sheet: Sheet) -> Iterator[list[Cell]]:
        """Yield every row from the first, up to its last filled cell."""
        strings, count = self._strings, 0
        for row, space in self._elements(sheet.part, "row"):
            for _ in range(count + 1, count := int(row.get("r") or count + 1)):
                yield []
            cells, place, value_tag = list[Cell](), -1, space + "v"
            for cell in row:
                reference, value = cell.get("r"), cell.findtext(value_tag)
                place = _column_number(reference.rstrip("0123456789")) if reference else place + 1
                found = (
                    strings[int(value)] if value and cell.get("t") == "s" else self._cell(cell, value, space)
                )
                if found[0]:
                    if place > len(cells):
                        cells += [EMPTY] * (place - len(cells))
                    cells.append(found)
            yield cells

    def _cell(self, cell: Element, value: str | None, space: str) -> Cell:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(_text(inline, space) for inline in cell.findall(space + "is")), None, None
        if not value:  # A formula that was never calculated stays as its text.
            formula = kind != "str" and cell.findtext(space + "f")
            return (f"={formula}", None, None) if formula else EMPTY
        if kind == "b":
            return "TRUE" if value in ("1", "true") else "FALSE", None, None
        if kind == "d":
            return value.replace("T", " ").removesuffix("Z").removesuffix(" 00:00:00"), None, None
        if kind != "n" or not math.isfinite(number := float(value)):
            return _unescaped(value), None, None
        code, is_date = self._formats.get(int(cell.get("s", 0)), ("General", False))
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
    def _strings(self) -> list[Cell]:
        items = (item for part in self._parts("sharedStrings") for item in self._elements(part, "si"))
        return [(_text(*item), None, None) for item in items]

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

    def _elements(self, part: str, name: str) -> Iterator[tuple[Element, str]]:
        """Yield a part's elements of one name, with their namespace, and forget each in turn."""
        ending = "}" + name
        with self._zip.open(part) as file:
            for _, element in iterparse(file):
                if element.tag.endswith(ending):
                    yield element, element.tag.removesuffix(name)
                    element.clear()


def _text(item: Element, space: str) -> str:
    """Return a string's text, which may be in several runs, without its phonetic guide."""
    if (text := item.findtext(space + "t")) is None:
        text = "".join(run.findtext(space + "t", "") for run in item.findall(space + "r"))
    return _unescaped(text)


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters[-3:]))) - 1
