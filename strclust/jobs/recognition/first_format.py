"""The hashes by which format 1, up to release 0.3.1, named a row. They are only ever read."""

import hashlib
from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.jobs.content import Hashes
from strclust.runtime.jit import kernel
from strclust.tables.table import plain_name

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


def cell_terms(name: str, cells: pl.Series) -> Hashes:
    """Return what each cell of a column with this plain name adds to its row's hash: 0 for a blank."""
    terms = np.empty(len(cells), np.uint64)
    for start in range(0, len(cells), _ROWS_AT_ONCE):
        part = cells.slice(start, _ROWS_AT_ONCE)
        text = np.frombuffer(part.str.join("").cast(pl.Binary).item(), np.uint8)
        lengths = part.str.len_bytes().fill_null(0).to_numpy().astype(np.uint32)
        _hash_cells(text, lengths, terms[start : start + _ROWS_AT_ONCE])
    terms *= np.uint64(int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) | 1)
    return (terms ^ terms >> np.uint64(32)) * _SPREAD


def row_hashes(text: pl.DataFrame, names: Iterable[str]) -> Hashes:
    """Return the hash of each row's cells in those named columns that exist.

    >>> row_hashes(pl.DataFrame({"name": ["Ann", ""], "zip": ["02134", ""]}), ["zip", "name"]).tolist()
    [289079695191482789, 0]
    """
    hashes = np.zeros(len(text), np.uint64)
    known = {plain_name(cells.name): cells for cells in reversed(text.get_columns())}
    for name in known.keys() & map(plain_name, names):
        hashes += cell_terms(name, known[name])
    return hashes


def parse_hashes(keys: pl.Series) -> pl.Series:
    """Return the hashes that are spelled as `k0123456789abcdef`, and null for any other text."""
    return keys.str.strip_prefix("k").str.to_integer(base=16, dtype=pl.UInt64, strict=False)
