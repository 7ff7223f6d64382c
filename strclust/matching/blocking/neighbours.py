"""Find each text's nearest neighbours in a list that is held whole, by the cosines of TF-IDF vectors."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from strclust.arrays.pairs import Pairs, distinct, pack
from strclust.fields.field import Encoded
from strclust.fields.kinds.text.slots import TRAILING
from strclust.fields.kinds.text.spelling import IN_FULL, INITIALS, SKELETON, Spelling, spelt
from strclust.runtime.jit import kernel
from strclust.runtime.threads import each_span

Indices = NDArray[np.int64]

MOST_LETTERS = 160  # of a text, that give trigrams
EFFORT = 4000  # entries of the index that a text reads, rarest terms first; more finds fainter neighbours
TEXTS_AT_ONCE = 1 << 10  # to a thread


class Vectors(NamedTuple):
    """Three views of each text, as rows of unit length."""

    trigrams: csr_array
    words: csr_array
    skeletons: csr_array  # trigrams of consonants, which survive another script


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return csr_array(matrix.multiply(1 / np.maximum(lengths, 1e-9)[:, None]))


def holdings(terms: NDArray[np.integer]) -> csr_array:
    """Return a 1 for each term that a row holds. The term 0 is none."""
    rows, places = np.nonzero(terms)
    shape = len(terms), int(terms.max(initial=0)) + 1
    held = csr_array((np.ones(len(rows), np.bool_), (rows, terms[rows, places])), shape)
    return held.astype(np.float32)


def _tf_idf(terms: NDArray[np.integer]) -> csr_array:
    held = holdings(terms)
    held.data = np.log1p(len(terms) / np.bincount(held.indices)[held.indices]).astype(np.float32)
    return unit_rows(held)


def _trigrams(texts: Encoded, spelling: Spelling) -> NDArray[np.int32]:
    letters = spelt(texts.slots[:, :-TRAILING].copy(), texts.vocabulary, spelling, MOST_LETTERS)
    letters = letters[:, : np.count_nonzero(letters.any(axis=0))]
    # Digits and small letters become 1 to 36, and 0 marks both ends.
    codes = np.pad(
        np.where(letters >= ord("a"), letters - 86, letters % 47).astype(np.int32), ((0, 0), (1, 1))
    )
    return np.asarray(((codes[:, :-2] * 37 + codes[:, 1:-1]) * 37 + codes[:, 2:]) * (letters > 0))


def vectors_of(texts: Encoded) -> Vectors:
    # Words are numbered by their hashes, so that sums run in the same order however the rows came.
    ranks = np.argsort(np.argsort(texts.vocabulary.hashes))
    # With the initials of its words among its trigrams, a name finds its acronym.
    initials = _trigrams(texts, INITIALS) * (texts.slots[:, 2:3] > 0)
    return Vectors(
        _tf_idf(np.hstack([_trigrams(texts, IN_FULL), initials[:, :3]])),
        _tf_idf(ranks[texts.slots[:, :-TRAILING]]),
        _tf_idf(_trigrams(texts, SKELETON)),
    )


def row_products(matrix: csr_array, left: Indices, right: Indices) -> NDArray[np.float32]:
    """Return the dot product of each `left` row with its `right` row."""
    return np.asarray(matrix[left].multiply(matrix[right]).sum(axis=1), np.float32)


@kernel
def _search(queries: Indices, terms: Any, index: Any, codes: Any, scratch: Any, found: Any) -> None:
    (term_starts, term_ids, term_weights), (starts, holders, weights) = terms, index
    totals, touched, best = scratch
    for row, query in enumerate(queries):
        count = effort = 0
        for at in range(term_starts[query], term_starts[query + 1]):
            first = starts[term_ids[at]]
            last = min(starts[term_ids[at] + 1], first + EFFORT - effort)
            effort += last - first
            for entry in range(first, last):
                touched[count] = holders[entry]
                count += totals[holders[entry]] == 0
                totals[holders[entry]] += np.float32(term_weights[at] * weights[entry])
        for place in range(len(best)):
            best[place] = 0
        for at in range(count):
            other = touched[at]
            total, totals[other] = totals[other], 0
            if total <= best[-1] or other == query:
                continue
            for rule in range(len(codes)):
                a, b = codes[rule, query], codes[rule, other]
                total *= a == b or a == 0 or b == 0
            for place in range(len(best)):
                if total > best[place]:
                    total, best[place] = best[place], total
                    other, found[row, place] = found[row, place], other


def nearest(
    vectors: csr_array, queries: Indices, among: NDArray[np.bool_], count: int, codes: Indices
) -> Pairs:
    """Pair each of `queries` with the `count` nearest `among` the texts that the rules' `codes` allow it."""
    rarest_first = np.argsort(np.bincount(vectors.indices, minlength=vectors.shape[1]), kind="stable")
    terms = csr_array(vectors[:, rarest_first])
    terms.sort_indices()
    index = csr_array(terms.multiply(among[:, None]).T)
    index.eliminate_zeros()
    arrays = [(m.indptr.astype(np.int32), m.indices.astype(np.int32), m.data) for m in (terms, index)]
    found = np.full((len(queries), count), -1, np.int32)

    def search(start: int, stop: int) -> None:
        scratch = (
            np.zeros(len(among), np.float32),
            np.empty(len(among) + 1, np.int32),
            np.empty(count, np.float32),
        )
        _search(
            queries[start:stop], arrays[0], arrays[1], np.ascontiguousarray(codes), scratch, found[start:stop]
        )

    each_span(search, len(queries), TEXTS_AT_ONCE)
    rows, places = np.nonzero(found >= 0)
    return distinct(pack(queries[rows], found[rows, places]))
