import random
from string import ascii_lowercase

import numpy as np
import pytest

from strclust import StrclustError, distance_matrix, neighbours
from strclust.matrix import sparse
from strclust.matrix.search import approximate, close_pairs
from strclust.matrix.search.close_pairs import Search
from strclust.runtime import memory


def names(count, seed=0):
    """Two words from small stocks, some with a slip, so that there are repeats and near repeats."""
    stock, rng = random.Random(0), random.Random(seed)
    words = ["".join(stock.choices(ascii_lowercase, k=stock.randint(4, 8))) for _ in range(int(count**0.5))]
    made = (" ".join(rng.choices(words, k=2)) for _ in range(count))
    return [name.replace(rng.choice(ascii_lowercase), rng.choice(ascii_lowercase), 1) for name in made]


def entries(matrix):
    found = matrix.tocoo()
    pairs = dict(zip(zip(found.row.tolist(), found.col.tolist(), strict=True), found.data, strict=True))
    assert len(pairs) == matrix.nnz
    return pairs


def naive(strings, others, metric, max_distance=np.inf, k=None):
    square = distance_matrix(strings, strings if others is None else others, metric=metric)
    return {
        (i, j): row[j]
        for i, row in enumerate(square)
        for j in [
            j
            for j in np.argsort(row, kind="stable").tolist()
            if row[j] <= max_distance + 1e-12 and (others is not None or j != i)
        ][:k]
    }


@pytest.mark.parametrize("metric", ["levenshtein", "monge-elkan", "soundex"])
@pytest.mark.parametrize("others", [None, [*names(90, seed=1), ""]], ids=["within", "between"])
@pytest.mark.parametrize(
    "wanted", [{"max_distance": 0.3}, {"k": 4}, {"k": 3, "max_distance": 0.2}, {"k": 999}]
)
def test_exact_search_agrees_with_the_dense_matrix(metric, others, wanted, monkeypatch):
    monkeypatch.setattr(close_pairs, "FIRST_TILE", 8)
    monkeypatch.setattr(close_pairs, "TILE_WIDTH", 32)
    strings = [*names(100), *names(200), "", "", "42"]
    found = entries(neighbours(strings, others, metric=metric, **wanted))
    expected = naive(strings, others, metric, **wanted)
    assert found.keys() == expected.keys()
    np.testing.assert_allclose([found[pair] for pair in expected], list(expected.values()))


@pytest.fixture
def _always_approximate(monkeypatch):
    monkeypatch.setattr(sparse, "EXACT_PAIRS", 0)
    monkeypatch.setattr(sparse, "EXACT_SIDE", 0)
    monkeypatch.setattr(Search, "work", np.inf)


@pytest.mark.usefixtures("_always_approximate")
@pytest.mark.parametrize("metric", ["levenshtein", "monge-elkan"])
@pytest.mark.parametrize("others", [None, names(4000, seed=1)], ids=["within", "between"])
def test_approximate_search_finds_true_pairs_and_most_of_them(metric, others):
    strings = names(4000)
    found, truth = (
        entries(neighbours(strings, others, metric=metric, max_distance=0.25, recall=r)) for r in (0.95, 1)
    )
    np.testing.assert_allclose(list(found.values()), [truth[pair] for pair in found], atol=1e-12)
    assert len(found) >= 0.93 * len(truth)
    found, truth = (neighbours(strings, others, metric=metric, k=5, recall=r) for r in (0.95, 1))
    assert set(np.diff(found.indptr)) == {5}
    assert (found.data.reshape(-1, 5) <= truth.data.reshape(-1, 5).max(axis=1)[:, None] + 1e-9).mean() >= 0.93


@pytest.mark.usefixtures("_always_approximate")
@pytest.mark.parametrize("wanted", [{"max_distance": 0.25}, {"k": 3}])
def test_approximate_search_does_not_depend_on_threads(wanted):
    one, three = (entries(neighbours(names(3000), metric="levenshtein", jobs=n, **wanted)) for n in (1, 3))
    assert one == three


@pytest.mark.usefixtures("_always_approximate")
def test_a_search_that_falls_short_says_so(monkeypatch):
    monkeypatch.setattr(approximate, "MOST_PASSES", 1)
    with pytest.warns(UserWarning, match="recall=1"):
        found = neighbours(names(3000), metric="levenshtein", k=12)
    assert set(np.diff(found.indptr)) == {12}


@pytest.mark.usefixtures("_always_approximate")
def test_passes_that_would_cost_more_give_way_to_the_exact_search(monkeypatch):
    def count(recall):
        return neighbours(names(3000), metric="levenshtein", max_distance=0.6, recall=recall).nnz

    assert count(0.99) < count(1)
    monkeypatch.setattr(Search, "work", 0)
    assert count(0.99) == count(1)


@pytest.mark.parametrize("wanted", [{"max_distance": 0.2}, {"k": 2}])
def test_empty_single_and_equal(wanted):
    assert neighbours([], **wanted).shape == (0, 0)
    assert neighbours(["a"], [], **wanted).shape == (1, 0)
    assert neighbours(["a"], **wanted).nnz == 0
    assert entries(neighbours(["a"] * 3, **wanted)) == {
        (i, j): 0 for i in range(3) for j in range(3) if i != j
    }


def test_many_copies_are_cheap_by_count_and_refused_by_distance():
    assert neighbours(["ann"] * 500_000, k=2).nnz == 1_000_000
    with pytest.raises(StrclustError, match=r"250,000,000,000 pairs.*give k"):
        neighbours(["ann"] * 500_000, max_distance=0.1)


def test_too_many_distinct_pairs_are_refused_before_the_search(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 10**9)
    with pytest.raises(StrclustError, match="400,000,000 pairs"):
        neighbours([str(number) for number in range(20_000)], metric="levenshtein", max_distance=1)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({}, "max_distance"),
        ({"k": 0}, "k must"),
        ({"max_distance": -1}, "0 or more"),
        ({"k": 1, "recall": 95}, "recall"),
    ],
)
def test_refusals(wrong, cause):
    with pytest.raises(StrclustError, match=cause):
        neighbours(["a", "b"], **wrong)
