"""The graph algorithms against SciPy's."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from strclust.arrays.components import components
from strclust.arrays.pairs import pack, unpack
from strclust.matching.resolution.clusters import Cuts, Rules, resolve
from strclust.matching.resolution.linkage import Graph, average_link
from strclust.matching.scoring.scores import Scores

NO_PAIRS = np.zeros(0, np.int64)


def least_members(labels):
    return [labels.tolist().index(label) for label in labels]


def dense_average_link(affinities, cut):
    return least_members(fcluster(linkage(1 - affinities, "average"), 1 - cut, "distance"))


def resolved(size, affinities, known, together=NO_PAIRS, apart=NO_PAIRS, codes=None):
    """Resolve from the `known` pairs alone; the others are scored on request."""
    pairs = pack(*np.triu_indices(size, 1))
    scores = Scores(pairs, affinities / (1 - affinities), affinities, np.zeros(len(pairs), np.float32))
    rules = Rules(together, apart, np.zeros((0, size), np.int64) if codes is None else codes)
    return resolve(
        size,
        scores.only(known),
        lambda new: scores.only(np.searchsorted(pairs, new)),
        Cuts(0.5, 0.5, size),
        rules,
    )


@pytest.mark.parametrize("seed", range(20))
def test_components_are_scipys(seed):
    left, right = np.random.default_rng(seed).integers(0, 60, (2, 4 * seed))
    _, labels = connected_components(coo_array((np.ones(len(left)), (left, right)), (60, 60)), directed=False)
    assert components(60, left.copy(), right.copy()).tolist() == least_members(labels)


@pytest.mark.parametrize("cut", [0.1, 0.3, 0.6])
@pytest.mark.parametrize("seed", range(10))
def test_sparse_average_link_is_scipys(seed, cut):
    rng, (left, right) = np.random.default_rng(seed), np.triu_indices(40, 1)
    affinities = rng.random(len(left)) * (rng.random(len(left)) < 0.3)
    graph = Graph(left, right, affinities, np.ones(len(left))).only(affinities > 0)
    labels = average_link(graph, np.ones(40), cut, 0.5, np.zeros((0, 40), np.int64))
    assert labels.tolist() == dense_average_link(affinities, cut)


@pytest.mark.parametrize("seed", range(10))
def test_resolution_scores_the_missing_pairs_and_equals_dense_average_link(seed):
    affinities = np.random.default_rng(seed).random(30 * 29 // 2) ** 2
    assert resolved(30, affinities, affinities >= 0.5).tolist() == dense_average_link(affinities, 0.5)


@pytest.mark.parametrize("size", [30, 1100], ids=["compared whole", "too large to compare whole"])
def test_resolution_obeys_every_rule_where_all_records_attract(size):
    rng = np.random.default_rng(size)
    affinities = rng.uniform(0.6, 0.99, size * (size - 1) // 2)
    codes = rng.choice([0, 0, 0, 1, 2], (2, size))
    codes[:, :4] = 0
    together, apart = pack(np.array([0, 2]), np.array([1, 3])), pack(np.arange(1, 20, 2), np.arange(2, 21, 2))
    labels = resolved(size, affinities, rng.random(len(affinities)) < 10 / size, together, apart, codes)
    assert np.equal(*(labels[side] for side in unpack(together))).all()
    assert np.not_equal(*(labels[side] for side in unpack(apart))).all()
    for row in codes:
        assert not set(labels[row == 1]) & set(labels[row == 2])
    assert len(set(labels)) < size / 3


def test_one_strong_pair_does_not_chain_two_groups():
    pairs = combinations(range(6), 2)
    affinities = np.array([0.99 if a // 3 == b // 3 else 0.9 if (a, b) == (2, 3) else 0.01 for a, b in pairs])
    assert resolved(6, affinities, affinities > 0.5).tolist() == [0, 0, 0, 3, 3, 3]
