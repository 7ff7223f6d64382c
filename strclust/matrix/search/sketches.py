"""Cheap stand-ins for a metric, blind to word order: sort keys, and sketches of a text's letters."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.metrics.base import Floats, Indices
from strclust.runtime.jit import kernel, subkernel

type Hashes = NDArray[np.uint64]

WORDS = 4  # of 64 bits in a sketch
_BITS = 64 * WORDS
SKETCHED = _BITS // 2  # letters; a fuller sketch would tell texts apart less well
_RECURRENCE = 27  # odd, so that it reaches every bit, and longer than the Latin alphabet
_SPACE = ord(" ")
_MIX = np.uint64(0x9E3779B97F4A7C15)
_QUARTER = np.uint64(16)
_ONE, _TWO, _FOUR = np.uint64(1), np.uint64(2), np.uint64(4)
_ODD_BITS, _ODD_PAIRS = np.uint64(0x5555555555555555), np.uint64(0x3333333333333333)
_ODD_NIBBLES, _EACH_BYTE = np.uint64(0x0F0F0F0F0F0F0F0F), np.uint64(0x0101010101010101)


@subkernel
def _hash(before: int, letter: int, salt: np.uint64) -> Any:
    """Return 16 well-mixed bits."""
    mixed = (np.uint64(np.int64(before) << 21 | letter) ^ salt) * _MIX
    return (mixed ^ mixed >> np.uint64(29)) * _MIX >> np.uint64(48)


@subkernel
def _count_bits(bits: Any) -> Any:
    """The compiler knows this idiom, and makes it one instruction."""
    bits = bits - (bits >> _ONE & _ODD_BITS)
    bits = (bits & _ODD_PAIRS) + (bits >> _TWO & _ODD_PAIRS)
    return np.int64(((bits + (bits >> _FOUR)) & _ODD_NIBBLES) * _EACH_BYTE >> np.uint64(56))


@kernel
def fill_keys(letters: NDArray[np.int32], offsets: Indices, salt: np.uint64, keys: Hashes) -> None:
    """Give each text a MinHash key: the more letter pairs two share, the likelier their keys start alike."""
    for text in range(len(keys)):
        first = second = third = fourth = np.uint64(0xFFFF)
        before = _SPACE
        for at in range(offsets[text], offsets[text + 1] + 1):
            letter = int(letters[at]) if at < offsets[text + 1] else _SPACE
            value, before = _hash(before, letter, salt), letter
            first, value = min(first, value), max(first, value)
            second, value = min(second, value), max(second, value)
            third, value = min(third, value), max(third, value)
            fourth = min(fourth, value)
        keys[text] = ((first << _QUARTER | second) << _QUARTER | third) << _QUARTER | fourth


@kernel
def fill_sketches(letters: NDArray[np.int32], offsets: Indices, sketches: Hashes, sizes: Floats) -> None:
    """Set a bit for each letter of a text, and another each time that it recurs; count the bits."""
    for text in range(len(sketches)):
        sketch = sketches[text]
        for at in range(offsets[text], min(offsets[text + 1], offsets[text] + SKETCHED)):
            bit = np.int64(letters[at]) % _BITS
            while sketch[bit // 64] >> np.uint64(bit % 64) & _ONE:
                bit = (bit + _RECURRENCE) % _BITS
            sketch[bit // 64] |= _ONE << np.uint64(bit % 64)
            sizes[text] += 1


@kernel
def list_candidates(
    sketches: Hashes,
    allowances: Floats,
    sizes: Floats,
    sides: Indices,
    count: int,
    window: int,
    found: Indices,
) -> int:
    """Pair each of the first `count` texts with those of the next `window` whose sketches are close.

    The share of their bits that differ must be within the allowance of either, and their sides must differ.
    """
    total = 0
    for one in range(count):
        own, allowance, size = sketches[one], allowances[one], sizes[one]
        for step in range(min(window, len(sketches) - one - 1)):
            other, differing = np.uint64(one + 1 + step), 0
            for word in range(WORDS):
                differing += _count_bits(own[word] ^ sketches[other, word])
            close = differing <= max(allowance, allowances[other]) * (size + sizes[other])
            if close and sides[one] != sides[other]:
                found[0, total], found[1, total] = one, other
                total += 1
    return total
