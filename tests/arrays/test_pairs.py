import numpy as np
import pytest

from strclust.arrays.pairs import united


@pytest.mark.parametrize("sizes", [[0], [0, 0], [5, 0, 3], [400_000, 7, 300_000]])
def test_sorted_runs_unite_as_sets_do(sizes):
    random = np.random.default_rng(0)
    runs = [np.unique(random.integers(0, 2 * size + 1, size)) for size in sizes]
    assert united(runs).tolist() == sorted(set().union(*(run.tolist() for run in runs)))
