import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from strclust.matching.blocking.candidates import Plan, pairs_sharing
from strclust.matching.dedupe import NO_SIDES
from strclust.spark import candidates, components
from strclust.spark.shards import Grid


def test_components_of_a_graph_too_large_for_one_task(spark, monkeypatch):
    monkeypatch.setattr(components, "FEW_EDGES", 300)
    random = np.random.default_rng(0)
    chain = random.permutation(1000)
    left = np.concatenate([chain[:-1], random.integers(1000, 3000, 900)])
    right = np.concatenate([chain[1:], random.integers(1000, 3000, 900)])
    grid = Grid(spark, 2)
    edges = grid.scatter(pl.DataFrame({"left": left, "right": right}), "left", grid.by_hash)
    found = components.connected(edges, grid.by_hash).collect().sort("record")
    labels = connected_components(coo_array((np.ones(len(left)), (left, right)), (3000, 3000)))[1]
    least = np.unique(labels, return_index=True)[1][labels]
    assert found["record"].to_list() == np.union1d(left, right).tolist()
    assert found["label"].to_list() == least[found["record"]].tolist()


def test_a_common_key_stays_spread_and_gives_the_same_pairs():
    plan, records = Plan((), 4, 4000, ()), np.arange(4000, dtype=np.uint64)
    shift, random = plan.records.bit_length(), np.random.default_rng(1)
    values = np.where(random.random(4000) < 0.6, 1, random.zipf(1.3, 4000) % 500).astype(np.uint64)
    keys, parts = values << np.uint64(shift) | records, []
    for own in np.split(keys, [1000, 1010, 2500]):
        for role, chosen in enumerate(candidates.thin_crowds(np.sort(own), shift, plan.crowd + 1)):
            parts.append(pl.DataFrame({"key": chosen}).with_columns(step=0, role=role))
    stays = pl.col("role") == candidates.STAYS
    sent = pl.concat(parts).filter(~stays)
    found = pl.concat([candidates._pair_up(plan, part) for part in [sent, *parts[candidates.STAYS :: 3]]])
    assert np.count_nonzero(sent["key"].to_numpy() >> np.uint64(shift) == 1) < 100
    expected = pairs_sharing(np.sort(keys), shift, plan, NO_SIDES)
    assert np.unique(found["left"].to_numpy() << 32 | found["right"].to_numpy()).tolist() == expected.tolist()
