"""Spell any script in ASCII, so that one byte-level pipeline serves them all."""

import html
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase

import numpy as np
import polars as pl
from anyascii import anyascii

from strclust.folding import fold_character

BATCH = 1 << 16  # cells that are read as one text, which is quicker than each alone
IDEOGRAPHS = range(0x3400, 0xA000)
_PUNCTUATION = {"，": ",", "،": ",", "、": ",", "．": ".", "＠": "@", "／": "/", "№": "#", "º": " ", "ª": " "}
_PUNCTUATION |= {"（": "(", "）": ")", "＆": "&", "＋": "+", "½": " 1/2", "\ufffd": "?"}
_PUNCTUATION |= dict.fromkeys("“”„«»", '"')
# UTF-8 that was read as Windows-1252, as é becomes Ã©: the first byte of a letter, and then a further one.
_FURTHER = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MISREAD = f"[Â-ÅÈÎ-Ñ×-Ù]{_FURTHER}|[à-í]{_FURTHER}{{2}}"
_AS_BYTES = {ord(bytes([byte]).decode("cp1252", "ignore") or chr(byte)): byte for byte in range(128, 160)}


def _reread(cell: str) -> str:
    try:
        return cell.translate(_AS_BYTES).encode("latin-1").decode()
    except UnicodeError:  # It only looked misread.
        return cell


@cache
def _spelling(character: str, spaced: bool) -> str:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    folded = fold_character(character)
    spelt = "".join(letter for letter in anyascii(folded).lower() if letter.isalnum() or letter == " ")
    if len(folded) == 1 and ord(folded) in IDEOGRAPHS:
        # Many ideographs share a sound: two more letters keep them apart, yet alike.
        spelt += ascii_lowercase[ord(folded) % 26] + ascii_lowercase[ord(folded) // 26 % 26]
        return f" {spelt} " if spaced else spelt
    return spelt


def _in_batches(cells: pl.Series) -> Iterator[str]:
    return (cells.slice(start, BATCH).str.join("").item() for start in range(0, len(cells), BATCH))


def is_plain(cells: pl.Series) -> bool:
    """Say whether all cells are ASCII, with nothing that may be an HTML escape."""
    return all(text.isascii() and "&" not in text for text in _in_batches(cells))


def to_ascii(cells: pl.Series, *, spaced: bool = False) -> pl.Series:
    """Return the cells in ASCII, free of HTML escapes. If `spaced`, each ideograph becomes a word.

    >>> to_ascii(pl.Series(["Jürgen Süß", "ПЁТР"])).to_list()
    ['Jurgen Suss', 'petr']
    """
    if is_plain(cells):
        return cells
    if cells.str.contains("&", literal=True).any():
        escaped = cells.filter(cells.str.contains(r"&#?\w+;")).unique()
        cells = cells.replace(escaped, [html.unescape(cell) for cell in escaped]) if len(escaped) else cells
    foreign = cells.filter(cells.str.len_bytes() != cells.str.len_chars())
    if foreign.is_empty():
        return cells
    if len(misread := foreign.filter(foreign.str.contains(_MISREAD)).unique()):
        mended = pl.Series(list(map(_reread, misread)))
        cells, foreign = cells.replace(misread, mended), pl.concat([foreign, mended])
    present = np.zeros(0x110000, np.bool_)
    for text in _in_batches(foreign):
        present[np.frombuffer(text.encode("utf-32-le"), "<u4")] = True
    characters = [chr(code) for code in np.flatnonzero(present) if code > 127]
    return cells.str.replace_many(characters, [_spelling(character, spaced) for character in characters])
