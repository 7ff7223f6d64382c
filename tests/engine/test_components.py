import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from strclust.engine import components
from strclust.engine.local import LocalGrid


def test_components_of_a_graph_too_large_for_one_task(monkeypatch):
    monkeypatch.setattr(components, "FEW_EDGES", 300)
    random = np.random.default_rng(0)
    chain = random.permutation(1000)
    left = np.concatenate([chain[:-1], random.integers(1000, 3000, 900)])
    right = np.concatenate([chain[1:], random.integers(1000, 3000, 900)])
    grid = LocalGrid(3)
    edges = grid.scatter(pl.DataFrame({"left": left, "right": right}), "left", grid.by_hash)
    found = components.connected(edges, grid.by_hash).collect().sort("record")
    labels = connected_components(coo_array((np.ones(len(left)), (left, right)), (3000, 3000)))[1]
    least = np.unique(labels, return_index=True)[1][labels]
    assert found["record"].to_list() == np.union1d(left, right).tolist()
    assert found["label"].to_list() == least[found["record"]].tolist()
