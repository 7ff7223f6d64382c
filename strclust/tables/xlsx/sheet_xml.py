"""The cells and strings of a workbook as its XML stores them, gathered into columns."""

import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

import numpy as np
import polars as pl

_NOT_IN_XML = r"\x00-\x08\x0b-\x1f\ufffe\uffff"
MAY_NEED_ESCAPES = rf"[{_NOT_IN_XML}]|_x"
_TO_ESCAPE = re.compile(rf"[{_NOT_IN_XML}]|_(?=x[0-9A-Fa-f]{{4}}[_{_NOT_IN_XML}])")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_PARSED_AT_ONCE = 1 << 12  # bytes of XML; with more elements alive, the garbage collector keeps running
_CELLS_AT_ONCE = 1 << 16  # that are held as Python objects
_STORED = ("reference", "kind", "style", "value")


def shared_strings(part: IO[bytes]) -> list[str]:
    """Return the texts that cells of the kind "s" give the number of."""
    return [_text(item, space) for items, space in _children(part, "*") for item in items]


def stored_cells(part: IO[bytes], most_rows: int | None) -> pl.DataFrame:
    """Return each cell's `row` and `column`, from 1, and its `kind`, `style` and `value`."""
    numbers, sizes, frames = [0], list[int](), []
    references, kinds, styles, values = stored = tuple(list[str | None]() for _ in _STORED)
    for batch, space in _children(part, "*/{*}sheetData"):
        rows = batch if most_rows is None else batch[: most_rows - len(sizes)]
        for row in rows:
            numbers.append(max(int(row.get("r") or 0), numbers[-1] + 1))
        sizes += map(len, rows)
        cells, value_tag = [cell for row in rows for cell in row], space + "v"
        references += [cell.get("r") for cell in cells]
        styles += [cell.get("s", "0") for cell in cells]
        for cell in cells:
            kind = cell.get("t", "n")
            value = kind != "inlineStr" and cell.findtext(value_tag)
            kinds.append(kind if value else "inlineStr")
            values.append(value or _unvalued(cell, space))
        if len(sizes) == most_rows:
            break
        if len(values) > _CELLS_AT_ONCE:
            frames.append(_drained(stored))
    found = pl.concat([*frames, _drained(stored)])
    found = found.with_columns(row=np.repeat(np.array(numbers[1:], np.int64), sizes))
    return found.with_columns(column=_columns(found)).drop("reference")


def _children(part: IO[bytes], path: str) -> Iterator[tuple[list[Element], str]]:
    """Yield in batches the children of the element at `path`, with its namespace, and forget them."""
    document = (builder := TreeBuilder()).start("document", {})
    parser, parent, more = XMLParser(target=builder), None, True
    while more:
        parser.feed(text := part.read(_PARSED_AT_ONCE))
        if not (more := bool(text)):
            parser.close()
        if (parent := document.find(path) if parent is None else parent) is not None:
            whole = slice(-1 if more else None)  # The last may be half read.
            yield parent[whole], parent.tag[: parent.tag.find("}") + 1]
            del parent[whole]


def _drained(stored: tuple[list[str | None], ...]) -> pl.DataFrame:
    frame = pl.DataFrame(dict(zip(_STORED, stored, strict=True)), dict.fromkeys(_STORED, pl.String))
    for values in stored:
        values.clear()
    return frame


def _columns(stored: pl.DataFrame) -> pl.Series:
    """Return each cell's column. One without a reference follows the cell before it."""
    letters = stored["reference"].str.strip_chars_end("0123456789")
    known = {name: _column_number(name) for name in letters.unique().drop_nulls()}
    columns = letters.replace_strict(known, default=None, return_dtype=pl.Int64)
    if not columns.has_nulls():
        return columns
    place = pl.int_range(1, pl.len() + 1)
    ahead = (pl.col("column") - place).forward_fill().fill_null(0)
    return stored.with_columns(column=columns).select((place + ahead).over("row")).to_series()


def _unvalued(cell: Element, space: str) -> str:
    """Return the text within a cell, or a formula that was never calculated."""
    if (inline := cell.find(space + "is")) is not None:
        return _text(inline, space)
    formula = cell.get("t") != "str" and cell.findtext(space + "f")
    return f"={formula}" if formula else ""


def _text(item: Element, space: str) -> str:
    """Return a string's text, which may be in several runs, without its phonetic guide."""
    if (text := item.findtext(space + "t")) is None:
        text = "".join(run.findtext(space + "t", "") for run in item.findall(space + "r"))
    return unescaped(text)


def escaped(text: str) -> str:
    """Spell out, as a workbook does, the characters that XML cannot hold.

    >>> escaped("a\\rb _x0041_")
    'a_x000D_b _x005F_x0041_'
    """
    return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    units = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters[-3:])))
