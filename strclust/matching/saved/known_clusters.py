"""The true ids of a saved list's clusters."""

from typing import NamedTuple

import numpy as np
import polars as pl

from strclust.matching.records.collapsing import Rows
from strclust.matching.records.rules import id_codes

NO_ID = 0  # the cluster of a row that is being added


class KnownClusters(NamedTuple):
    codes: Rows  # for each row, of the true id that it or another of its cluster has; else 0
    distinct: Rows  # the codes, sorted
    firsts: Rows  # the first row that has each

    @staticmethod
    def of(true_ids: pl.Series, clusters: Rows) -> KnownClusters:
        own = id_codes(true_ids)
        rows = pl.DataFrame({"code": own, "cluster": clusters})
        shared = rows.select(pl.max("code").over("cluster"))["code"].to_numpy()
        return KnownClusters(np.where(clusters == NO_ID, own, shared), *np.unique(own, return_index=True))

    def holders(self, codes: Rows) -> tuple[Rows, Rows]:
        """Return the places of the `codes` that the list has, and the first row that has each."""
        places = np.searchsorted(self.distinct, codes)
        held = np.flatnonzero((codes != 0) & (np.append(self.distinct, 0)[places] == codes))
        return held, self.firsts[places[held]]
