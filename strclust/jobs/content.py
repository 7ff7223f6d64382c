"""Know a row by its content. Users' files store these hashes, so their definition never changes."""

import hashlib
from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.inference.schema import Column
from strclust.runtime.jit import kernel
from strclust.runtime.threads import each, each_span
from strclust.tables.table import plain_name

Hashes = NDArray[np.uint64]
Ints = NDArray[np.int64]

_BASIS, _PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)  # FNV-1a
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_SPACE, _ZERO, _NINE, _A, _Z = b" 09AZ"
_PASSING = ("number", "date", "category")
_KEY_LENGTH = 17
_ROWS_AT_ONCE = 1 << 16  # bounds the copy of a column's bytes


@kernel
def _hash_cells(text: NDArray[np.uint8], lengths: NDArray[np.uint32], hashes: Hashes) -> None:
    end = 0
    for cell in range(len(lengths)):
        start, end = end, end + int(lengths[cell])
        value, filled, in_number = _BASIS, False, False
        for at in range(start, end):
            byte = text[at]
            if byte == _ZERO and not in_number and at + 1 < end and _ZERO <= text[at + 1] <= _NINE:
                continue
            in_number = _ZERO <= byte <= _NINE
            if byte > _SPACE:
                value = (value ^ np.uint64(byte + 32 * (_A <= byte <= _Z))) * _PRIME
                filled = True
        hashes[cell] = value if filled else np.uint64(0)


def cell_hashes(cells: pl.Series) -> Hashes:
    """Return a hash of each cell, 0 for a blank, that ignores spaces, ASCII case and leading zeros.

    >>> len(set(cell_hashes(pl.Series(["Box 00754", " box 754"]))))
    1
    """
    hashes = np.empty(len(cells), np.uint64)
    for start in range(0, len(cells), _ROWS_AT_ONCE):
        part = cells.slice(start, _ROWS_AT_ONCE)
        text = np.frombuffer(part.str.join("").cast(pl.Binary).item(), np.uint8)
        lengths = part.str.len_bytes().fill_null(0).to_numpy().astype(np.uint32)
        _hash_cells(text, lengths, hashes[start : start + _ROWS_AT_ONCE])
    return hashes


def row_hashes(text: pl.DataFrame, names: Iterable[str], rows: Ints | None = None) -> Hashes:
    """Return a hash of each row's cells in those named columns that exist; 0 if all are blank.

    The order of the columns does not count.

    >>> row_hashes(pl.DataFrame({"name": ["Ann", ""], "zip": ["02134", ""]}), ["zip", "name"]).tolist()
    [289079695191482789, 0]
    """
    columns = named_columns(text, names)
    hashes = np.zeros(len(text) if rows is None else len(rows), np.uint64)

    def add(start: int, stop: int) -> None:
        for name, cells in columns.items():
            mixed = cell_hashes(cells[start:stop])
            mixed *= np.uint64(int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) | 1)
            mixed ^= mixed >> np.uint64(32)
            hashes[start:stop] += mixed * _SPREAD

    if rows is not None:
        columns = dict(zip(columns, each(lambda c: c.rechunk().gather(rows), columns.values()), strict=True))
    each_span(add, len(hashes), _ROWS_AT_ONCE)
    return hashes


def exact_hashes(text: pl.DataFrame, names: Iterable[str]) -> Hashes:
    """Return a hash of the named cells just as they are. It is quick, but holds only within one run."""
    columns = pl.DataFrame(named_columns(text, names))
    return columns.hash_rows().to_numpy() if columns.width else np.zeros(len(text), np.uint64)


def key_columns(columns: Iterable[Column]) -> list[str]:
    """Return the columns by which a row is known next month: those compared, less amounts and statuses."""
    compared = [column for column in columns if column.field]
    lasting = [column for column in compared if column.kind not in _PASSING]
    return [column.name for column in lasting or compared]


def named_columns(text: pl.DataFrame, names: Iterable[str]) -> dict[str, pl.Series]:
    """Return those named columns that exist, by plain name."""
    known = {plain_name(cells.name): cells for cells in reversed(text.get_columns())}
    return {name: known[name] for name in map(plain_name, names) if name in known}


def spell(hashes: Hashes) -> pl.Series:
    """Return hashes as text that no spreadsheet takes for a number.

    >>> spell(np.array([255], np.uint64)).to_list()
    ['k00000000000000ff']
    """
    keys = "k" + hashes.astype(">u8").tobytes().hex("k", 8)
    return slices(pl.Series([keys]), np.arange(len(hashes)) * _KEY_LENGTH, np.full(len(hashes), _KEY_LENGTH))


def slices(text: pl.Series, starts: Ints, lengths: Ints) -> pl.Series:
    """Cut one text at these bytes."""
    pieces = pl.lit(text.cast(pl.Binary)).bin.slice(pl.lit(pl.Series(starts)), pl.lit(pl.Series(lengths)))
    return pl.select(pieces.cast(pl.String)).to_series()


def unspell(keys: pl.Series) -> pl.Series:
    """Return the hashes that `spell` wrote, and null for any other text."""
    return keys.str.strip_prefix("k").str.to_integer(base=16, dtype=pl.UInt64, strict=False)
