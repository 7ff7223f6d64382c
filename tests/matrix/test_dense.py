import math
import random
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from strclust import StrclustError, distance_matrix, fold
from strclust.matrix import checked_distances, dense
from strclust.metrics import METRICS, MongeElkan, as_metric


def texts(count, seed=0):
    rng = random.Random(seed)
    return ["".join(rng.choices("abdÉ1 ", k=rng.randrange(7))) for _ in range(count)]


@pytest.mark.parametrize("name", METRICS)
def test_both_shapes_hold_the_metrics_distances(name, monkeypatch):
    monkeypatch.setattr(dense, "TILE_WIDTH", 16)
    metric, strings, others = as_metric(name, fold), texts(120), texts(50, seed=1)
    expected = [metric.distance(a, b) for a, b in combinations(strings, 2)]
    np.testing.assert_allclose(distance_matrix(strings, metric=metric), expected, atol=1e-12)
    expected = [[metric.distance(a, b) for b in others] for a in strings]
    np.testing.assert_allclose(distance_matrix(strings, others, metric=metric), expected, atol=1e-12)


@pytest.mark.parametrize("strings", [texts(1500), [f"a{number % 700} b" for number in range(710)]])
@pytest.mark.parametrize("metric", ["monge-elkan", "levenshtein", "jaro-winkler"])
def test_many_strips_agree_with_the_rectangle_on_any_thread_count(strings, metric):
    condensed = distance_matrix(strings, metric=metric, jobs=1)
    assert np.array_equal(condensed, distance_matrix(strings, metric=metric, jobs=3))
    square = distance_matrix(strings, strings, metric=metric)
    np.testing.assert_allclose(dense.square_form(condensed, len(strings)), square, atol=1e-12)


def test_a_function_sees_each_ordered_pair_of_distinct_strings_once():
    calls = []
    strings = ["a", "bb", "cccc"] * 20
    distances = distance_matrix(strings, metric=lambda a, b: calls.append(1) or abs(len(a) - len(b)))
    assert distances.tolist() == [abs(len(a) - len(b)) for a, b in combinations(strings, 2)]
    assert len(calls) <= 3 * 3 + 1


@pytest.mark.parametrize("kind", [tuple, iter, np.array, pd.Series, pl.Series, pa.array])
def test_any_column_of_strings(kind):
    assert distance_matrix(kind(["ab", "ac", "ab"]), metric="levenshtein").tolist() == [0.5, 0, 0.5]


@pytest.mark.parametrize("name", METRICS)
def test_empty_single_and_equal(name):
    assert distance_matrix([], metric=name).shape == distance_matrix(["a"], metric=name).shape == (0,)
    assert distance_matrix([], ["a"], metric=name).shape == (0, 1)
    assert distance_matrix(["a", "a"], [], metric=name).shape == (2, 0)
    assert distance_matrix(["ann"] * 3, metric=name).tolist() == [0, 0, 0]


def test_single_precision():
    assert distance_matrix(texts(9), dtype=np.float32).dtype == np.float32
    assert distance_matrix(texts(9), texts(3), dtype="float32").dtype == np.float32


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: distance_matrix(["a"] * 3_000_000), r"36,000.0 GB.*neighbours.*dedupe"),
        (lambda: distance_matrix(["a"] * 2_000_000, ["b"] * 2_000_000), "32,000.0 GB"),
        (lambda: distance_matrix(["a", math.nan]), r"strings\[1\] is nan"),
        (lambda: distance_matrix("abc"), "list of strings"),
        (lambda: distance_matrix(["a"], "levenshtein"), "others must be a list"),
        (lambda: distance_matrix(pd.DataFrame({"name": ["a"]})), "one of its columns"),
        (lambda: distance_matrix(["a", "b"], metric=MongeElkan(symmetric=False)), "one-way"),
        (lambda: distance_matrix(["a", "b"], dtype=int), "float32"),
        (lambda: checked_distances([1, 2, 3, 4]), "length 4.*3 items have 3, and 4 have 6"),
        (lambda: checked_distances([1, 2, math.nan]), "items 1 and 2 is NaN"),
        (lambda: checked_distances([1, -2, 3]), "items 0 and 2 is negative"),
        (lambda: checked_distances([math.inf]), "infinite"),
        (lambda: checked_distances(np.zeros((3, 3))), "squareform"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(StrclustError, match=cause):
        call()
