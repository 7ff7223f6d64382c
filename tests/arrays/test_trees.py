"""Trees in arrays give what the library that grew them gives."""

import numpy as np
import pytest

from strclust.arrays.trees import Trees


def test_each_item_goes_its_own_way_down():
    rng = np.random.default_rng(0)
    splits, limits = rng.integers(3, size=(5, 8), dtype=np.uint8), rng.random((5, 8), np.float32)
    trees = Trees(np.array(["a", "b", "c"]), splits, limits, rng.random((5, 8), np.float32))
    values = rng.random((600, 3), np.float32)

    def leaf(row, tree, node=1):
        if node >= 8:
            return float(trees.leaves[tree, node - 8])
        return leaf(row, tree, 2 * node + int(row[splits[tree, node]] > limits[tree, node]))

    expected = [sum(leaf(row, tree) for tree in range(5)) for row in values]
    assert trees.log_odds(dict(zip("cba", values.T[::-1], strict=True))).tolist() == expected


def test_the_layout_agrees_with_lightgbm():
    lightgbm = pytest.importorskip("lightgbm")
    from training.texts.boosting import SETTINGS, laid_out

    values = np.random.default_rng(0).integers(20, size=(2000, 3)).astype(np.float32)
    truth = (values[:, 0] > values[:, 1]) ^ (values[:, 2] > 15)
    model = lightgbm.train(SETTINGS | {"feature_fraction": 1}, lightgbm.Dataset(values, truth), 20)
    found = laid_out(model, list("abc")).log_odds(dict(zip("abc", values.T, strict=True)))
    assert found == pytest.approx(model.predict(values, raw_score=True), abs=1e-5)
