import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from strclust import StrclustError, distance_matrix
from strclust.matrix import embed

POINTS = np.random.default_rng(0).normal(size=(120, 3))
NAMES = ["john smith", "jon smith", "mary jones", "john smith", "marie jones", "li wei"]


@pytest.mark.parametrize("landmarks", [1000, 10])
def test_euclidean_distances_are_recovered_for_old_and_new_items(landmarks):
    old, new = POINTS[:100], POINTS[100:]
    embedding = embed(pdist(old), dimensions=8, landmarks=landmarks)
    assert embedding.points.shape == (100, 3)
    assert embedding.explained == pytest.approx(1)
    placed = embedding.place_by_distances(cdist(new, old[embedding.landmarks]))
    np.testing.assert_allclose(pdist(np.vstack([embedding.points, placed])), pdist(POINTS))


def test_fewer_dimensions_are_the_principal_components():
    centred = POINTS - POINTS.mean(axis=0)
    components = centred @ np.linalg.svd(centred)[2][:2].T
    np.testing.assert_allclose(abs(embed(pdist(POINTS), dimensions=2).points), abs(components))


@pytest.mark.parametrize("landmarks", [1000, 4])
def test_a_known_string_is_placed_on_its_own_point(landmarks):
    embedding = embed(NAMES, landmarks=landmarks)
    np.testing.assert_allclose(embedding.place(NAMES), embedding.points, atol=1e-9)
    assert np.corrcoef(pdist(embedding.points), distance_matrix(NAMES))[0, 1] > 0.9
    assert embedding.place([]).shape == (0, embedding.points.shape[1])


def test_one_seed_gives_one_result():
    first, again, other = (embed(pdist(POINTS), seed=seed, landmarks=10) for seed in (1, 1, 2))
    assert np.array_equal(first.points, again.points)
    assert first.landmarks.tolist() != other.landmarks.tolist()


@pytest.mark.parametrize("strings", [[], ["a"], ["a"] * 4])
def test_nothing_to_spread(strings):
    assert embed(strings).points.tolist() == [[0]] * len(strings)


def test_refusals():
    with pytest.raises(StrclustError, match="dimensions"):
        embed(NAMES, dimensions=0)
    with pytest.raises(StrclustError, match="place_by_distances"):
        embed([1.0]).place(["a"])
    with pytest.raises(StrclustError, match="2 landmarks"):
        embed([1.0]).place_by_distances([[1, 2, 3]])
