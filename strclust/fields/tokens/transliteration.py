"""Spell any script in ASCII, so that one byte-level pipeline serves them all."""

import html
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import product
from string import ascii_lowercase

import numpy as np
import polars as pl
from anyascii import anyascii

from strclust.fields.tokens.rewriting import replaced, rewritten
from strclust.fields.tokens.splitting import FEW_CELLS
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


_IN_PAIRS = r"[\p{Greek}\p{Hiragana}\p{Katakana}]"
_GREEK_PAIRS = (
    (r"(?i)ο[υύ]", "ou"),
    (r"(?i)([αε])[υύ]([θκξπστφχψ]|\b)", "${1}f${2}"),
    (r"(?i)([αε])[υύ]", "${1}v"),
    (r"(?i)\bμπ|μπ\b", "b"),
    (r"(?i)\bντ|ντ\b", "d"),
    (r"(?i)\bγκ|γκ\b", "g"),
    (r"(?i)γγ", "ng"),
)


@cache
def _kana_pairs() -> dict[str, str]:
    """Return Hepburn's spelling of each kana with a small one after it: シャ is sha, not shiya."""
    pairs = {}
    for first, small in product("キギシジチヂニヒビピミリウクツテデトドフヴ", "ァィゥェォャュョ"):
        onset, vowel = anyascii(first)[:-1] or "w", anyascii(small)
        pairs[first + small] = onset + (vowel[-1] if onset in ("sh", "ch", "j") else vowel)
    hiragana = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ"))}
    return pairs | {pair.translate(hiragana): spelt for pair, spelt in pairs.items()}


def _paired_letters(cells: pl.Series) -> pl.Series:
    """Spell the letters of Greek and kana that are read two at a time."""
    cells = cells.str.normalize("NFKC").str.replace_many(_kana_pairs())
    # The small tsu only doubles the next consonant, which few spellings keep.
    return replaced(cells.str.replace_all("[ッっ]", ""), _GREEK_PAIRS)


def _reread(cell: str) -> str:
    try:
        return cell.translate(_AS_BYTES).encode("latin-1").decode()
    except UnicodeError:  # It only looked misread.
        return cell


@cache
def _spelling(character: str, spaced: bool) -> str:
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    folded = unicodedata.normalize("NFC", fold_character(character))
    spelt = "".join(letter for letter in anyascii(folded).lower() if letter.isalnum() or letter == " ")
    if len(folded) == 1 and ord(folded) in IDEOGRAPHS:
        # Many ideographs share a sound: two more letters keep them apart, yet alike.
        spelt += ascii_lowercase[ord(folded) % 26] + ascii_lowercase[ord(folded) // 26 % 26]
        return f" {spelt} " if spaced else spelt
    return spelt


def _in_batches(cells: pl.Series) -> Iterator[str]:
    if len(cells) <= FEW_CELLS:
        return iter(["".join(filter(None, cells.to_list()))])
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
    if foreign.str.contains(_IN_PAIRS).any():
        cells = rewritten(cells, _IN_PAIRS, _paired_letters)
        foreign = cells.drop_nulls()
    present = np.zeros(0x110000, np.bool_)
    for text in _in_batches(foreign):
        present[np.frombuffer(text.encode("utf-32-le"), "<u4")] = True
    characters = [chr(code) for code in np.flatnonzero(present) if code > 127]
    return cells.str.replace_many(characters, [_spelling(character, spaced) for character in characters])
