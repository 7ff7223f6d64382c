"""Interning, splitting and slips against naive versions."""

import re
from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from strclust.arrays.hashing import intern
from strclust.fields.tokens.splitting import BATCH, Splitter, gists, split
from strclust.fields.tokens.vocabulary import NO_PLACEHOLDERS, tokenise
from strclust.fields.tokens.word_similarity import is_slip
from strclust.runtime.jit import kernel

seeded = settings(derandomize=True, deadline=None, database=None)
CELLS = st.lists(st.none() | st.text("abAB019 .,-'#", max_size=20), min_size=1, max_size=8)


def tokens(cells, splitter, placeholders=NO_PLACEHOLDERS):
    pieces = split([(pl.Series(cells, dtype=pl.String), placeholders, splitter)])
    words = [
        bytes(pieces.text[s : s + int(n)]).decode()
        for s, n in zip(pieces.starts, pieces.lengths, strict=True)
    ]
    assert len(set(zip(words, pieces.hashes, strict=True))) == len(set(words)) == len(set(pieces.hashes))
    return [words[start:stop] for start, stop in zip(pieces.offsets, pieces.offsets[1:], strict=False)]


@pytest.mark.parametrize(("size", "values"), [(0, 1), (50, 5), (100_000, 9000), (300_000, 1 << 62)])
def test_interning_numbers_by_first_appearance(size, values):
    hashes, numbers = np.random.default_rng(0).integers(0, values, size, np.uint64), {}
    ids, firsts = intern(hashes)
    assert ids.tolist() == [numbers.setdefault(value, len(numbers)) for value in hashes.tolist()]
    assert firsts.tolist() == np.unique(ids, return_index=True)[1].tolist()


@seeded
@given(CELLS, st.booleans(), st.booleans())
def test_splitting_equals_a_regular_expression(cells, cut_at_digits, drop_zeros):
    pattern = r"[a-z]+|\d+" if cut_at_digits else r"[a-z\d]+"
    words = [re.findall(pattern, (cell or "").lower().replace("'", "")) for cell in cells]
    expected = [[(word.lstrip("0") or "0") if drop_zeros else word for word in own] for own in words]
    assert tokens(cells, Splitter(cut_at_digits=cut_at_digits, drop_zeros=drop_zeros)) == expected


def test_initials_are_joined_but_not_to_a_word():
    found = tokens(["Lumaq S.A.", "J.Smith", "T.V.H.A", "A.1"], Splitter(join_initials=True))
    assert found == [["lumaq", "sa"], ["j", "smith"], ["tvha"], ["a", "1"]]


def test_placeholders_give_no_tokens_in_any_batch():
    cells = ["N/A", "n/a x", "Un-known."] * (BATCH // 3 + 2)
    found = tokens(cells, Splitter(), gists(pl.Series(["n/a", "unknown"])))
    assert found == [[], ["n", "a", "x"], []] * (BATCH // 3 + 2)


def test_a_slip_is_one_edit_or_swap():
    spellings = ["".join(letters) for size in range(1, 5) for letters in product("ab1", repeat=size)]
    found = tokenise([(pl.Series(spellings), NO_PLACEHOLDERS)], Splitter())
    records = found.vocabulary.words[found.ids[found.offsets[:-1]]]
    compiled = kernel(interpretable=False)(lambda a, b, text: is_slip(a, b, text))
    for (a, left), (b, right) in product(zip(spellings, records, strict=True), repeat=2):
        if a != b:
            assert compiled(left, right, found.vocabulary.text) == (OSA.distance(a, b) == 1), (a, b)
