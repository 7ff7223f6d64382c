"""Phonix over bytes: respell a word by the rules, then code its consonants."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.phonetic.phonix_rules import AFTER, BEFORE, DIGITS, IS_VOWEL, NEEDS, PATTERNS, REPLACEMENTS
from strclust.runtime.jit import kernel, subkernel

type Bytes = NDArray[np.uint8]

KEY_LENGTH = 8  # the characters of a code that fit in a 64-bit key
_VOWEL_MARK, _PADDING, _UPPER_CASE = ord("v"), ord("0"), ord("A") - 1


@subkernel
def scratch_size(length: int) -> int:
    """Return room for two copies of a word, each of whose letters may grow to three."""
    return 2 * (3 * length + 16)


@subkernel
def respell(text: Any, start: int, stop: int, word: Bytes) -> int:
    """Put the letters of `text[start:stop]`, after all the rules, in `word[1:]`; return their count."""
    size = present = 0
    for at in range(start, stop):
        letter = (text[at] | 32) - 96
        if 1 <= letter <= 26:
            size += 1
            word[size] = letter
            present |= 1 << letter
    word[0] = word[size + 1] = 0
    spare = len(word) // 2
    for rule in range(len(NEEDS)):
        if NEEDS[rule] & ~present:
            continue
        at, written, changed = 1, 0, False
        while at <= size:
            span = 0
            while PATTERNS[rule, span] and PATTERNS[rule, span] == word[at + span]:
                span += 1
            whole = PATTERNS[rule, span] == 0
            if whole and (BEFORE[rule] >> word[at - 1]) & (AFTER[rule] >> word[at + span]) & 1:
                at, changed, added = at + span, True, 0
                while REPLACEMENTS[rule, added]:
                    word[spare + written + added] = REPLACEMENTS[rule, added]
                    present |= 1 << REPLACEMENTS[rule, added]
                    added += 1
                written += added
            else:
                word[spare + written] = word[at]
                at, written = at + 1, written + 1
        if changed and written:  # A lone "E" keeps its letter, and so has a code.
            size = written
            for at in range(size):
                word[at + 1] = word[spare + at]
            word[size + 1] = 0
    return size


@subkernel
def write_code(word: Bytes, size: int, codes: Any, start: int, stop: int) -> None:
    """Write the code of a respelled word over `codes[start:stop]`."""
    codes[start] = _VOWEL_MARK if (IS_VOWEL >> word[1]) & 1 else _UPPER_CASE + word[1]
    end, previous = start + 1, 0
    for at in range(2, size + 1):
        digit = DIGITS[word[at]]
        if digit and digit != previous and end < stop:
            codes[end] = digit
            end += 1
        previous = digit
    for at in range(end, stop):
        codes[at] = _PADDING


@kernel
def fill_codes(
    text: Bytes, starts: NDArray[np.int64], stops: NDArray[np.int64], length: int, codes: Bytes, word: Bytes
) -> None:
    """Write each word's code at the start of its equal share of `codes`, unless it has no letters."""
    width = len(codes) // len(starts)
    for index in range(len(starts)):
        size = respell(text, starts[index], stops[index], word)
        if size:
            write_code(word, size, codes, index * width, index * width + length)


def phonix_codes(text: Bytes, starts: NDArray[Any], stops: NDArray[Any], length: int, width: int) -> Bytes:
    """Return a row of `width` bytes for each word: its code of `length` characters, then zeros."""
    codes = np.zeros((len(starts), width), np.uint8)
    if len(starts):
        starts, stops = np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(stops, np.int64)
        word = np.empty(scratch_size(int((stops - starts).max())), np.uint8)
        text = text.view()
        text.flags.writeable = False  # one compiled form, wherever the bytes came from
        fill_codes(text, starts, stops, length, codes.reshape(-1), word)
    return codes


def phonix_keys(
    text: Bytes, starts: NDArray[Any], stops: NDArray[Any], length: int = KEY_LENGTH
) -> NDArray[np.int64]:
    """Return the Phonix code of each word `text[start:stop]` as an integer; 0 if it has no ASCII letter.

    A key is the bytes of the code, cut at `length` (8 at most), the first in the lowest place.

    >>> text = np.frombuffer(b"knight nite 42", np.uint8)
    >>> knight, nite, number = phonix_keys(text, np.array([0, 7, 12]), np.array([6, 11, 14])).tolist()
    >>> knight == nite, number
    (True, 0)
    """
    return phonix_codes(text, starts, stops, min(length, KEY_LENGTH), KEY_LENGTH).view("<i8").reshape(-1)


@kernel(allocates=True)
def fill_code(text: bytes, code: bytearray) -> bool:
    """Write one word's code over `code`, and say whether it has one."""
    word = np.empty(scratch_size(len(text)), np.uint8)
    size = respell(text, 0, len(text), word)
    if size:
        write_code(word, size, code, 0, len(code))
    return size > 0


@kernel
def _respell(text: bytes, word: Bytes) -> int:
    return respell(text, 0, len(text), word)


def respelled(text: bytes) -> str:
    """Return a word's letters, after all the rules, in upper case."""
    word = np.empty(scratch_size(len(text)), np.uint8)
    size = _respell(text, word)
    return (word[1 : size + 1] + _UPPER_CASE).tobytes().decode()
