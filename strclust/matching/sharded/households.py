"""Find the households of a list in several shards."""

from dataclasses import replace

import numpy as np
import polars as pl

from strclust.arrays.pairs import NO_PAIRS
from strclust.engine.exchange import attach, over
from strclust.engine.shards import Frame, Shards
from strclust.matching.resolution.clusters import Cuts, resolve
from strclust.matching.resolution.households import AT_HOME, best_homes, home_scorer
from strclust.matching.resolution.linkage import Nodes
from strclust.matching.scoring.matcher import Matcher
from strclust.matching.scoring.scores import Scores
from strclust.matching.sharded.records import CODES, Batch, Catalogue
from strclust.matching.sharded.resolution import resolve_components


def homes_of_records(listed: Catalogue, matcher: Matcher, candidates: Shards, partners: Shards) -> Shards:
    """Return the `home` of each `record` that shares one with some row."""
    reader, cuts = listed.reader, Cuts(AT_HOME, AT_HOME, listed.size)

    def scored(pairs: Frame, records: Frame) -> Frame:
        batch = reader.batch(records)
        scores = home_scorer(matcher, batch.records.fields)(batch.places(pairs))
        return batch.edges(scores.only(scores.probability >= AT_HOME))

    def resolver(batch: Batch, scores: Scores) -> Nodes:
        return resolve(
            len(batch.numbers), scores, home_scorer(matcher, batch.records.fields), cuts, batch.rules
        )

    shared = candidates.map(scored, partners).keep()
    # Rules and marks are about who is who, not about who lives where.
    unruled = replace(
        listed, records=listed.records.select(~CODES), reader=replace(reader, apart=NO_PAIRS, known=False)
    )
    homes = resolve_components(unruled, shared, resolver).select("record", home="label")
    ends = shared.select(record="left").stack(shared.select(record="right").send("record", listed.home))
    homes = homes.stack(ends.with_columns(home="record"))
    return homes.map(lambda frame: frame.unique("record", keep="first"))


def choose_homes(rows: Shards) -> Shards:
    """Replace each row's `home` by the one home of its cluster."""

    def summed(stays: Frame) -> Frame:
        return stays.group_by("cluster_id", "home").agg(pl.col("rows").sum())

    def chosen(stays: Frame) -> Frame:
        ids, clusters = np.unique(stays["cluster_id"].to_numpy(), return_inverse=True)
        homes = best_homes(clusters, *(stays[name].to_numpy() for name in ("home", "rows", "residents")))
        return pl.DataFrame({"cluster_id": ids, "home": homes[: len(ids)]})

    one = pl.lit(1, pl.Int64)
    stays = rows.with_columns(rows=one).map(summed).send("cluster_id").map(summed)
    homes = over(stays.with_columns(residents=one), "home", pl.col("residents").sum()).map(chosen)
    return attach(rows.select(pl.exclude("home")), homes, "cluster_id", rows.grid.by_hash).keep()
