"""Cluster a listing's rows: whole if it is one shard, and otherwise stage by stage over its shards."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from strclust.engine.exchange import attach, over, running_count, translate
from strclust.engine.listing import Listing
from strclust.engine.shards import Frame, Shards
from strclust.fields.inference.schema import Schema, draw_sample
from strclust.matching.dedupe import (
    Clusters,
    ScoredPairs,
    cluster_records,
    find_duplicates,
    least_odds,
    match_records,
)
from strclust.matching.layout import table_schema
from strclust.matching.records.rules import table_codes
from strclust.matching.records.true_ids import enforced, undecided
from strclust.matching.resolution.confidence import judge_clusters
from strclust.matching.resolution.households import find_homes, street_address
from strclust.matching.resolution.linkage import Nodes
from strclust.matching.scoring.matcher import Matcher, fit_matcher
from strclust.matching.scoring.scores import Scores
from strclust.matching.settings import WHOLE_LIST, Marks, Settings
from strclust.matching.sharded.candidates import find_candidates
from strclust.matching.sharded.fitting import fit_on_sample
from strclust.matching.sharded.households import choose_homes, homes_of_records
from strclust.matching.sharded.records import (
    Batch,
    Catalogue,
    catalogue,
    compared_rows,
    count_words,
    places_among,
    scores_of,
)
from strclust.matching.sharded.resolution import binding, resolve_components
from strclust.runtime import progress
from strclust.runtime.jit import while_numba_starts

SCORED = {"left_row": pl.Int64, "right_row": pl.Int64, "probability": pl.Float64}
PROBABILITY = 1 - 1 / (1 + pl.col("odds"))


@dataclass(frozen=True, eq=False)
class ClusteredRows:
    """What matching found. `rows` lies beside the listing's rows, and in their order."""

    rows: Shards  # our columns; each `row`'s number, its cluster's `first` row, and `label` as `cluster_id`
    count: int
    households: int | None
    matcher: Matcher
    pairs: Callable[[], Shards]  # SCORED; one row stands for its exact copies
    whole: Clusters | None = None  # where the list was matched in one piece


def cluster_rows(listing: Listing, settings: Settings, marks: Marks | None) -> ClusteredRows:
    """Cluster the rows of a listing."""
    schema = while_numba_starts(
        lambda: table_schema(listing.sample(draw_sample), listing.size, settings), listing.size
    )
    if listing.rows.grid.size == 1:
        names = [source.column for field in schema.fields for source in field.sources]
        cells = listing.layout.text_of(listing.rows.collect(), [*names, *settings.ruled])
        return as_rows(listing, find_duplicates(cells, settings, marks, schema))
    with progress.task("Cleaning"):
        if settings.households and listing.size:
            street_address(schema)
        rows = listing.rows.map(partial(_compared, schema, settings, listing.layout.text))
        listed = catalogue(schema, rows, marks, settings.known is not None)
        same_ids = listed.same_id_pairs()
    if listed.size <= WHOLE_LIST:
        matcher, scores, verdicts = _match_short(listed, settings)
    else:
        listed, matcher, scores, verdicts = _match_long(listed, settings, same_ids)
    with progress.task("Numbering the clusters"):
        by_digest = verdicts.map(partial(Frame.join, on="record"), listed.records.select("record", "digest"))
        rows = attach(listed.rows, by_digest, "digest", listed.digest_home)
        alone = pl.col("row") + listed.size
        rows = rows.with_columns(label=pl.when("lone").then(alone).otherwise("label")).keep()
        rows, count = number_by_first_row(rows, "label", "cluster_id", "cluster_size")
        rounded, households = pl.col("confidence").round(3), None
        ours = ["row", "first", pl.col("cluster_id").alias("label"), "cluster_id", "cluster_size", rounded]
        if settings.households:
            rows = choose_homes(rows.with_columns(home=pl.col("home").fill_null(alone)).keep())
            homes, households = number_by_first_row(
                rows.select("row", "home"), "home", "household_id", "size"
            )
            rows = rows.map(lambda own, housed: own.hstack([housed["household_id"]]), homes)
            ours.append("household_id")
        return ClusteredRows(
            rows.select(ours).keep(), count, households, matcher, partial(_pairs, listed, scores)
        )


def as_rows(listing: Listing, found: Clusters) -> ClusteredRows:
    """Lay the clusters of a whole list beside its rows."""
    labels, grid = found.labels, listing.rows.grid
    sizes = np.bincount(labels)
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(labels), prepend=-1))
    rows = pl.DataFrame({"row": np.arange(len(labels)), "first": firsts[labels], "label": labels + 1})
    rows = rows.with_columns(
        cluster_id="label", cluster_size=sizes[labels], confidence=found.confidence.round(3)
    )
    households = None
    if found.households is not None:
        rows, households = (
            rows.with_columns(household_id=found.households + 1),
            int(found.households.max(initial=-1)) + 1,
        )
    pairs = partial(scattered_pairs, listing, found.pairs)
    return ClusteredRows(
        grid.scatter(rows, "row", listing.home), len(sizes), households, found.matcher, pairs, found
    )


def scattered_pairs(listing: Listing, pairs: ScoredPairs) -> Shards:
    """Lay pairs beside their left rows."""
    frame = pl.DataFrame(dict(zip(SCORED, pairs, strict=True)), SCORED)
    return listing.rows.grid.scatter(frame, "left_row", listing.home)


def _pairs(listed: Catalogue, scores: Shards) -> Shards:
    pairs = scores.filter(pl.col("left") != pl.col("right")).select("left", "right", probability=PROBABILITY)
    rows = listed.records.select("record", label="row")
    return translate(pairs, rows, listed.home, left_row="left", right_row="right").select(*SCORED).keep()


def _compared(schema: Schema, settings: Settings, text_of: Callable[[Frame], Frame], rows: Frame) -> Frame:
    cells = text_of(rows)
    return compared_rows(schema, cells, table_codes(cells, settings), rows["row"])


def _match_short(listed: Catalogue, settings: Settings) -> tuple[Matcher, Shards, Shards]:
    """A list of few distinct rows is no larger than a training sample, so one task matches it whole."""
    reader, grid = listed.reader, listed.records.grid

    def matched(records: Frame) -> tuple[Matcher, Frame, Frame]:
        batch = reader.batch(records)
        matcher, pairs, scores, found = match_records(
            reader.schema, batch.records, batch.rules, settings.threshold
        )
        verdicts = pl.DataFrame({"record": batch.numbers} | found._asdict()).rename({"clusters": "label"})
        if settings.households:
            homes = find_homes(matcher, batch.records.fields, pairs) if len(records) else batch.numbers
            verdicts = verdicts.with_columns(home=pl.Series(homes).replace(-1, None))
        return matcher, batch.edges(scores), verdicts

    matcher, scores, verdicts = listed.records.together().first_shard(matched)
    return matcher, grid.scatter(scores, "left", listed.home), grid.scatter(verdicts, "record", listed.home)


def _match_long(
    listed: Catalogue, settings: Settings, same_ids: Shards
) -> tuple[Catalogue, Matcher, Shards, Shards]:
    with progress.task("Finding candidates"):
        listed = count_words(listed)
        candidates = find_candidates(listed, with_copies=True)
        reader, size, threshold = listed.reader, listed.size, settings.threshold
        matcher = fit_on_sample(listed, candidates, partial(fit_matcher, reader.schema))

    def scored(pairs: Frame, records: Frame) -> Frame:
        batch = reader.batch(records)
        found = matcher.score(
            batch.records.fields, undecided(batch.rules, batch.places(pairs)), least_odds(threshold)
        )
        unguarded = matcher.unguarded(batch.records.fields, found, threshold)
        return batch.edges(found).with_columns(unguarded=unguarded.odds)

    def clustered(batch: Batch, found: Scores) -> Nodes:
        rules = enforced(batch.rules, batch.records.copies)
        return cluster_records(matcher, batch.records.fields, found, threshold, rules, size).clusters

    with progress.task("Comparing"):
        partners = listed.with_partners(candidates)
        scores = candidates.map(scored, partners).keep()
        together = binding(listed.pairs(reader.together).stack(same_ids))
        labels = resolve_components(
            listed,
            scores.filter(threshold <= PROBABILITY).select(pl.exclude("unguarded")).stack(together),
            clustered,
        )
        verdicts = _judge(listed, scores.stack(together.with_columns(unguarded="odds")), labels, threshold)
        if settings.households:
            homes = homes_of_records(listed, matcher, candidates, partners)
            verdicts = verdicts.map(lambda own, housed: own.join(housed, on="record", how="left"), homes)
    return listed, matcher, scores, verdicts


def _judge(listed: Catalogue, scores: Shards, labels: Shards, threshold: float) -> Shards:
    """Return each record's verdict, which its own pairs and the clusters at their other ends decide."""
    home = listed.home
    both_ways = scores.with_columns(record="left").stack(scores.with_columns(record="right"))
    near = translate(both_ways.send("record", home), labels, home, left_label="left", right_label="right")

    def judged(records: Frame, pairs: Frame) -> Frame:
        ends = [pairs.select(record=end, label=f"{end}_label") for end in ("left", "right")]
        known = pl.concat([*ends, records.with_columns(label="record")]).unique("record", keep="first")
        known, sure = known.sort("record"), pl.col("odds").is_infinite()
        numbers, clusters = known["record"].to_numpy(), np.unique(known["label"], return_inverse=True)[1]
        together, pairs = (
            pairs.filter(sure),
            pairs.filter(~sure).unique(["left", "right"]).sort("left", "right"),
        )
        unguarded = scores_of(pairs.with_columns(odds="unguarded"), places_among(numbers, pairs))
        matched = pairs.select(threshold <= PROBABILITY).to_series().to_numpy()
        found = judge_clusters(clusters, unguarded, matched, places_among(numbers, together))
        verdicts = known.with_columns(lone=found.lone, confidence=found.confidence)
        return verdicts.join(records, on="record", how="semi")

    return listed.records.select("record").map(judged, near)


def number_by_first_row(rows: Shards, label: str, number: str, size: str) -> tuple[Shards, int]:
    """Number the labels from 1 in order of first appearance, and count each one's rows; and the labels."""
    counted = rows.with_columns(first="row", **{size: pl.lit(1, pl.Int64)})
    grouped = over(counted, label, pl.col("first").min(), pl.col(size).sum()).keep()
    numbered, count = running_count(grouped, pl.col("first") == pl.col("row"), number)
    return over(numbered, label, pl.col(number).min()), count
