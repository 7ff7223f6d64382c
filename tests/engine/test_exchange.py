"""Each look-up between shards gives what polars gives on the whole table."""

import numpy as np
import polars as pl
import pytest

from strclust.engine import exchange
from strclust.engine.components import by_component
from strclust.engine.local import LocalGrid
from strclust.engine.shards import by_share


@pytest.fixture(params=[1, 2, 7])
def tables(request):
    random, grid = np.random.default_rng(request.param), LocalGrid(request.param)
    frame = pl.DataFrame(
        {"row": range(300), "key": random.zipf(1.5, 300) % 40, "value": random.permutation(300)}
    )
    return frame, grid.scatter(frame, "row", by_share(300, grid.size))


def test_over(tables):
    frame, shards = tables
    found = exchange.over(shards, "key", pl.col("value").sum()).collect()
    assert found.equals(frame.with_columns(pl.col("value").sum().over("key")))


def test_attach(tables):
    frame, shards = tables
    known, grid = pl.DataFrame({"key": range(0, 40, 2), "half": range(20)}), shards.grid
    found = exchange.attach(shards, grid.scatter(known, "key", grid.by_hash), "key", grid.by_hash).collect()
    assert found.equals(frame.join(known, on="key", how="left", maintain_order="left"))


def test_running_count(tables):
    frame, shards = tables
    counted, total = exchange.running_count(shards, pl.col("key") == 1, "turn")
    assert counted.column("turn").tolist() == (frame["key"] == 1).cum_sum().to_list()
    assert total == (frame["key"] == 1).sum() == shards.total(pl.col("key") == 1)[0]


def test_a_component_lies_in_one_shard(tables):
    _, shards = tables
    edges = by_component(shards.select(left="key", right=pl.col("value") // 2 + 100))
    ends = edges.gather(lambda own: {*own["left"], *own["right"]})
    assert sum(map(len, ends)) == len(set().union(*ends))
    assert edges.count() == 300
