import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.mixture import GaussianMixture

from strclust import StrclustError, distance_matrix, evaluate, hierarchy, partition
from strclust.clustering import choice
from strclust.clustering.methods import PARTITIONS
from strclust.clustering.partitional.centres import gaussians, lloyd, seeding
from strclust.clustering.partitional.regions import dense_spots as crowds
from strclust.clustering.partitional.regions import touching
from strclust.evaluation import intra
from strclust.evaluation.checks import as_items
from strclust.metrics import Comparator, Levenshtein

WITH_K = ("kmeans", "kmedoids", "mixture")
CENTRES = np.array([[0, 0], [15, 15], [0, 20]])
POINTS, TRUTH = make_blobs(90, centers=CENTRES, random_state=0)
CLOUD = np.random.default_rng(0).random((400, 2))
STEMS = ["wojciechowski", "featherstone", "abdulrahman"]
NAMES = [stem[:at] + "x" + stem[at + 1 :] for at in range(6) for stem in STEMS]


@pytest.mark.parametrize("method", PARTITIONS)
@pytest.mark.parametrize("kind", ["points", "distances", "strings"])
def test_every_method_takes_every_kind_and_chooses_its_setting(method, kind):
    data, new, truth = {
        "points": (POINTS, CENTRES, TRUTH),
        "distances": (pdist(POINTS), cdist(CENTRES, POINTS), TRUTH),
        "strings": (NAMES, STEMS, np.arange(18) % 3),
    }[kind]
    groups = partition(data, method)
    assert evaluate([*groups.labels, *groups.assign(new)], [*truth, 0, 1, 2]).rand == 1
    assert list(dict.fromkeys(groups.labels)) == [0, 1, 2]
    assert groups.tags == [{label} for label in groups.labels]
    assert groups.assign([]).tolist() == []
    assert np.array_equal(pickle.loads(pickle.dumps(groups)).assign(new), groups.assign(new))
    setting = (
        {"k": groups.k} if method in WITH_K else {"radius": groups.radius, "cell_size": groups.cell_size}
    )
    assert np.array_equal(partition(data, method, **setting).labels, groups.labels)


@pytest.mark.parametrize("method", PARTITIONS)
@pytest.mark.parametrize("size", [0, 1, 2, 6])
def test_empty_single_and_equal(method, size):
    kinds = [["ann"] * size, [""] * size, np.ones((size, 2))] + [pdist(np.ones((size, 1)))] * bool(size)
    for data, k in product(kinds, {None, min(size, 3) or 1 if method in WITH_K else None}):
        assert partition(data, method, k).labels.tolist() == [0] * size


@pytest.mark.parametrize("method", PARTITIONS)
def test_one_seed_gives_one_result_which_assign_repeats(method):
    k = 7 if method in WITH_K else None
    one, two = (partition(CLOUD, method, k, seed=3, jobs=jobs) for jobs in (1, 2))
    assert np.array_equal(one.labels, two.labels)
    assert np.array_equal(one.assign(CLOUD), one.labels)


@pytest.mark.parametrize("method", PARTITIONS)
@pytest.mark.parametrize(("scale", "shift"), [(1e-60, 0), (1e60, 0), (1, 1e10)])
def test_units_do_not_matter(method, scale, shift):
    assert (
        evaluate(
            partition(POINTS * scale + shift, method, 3 if method in WITH_K else None).labels, TRUTH
        ).rand
        == 1
    )


@pytest.mark.parametrize("method", WITH_K)
def test_k_may_be_the_number_of_items(method):
    assert partition(NAMES, method, 18, metric="levenshtein").k == 18


def test_kmeans_reaches_the_best_known_sum_on_iris():
    iris = load_iris().data  # It has a repeated point, so this also checks the weights.
    groups = partition(iris, "kmeans", 3)
    assert groups.cost == pytest.approx(78.8514, abs=1e-4) == intra(iris, groups.labels)
    assert groups.centres[1] == pytest.approx(iris[groups.labels == 1].mean(axis=0))


@pytest.mark.parametrize("k", [1, 2, 40])
def test_lloyd_takes_the_steps_of_scikit_learn(k, monkeypatch):
    monkeypatch.setattr(lloyd, "SPAN_PRODUCTS", 1)
    random = np.random.default_rng(k)
    points, weights = random.normal(size=(3000, 3)), random.integers(1, 4, 3000).astype(float)
    theirs = KMeans(k, init=points[:k], tol=0).fit(points, sample_weight=weights)
    ours = lloyd.lloyd(points, weights, points[:k], lloyd.StoppingRules())
    assert np.array_equal(ours.labels, theirs.labels_)
    assert ours.centres == pytest.approx(theirs.cluster_centers_)
    assert ours.cost == pytest.approx(theirs.inertia_)


def test_seeds_take_every_distinct_point_before_any_twice():
    points = CLOUD[:300].round(1)
    distinct = len(np.unique(points, axis=0))
    drawn = seeding.seeds(points, np.ones(300), distinct + 5, np.random.default_rng(0))
    assert len(drawn) == distinct + 5
    assert len(np.unique(drawn[:distinct], axis=0)) == distinct


def test_the_four_stopping_rules():
    whole = partition(CLOUD, "kmeans", 8, starts=1)
    assert whole.stopped_by == "labels"
    for rule, value in (("max_iterations", 2), ("tolerance", 0.05), ("intra_bound", whole.cost * 1.1)):
        early = partition(CLOUD, "kmeans", 8, starts=1, **{rule: value})
        assert early.stopped_by == rule
        assert early.iterations < whole.iterations
        assert early.cost > whole.cost
    assert early.cost < whole.cost * 1.1


@pytest.mark.parametrize("k", "23456")
def test_kmedoids_agrees_with_r(known, k):
    answer = known["points25"]["pam_by_k"][k]
    groups = partition(known["points25"]["points"], "kmedoids", int(k))
    assert answer["exhaustive_best_total_cost"] - 1e-9 < groups.cost < answer["total_cost"] + 1e-9
    if answer["total_cost"] == answer["exhaustive_best_total_cost"]:
        assert (groups.labels + 1).tolist() == answer["labels"]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.integers(0, 1000), st.integers(6, 30), st.integers(1, 5))
def test_no_swap_improves_the_medoids(seed, size, k):
    points = np.random.default_rng(seed).integers(0, 6, (size, 2))  # with ties and copies
    square = squareform(pdist(points))
    for data in (points, pdist(points)):
        groups = partition(data, "kmedoids", k, seed=seed, starts=1)
        assert groups.k == min(k, len(np.unique(points, axis=0)))
        assert groups.cost == pytest.approx(square[np.arange(size), groups.medoids[groups.labels]].sum())
        for leaving, entering in product(range(groups.k), range(size)):
            swapped = [*np.delete(groups.medoids, leaving), entering]
            assert square[swapped].min(axis=0).sum() > groups.cost - 1e-5


def test_sampled_medoids_are_nearly_as_good_and_keep_a_common_item():
    points = np.vstack([CLOUD, np.full((300, 2), 2.0)])
    sampled = partition(points, k=5, sample=100)
    assert 400 in sampled.medoids
    assert sampled.cost < 1.1 * partition(points, k=5).cost


def test_a_mixture_gives_its_likelihood_and_memberships():
    groups = partition(POINTS, "mixture", 3)
    parts = [POINTS[groups.labels == label] for label in range(3)]
    density = sum(multivariate_normal(part.mean(0), np.cov(part.T, ddof=0)).pdf(POINTS) / 3 for part in parts)
    assert groups.log_likelihood == pytest.approx(np.log(density).sum(), rel=1e-4)
    soft = partition(CLOUD, "mixture", 3)
    assert soft.memberships.sum(axis=1) == pytest.approx(1)
    assert np.array_equal(soft.memberships.argmax(axis=1), soft.labels)
    assert soft.memberships.max(axis=1).min() < 0.7


@pytest.mark.parametrize("covariance", ["full", "tied", "diag", "spherical"])
def test_em_with_weights_agrees_with_scikit_learn_on_copies(covariance, monkeypatch):
    monkeypatch.setattr(gaussians, "BLOCK_CELLS", 1)
    points, labels = make_blobs(400, 3, centers=3, cluster_std=(2, 3, 4), random_state=1)
    points, weights = points @ np.tri(3) + 100, np.arange(400) % 3 + 1
    centres, copied = points[np.unique(labels, return_index=True)[1]], points.repeat(weights, axis=0)
    ours = gaussians.fit(
        points, weights, labels, centres, gaussians.MixtureSettings(covariance, 0.01, 2000, 1e-12)
    )
    theirs = GaussianMixture(
        3,
        covariance_type=covariance,
        reg_covar=0.01,
        tol=1e-12,
        max_iter=2000,
        means_init=ours.model.means,
        random_state=0,
    ).fit(copied)
    assert ours.model.means == pytest.approx(theirs.means_, abs=1e-3)
    assert np.array_equal(ours.model.predict(points), theirs.predict(points))
    bic = ours.model.parameters * np.log(len(copied)) - 2 * ours.log_likelihood
    assert bic == pytest.approx(theirs.bic(copied))


@pytest.mark.parametrize("min_size", [1, 2, 6])
@pytest.mark.parametrize("kind", ["points", "distances", "strings"])
def test_crowds_change_no_cluster(kind, min_size, monkeypatch):
    random = np.random.default_rng(min_size)
    points = np.vstack([make_blobs(900, centers=[[0, 0], [5, 0], [0, 9]], random_state=1)[0], CLOUD * 30])
    slips = [[*stem] for stem in STEMS * 300]
    for letters in slips:
        for at in random.integers(11, size=random.integers(1, 5)):
            letters[at] = random.choice(list("xyz"))
    data, options = {
        "points": (points, {"radius": 0.7}),
        "distances": (pdist(points), {"radius": 0.7}),
        "strings": (list(map("".join, slips)), {"radius": 0.2, "metric": "levenshtein"}),
    }[kind]
    listed = partition(data, "density", min_size=min_size, **options)
    for name, value in (("CROWDED", 12), ("ROOTS", 0), ("WITNESSES", 3), ("HUBS", 4)):
        monkeypatch.setattr(crowds, name, value)
    items = as_items(data, options.get("metric"))
    assert crowds.find_dense_spots(items, options["radius"], min_size, 0).members.sum() > 100
    grown = partition(data, "density", min_size=min_size, **options)
    assert np.array_equal(grown.labels, listed.labels)
    assert np.array_equal(grown.noise, listed.noise)


def test_a_crowd_needs_no_graph_of_its_pairs():
    points = np.append(np.arange(300_000.0), 1e7)[:, None]
    assert np.bincount(partition(points, "density", radius=1e5).labels).tolist() == [300_000, 1]


@pytest.mark.parametrize("width", [2, 7, 30])
def test_cells_that_touch(width):
    random = np.random.default_rng(width)
    corners = random.choice([0, 1, 2, 63, 64, 65, 129], (12, width)).repeat(25, axis=0)
    corners = (corners + random.choice([0, 1, 2], corners.shape, p=[0.6, 0.35, 0.05])).astype(float)
    expected = np.argwhere(np.triu(squareform(pdist(corners, "chebyshev")) <= 1, 1)).tolist()
    assert len(expected) > 100
    assert sorted(np.sort(touching.touching(corners).T).tolist()) == expected


def test_density_agrees_with_dbscan_but_leaves_noise_alone():
    points = np.vstack([CLOUD, CLOUD[:40]])
    theirs = DBSCAN(0.04, min_samples=4).fit(points)
    for data in (points, pdist(points)):
        ours, core = partition(data, "density", radius=0.04, min_size=4), theirs.core_sample_indices_
        assert np.array_equal(ours.noise, theirs.labels_ == -1)
        assert evaluate(ours.labels[core], theirs.labels_[core]).rand == 1
        lone = np.flatnonzero(ours.noise[40:400]) + 40
        assert len(lone) > 20
        assert (np.bincount(ours.labels)[ours.labels[lone]] == 1).all()


@pytest.mark.parametrize("method", ["density", "grid", "threshold"])
def test_moons_come_apart_and_one_cloud_stays_whole(method):
    points, truth = make_moons(400, noise=0.05, random_state=2)
    assert evaluate(partition(points, method).labels, truth).f1 > 0.98
    assert np.bincount(partition(CLOUD, method).labels).max() > 360


def test_unrelated_strings_stay_alone_without_a_graph_of_all_pairs():
    strings = [chr(0x4E00 + item) * 4 for item in range(300)] + ["abcd", "abcx"]
    groups = partition(strings, "threshold", metric="levenshtein")
    assert (groups.k, groups.radius) == (301, 0.25)


def test_many_tiny_clusters_are_counted_beyond_the_sample(monkeypatch):
    monkeypatch.setattr(choice, "SAMPLE", 50)
    strings = [chr(0x4E00 + item) * 4 for item in range(200)]
    assert partition(strings, metric="levenshtein").k == 200
    monkeypatch.setattr(choice, "MOST_WORK", 1000)
    with pytest.raises(StrclustError, match="tiny clusters"):
        partition(strings, metric="levenshtein")


def test_grid_joins_dense_cells_that_touch():
    points = [[0, 0], [0.5, 0.5], [1.2, 1.2], [1.8, 1.8], [2.5, 1], [4.1, 0], [4.2, 0], [9, 9], [3.5, 1]]
    groups = partition(points, "grid", cell_size=1, min_size=2)
    assert groups.labels.tolist() == [0, 0, 0, 0, 0, 1, 1, 2, 1]
    assert np.flatnonzero(groups.noise).tolist() == [7]


def test_threshold_is_single_link_cut_at_the_radius():
    names = ["".join(letters) for letters in np.random.default_rng(0).choice(list("abc"), (80, 5))]
    expected = hierarchy(names, "single", metric="levenshtein").cut(height=0.2)
    for data, options in [
        (names, {"metric": "levenshtein", "radius": 0.2}),
        (names, {"metric": "levenshtein", "threshold": 0.8}),
        (names, {"metric": Comparator(Levenshtein(), 0.8)}),
        (distance_matrix(names, metric="levenshtein"), {"threshold": 0.8}),
    ]:
        assert np.array_equal(partition(data, "threshold", **options).labels, expected)


def test_strings_without_a_signature_sound_like_nothing():
    groups = partition(["Knight", "42", "Nite", "42", "", "Stephenson"], "threshold", metric="phonix")
    assert groups.labels.tolist() == [0, 1, 0, 2, 3, 4]
    assert groups.assign(["Night", "Tephenson"]).tolist() == [0, 4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: partition(POINTS, "kmean"), 'Did you mean "kmeans"'),
        (lambda: partition(POINTS, "ward"), "strclust.hierarchy"),
        (lambda: partition(POINTS, k=91), r"k is 91, more than the number of items \(90\)"),
        (lambda: partition(POINTS, k=0), "whole number"),
        (lambda: partition(POINTS, k=2, seed=-1), "seed"),
        (lambda: partition(POINTS, "density", k=2), "takes no k. Choose from: radius"),
        (lambda: partition(POINTS, "density", radius=-1), "radius must be"),
        (lambda: partition(POINTS, "grid", cell_size=0), "too small"),
        (lambda: partition(POINTS, "threshold", radius=1, threshold=0.5), "not both"),
        (lambda: partition(POINTS, "mixture", covariance="diagonal"), '"diag"'),
        (lambda: partition(POINTS, k=2).assign([1, 2]), "row of 2 coordinates"),
        (lambda: partition(POINTS, k=2).assign([[1, np.nan]]), "NaN"),
        (lambda: partition(pdist(POINTS), k=2).assign(CENTRES), "row of 90 distances"),
        (lambda: partition(NAMES, k=2).assign("ann"), "single str"),
        (lambda: partition(NAMES, k=2).assign(CENTRES), "list of strings"),
        (lambda: partition([]).assign(["ann"]), "no items"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(StrclustError, match=message):
        call()
