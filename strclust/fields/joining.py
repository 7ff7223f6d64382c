"""Make one field of its batches of rows, each of which has numbered its words in its own way."""

from collections.abc import Sequence

import numpy as np

from strclust.arrays.hashing import intern
from strclust.fields.field import Encoded
from strclust.fields.tokens.vocabulary import WORD, Vocabulary
from strclust.runtime.threads import each


def joined(batches: Sequence[Encoded]) -> Encoded:
    """Return the batches' rows, in order, over one vocabulary. Listed words keep their ids."""
    if len(batches) == 1:
        return batches[0]
    sizes = [(len(batch.slots), len(batch.vocabulary.words), len(batch.vocabulary.text)) for batch in batches]
    row_starts, word_starts, text_starts = np.cumsum([(0, 0, 0), *sizes], axis=0).T
    hashes = np.concatenate([batch.vocabulary.hashes for batch in batches])
    ids, firsts = intern(hashes)
    fresh_starts = np.searchsorted(firsts, word_starts.astype(firsts.dtype))
    slots = np.empty((row_starts[-1], batches[0].slots.shape[1]), np.int32)
    words, text = np.empty(len(firsts), WORD), np.empty(text_starts[-1], np.uint8)

    def copy(at: int) -> None:
        own = batches[at].vocabulary
        rows, fresh, letters = (
            slice(*starts[at : at + 2]) for starts in (row_starts, fresh_starts, text_starts)
        )
        # Every index is in range: "clip" only spares NumPy a buffer.
        ids[word_starts[at] :].take(batches[at].slots, out=slots[rows], mode="clip")
        own.words.take(firsts[fresh] - word_starts[at], out=words[fresh], mode="clip")
        words["start"][fresh] += letters.start
        text[letters] = own.text

    each(copy, range(len(batches)))
    return Encoded(slots, Vocabulary(words, hashes.take(firsts), text))
