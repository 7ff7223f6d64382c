"""A review file as a workbook.

Libraries that load and save a workbook drop what they do not model, such as text boxes and the results of
formulas. So we change only our cells in a sheet's XML, and copy every other part of the file as it is.
"""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from xml.dom.minidom import Document, Element, parse

import xlsxwriter
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_rowcol_to_cell

from strclust.errors import StrclustError
from strclust.jobs.review.sheet import FIRST_COLUMNS, OUR_COLUMNS, Sheet
from strclust.tables.workbooks.book import Workbook
from strclust.tables.workbooks.package import Package
from strclust.tables.workbooks.writing import escaped
from strclust.tables.writing import SHEET_ROWS

_WIDEST = 36  # characters
_STYLES = "xl/styles.xml"
_AS_TEXT = "49"  # the built-in number format under which an edited cell never becomes a formula


@dataclass(frozen=True)
class WorkbookFile:
    data: bytes

    @classmethod
    def start(cls, sheet: Sheet, folded: Collection[str]) -> WorkbookFile:
        """Return a workbook that is laid out for a new sheet, with its `folded` columns hidden."""
        with xlsxwriter.Workbook(packed := io.BytesIO(), {"in_memory": True}) as book:
            page = book.add_worksheet(sheet.title)
            bold, yellow = book.add_format({"bold": True}), book.add_format({"bg_color": "#FFF2CC"})
            for name, at in sheet.columns.items():
                longest = max([len(name) + 2, *(len(line[name]) for line in sheet.lines())])
                page.write_blank(0, at, None, bold)
                page.set_column(
                    at,
                    at,
                    min(longest + 2, _WIDEST),
                    None,
                    {"level": 1, "hidden": True} if name in folded else {},
                )
                if name not in OUR_COLUMNS and sheet.columns.get(re.sub("^left_", "right_", name)) == at + 1:
                    left, right = (f"TRIM(${xl_col_to_name(column)}2)" for column in (at, at + 1))
                    differ = f'=AND({left}<>"",{right}<>"",{left}<>{right})'
                    page.conditional_format(
                        1, at, SHEET_ROWS, at + 1, {"type": "formula", "criteria": differ, "format": yellow}
                    )
            same = sheet.columns["same"]
            page.data_validation(
                1, same, 1, same, {"validate": "list", "source": ["yes", "no", "unsure"], "show_error": False}
            )
            page.freeze_panes(1, FIRST_COLUMNS.index("same") + 1)
        return cls(packed.getvalue())

    def grids(self) -> dict[str | None, list[list[str]]]:
        book, grids = Workbook(self.data), dict[str | None, list[list[str]]]()
        for title in book.titles:
            cells = book.cells(title)
            if (cells["shown"].str.strip_chars().str.to_lowercase() == "same").any():
                grid = grids[title] = [[] for _ in range(max(cells["row"]))]
                for row, column, shown in cells.sort("column").select("row", "column", "shown").iter_rows():
                    grid[row - 1] += [*[""] * (column - 1 - len(grid[row - 1])), shown]
        return grids

    def edited(self, sheets: list[Sheet]) -> bytes:
        package = Package(self.data)
        parts = {_STYLES: parse(package.open(_STYLES))} if _STYLES in package else {}
        style = _text_style(parts[_STYLES]) if parts else "0"
        for sheet in sheets:
            part = package.sheets[str(sheet.title)]
            _edit(parts.setdefault(part, parse(package.open(part))), sheet, style)
        changed = {
            package.stored_name(part): xml.toxml("utf-8", standalone=True) for part, xml in parts.items()
        }
        with (
            zipfile.ZipFile(io.BytesIO(self.data)) as old,
            zipfile.ZipFile(packed := io.BytesIO(), "w") as new,
        ):
            for entry in old.infolist():
                new.writestr(entry, changed.get(entry.filename) or old.read(entry))
        return packed.getvalue()


def _edit(xml: Document, sheet: Sheet, style: str) -> None:
    (table,) = xml.getElementsByTagNameNS("*", "sheetData")
    rows, cells = _by_place(table, "row"), dict[int, dict[int, Element]]()
    for (row, column), text in sorted(sheet.edits.items()):
        if row not in cells:
            cells[row] = _by_place(_at(table, "row", rows, row, str(row + 1)), "c", row)
            if rows[row].hasAttribute("spans"):  # a hint that new cells would make wrong
                rows[row].removeAttribute("spans")
        cell = _at(rows[row], "c", cells[row], column, xl_rowcol_to_cell(row, column))
        if not any(_children(cell, "f")):
            _put(cell, text, style)
        elif column == sheet.columns["same"]:
            raise StrclustError(
                f'A formula gives the mark in cell {cell.getAttribute("r")} of sheet "{sheet.title}". '
                "Change it there."
            )
    last, width = max(row for row, _ in sheet.edits) + 1, max(sheet.columns.values())
    for dimension in xml.getElementsByTagNameNS("*", "dimension"):
        widest = max(width, xl_cell_to_rowcol(dimension.getAttribute("ref").rpartition(":")[2])[1])
        dimension.setAttribute("ref", f"A1:{xl_rowcol_to_cell(max(rows), widest)}")
    letter = xl_col_to_name(sheet.columns["same"])
    for menu in reversed(xml.getElementsByTagNameNS("*", "dataValidation")):
        if span := re.fullmatch(rf"{letter}(\d+)(?::{letter}(\d+))?", menu.getAttribute("sqref")):
            menu.setAttribute("sqref", f"{letter}{span[1]}:{letter}{max(last, int(span[2] or span[1]))}")
            break


def _by_place(parent: Element, tag: str, row: int | None = None) -> dict[int, Element]:
    """Return a sheet's rows, or the cells of a `row`. One that does not say where it is follows the last."""
    found, place = {}, -1
    for child in _children(parent, tag):
        if name := child.getAttribute("r"):
            place = int(name) - 1 if row is None else xl_cell_to_rowcol(name)[1]
        else:
            place += 1
            child.setAttribute("r", str(place + 1) if row is None else xl_rowcol_to_cell(row, place))
        found[place] = child
    return found


def _at(parent: Element, tag: str, children: dict[int, Element], place: int, name: str) -> Element:
    if place not in children:
        follower = children.get(min((other for other in children if other > place), default=-1))
        children[place] = _add(parent, tag, follower, r=name)
    return children[place]


def _put(cell: Element, text: str, style: str) -> None:
    for child in list(cell.childNodes):
        cell.removeChild(child)
    cell.setAttribute("s", cell.getAttribute("s") or style)
    cell.setAttribute("t", "inlineStr" if text else "n")
    if text and cell.ownerDocument:
        holder = _add(_add(cell, "is"), "t", None, **{"xml:space": "preserve"})
        holder.appendChild(cell.ownerDocument.createTextNode(escaped(text)))


def _text_style(styles: Document) -> str:
    """Return the number of the plain style for text, which is added if the workbook has none."""
    wanted = {"numFmtId": _AS_TEXT, "fontId": "0", "fillId": "0", "borderId": "0"}
    for formats in styles.getElementsByTagNameNS("*", "cellXfs"):
        known = list(_children(formats, "xf"))
        for number, style in enumerate(known):
            if all(style.getAttribute(name) == value for name, value in wanted.items()):
                return str(number)
        _add(formats, "xf", None, **wanted, xfId="0", applyNumberFormat="1")
        formats.setAttribute("count", str(len(known) + 1))
        return str(len(known))
    return "0"


def _children(parent: Element, tag: str) -> Iterator[Element]:
    return (child for child in parent.childNodes if isinstance(child, Element) and child.localName == tag)


def _add(parent: Element, tag: str, before: Element | None = None, **attributes: str) -> Element:
    assert parent.ownerDocument
    child = parent.ownerDocument.createElementNS(
        parent.namespaceURI, f"{parent.prefix}:{tag}" if parent.prefix else tag
    )
    for name, value in attributes.items():
        child.setAttribute(name, value)
    parent.insertBefore(child, before)
    return child
