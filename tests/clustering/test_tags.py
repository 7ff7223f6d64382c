import numpy as np
import pytest

from strclust import StrclustError, hierarchy, partition, relation
from strclust.metrics import dice, jaccard

POINTS = np.random.default_rng(1).random((20, 2))


def test_worked_example():
    tree = hierarchy([(0.40, 0.53), (0.22, 0.38), (0.35, 0.32), (0.26, 0.19), (0.08, 0.41), (0.45, 0.30)])
    assert [relation(tree.tags[2], tree.tags[other]) for other in (5, 3, 1, 0)] == [1, 6 / 7, 4 / 7, 2 / 5]
    assert tree.clade_height([2, 5]) == pytest.approx(0.10, abs=0.005)
    assert tree.clade_height([2, 3, 5]) == pytest.approx(0.19, abs=0.005)
    assert tree.clade_height([2]) == 0


@pytest.mark.parametrize("measure", ["dice", "jaccard", "cosine", "overlap", lambda a, b: len(a - b)])
def test_the_matrix_agrees_with_the_sets(measure):
    for result in (hierarchy(POINTS, "centroid"), hierarchy(POINTS, "diana"), partition(POINTS, k=4)):
        expected = [[relation(left, right, measure) for right in result.tags] for left in result.tags]
        assert result.relation_matrix(measure) == pytest.approx(np.array(expected))


def test_named_measures():
    left, right = {1, 2, 3, 4}, {4, 5}
    assert (relation(left, right), relation(left, right, "jaccard")) == (
        dice(left, right),
        jaccard(left, right),
    )
    assert (relation(left, right, "overlap"), relation(left, right, "cosine")) == (0.5, 1 / 8**0.5)
    assert (relation([], []), relation([], [1]), relation(3, 3), relation("ab", "ba")) == (1, 0, 1, 0)
    with pytest.raises(StrclustError, match='Did you mean "dice"'):
        relation(left, right, "dyce")


def test_tags_at_heights():
    tags = hierarchy([[0], [1], [5], [20]], "single").tags_at([2, 10])
    assert tags[2] == {(2, 1), (10, 0)}
    assert [relation(tags[0], other) for other in tags] == [1, 1, 0.5, 0]


def test_tags_index_as_a_list_does():
    tags = hierarchy(POINTS).tags
    assert (tags[-1], tags[np.int64(3)], tags[2:4]) == (tags[19], tags[3], [tags[2], tags[3]])
    assert all(38 in these for these in tags)
