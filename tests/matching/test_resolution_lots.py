from pathlib import Path

import numpy as np
import polars as pl

from strclust.matching import Marks, Settings, find_duplicates


def test_clusters_do_not_depend_on_how_the_groups_are_dealt_out(monkeypatch):
    cells = pl.read_csv(Path(__file__).parents[2] / "data" / "customers.csv", infer_schema=False)
    cells = cells.with_columns(id_card=pl.when(pl.col("id") > "1040").then("id").otherwise(pl.lit("")))
    marks = Marks(np.array([0, 1]), np.array([3, 2]), np.array([False, True]))
    settings = Settings(distinct=("id_card",), households=True)
    whole = find_duplicates(cells, settings, marks)
    monkeypatch.setattr("strclust.matching.resolution.clusters.LOT_PAIRS", 3)
    dealt = find_duplicates(cells, settings, marks)
    assert dealt.labels.tolist() == whole.labels.tolist()
    assert dealt.households.tolist() == whole.households.tolist()
    assert dealt.labels[0] != dealt.labels[3]
    assert dealt.labels[1] == dealt.labels[2]
