"""The answer for each new row: `row`, `cluster_id`, `confidence` and `match_row`, with blanks for none."""

import numpy as np
import polars as pl

from strclust.engine.shards import Frame
from strclust.jobs.content import Ints
from strclust.matching.link import is_link
from strclust.matching.saved.adding import Joined
from strclust.matching.saved.ranking import rank_clusters
from strclust.matching.saved.saved_list import Hits

NONE = -1


def _blanked(numbers: Ints) -> pl.Series:
    return pl.Series(numbers).scatter(np.flatnonzero(numbers == NONE), None)


def matched_lines(hits: Hits, ids: Ints, rows: Ints, threshold: float, top: int | None) -> Frame:
    """Return a line for each of these `rows`, or with `top` one for each of its best clusters.

    `label` and `certainty` are the row's own answer, on all its lines.
    """
    found = rank_clusters(hits, ids, len(rows))
    best = found.rank == 1
    won = best & is_link(found.probability, threshold)
    closest, labels, certainty = np.full(len(rows), NONE), np.full(len(rows), NONE), found.nobody.copy()
    closest[found.row[best]] = found.saved[best]
    labels[found.row[won]], certainty[found.row[won]] = ids[found.saved[won]], found.probability[won]
    lines = pl.DataFrame({"row": rows, "label": np.maximum(labels, 0), "certainty": certainty.round(3)})
    if top is None:
        return lines.hstack(
            [
                _blanked(labels).alias("cluster_id"),
                lines["certainty"].alias("confidence"),
                _blanked(closest).alias("match_row"),
            ]
        )
    ranked = pl.DataFrame(
        {
            "row": rows[found.row],
            "rank": found.rank,
            "cluster_id": ids[found.saved],
            "confidence": found.probability.round(3),
            "match_row": found.saved,
        }
    )
    return lines.join(ranked.filter(pl.col("rank") <= top), on="row", how="left", maintain_order="left_right")


def added_lines(ids: Ints, joined: Joined) -> Frame:
    """Return a line for each row that has joined an index, and now has one of these `ids`."""
    closest, confidence = np.full(len(ids), NONE), joined.confidence[: len(ids)].round(3)
    closest[joined.hits.row] = joined.hits.saved
    answers = {"label": ids, "certainty": confidence, "cluster_id": ids, "confidence": confidence}
    return pl.DataFrame({"row": np.arange(len(ids)), **answers, "match_row": _blanked(closest)})
