import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, fcluster, is_valid_linkage, linkage
from scipy.spatial.distance import pdist, squareform

from strclust import StrclustError, distance_matrix, evaluate, hierarchy
from strclust.clustering.hierarchical import hierarchies
from strclust.clustering.methods import HIERARCHIES
from strclust.evaluation import cophenetic_correlation

STANDARD = HIERARCHIES[:-1]
POINTS = np.random.default_rng(0).normal(size=(40, 3))
NAMES = ["anna", "anne", "ann", "otto", "ottó", "anna", "", "zoe lee", "lee zoe", "hanna"]


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
def test_known_answers(known, method):
    for case, key in (("tan_steinbach_kumar", "scipy_from_points"), ("points25", "scipy")):
        tree, answer = hierarchy(known[case]["points"], method), known[case][key][method]
        assert tree.linkage[:, :2].tolist() == answer["merges"]
        assert tree.linkage[:, 2] == pytest.approx(answer["heights"])
        assert tree.cophenetic_correlation == pytest.approx(answer["cophenetic_correlation"])


@pytest.mark.parametrize("method", STANDARD)
@pytest.mark.parametrize("limit", [0, 1000], ids=["long", "short"])
def test_agrees_with_scipy(method, limit, monkeypatch):
    monkeypatch.setattr(hierarchies, "SCIPY_UP_TO", limit)
    distances = pdist(POINTS)
    tree, expected = hierarchy(distances, method), linkage(POINTS, method)
    assert np.array_equal(distances, pdist(POINTS))
    assert tree.linkage == pytest.approx(expected)
    correlation, heights = cophenet(expected, distances)
    assert tree.cophenetic_correlation == pytest.approx(correlation)
    assert [tree.clade_height([0, item]) for item in range(1, 40)] == pytest.approx(heights[:39])
    for height in tree.linkage[::3, 2]:
        assert evaluate(tree.cut(height=height), fcluster(tree.linkage, height, "distance")).rand == 1


@pytest.mark.parametrize("method", HIERARCHIES)
def test_strings_give_the_tree_of_their_distances(method):
    tree = hierarchy(NAMES, method, metric="levenshtein")
    distances = distance_matrix(NAMES, metric="levenshtein")
    assert is_valid_linkage(tree.linkage)
    assert np.array_equal(tree.linkage, hierarchy(distances, method).linkage)
    assert tree.cophenetic_correlation == pytest.approx(cophenet(tree.linkage, distances)[0])
    assert [len(set(tree.cut(k))) for k in range(1, 11)] == list(range(1, 11))  # despite tied heights
    assert pickle.loads(pickle.dumps(tree)).tags == tree.tags


def ward(n_i, n_j, n_l):
    total = n_i + n_j + n_l
    return (n_i + n_l) / total, (n_j + n_l) / total, -n_l / total, 0


@pytest.mark.parametrize(
    ("method", "power", "coefficients"),
    [
        ("single", 1, (0.5, 0.5, 0, -0.5)),
        ("complete", 1, [0.5, 0.5, 0, 0.5]),
        ("weighted", 1, np.array([0.5, 0.5, 0, 0])),
        ("average", 1, lambda i, j, _: (i / (i + j), j / (i + j), 0, 0)),
        ("median", 2, (0.5, 0.5, -0.25, 0)),
        ("centroid", 2, lambda i, j, _: (i / (i + j), j / (i + j), -i * j / (i + j) ** 2, 0)),
        ("ward", 2, ward),
    ],
)
def test_own_coefficients(method, power, coefficients):
    expected = linkage(POINTS, method)
    expected[:, 2] **= power
    assert hierarchy(pdist(POINTS) ** power, coefficients).linkage == pytest.approx(expected)


def test_diana_agrees_with_r(known):
    answer = known["points25"]["diana"]
    tree = hierarchy(known["points25"]["points"], "diana")
    merges = [sorted(-node - 1 if node < 0 else 24 + node for node in merge) for merge in answer["merge"]]
    assert tree.linkage[:, :2].tolist() == merges
    assert tree.linkage[:, 2] == pytest.approx(sorted(answer["height"]))
    assert tree.cophenetic_correlation == pytest.approx(answer["cophenetic_correlation"])
    for k, labels in answer["labels_by_k"].items():
        assert (tree.cut(int(k)) + 1).tolist() == labels


def naive_diana(square, group, heights):
    if len(group) < 2:
        return
    heights[np.ix_(group, group)] = square[np.ix_(group, group)].max()
    stay, gone = list(group), []
    while len(stay) > 1:
        gains = [
            square[i, stay].sum() / (len(stay) - 1) - square[i, gone].sum() / max(len(gone), 1) for i in stay
        ]
        if gone and max(gains) <= 1e-12:
            break
        gone.append(stay.pop(int(np.argmax(np.array(gains) >= max(gains) - 1e-12))))
    naive_diana(square, sorted(gone), heights)
    naive_diana(square, stay, heights)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 1000), st.integers(2, 35), st.sampled_from(["tied", "plain", "outlier"]))
def test_diana_agrees_with_the_naive_one(seed, size, kind):
    random = np.random.default_rng(seed)
    points = random.normal(size=(size, 2))
    points[0] *= 1e14 if kind == "outlier" else 1
    distances = random.integers(0, 6, size * (size - 1) // 2) / 7 if kind == "tied" else pdist(points)
    heights = np.zeros((size, size))
    naive_diana(squareform(distances), list(range(size)), heights)
    assert cophenet(hierarchy(distances, "diana").linkage) == pytest.approx(squareform(heights, checks=False))


@pytest.mark.parametrize("method", [*HIERARCHIES, (0.5, 0.5, 0, 0)])
@pytest.mark.parametrize("size", [0, 1, 2, 5])
def test_empty_single_and_equal(method, size):
    for data in (["ann"] * size, np.ones((size, 2))):
        tree = hierarchy(data, method)
        assert tree.linkage.shape == (max(size - 1, 0), 4)
        assert tree.cut().tolist() == tree.cut(1).tolist() == tree.cut(height=0).tolist() == [0] * size
        assert (len(tree.tags), tree.relation_matrix().shape) == (size, (size, size))
        assert tree.cophenetic_correlation == 1


def test_the_default_cut_finds_plain_clusters():
    truth = np.arange(260) % 13
    tree = hierarchy(np.random.default_rng(0).normal(size=(260, 2)) + 20 * truth[:, None])
    assert tree.best_k == 13
    assert tree.cut().tolist() == truth.tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hierarchy(POINTS, "avrage"), 'Did you mean "average"'),
        (lambda: hierarchy(POINTS, "kmeans"), "strclust.partition"),
        (lambda: hierarchy(POINTS, (1, 2)), "four numbers"),
        (lambda: hierarchy(POINTS, (0, 0, -1, 0)), "negative"),
        (lambda: hierarchy(POINTS).cut(41), r"more than the number of items \(40\)"),
        (lambda: hierarchy(POINTS).cut(0.5), "whole number"),
        (lambda: hierarchy(POINTS).cut(2, height=1), "not both"),
        (lambda: hierarchy(POINTS).cut(height=float("nan")), "height must be"),
        (lambda: hierarchy(POINTS).clade_height([0, 40]), "from 0 to 39"),
        (lambda: hierarchy(np.zeros((2_000_000, 1))), "GB .* neighbours"),
        (lambda: hierarchy(["a"] * 2_000_000, "diana"), "GB .* neighbours"),
        (lambda: cophenetic_correlation(POINTS, np.zeros((39, 4))), "not a linkage"),
    ],
)
def test_bad_calls(call, message):
    with pytest.raises(StrclustError, match=message):
        call()
