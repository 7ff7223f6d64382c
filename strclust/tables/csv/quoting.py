"""Bring the quotes and line ends of delimited text to the strict form that polars reads faithfully."""

import re

import numpy as np

from strclust.tables.source import PlaceError

QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'
_STEP = 1 << 20  # bytes scanned at a time: stays in the processor's cache


def regularise(data: bytes, delimiter: str, name: str) -> bytes:
    """Return `data` with the same cells and lines, quoted as RFC 4180 has it.

    A quote inside a cell is text, and spaces around a quoted cell are padding.

    >>> regularise(b'5" disk, "Lee, Ann"\\r', ",", "list.csv")
    b'"5"" disk","Lee, Ann"\\n'
    """
    if _is_strict(data, ord(delimiter)):
        return data
    if delimiter != " " and _is_strict(closed_up := _closed_up(data, ord(delimiter)), ord(delimiter)):
        return closed_up
    mark = re.escape(delimiter.encode())
    end = rb"(?=[%b\r\n]|\Z)" % mark
    space = rb"" if delimiter == " " else rb" *+"
    strict_run = re.compile(rb'(?:(?:%b|[^"%b\r\n]*+)(?:%b|\r?\n|\Z))*+' % (QUOTED, mark, mark))
    padded = re.compile(rb"%b(%b)%b%b" % (space, QUOTED, space, end))
    literal = re.compile(rb'(?:(?! *")| *"[^"%b\r\n]*+")[^%b\r\n]*+' % (mark, mark))
    pieces, at = [], 0
    while True:
        run = strict_run.match(data, at)
        assert run
        pieces.append(run[0])
        if (at := run.end()) == len(data):
            return b"".join(pieces)
        if cell := padded.match(data, at):
            pieces.append(cell[1])
        elif cell := literal.match(data, at):
            pieces.append(b'"%b"' % cell[0].replace(b'"', b'""') if b'"' in cell[0] else cell[0])
        else:
            raise PlaceError(
                "Line",
                line_at(data, at),
                f"of {name} opens a quote that is not closed at the end of a cell. "
                'Close it, or write a quote that is part of the text twice, inside quotes: "5"" disk".',
            )
        at = cell.end()
        ending = b"\r\n" if data.startswith(b"\r\n", at) else data[at : at + 1]
        pieces.append(b"\n" if ending == b"\r" else ending)
        at += len(ending)


def line_at(data: bytes, offset: int) -> int:
    """Return the line, from 1, that holds the byte at `offset`."""
    return data.count(b"\n", 0, offset) + data.count(b"\r", 0, offset) - data.count(b"\r\n", 0, offset) + 1


def _closed_up(data: bytes, delimiter: int) -> bytes:
    """Drop each space between a delimiter and an opening quote. Some programs write one before every cell."""
    text = np.frombuffer(data, np.uint8)
    opening = np.flatnonzero(text == ord('"'))[::2]
    spaces = opening[opening > 1] - 1
    return np.delete(text, spaces[(text[spaces] == ord(" ")) & (text[spaces - 1] == delimiter)]).tobytes()


def _is_strict(data: bytes, delimiter: int) -> bool:
    """Say whether every quote opens or closes a cell, or doubles another, and no CR stands alone."""
    has_quotes, has_returns = b'"' in data, b"\r" in data
    text, last = np.frombuffer(data, np.uint8), len(data) - 1
    borders = np.zeros(256, bool)
    borders[[delimiter, *b'"\r\n']] = True
    seen = 0
    for start in range(0, len(data) if has_quotes or has_returns else 0, _STEP):
        chunk = text[start : start + _STEP]
        if has_returns:
            returns = np.flatnonzero(chunk == ord("\r")) + start
            if (text[np.minimum(returns + 1, last)] != ord("\n")).any():
                return False
        quotes = np.flatnonzero(chunk == ord('"')) + start
        before = text[np.maximum(quotes[seen % 2 :: 2] - 1, 0)]
        after = text[np.minimum(quotes[1 - seen % 2 :: 2] + 1, last)]
        if not (borders[before].all() and borders[after].all()):
            return False
        seen += len(quotes)
    return seen % 2 == 0
