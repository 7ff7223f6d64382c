import itertools
from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.datasets import load_iris, make_blobs, make_moons

from strclust import StrclustError, evaluate, evaluation, partition, tabu
from strclust.evaluation.checks import as_items
from strclust.evaluation.items import Points
from strclust.runtime import memory, progress

ALL = ("intra", "inter", "diameter", "radius", "connectivity")
NAMES = ["smith", "smyth", "smith", "smithe", "jones", "janes", "jonas", "brown", "braun", "brawn", "", "lee"]


def costs(items, labels, names):
    return [getattr(evaluation, name)(items, labels) * (-1 if name == "inter" else 1) for name in names]


def sample(kind, size, seed):
    points = np.random.default_rng(seed).normal(size=(size, 2))
    if kind == "strings":
        return as_items(
            [name + "s" * (at // len(NAMES)) for at, name in enumerate((NAMES * 9)[:size])], "levenshtein"
        )
    return as_items({"points": points, "ties": points.round(), "distances": pdist(points, "cityblock")}[kind])


@cache
def every_partition(kind, k):
    """Return ten items, and all five objectives for every way to make k groups of them."""
    items, rows = sample(kind, 10, k), [[0]]
    for _ in range(9):
        rows = [[*row, group] for row in rows for group in range(min(max(row) + 2, k))]
    labels = np.array([row for row in rows if max(row) == k - 1])
    apart = items.between(np.arange(10), np.arange(10))
    inside = labels[:, None, :] == np.arange(k)[:, None]  # partition, group, item
    reach = (inside[:, :, None, :] * apart).max(axis=3)
    if kind in ("points", "ties"):
        centres = inside @ items.points / inside.sum(axis=2, keepdims=True)
        intra = np.sum(inside * ((items.points - centres[:, :, None]) ** 2).sum(axis=3), axis=(1, 2))
        inter = np.linalg.norm(centres[:, :, None] - centres[:, None], axis=3).sum(axis=(1, 2)) / 2
    else:
        sums = np.where(inside, inside @ apart**2, np.inf).round(11)
        intra, medoids = sums.min(axis=2).sum(axis=1), sums.argmin(axis=2)
        inter = apart[medoids[:, :, None], medoids[:, None]].sum(axis=(1, 2)) / 2
    cut = ((labels[:, items.nearest(10)] != labels[:, :, None]) / np.arange(1, 10)).sum(axis=(1, 2))
    radius = np.where(inside, reach, np.inf).min(axis=2).max(axis=1)
    return items, np.c_[intra, -inter, (reach * inside).max(axis=(1, 2)), radius, cut].round(8)


@pytest.mark.parametrize(
    ("kind", "k", "names"),
    [
        *(("points", 3, pair) for pair in itertools.combinations(ALL, 2)),
        ("points", 2, ALL),
        ("points", 4, ("intra", "inter")),
        ("points", 3, ALL),
        ("ties", 3, ("inter", "radius", "intra")),
        ("distances", 3, ("intra", "inter")),
        ("distances", 3, ALL),
        ("strings", 3, ALL),
    ],
)
@pytest.mark.thorough
def test_on_ten_items_the_front_is_that_of_exhaustive_search(kind, k, names):
    items, values = every_partition(kind, k)
    values = values[:, [ALL.index(name) for name in names]]
    expected = values[tabu.nondominated(values)]
    found = tabu.cluster(items, k, names).costs.round(8)
    np.testing.assert_allclose(np.unique(found, axis=0), np.unique(expected, axis=0), atol=1e-7)


@pytest.mark.parametrize("kind", ["points", "ties", "distances", "strings"])
@pytest.mark.parametrize(("k", "names"), [(3, ALL), (8, ("intra", "inter")), (7, ("connectivity", "radius"))])
def test_each_solution_is_a_local_pareto_optimum_with_true_values(kind, k, names):
    items = sample(kind, 30, 1)
    front = tabu.cluster(items, k, names, iterations=2, size=5)
    assert tabu.nondominated(front.costs).all()
    for labels, values in zip(front.labels, front.costs, strict=True):
        assert set(labels) == set(range(k))
        np.testing.assert_allclose(values, costs(items, labels, names), atol=1e-10)
    for row in {0, len(front) - 1}:
        labels = front.labels[row]
        for unit, group in itertools.product(np.flatnonzero(np.bincount(labels)[labels] > 1), range(k)):
            change = costs(items, np.where(np.arange(30) == unit, group, labels), names) - front.costs[row]
            assert change.max() > 1e-11 or change.min() > -1e-7


@pytest.mark.parametrize(("k", "best"), [(3, 78.8514), (7, 34.2982), (10, 25.8341)])
def test_the_front_reaches_the_best_known_sums_on_iris(k, best):
    assert tabu.cluster(load_iris().data, k, ("intra", "inter")).ideal[0] == pytest.approx(best, abs=1e-4)


def test_the_default_choice_on_iris_is_as_good_as_k_means():
    points, species = load_iris(return_X_y=True)
    front = tabu.cluster(points, k=3)
    assert evaluate(front.choose(), species).adjusted_rand >= 0.73
    assert evaluation.silhouette(points, front.choose()) > evaluation.silhouette(points, front.labels[0])


def test_the_default_choice_is_not_a_split_of_a_few_outliers():
    points, blob = make_blobs(300, centers=[[0, 0], [4, 0]], random_state=0)
    points[:2] = [[2, 14], [2, 15]]
    front = tabu.cluster(points, 2)
    widest = max(front.labels, key=lambda labels: evaluation.silhouette(points, labels))
    assert np.bincount(widest).min() == 2
    assert evaluate(front.choose(), blob).adjusted_rand > 0.8


@pytest.mark.parametrize("noise", [0.05, 0.08])
def test_connectivity_separates_two_moons(noise):
    points, moon = make_moons(300, noise=noise, random_state=1)
    front = tabu.cluster(points, 2, ("intra", "connectivity"))
    assert max(evaluate(labels, moon).adjusted_rand for labels in front.labels) > 0.98


def test_the_front_is_never_behind_k_medoids():
    distances = pdist(np.random.default_rng(0).normal(size=(300, 6)))
    medoids = partition(distances, method="kmedoids", k=40, seed=0).labels
    assert tabu.cluster(distances, 40, iterations=1).ideal[0] <= evaluation.intra(distances, medoids) + 1e-9


def test_a_large_set_is_searched_in_outline_and_still_reported_truly():
    points, blob = make_blobs(4_000, centers=5, n_features=4, random_state=0)
    names = ("intra", "inter", "connectivity")
    front = tabu.cluster(points, 5, names, iterations=32, size=8)
    np.testing.assert_allclose(
        front.costs, [costs(points, labels, names) for labels in front.labels], atol=1e-7
    )
    assert evaluate(front.choose(), blob).adjusted_rand > 0.99


def test_the_seed_decides_the_result_and_the_thread_count_does_not():
    points = sample("points", 200, 0)
    one, two, other = (
        tabu.cluster(points, 6, ("intra", "inter"), seed=seed, iterations=100, jobs=jobs)
        for seed, jobs in ((1, 1), (1, 3), (2, 3))
    )
    assert np.array_equal(one.labels, two.labels)
    assert not np.array_equal(one.labels, other.labels)


def test_a_search_with_no_time_still_gives_a_front():
    assert set(tabu.cluster(sample("points", 50, 0), 4, seconds=0).choose()) == {0, 1, 2, 3}


def test_progress_adds_up_to_the_whole():
    from contextlib import nullcontext

    shares = []

    class Listener(progress.Listener):
        def task(self, description, total):
            return nullcontext(shares.append if description == "Searching" else lambda _: None)

    with progress.listening(Listener()):
        tabu.cluster(sample("points", 20, 0), 3, iterations=100)
    assert len(shares) > 1
    assert sum(shares) == pytest.approx(1)


@pytest.mark.parametrize(
    "data", [np.zeros((6, 2)), ["a"] * 6, np.arange(6.0)[:, None] * 1e-9 + 1e3, NAMES[:6]]
)
@pytest.mark.parametrize("k", [1, 2, 5, 6])
def test_degenerate_data_still_fills_every_cluster(data, k):
    front = tabu.cluster(data, k, ALL, iterations=60)
    assert all(set(labels) == set(range(k)) for labels in front.labels)
    assert np.isfinite(front.objectives).all()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"k": 9}, "more than the number of items"),
        ({"objectives": ("intra", "diametre")}, 'Did you mean "diameter"'),
        ({"objectives": "intra"}, "two or more"),
        ({"objectives": ("intra", "intra")}, "different"),
        ({"iterations": 0}, "iterations"),
        ({"seconds": -1}, "seconds"),
        ({"seconds": np.inf}, "finite"),
        ({"size": 1}, "size"),
        ({"seed": "x"}, "seed"),
    ],
)
def test_a_bad_call_is_explained(arguments, words):
    with pytest.raises(StrclustError, match=words):
        tabu.cluster(NAMES[:5], **{"k": 2} | arguments)


def test_a_matrix_too_large_for_memory_is_refused_at_once():
    with pytest.raises(StrclustError, match="GB of memory"):
        tabu.cluster(["a"] * 1_000_000, 2)


@pytest.mark.parametrize(
    ("data", "options"), [(np.zeros((100_000, 200)), {}), (np.eye(50, 2), {"size": 10**7})]
)
def test_a_search_too_large_for_memory_is_refused_before_any_distance(monkeypatch, data, options):
    monkeypatch.setattr(memory, "available", lambda: 200_000_000)
    monkeypatch.setattr(Points, "nearest", None)
    monkeypatch.setattr(Points, "condensed", None)
    for search in (tabu.cluster, tabu.zone):
        with pytest.raises(StrclustError, match=r"needs about [\d.]+ GB of memory"):
            search(data, 5, **options)


def test_slow_starts_do_not_use_up_the_seconds_of_the_search(monkeypatch):
    now, deadlines = [0.0], []

    def slow_starts(*_):
        now[0] += 100
        return []

    monkeypatch.setattr("strclust.tabu.search.budget.monotonic", lambda: now[0])
    monkeypatch.setattr("strclust.tabu.clustering._starts", slow_starts)
    monkeypatch.setattr(
        "strclust.tabu.search.team.Team.run", lambda team, *_, **__: deadlines.append(team.deadline)
    )
    tabu.cluster(NAMES, 3, seconds=5)
    assert deadlines == [105]


@pytest.mark.parametrize(
    ("kind", "size", "k"),
    [
        ("points", 300, 3),
        ("points", 200, 40),
        ("ties", 2_100, 4),
        ("distances", 300, 3),
        ("strings", 100, 20),
    ],
)
def test_large_groups_many_groups_and_outlines_are_reported_truly(kind, size, k):
    items = sample(kind, size, 2)
    front = tabu.cluster(items, k, ALL, iterations=20, size=5)
    np.testing.assert_allclose(front.costs, [costs(items, labels, ALL) for labels in front.labels], atol=1e-7)
    assert all(set(labels) == set(range(k)) for labels in front.labels)
