"""The search for neighbours, and the ranking of rivals, against dense versions."""

import numpy as np
from scipy.sparse import random_array

from strclust.arrays.pairs import unpack
from strclust.matching.blocking.neighbours import nearest, unit_rows
from strclust.matching.context.rivals import BestScores


def test_the_nearest_are_those_of_greatest_cosine_that_the_rules_allow():
    vectors = unit_rows(random_array((80, 30), density=0.4, rng=0, dtype=np.float32).tocsr())
    among, codes = np.arange(80) >= 20, np.arange(80)[None, :] % 3
    allowed = (codes == codes.T) | (codes.T == 0) | (codes == 0)
    cosines = (vectors @ vectors.T).toarray() * among * allowed
    expected = {(row, other) for row in range(20) for other in np.argsort(-cosines[row])[:3].tolist()}
    assert set(zip(*unpack(nearest(vectors, np.arange(20), among, 3, codes)), strict=True)) == expected


def test_a_pair_is_not_its_own_rival():
    left, right = np.triu_indices(6, 1)
    scores = np.random.default_rng(0).random(len(left), np.float32)
    square = np.zeros((6, 6), np.float32)
    square[left, right] = square[right, left] = scores
    ranking = BestScores(6, left, right, scores, 0)
    others = np.array([np.sort(np.delete(square[a], b))[::-1] for a, b in zip(left, right, strict=True)])
    assert (ranking.best_other(left, right) == others[:, 0]).all()
    assert (ranking.best_other(left, right, 2) == others[:, 2]).all()
    assert (ranking.rank(left, scores) == (others > scores[:, None]).sum(axis=1)).all()
