"""One pass over a column's bytes that cuts it into hashed tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase, digits
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes
from strclust.runtime.jit import kernel

Bytes = NDArray[np.uint8]

# What stands before a token, from least to most telling. As a byte's class, GLUED means "leave it out".
GLUED, SPACE, HASH_SIGN, COMMA = range(4)
LONGEST_TOKEN = 64
LONGEST_PLACEHOLDER = 32
BATCH = 1 << 16  # cells whose bytes are copied out at once
FEW_CELLS = 256  # for which a loop is quicker than the calls that start polars
_BASIS, _PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)  # FNV-1a
NO_GIST = _BASIS  # of a cell without letters or digits
_DOT, _SLASH, _ZERO, _NINE = b"./09"


@dataclass(frozen=True)
class Splitter:
    """How a kind of cell is cut. Letter case never counts."""

    kept: str = ascii_lowercase + digits
    breaks: str | None = None  # the characters that end a token; by default, all that are not kept
    cut_at_digits: bool = False  # 6B is 6 and B
    join_initials: bool = False  # S.A. is SA
    drop_zeros: bool = False  # 05602 is 5602
    keep_last: int = LONGEST_TOKEN

    @cached_property
    def classes(self) -> Bytes:
        """Return, for each byte, the byte that a token keeps of it, or else the gap that it makes."""
        table = np.full(256, SPACE if self.breaks is None else GLUED, np.uint8)
        if self.breaks is None:
            table[list(b",;\n")], table[ord("#")], table[list(b"'`")] = COMMA, HASH_SIGN, GLUED
        else:
            table[list((self.breaks + self.breaks.upper()).encode())] = SPACE
        table[list(self.kept.upper().encode())] = table[list(self.kept.encode())] = list(self.kept.encode())
        return table


class SplitCells(NamedTuple):
    """The tokens of cell c are numbers `offsets[c]` to `offsets[c + 1]`, and lie in `text` from `starts`."""

    offsets: NDArray[np.int64]
    hashes: Hashes
    gaps: Bytes
    starts: NDArray[np.int64]
    lengths: Bytes
    text: Bytes


@kernel
def _gists(raw: Bytes, ends: NDArray[np.int64], longest: int, gists: Hashes) -> None:
    for cell in range(len(gists)):
        gist = _BASIS
        if ends[cell + 1] - ends[cell] <= longest:
            for position in range(ends[cell], ends[cell + 1]):
                byte = raw[position] | 32
                if 97 <= byte <= 122 or _SLASH <= raw[position] <= _NINE:
                    gist = (gist ^ np.uint64(byte)) * _PRIME
        gists[cell] = gist


@kernel
def _cut(raw: Bytes, ends: Any, skipped: Any, classes: Bytes, rules: Any, written: int, out: Any) -> int:
    cut_at_digits, join_initials, drop_zeros, keep_last = rules
    offsets, hashes, gaps, starts, lengths, text = out
    count = offsets[0]
    for cell in range(len(ends) - 1):
        position, end, gap = ends[cell], ends[cell] if skipped[cell] else ends[cell + 1], SPACE
        while position < end:
            byte = classes[raw[position]]
            if byte <= COMMA:
                gap = max(gap, byte)
                position += 1
                continue
            start, numeric, letters = written, byte <= _NINE, 0
            while position < end:
                byte = classes[raw[position]]
                if byte > COMMA:
                    if cut_at_digits and numeric != (byte <= _NINE):
                        break
                    text[written] = byte
                    written += 1
                    letters += 1
                elif byte != GLUED:
                    if not (join_initials and letters == 1 and not numeric and raw[position] == _DOT):
                        break
                    if position + 1 == end or classes[raw[position + 1]] <= _NINE:
                        break
                    if position + 2 < end and classes[raw[position + 2]] > COMMA:
                        break
                    letters = 0
                position += 1
            while drop_zeros and start < written - 1 and text[start] == _ZERO:
                start += 1
            start = max(start, written - keep_last)
            value = _BASIS
            for at in range(start, written):
                value = (value ^ np.uint64(text[at])) * _PRIME
            hashes[count], gaps[count], starts[count], lengths[count] = value, gap, start, written - start
            count += 1
            gap = GLUED
        offsets[cell + 1] = count
    return written


def as_bytes(cells: pl.Series) -> tuple[Bytes, NDArray[np.int64]]:
    """Return the cells' bytes, and where each cell starts and ends among them."""
    ends = np.zeros(len(cells) + 1, np.int64)
    if len(cells) <= FEW_CELLS:
        encoded = [(cell or "").encode() for cell in cells.to_list()]
        ends[1:] = np.cumsum([len(cell) for cell in encoded])
        return np.frombuffer(b"".join(encoded), np.uint8), ends
    np.cumsum(cells.str.len_bytes().fill_null(0).to_numpy(), dtype=np.int64, out=ends[1:])
    return np.frombuffer(cells.str.join("").cast(pl.Binary).item(), np.uint8), ends


def _size(cells: pl.Series) -> int:
    if len(cells) <= FEW_CELLS:
        return sum(len(cell.encode()) for cell in cells.to_list() if cell)
    return int(cells.str.len_bytes().cast(pl.Int64).sum())


def gists(cells: pl.Series) -> Hashes:
    """Return a hash of each cell that ignores its case, spaces and punctuation."""
    found = np.empty(len(cells), np.uint64)
    _gists(*as_bytes(cells), np.iinfo(np.int64).max, found)
    return found


def is_listed(found: Hashes, placeholders: Hashes) -> NDArray[np.bool_]:
    """Say which gists are among a few `placeholders`. `NO_GIST` never is."""
    sieve, shift = np.zeros(1 << 16, np.bool_), np.uint64(48)
    sieve[placeholders >> shift] = True
    listed = sieve[(found >> shift).view(np.int64)]
    listed &= found != NO_GIST
    if listed.any():
        listed[listed] = np.isin(found[listed], placeholders)
    return listed


def split(
    columns: Sequence[tuple[pl.Series, Hashes, Splitter]], after: SplitCells | None = None
) -> SplitCells:
    """Cut columns of ASCII cells into tokens. Each comes with the gists of the cells that count as blank.

    They come `after` any cells that were cut before.

    >>> cells, blank = pl.Series(["Flat 6B", None, "N/A", "x"]), gists(pl.Series(["n/a"]))
    >>> split([(cells, blank, Splitter(cut_at_digits=True))]).offsets.tolist()
    [0, 3, 3, 3, 4]
    """
    # Room for the worst case costs nothing, since pages that are never written are never mapped.
    done, written = (len(after.offsets) - 1, len(after.text)) if after else (0, 0)
    room = written + sum(_size(cells) for cells, _, _ in columns)
    offsets = np.zeros(done + sum(len(cells) for cells, _, _ in columns) + 1, np.int64)
    hashes, starts = np.empty(room, np.uint64), np.empty(room, np.int64)
    gaps, lengths, text = (np.empty(room, np.uint8) for _ in range(3))
    if after:
        offsets[: done + 1], text[:written], count = after.offsets, after.text, len(after.hashes)
        hashes[:count], gaps[:count] = after.hashes, after.gaps
        starts[:count], lengths[:count] = after.starts, after.lengths
    for cells, placeholders, splitter in columns:
        rules = (splitter.cut_at_digits, splitter.join_initials, splitter.drop_zeros, splitter.keep_last)
        for start in range(0, len(cells), BATCH):
            raw, ends = as_bytes(cells.slice(start, BATCH))
            _gists(raw, ends, LONGEST_PLACEHOLDER, found := np.empty(len(ends) - 1, np.uint64))
            skipped = is_listed(found, placeholders)
            out = (offsets[done:], hashes, gaps, starts, lengths, text)
            written = _cut(raw, ends, skipped, splitter.classes, rules, written, out)
            done += len(skipped)
    count = offsets[-1]
    return SplitCells(offsets, hashes[:count], gaps[:count], starts[:count], lengths[:count], text[:written])
