"""Connected components across shards, and pieces of them that are small enough for one task."""

import numpy as np
import polars as pl

from strclust.arrays.components import components
from strclust.engine.exchange import attach, over, translate
from strclust.engine.shards import Frame, Home, Shards

FEW_EDGES = 2_000_000  # one task finishes a graph of this size; more saves rounds, and needs more memory
LARGEST_PIECE = 100_000  # records; a larger component is cut at its weakest edges


def _local_labels(edges: Frame) -> Frame:
    ends = np.concatenate([edges["left"].to_numpy(), edges["right"].to_numpy()])
    records, places = np.unique(ends, return_inverse=True)
    roots = components(len(records), places[: len(edges)], places[len(edges) :])
    return pl.DataFrame({"record": records, "label": records[roots]})


def connected(edges: Shards, home: Home) -> Shards:
    """Return, at its home, each `record` that has an edge, with the least one that it reaches as `label`.

    Every record joins the least that some shard's edges tie it to; the smaller graph is solved the same way.
    """
    edges = edges.select("left", "right").keep()
    if edges.count() <= FEW_EDGES:
        return edges.together().map(_local_labels).send("record", home)
    proposed = edges.map(_local_labels).send("record", home)
    parents = proposed.map(lambda frame: frame.group_by("record").agg(pl.col("label").min())).keep()
    smaller = translate(edges, parents, home, left="left", right="right")
    smaller = smaller.select(
        left=pl.min_horizontal("left", "right"), right=pl.max_horizontal("left", "right")
    )
    smaller = smaller.filter(pl.col("left") != pl.col("right")).map(Frame.unique)
    return translate(parents, connected(smaller, home), home, label="label").keep()


def by_component(edges: Shards) -> Shards:
    """Move the edges `left` to `right` so that each connected component lies in one shard."""
    if edges.grid.size == 1:
        return edges
    home, edges = edges.grid.by_hash, edges.keep()
    placed = translate(edges, connected(edges, home), home, component="left")
    return placed.send("component").select(pl.exclude("component"))


def pieces(edges: Shards, home: Home) -> tuple[Shards, bool]:
    """Like `connected`, but no label has more than LARGEST_PIECE records. Also say whether that cut any.

    Edges lie with their left records. One with infinite `odds` is never cut.
    """
    labels = over(
        connected(edges, home).with_columns(size=pl.lit(1, pl.Int64)), "label", pl.col("size").sum()
    )
    labels, is_giant = labels.keep(), pl.col("size") > LARGEST_PIECE
    if not labels.filter(is_giant).count():
        return labels.select("record", "label"), False
    inside = attach(edges, labels.select("size", left="record"), "left", home).filter(is_giant)
    inside = inside.select(pl.exclude("size")).keep()
    if not inside.filter(pl.col("odds").is_finite()).count():
        return labels.select("record", "label"), False
    smaller, _ = pieces(inside.map(_stronger_half).keep(), home)
    return labels.filter(~is_giant).select("record", "label").stack(smaller), True


def _stronger_half(edges: Frame) -> Frame:
    """A shard's edges are a random sample of all, so its own median will do."""
    sure, rest = edges.filter(pl.col("odds").is_infinite()), edges.filter(pl.col("odds").is_finite())
    return pl.concat([sure, rest.top_k(len(rest) // 2, by=["odds", pl.struct("left", "right").hash()])])
