"""Let new rows join a saved list, clustered with each other and with the clusters that they touch."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.labels import number_clusters
from strclust.arrays.pairs import distinct, pack
from strclust.matching.dedupe import cluster_records, least_odds
from strclust.matching.link import is_link
from strclust.matching.records.collapsing import Records, Rows
from strclust.matching.records.rules import rules_of
from strclust.matching.records.true_ids import check_rules, enforced
from strclust.matching.resolution.clusters import Rules
from strclust.matching.saved.known_clusters import NO_ID
from strclust.matching.saved.saved_list import Hits, SavedList, fit_anew

REFIT_GROWTH = (
    2  # the model is fitted again once the list has grown to so many times its size at the last fit
)


class Joined(NamedTuple):
    """The new rows, and then the saved ones that they may bear on, in their new clusters."""

    rows: Rows
    labels: Rows  # from 0, by first row
    confidence: NDArray[np.float64]
    hits: Hits  # of the new rows, by their places among them


def append(saved: SavedList, cells: pl.DataFrame) -> tuple[SavedList, Joined]:
    """Return the list with these rows, which have `NO_ID` as yet, and the clusters that they make."""
    first, records = len(saved.ids), saved.records(cells)
    together = pl.concat([saved.cells, cells], how="diagonal", rechunk=True).fill_null("")
    if len(together) >= REFIT_GROWTH * saved.fit.rows:
        fit = fit_anew(together, saved.settings, saved.marks, saved.compared)
    else:
        fit = replace(saved.fit, postings=saved.fit.postings.plus(saved.schema.fields, records, first))
    grown = replace(saved, cells=together, ids=np.append(saved.ids, np.full(len(cells), NO_ID)), fit=fit)
    return grown, _cluster(
        grown, grown.records(cells) if grown.schema is not saved.schema else records, first
    )


def _cluster(grown: SavedList, records: Records, first: int) -> Joined:
    threshold, stand_ins = grown.settings.threshold, first + records.rows
    hits = grown.hits(grown.cells[stand_ins])
    stand_in = np.concatenate([np.arange(first), stand_ins[records.of_row]])
    left, right = stand_ins[hits.row], stand_in[hits.saved]
    kept = (hits.odds >= least_odds(threshold)) & (left != right)
    touched = np.flatnonzero(np.isin(grown.ids[:first], grown.ids[right[kept]]))
    rows = np.concatenate([touched, stand_ins])  # New records are in the order of their content.
    places = np.zeros(len(grown.ids), np.int64)
    places[rows] = np.arange(len(rows))

    copied = len(touched) + np.flatnonzero(records.copies > 1)
    pairs = distinct(np.concatenate([pack(places[left[kept]], places[right[kept]]), pack(copied, copied)]))
    cells, matcher = grown.saved_rows(rows), grown.fit.matcher
    encoded, rules = grown.encode(cells), _rules(grown, touched, grown.codes(cells))
    check_rules(rules, rows)
    rules = enforced(rules, np.append(np.ones_like(touched), records.copies))
    verdicts = cluster_records(
        matcher, encoded, matcher.score(encoded, pairs), threshold, rules, len(grown.ids)
    )

    everyone = np.concatenate([np.arange(first, len(grown.ids)), touched])
    own = places[stand_in[everyone]]
    # An id is for good, so a row that fits two saved clusters about equally gets neither's.
    torn = ~is_link(verdicts.confidence, threshold) & (verdicts.clusters < len(touched))
    torn[: len(touched)] = False
    clusters = np.where(torn, np.arange(len(rows)), verdicts.clusters)
    labels = number_clusters(np.where(verdicts.lone[own], len(rows) + everyone, clusters[own]))
    return Joined(everyone, labels, verdicts.confidence[own], _by_row(hits, records, first))


def _rules(saved: SavedList, touched: Rows, codes: NDArray[np.int64]) -> Rules:
    """Saved clusters stay whole, and those that a mark keeps apart stay apart."""
    _, firsts, clusters = np.unique(saved.ids[touched], return_index=True, return_inverse=True)
    later = np.flatnonzero(firsts[clusters] != np.arange(len(touched)))
    marks = saved.marks
    apart = ~marks.same & np.isin(marks.left, touched) & np.isin(marks.right, touched)
    ends = (np.searchsorted(touched, side[apart]) for side in (marks.left, marks.right))
    together = distinct(pack(firsts[clusters[later]], later))
    rules = rules_of(together, distinct(pack(*ends)), codes, saved.settings.known is not None)
    return replace(rules, as_wholes=True)


def _by_row(hits: Hits, records: Records, first: int) -> Hits:
    """Return each new row's best hit among the rows that were saved before."""
    best = pl.DataFrame(hits._asdict()).filter(pl.col("saved") < first).sort("odds", -pl.col("saved"))
    best = best.unique("row", keep="last").rename({"row": "record"})
    rows = pl.DataFrame({"row": np.arange(len(records.of_row)), "record": records.of_row}).join(
        best, on="record"
    )
    return Hits._make(rows[name].to_numpy() for name in Hits._fields)
