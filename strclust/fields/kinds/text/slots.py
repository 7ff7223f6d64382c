"""A text's row of slots: its words, its punctuation, and its blocking keys."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Ids
from strclust.fields.tokens.phrases import filled_to
from strclust.fields.tokens.splitting import COMMA, HASH_SIGN
from strclust.fields.tokens.vocabulary import LETTER, LISTED, NO_WORD, PLAIN, Tokens, Words
from strclust.runtime.jit import kernel, subkernel

STOP_WORD, LEGAL_FORM, COUNTRY, GENERIC, ALTERNATIVE = range(LISTED, LISTED + 5)
ROLES = (
    ("stop", STOP_WORD),
    ("legal form", LEGAL_FORM),
    *((name, ALTERNATIVE + n) for n, name in enumerate(("compass", "school level", "sex", "colour"))),
    ("size", LETTER),
    ("number", PLAIN),
    ("country", COUNTRY),
    ("generic", GENERIC),
    ("word", PLAIN),
)

KEYS = 3  # the last slots: the leading word's two ends, one of which survives a slip, and all words as one
TRAILING = KEYS + 1  # slots after the words
PUNCTUATION = -TRAILING  # a word whose value says, in two bits a word, what stands before each

AFTER_SPACE, AFTER_STOP_WORD, AFTER_COMMA, AFTER_BRACKET = range(4)
PUNCTUATED_WORDS = 31  # whose bits fit in a value
OTHER_SCRIPT = 1 << 2 * PUNCTUATED_WORDS  # the last bit: the text was not written in Latin letters
# The splitter tells two kinds of gap from a space. In a text, its hash sign stands for an opening bracket.
_MARKS = {"#": " ", "(": "#", "[": "#", ")": ",", "]": ",", " - ": ",", ": ": ","}


@subkernel
def word_count(slots: Ids) -> int:
    return filled_to(slots, 0, len(slots) - TRAILING)


def marked(cells: pl.Series) -> pl.Series:
    """Respell the cells' punctuation as the gaps that the splitter knows."""
    return cells.str.replace_many(_MARKS) if cells.str.contains_any(list(_MARKS)).any() else cells


@kernel
def _punctuate(offsets: NDArray[np.int64], ids: Ids, gaps: Any, words: Words, slots: Ids, out: Any) -> None:
    for row in range(len(slots)):
        filled, before = 0, AFTER_SPACE
        for position in range(offsets[row], offsets[row + 1]):
            if filled == min(PUNCTUATED_WORDS, slots.shape[1] - TRAILING) or slots[row, filled] == NO_WORD:
                break
            role = words[ids[position]].role
            if gaps[position] == HASH_SIGN:
                before = AFTER_BRACKET
            elif filled and (gaps[position] == COMMA or role == LEGAL_FORM):
                before = max(before, AFTER_COMMA)
            if ids[position] == slots[row, filled]:
                out[row] |= before << 2 * filled
                filled, before = filled + 1, AFTER_SPACE
            elif role == STOP_WORD:
                before = max(before, AFTER_STOP_WORD)


def punctuation_of(cells: pl.Series, tokens: Tokens, slots: Ids) -> NDArray[np.int64]:
    """Return the value of each row's punctuation, given the words that were kept of its tokens."""
    values = np.zeros(len(slots), np.int64)
    _punctuate(tokens.offsets, tokens.ids, tokens.gaps, tokens.vocabulary.words, slots, values)
    if not cells.str.len_bytes().equals(cells.str.len_chars()):
        foreign = cells.str.contains(r"[\p{L}--\p{Latin}--\p{Common}]").fill_null(False).to_numpy()
        values[foreign & (slots[:, 0] != NO_WORD)] |= OTHER_SCRIPT
    return values


def first_in_brackets(slots: Ids, words: Words) -> Ids:
    """Return the word that opens each row's first bracket, or NO_WORD."""
    places = np.arange(min(PUNCTUATED_WORDS, slots.shape[1] - TRAILING))
    opening = words["value"][slots[:, PUNCTUATION], None] >> 2 * places & 3 == AFTER_BRACKET
    return np.where(opening.any(axis=1), slots[np.arange(len(slots)), opening.argmax(axis=1)], NO_WORD)
