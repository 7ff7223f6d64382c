"""Compare two names without the words that belong to other columns.

`Neuss Grammar School` and `Neuss Primary School` share only their town, which has its own column and must not
count twice. `Lull` and `Eufonius - Lull` differ only in the artist, whom the first record names elsewhere.
"""

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, Ids
from strclust.fields.field import Comparisons, Encoded
from strclust.fields.kinds.text.field import Text
from strclust.fields.kinds.text.levels import DIFFERENT, NEARLY_EQUAL
from strclust.matching.records.whole_record import details_of


def _among(words: Hashes, others: Hashes) -> NDArray[np.bool_]:
    """Say of each row's words whether they are among that row's others."""
    found = np.zeros(words.shape, np.bool_)
    for column in others.T[others.any(axis=0)]:
        found |= words == column[:, None]
    found &= words != 0
    return found


def _without(slots: Ids, dropped: NDArray[np.bool_]) -> Ids:
    """Return the slots with these of their leading words left out."""
    slots, width = slots.copy(), dropped.shape[1]
    order = np.argsort(dropped, axis=1, kind="stable")
    slots[:, :width] = np.take_along_axis(slots[:, :width] * ~dropped, order, axis=1)
    return slots


def compare_own_words(
    head: Text,
    names: Encoded,
    whole: Encoded,
    left: NDArray[np.integer],
    right: NDArray[np.integer],
    out: Comparisons,
) -> None:
    """Revise the leading attributes of `out` for the pairs whose names are partly alike."""
    pairs = np.flatnonzero((out.levels[0] > NEARLY_EQUAL) & (out.levels[0] < DIFFERENT))
    slots = [names.slots[side[pairs]] for side in (left, right)]
    words = [names.vocabulary.hashes.take(own[:, : head.width]) for own in slots]
    details = [details_of(whole, side[pairs]) for side in (left, right)]
    # A word that both names hold is evidence, unless both records' details give it as well.
    dropped = [
        _among(words[a], details[b]) & (_among(words[a], details[a]) | ~_among(words[a], words[b]))
        for a, b in ((0, 1), (1, 0))
    ]
    remains = [((own != 0) & ~gone).any(axis=1) for own, gone in zip(words, dropped, strict=True)]
    revised = (dropped[0] | dropped[1]).any(axis=1) & remains[0] & remains[1]
    rows = slice(len(head.attributes))
    anew = Comparisons._make(np.zeros((rows.stop, revised.sum()), part.dtype) for part in out)
    a, b = (_without(own[revised], gone[revised]) for own, gone in zip(slots, dropped, strict=True))
    head.compare(a, b, names.vocabulary, anew)
    at = rows, pairs[revised]
    out.levels[at], out.chances[at], out.similarity[at] = anew
