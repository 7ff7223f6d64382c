import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_monotonic, is_valid_linkage, linkage
from scipy.spatial.distance import pdist, squareform

from strclust import StrclustError, hierarchy
from strclust.clustering.hierarchical import hierarchies
from strclust.clustering.hierarchical.agglomerative import reciprocal
from strclust.clustering.methods import HIERARCHIES

STANDARD = HIERARCHIES[:-1]
ON_SQUARES = "centroid", "median", "ward"


@pytest.fixture(autouse=True, scope="module")
def short_lists_count_as_long():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hierarchies, "SCIPY_UP_TO", 0)
        patch.setattr(reciprocal, "FEWEST_GROUPS", 4)
        patch.setattr(reciprocal, "PAIRS_AT_ONCE", 3)
        yield


def coefficients(method, n_i, n_j, n_l):
    n = n_i + n_j
    return {
        "single": (0.5, 0.5, 0, -0.5),
        "complete": (0.5, 0.5, 0, 0.5),
        "average": (n_i / n, n_j / n, 0, 0),
        "weighted": (0.5, 0.5, 0, 0),
        "centroid": (n_i / n, n_j / n, -n_i * n_j / n**2, 0),
        "median": (0.5, 0.5, -0.25, 0),
        "ward": ((n_i + n_l) / (n + n_l), (n_j + n_l) / (n + n_l), -n_l / (n + n_l), 0),
    }[method]


def replay(distances, merges, method):
    """Make the merges by the definition. Each must join two of the closest groups, at their distance."""
    power, size = 1 + (method in ON_SQUARES), len(merges) + 1
    table, sizes = np.pad(squareform(distances) ** power, (0, size)), np.ones(2 * size)
    alive = list(range(size))
    for clade, (i, j, height, count) in enumerate(merges, size):
        i, j = int(i), int(j)
        assert height**power == pytest.approx(table[i, j])
        assert table[i, j] == pytest.approx(squareform(table[np.ix_(alive, alive)]).min())
        alive = [other for other in alive if other not in (i, j)]
        a_i, a_j, b, g = coefficients(method, sizes[i], sizes[j], sizes)
        union = a_i * table[i] + a_j * table[j] + b * table[i, j] + g * abs(table[i] - table[j])
        table[clade, alive] = table[alive, clade] = union[alive]
        sizes[clade] = sizes[i] + sizes[j]
        assert count == sizes[clade]
        alive.append(clade)


@pytest.mark.parametrize("method", STANDARD)
@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 1000), st.integers(2, 40), st.sampled_from([1, 2, 5, 1000]), st.booleans())
def test_ties_are_broken_in_a_valid_way(method, seed, size, values, as_points):
    random = np.random.default_rng(seed)
    points = random.integers(0, values, (size, 2))
    distances = pdist(points) if as_points else random.integers(0, values, size * (size - 1) // 2) / 7
    merges = hierarchy(distances, method).linkage
    assert is_valid_linkage(merges)
    assert method in ("centroid", "median") or is_monotonic(merges)
    replay(distances, merges, method)


@pytest.mark.parametrize("method", STANDARD)
@pytest.mark.parametrize("shape", ["plane", "hubs", "chain"])
def test_long_lists_agree_with_scipy(method, shape):
    random = np.random.default_rng(0)
    points = random.normal(size=(400, 60 if shape == "hubs" else 2))
    if shape == "chain":  # Each is nearest to the one before it, so no round is worth making.
        points = np.sort(random.random(400)).cumsum()[:, None]
    assert hierarchy(points, method).linkage == pytest.approx(linkage(points, method))


@pytest.mark.parametrize("method", ["average", "ward", "single"])
def test_any_number_of_threads_gives_one_tree(method):
    points = np.random.default_rng(0).integers(0, 9, (500, 3))
    one, *more = (hierarchy(points, method, jobs=jobs).linkage for jobs in (1, 2, 5))
    assert all(np.array_equal(one, other) for other in more)


@pytest.mark.parametrize("method", ["centroid", "median", (0.625, 0.625, -0.25, 0)])
def test_a_helper_in_each_merge_changes_nothing(method):
    points = np.random.default_rng(0).integers(0, 9, (2500, 4))  # enough for the helper to get parts
    alone, *helped = (hierarchy(points, method, jobs=jobs).linkage for jobs in (1, 2, 2))
    assert all(np.array_equal(alone, other) for other in helped)


def test_in_lopsided_coefficients_j_is_the_group_with_the_later_last_item():
    # Only j's distances are kept. First j is item 2, then 0 and 2 together, so item 3 stays 30 away.
    merges = hierarchy([2.0, 1.0, 10.0, 2.0, 20.0, 30.0], (0, 1, 0, 0)).linkage
    assert merges[:, 2].tolist() == [1, 2, 30]


def test_squares_that_would_overflow_are_refused():
    with pytest.raises(StrclustError, match="too large to square"):
        hierarchy([1e200, 1.0, 2.0], "ward")
    assert hierarchy([1e308, 1.0, 1e308], "average").linkage[:, 2].tolist() == [1, 1e308]
