import itertools
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import block_diag, coo_array, eye_array
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.metrics.pairwise import haversine_distances

from benchmarks.make_maps import addresses, touching, u_shape
from strclust import StrclustError, evaluation, tabu


def is_connected(adjacency, labels):
    inside = labels[adjacency.row] == labels[adjacency.col]
    kept = coo_array(
        (adjacency.data[inside], (adjacency.row[inside], adjacency.col[inside])), adjacency.shape
    )
    return connected_components(kept, directed=False)[0] == len(set(labels))


def imbalance(labels, weights):
    loads = np.bincount(labels, weights)
    return np.abs(loads / loads.mean() - 1).max()


def small_map(size, seed):
    random = np.random.default_rng(seed)
    points = random.random((size, 2))
    return points, random.integers(1, 20, size), touching(points)


def path(size):
    return eye_array(size, k=1).tocoo()


@pytest.mark.parametrize("connected", [False, True])
def test_on_ten_units_the_front_is_that_of_exhaustive_search(connected):
    points, weights, adjacency = small_map(10, 4)
    rows = np.array([(0, *row) for row in itertools.product(range(3), repeat=9)])
    rows = rows[[list(dict.fromkeys(row)) == [0, 1, 2] for row in rows.tolist()]]
    values = np.array([[evaluation.intra(points, row), imbalance(row, weights)] for row in rows]).round(9)
    best = []
    for at in np.lexsort(values.T[::-1]):
        if (not best or values[at, 1] < best[-1][1]) and (not connected or is_connected(adjacency, rows[at])):
            best.append(values[at])
    found = tabu.zone(points, 3, weights, adjacency if connected else None)
    np.testing.assert_allclose(found.objectives, best, atol=1e-8)


@pytest.mark.parametrize("connected", [False, True])
def test_each_solution_is_a_local_pareto_optimum_with_true_values(connected):
    points, weights, adjacency = small_map(160, 0)
    visits, income = weights[::-1], np.random.default_rng(1).normal(50, 9, (160, 2))
    scores = (income - income.mean(axis=0)) / income.std(axis=0, ddof=1)

    def measure(labels):
        loads = imbalance(labels, weights), imbalance(labels, visits)
        return np.array([evaluation.intra(points, labels), *loads, evaluation.intra(scores, labels)])

    loads = {"people": weights, "visits": visits}
    front = tabu.zone(
        points, 8, loads, adjacency if connected else None, attributes=income, iterations=3, size=4
    )
    assert front.names == ("compactness", "imbalance_people", "imbalance_visits", "heterogeneity")
    for labels, values in zip(front.labels, front.objectives, strict=True):
        np.testing.assert_allclose(values, measure(labels), atol=1e-10)
        for unit, zone in itertools.product(np.flatnonzero(np.bincount(labels)[labels] > 1), range(8)):
            moved = np.where(np.arange(160) == unit, zone, labels)
            change = measure(moved) - values
            if change.max() < 1e-12 and change.min() < -1e-7:
                assert connected
                assert not is_connected(adjacency, moved)


def test_a_u_shaped_map_gets_connected_zones_that_are_fair_and_compact():
    points, population, adjacency = u_shape(seed=7)
    front = tabu.zone(points, k=8, weights=population, adjacency=adjacency, seed=0)
    assert all(is_connected(adjacency, labels) and labels.max() == 7 for labels in front.labels)
    assert imbalance(front.choose(), population) <= 0.02
    assert (
        evaluation.intra(points, front.choose())
        <= 1.35 * KMeans(8, n_init=10, random_state=0).fit(points).inertia_
    )


@pytest.mark.parametrize("connected", [False, True])
@pytest.mark.thorough
def test_a_large_map_is_searched_in_outline_and_still_fair(connected):
    points, parcels = addresses(9_000, seed=0)
    adjacency = touching(points)
    one, two = (
        tabu.zone(points, 6, parcels, adjacency if connected else None, iterations=64, size=12, jobs=jobs)
        for jobs in (1, 2)
    )
    assert np.array_equal(one.labels, two.labels)
    assert imbalance(one.choose(), parcels) == pytest.approx(one.objectives[one.default, 1])
    assert imbalance(one.choose(), parcels) <= 0.02
    assert not connected or all(is_connected(adjacency, labels) for labels in one.labels)


def test_one_address_on_a_third_of_the_rows_is_shared_out():
    points, _ = addresses(3_000, seed=0)
    points[:1_000] = points[0]
    assert imbalance(tabu.zone(points, 10, iterations=100).choose(), None) <= 0.02


def test_likeness_finds_regions_that_are_not_compact():
    points = np.indices((12, 12)).reshape(2, -1).T.astype(float)
    ring = (np.abs(points - 5.5).max(axis=1) > 4).astype(float)
    adjacency = coo_array(np.abs(points[:, None] - points).sum(axis=2) == 1)
    front = tabu.zone(
        points, 2, adjacency=adjacency, attributes={"coastal": ring, "constant": 0 * ring + 0.1}
    )
    assert evaluation.evaluate(front.choose(), ring).rand == 1


def test_islands_get_zones_by_their_size():
    adjacency = coo_array(block_diag([path(30), path(10), path(20)]))
    front = tabu.zone(np.c_[np.arange(60), np.zeros(60)], 6, adjacency=adjacency)
    assert all(is_connected(adjacency, labels) for labels in front.labels)
    assert front.choose().tolist() == np.repeat(range(6), 10).tolist()


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_columns_named_as_degrees_get_true_distances_across_the_date_line(frame):
    latitude, longitude = [70.0, 70.0, 72.0, 72.0], [179.0, -179.0, 179.0, -179.0]
    front = tabu.zone(frame({"Lat": latitude, "Lon": longitude}), 2)
    km = 6371 * haversine_distances(np.radians(np.c_[latitude, longitude]))
    assert front.choose().tolist() == [0, 0, 1, 1]
    assert front.ideal[0] == pytest.approx((km[0, 1] ** 2 + km[2, 3] ** 2) / 2, rel=1e-3)


@pytest.mark.parametrize("k", [1, 2, 4])
def test_units_in_one_place_with_one_load_still_fill_every_zone(k):
    for adjacency in (None, path(4)):
        front = tabu.zone(np.zeros((4, 2)), k, [0, 0, 5, 0], adjacency, iterations=60)
        assert set(front.choose()) == set(range(k))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"k": 5}, r"more zones \(5\) than units \(4"),
        ({"adjacency": coo_array(([1], ([0], [1])), (4, 4))}, "3 islands, more than the 2 zones.*index 2"),
        ({"adjacency": path(3)}, "4 x 4"),
        ({"points": [[0, 0], [1, None], [2, 2], [np.inf, 3]]}, "coordinates are missing.*indices 1, 3"),
        ({"points": [[0, 0], [1, 91], [2, 2], [3, 3]], "geographic": True}, "latitude.*index 1"),
        ({"points": ["a", "b", "c", "d"]}, "must be numbers"),
        ({"weights": {"a{}": [1, 1, -1, 1]}}, 'in "a{}" is negative at index 2'),
        ({"weights": [1, np.nan, 1, 1]}, "weights are missing.*index 1"),
        ({"weights": [0, 0, 0, 0]}, "nothing to balance"),
        ({"weights": [1, 2]}, "2 rows of weights for 4 units"),
    ],
)
def test_bad_input_is_explained(arguments, words):
    with pytest.raises(StrclustError, match=words) as caught:
        tabu.zone(**{"points": np.eye(4, 2), "k": 2} | arguments)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
