from dataclasses import astuple
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, rand_score

from strclust import StrclustError, evaluate


def test_worked_example():
    scores = evaluate([1, 2, 1, 1, 2, 3, 3], [1, 2, 1, 2, 2, 1, 2])
    assert (scores.a, scores.b, scores.c, scores.d) == (2, 3, 7, 9)
    assert (scores.rand, scores.jaccard) == (11 / 21, 2 / 12)
    assert (scores.precision, scores.recall, scores.f1) == (2 / 5, 2 / 9, 4 / 14)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(-2, 3), st.integers(0, 4)), min_size=1, max_size=25))
def test_agrees_with_counting_every_pair(rows):
    labels, truth = map(np.array, zip(*rows, strict=True))
    scores = evaluate(labels, truth)
    pairs = [(x[0] == y[0], x[1] == y[1]) for x, y in combinations(rows, 2)]
    kinds = [(True, True), (True, False), (False, True), (False, False)]
    assert [scores.a, scores.b, scores.c, scores.d] == [pairs.count(kind) for kind in kinds]
    assert scores.rand == pytest.approx(rand_score(truth, labels))
    assert scores.adjusted_rand == pytest.approx(adjusted_rand_score(truth, labels))
    assert scores.bcubed_precision == pytest.approx(
        np.mean([np.mean(truth[labels == x] == y) for x, y in rows])
    )
    assert scores.bcubed_recall == pytest.approx(np.mean([np.mean(labels[truth == y] == x) for x, y in rows]))
    assert evaluate(labels.tolist(), map(str, truth)) == scores


@pytest.mark.parametrize("labels", [[], [7], [1, 1, 1], [1, 2, 3], np.array([-100, 100] * 99, np.int8)])
def test_a_clustering_agrees_perfectly_with_itself(labels):
    assert astuple(evaluate(labels, labels))[:9] == (1.0,) * 9


def test_counts_do_not_overflow():
    size = 1_000_000
    scores = evaluate(np.arange(size) % 2, np.arange(size) % 4)
    assert scores.a == 4 * (size // 4) * (size // 4 - 1) // 2
    assert scores.adjusted_rand == pytest.approx(0.5, abs=1e-4)


LONG = [2**60, 2**60, 2**60 + 1, None, None]


@pytest.mark.parametrize(
    "labels",
    [
        ["a", "a", "b", "", ""],
        np.array([1, 1, 2, np.nan, np.nan]),
        pd.Series(LONG, dtype="Int64"),
        pl.Series(LONG),
        pa.array(LONG),
    ],
)
def test_missing_labels_join_nothing(labels):
    assert evaluate(labels, [0, 0, 1, 2, 3]).rand == 1


def test_items_with_no_truth_are_left_out():
    assert evaluate([1, 1, 1, 2, 2, 2], ["x", None, "y", "y", float("nan"), " "]) == evaluate(
        [1, 1, 2], ["x", "y", "y"]
    )
    with pytest.raises(StrclustError, match="nothing to score"):
        evaluate([1], [None])


@pytest.mark.parametrize(
    ("labels", "message"),
    [([1], "1 labels but 2"), ("ab", "flat list"), (np.eye(2), "flat list"), ([[1], [2]], "single value")],
)
def test_bad_labels(labels, message):
    with pytest.raises(StrclustError, match=message):
        evaluate(labels, [1, 2])
