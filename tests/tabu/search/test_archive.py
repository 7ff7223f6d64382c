import numpy as np
import pytest

from strclust.tabu import nondominated, uniformity
from strclust.tabu.search.archive import contents, new_archive, offer_all


def archived(values, capacity):
    archive = new_archive(capacity, 1, np.zeros(values.shape[1]), np.zeros(values.shape[1]))
    offer_all(archive, values, np.arange(len(values), dtype=np.int32)[:, None].copy())
    kept, labels = contents(archive)
    assert np.array_equal(kept, values[labels[:, 0]])
    return kept


@pytest.mark.parametrize("objectives", [2, 3, 5])
def test_with_room_it_holds_exactly_the_nondominated(objectives):
    values = np.random.default_rng(objectives).integers(0, 12, (300, objectives)).astype(float)
    assert sorted(archived(values, 300).tolist()) == sorted(values[nondominated(values)].tolist())


def test_when_full_it_keeps_the_ends_and_spreads_the_rest():
    angles = np.random.default_rng(0).random(3_000) ** 3 * np.pi / 2
    values = np.c_[np.sin(angles), 1_000 * np.cos(angles)]
    kept = archived(values, 20)
    assert len(kept) == 20
    assert np.array_equal(kept.min(axis=0), values.min(axis=0))
    assert uniformity(kept) > 0.93 > 0.6 > uniformity(values[:20])
