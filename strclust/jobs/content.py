"""Know a row by its content. Users' files store these hashes, so their definition never changes."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.runtime.jit import kernel
from strclust.runtime.threads import each
from strclust.tables.table import plain_name

Hashes = NDArray[np.uint64]
Ints = NDArray[np.int64]

_BASIS, _PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)  # FNV-1a
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_SPACE, _ZERO, _NINE, _A, _Z = b" 09AZ"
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


class Content:
    """The hashes of a frame of text. Each column is hashed once, when it is first needed."""

    def __init__(self, text: pl.DataFrame) -> None:
        self._size = text.height
        self._columns: dict[str, Any] = {}
        for cells in text:
            self._columns.setdefault(plain_name(cells.name), cells)

    def __contains__(self, name: str) -> bool:
        return plain_name(name) in self._columns

    def cells(self, names: Iterable[str]) -> dict[str, Hashes]:
        """Return the cells' hashes of those named columns that exist, by plain name."""
        names = [name for name in dict.fromkeys(map(plain_name, names)) if name in self._columns]
        new = [name for name in names if isinstance(self._columns[name], pl.Series)]
        self._columns.update(zip(new, each(lambda name: cell_hashes(self._columns[name]), new), strict=True))
        return {name: self._columns[name] for name in names}

    def column(self, name: str) -> Hashes:
        return self.cells([name])[plain_name(name)]

    def rows(self, names: Iterable[str]) -> Hashes:
        """Return a hash of each row's named cells, whatever the order of the columns; 0 if all are blank.

        >>> Content(pl.DataFrame({"name": ["Ann", ""], "zip": ["02134", ""]})).rows(["zip", "name"]).tolist()
        [289079695191482789, 0]
        """
        total = np.zeros(self._size, np.uint64)
        for name, hashes in self.cells(names).items():
            salt = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) | 1
            mixed = hashes * np.uint64(salt)
            mixed ^= mixed >> np.uint64(32)
            mixed *= _SPREAD
            total += mixed
        return total


def spell(hashes: Hashes) -> pl.Series:
    """Return hashes as text that no spreadsheet takes for a number.

    >>> spell(np.array([255], np.uint64)).to_list()
    ['k00000000000000ff']
    """
    digits = np.frombuffer(hashes.astype(">u8").tobytes().hex().encode(), "S16")
    return "k" + pl.Series(digits, dtype=pl.Binary).cast(pl.String)


def unspell(keys: pl.Series) -> pl.Series:
    """Return the hashes that `spell` wrote, and null for any other text."""
    return keys.str.strip_prefix("k").str.to_integer(base=16, dtype=pl.UInt64, strict=False)
