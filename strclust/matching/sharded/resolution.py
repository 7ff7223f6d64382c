"""Cluster each component in one task; a giant one piece by piece, and then the pieces' clusters."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from strclust.arrays.pairs import distinct, pack, unpack
from strclust.engine.components import pieces
from strclust.engine.exchange import over, translate
from strclust.engine.shards import Frame, Shards
from strclust.matching.resolution.clusters import SAMPLE
from strclust.matching.resolution.linkage import Nodes
from strclust.matching.scoring.scores import Scores
from strclust.matching.sharded.records import CODES, Batch, Catalogue, scores_of

Resolver = Callable[[Batch, Scores], Nodes]


def binding(pairs: Shards) -> Shards:
    """Return edges that join their records whatever else is known."""
    sure = pl.lit(1, pl.Float32)
    return pairs.select("left", "right").with_columns(odds=np.inf, affinity=1.0, similarity=sure)


def resolve_components(
    listed: Catalogue, edges: Shards, resolver: Resolver, as_wholes: bool = False
) -> Shards:
    """Return, at its home, each `record` that has an edge, with the least one of its cluster as `label`.

    `edges` are the scored pairs that reach the threshold, each with its left record.
    """
    reader, home = listed.reader, listed.home
    edges = edges.filter(pl.col("left") != pl.col("right")).keep()
    piece_of, was_cut = pieces(edges, home)
    placed = translate(edges, piece_of, home, piece="left", other="right")
    inside = placed.filter(pl.col("piece") == pl.col("other")).send("piece")

    def clustered(own: Frame, records: Frame) -> Frame:
        batch, sure = reader.batch(records), pl.col("odds").is_infinite()
        together, own = distinct(batch.places(own.filter(sure))), own.filter(~sure)
        batch = replace(batch, rules=replace(batch.rules, together=together, as_wholes=as_wholes))
        labels = batch.numbers[resolver(batch, scores_of(own, batch.places(own)))]
        return pl.DataFrame({"record": batch.numbers, "label": labels})

    labels = inside.map(clustered, listed.beside(inside)).send("record", home).keep()
    if not was_cut:
        return labels
    across = placed.filter(pl.col("piece") != pl.col("other")).select(pl.exclude("piece", "other"))
    later = resolve_components(
        _as_wholes(listed, labels), _between(across, labels, listed), resolver, as_wholes=True
    )
    merged = translate(labels, later, home, label="label").stack(later)
    return merged.map(lambda frame: frame.unique("record", keep="first")).keep()


def _between(across: Shards, labels: Shards, listed: Catalogue) -> Shards:
    """Return the best edge between each two clusters, and edges that bind each cluster's first records."""
    home = listed.home
    ends = translate(across, labels, home, left="left", right="right")
    ends = ends.with_columns(
        left=pl.min_horizontal("left", "right"), right=pl.max_horizontal("left", "right")
    )
    best = ends.send("left", home).map(
        lambda frame: frame.sort("odds").unique(["left", "right"], keep="last")
    )

    def first_members(frame: Frame) -> Frame:
        return frame.sort("record").group_by("label").head(SAMPLE).select("record", "label")

    sample = labels.map(first_members).send("label", home).map(first_members)
    return best.stack(binding(sample.select(left="label", right="record")))


def _as_wholes(listed: Catalogue, labels: Shards) -> Catalogue:
    """Let each cluster's least record answer for the rules and marks of all its records."""
    records, reader = listed.records, listed.reader
    if names := records.select(CODES).first_shard(lambda frame: frame.columns):
        coded = labels.map(lambda own, whole: own.join(whole.select("record", CODES), on="record"), records)
        merged = over(coded, "label", *(pl.col(name).max() for name in names))
        records = records.map(lambda whole, own: whole.update(own.drop("label"), on="record"), merged).keep()
    left, right = unpack(reader.apart)
    known = labels.filter(pl.col("record").is_in(np.union1d(left, right))).collect()
    ends = (pl.Series(end).replace(known["record"], known["label"]).to_numpy() for end in (left, right))
    return replace(listed, records=records, reader=replace(reader, apart=distinct(pack(*ends))))
