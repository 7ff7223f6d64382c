from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

from strclust import StrclustError, distance_matrix
from strclust.evaluation import connectivity, diameter, inter, intra, items, radius, silhouette, within

MEASURES = [intra, inter, diameter, radius, connectivity, silhouette]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 1000), st.integers(6, 30), st.integers(2, 5))
def test_measures_agree_with_their_definitions(seed, size, k):
    random = np.random.default_rng(seed)
    points = random.integers(0, 5, (size, 2)).astype(float)  # many ties
    labels = random.permutation(np.arange(size) % k)
    distances = pdist(points)
    square = squareform(distances)
    groups = [np.flatnonzero(labels == label) for label in range(k)]
    blocks = [square[np.ix_(group, group)] for group in groups]
    means = [points[group].mean(axis=0) for group in groups]
    costs = [(block**2).sum(axis=1).round(9) for block in blocks]
    medoids = [group[cost.argmin()] for group, cost in zip(groups, costs, strict=True)]
    ranked = [sorted(set(range(size)) - {i}, key=lambda j, i=i: (square[i, j], j))[:10] for i in range(size)]
    broken = sum(
        1 / j for i in range(size) for j, other in enumerate(ranked[i], 1) if labels[other] != labels[i]
    )

    assert intra(points, labels) == pytest.approx(((points - np.array(means)[labels]) ** 2).sum())
    assert inter(points, labels) == pytest.approx(pdist(means).sum())
    assert intra(distances, labels) == pytest.approx(sum(cost.min() for cost in costs))
    assert inter(distances, labels) == pytest.approx(sum(square[pair] for pair in combinations(medoids, 2)))
    for data in (points, distances):
        assert diameter(data, labels) == max(block.max() for block in blocks)
        assert radius(data, labels) == max(block.max(axis=1).min() for block in blocks)
        assert connectivity(data, labels) == pytest.approx(broken)
        assert silhouette(data, labels) == pytest.approx(
            silhouette_score(square, labels, metric="precomputed")
        )


@pytest.mark.parametrize("measure", MEASURES)
def test_blocks_and_the_tree_change_nothing(measure, monkeypatch):
    points, labels = np.random.default_rng(0).random((90, 3)), np.arange(90) % 4
    whole = measure(points, labels)
    monkeypatch.setattr(items, "BLOCK_CELLS", 100)
    monkeypatch.setattr(items, "TREE_FROM", 20)
    assert measure(points, labels) == pytest.approx(whole)


@pytest.mark.parametrize("measure", [intra, inter, diameter, radius])
@pytest.mark.parametrize(("small", "cells"), [(32, 10**6), (0, 10**6), (0, 10)])
def test_copies_count_as_often_as_they_occur(measure, small, cells, monkeypatch):
    random = np.random.default_rng(0)
    strings, labels = list(map("".join, random.choice(list("ab "), (200, 3)))), random.integers(5, size=200)
    expected = measure(distance_matrix(strings), labels)
    monkeypatch.setattr(within, "SMALL", small)
    monkeypatch.setattr(within, "BLOCK_CELLS", cells)
    assert measure(strings, labels) == pytest.approx(expected)


@pytest.mark.parametrize("copies", [0, 100])
def test_a_shortlist_by_products_keeps_the_nearest_and_their_order(copies, monkeypatch):
    points = np.random.default_rng(0).integers(0, 3, (300, 20)) + 1e6 * (np.arange(300) % 2)[:, None]
    points[:copies] = points[0]
    scanned = items.Points(points).nearest(5)
    monkeypatch.setattr(items, "TREE_FROM", 20)
    assert np.array_equal(items.Points(points).nearest(5), scanned)


def test_a_sampled_silhouette_is_close():
    labels = np.arange(600) % 3
    points = np.random.default_rng(0).normal(size=(600, 2)) + 4 * labels[:, None]
    assert silhouette(points, labels, sample=200) == pytest.approx(silhouette(points, labels), abs=0.03)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("size", [0, 1, 4])
def test_empty_single_and_equal_points_measure_zero(measure, size):
    assert measure(np.ones((size, 2)), [0] * size) == 0


def test_labels_must_match_the_items():
    with pytest.raises(StrclustError, match="2 labels for 3 items"):
        intra([1.0, 2.0, 3.0], [0, 1])
