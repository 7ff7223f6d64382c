"""How alike two different words are."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.fields.tokens.splitting import Bytes
from strclust.metrics.gotoh.alignment import NO_KIN, Scoring, gotoh_score, gotoh_similarity
from strclust.runtime.jit import subkernel

# Gentle on gaps, since dropped and doubled letters are the commonest errors of typing and spelling.
SCORING = Scoring(match=2.0, mismatch=-0.5, gap_open=0.75, gap_extend=0.5)


@subkernel(forceinline=True)
def letters_apart(a: Any, b: Any) -> int:
    """Count the letters that only one of two words holds: a cheap bound on their similarity."""
    bits = np.int64(a.letters ^ b.letters)
    bits -= (bits >> 1) & 0x55555555
    bits = (bits & 0x33333333) + ((bits >> 2) & 0x33333333)
    return ((((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101) >> 24) & 0xFF  # type: ignore[return-value]


@subkernel(forceinline=True)
def shared_start(a: Any, b: Any, text: Bytes) -> int:
    count, most = 0, min(a.length, b.length)
    while count < most and text[a.start + count] == text[b.start + count]:
        count += 1
    return count


@subkernel(forceinline=True)
def shared_end(a: Any, b: Any, text: Bytes) -> int:
    count, most = 0, min(a.length, b.length)
    while count < most and text[a.start + a.length - 1 - count] == text[b.start + b.length - 1 - count]:
        count += 1
    return count


@subkernel
def is_slip(a: Any, b: Any, text: Bytes) -> bool:
    """Say whether one character was added, dropped or changed, or two neighbours swapped."""
    if a.length > b.length + 1 or b.length > a.length + 1 or letters_apart(a, b) > 2:
        return False
    start = shared_start(a, b, text)
    unshared = max(a.length, b.length) - start - shared_end(a, b, text)
    if unshared != 2 or a.length != b.length:
        return bool(unshared <= 1)
    left, right = a.start + start, b.start + start
    return bool(text[left] == text[right + 1] and text[left + 1] == text[right])


@subkernel
def aligned(a: Any, b: Any, text: Bytes, scratch: NDArray[np.float64]) -> float:
    """Return the Gotoh similarity of two words, or 0 where their letters show that it is low."""
    if 4 * letters_apart(a, b) > 6 + a.length + b.length:
        return 0.0
    left, right = text[a.start : a.start + a.length], text[b.start : b.start + b.length]
    score = gotoh_score(left, right, SCORING, NO_KIN, scratch)
    return gotoh_similarity(score, len(left), len(right), SCORING)


@subkernel
def chance_of_variant(a: Any, b: Any) -> float:
    """Estimate how often a stranger holds so near a variant: often, if both are common words."""
    return float(0.15 * max(a.share, b.share) + 4.0 * min(a.share, b.share))
