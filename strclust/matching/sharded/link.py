"""Pair two listings' rows: whole if each is one shard, and otherwise stage by stage over their shards."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from strclust.arrays.pairs import pack
from strclust.engine.components import pieces
from strclust.engine.exchange import attach, fetch, translate
from strclust.engine.listing import Layout, Listing
from strclust.engine.shards import Frame, Shards
from strclust.fields.inference.schema import draw_sample
from strclust.matching.layout import Stacking, link_schema
from strclust.matching.link import (
    Matches,
    find_links,
    fit_linker,
    is_link,
    link_probabilities,
    link_scores,
    unmarked,
)
from strclust.matching.records.rules import rule_codes
from strclust.matching.resolution.competition import ONE_TO_ONE, Contest, oriented
from strclust.matching.scoring.matcher import Matcher
from strclust.matching.scoring.scores import Scores
from strclust.matching.settings import Marks, Settings
from strclust.matching.sharded.candidates import find_candidates
from strclust.matching.sharded.dedupe import SCORED, scattered_pairs
from strclust.matching.sharded.fitting import fit_on_sample
from strclust.matching.sharded.records import Catalogue, catalogue, compared_rows, count_words
from strclust.runtime import progress

LINKED = {"left_row": pl.Int64, "right_row": pl.Int64, "confidence": pl.Float64}


@dataclass(frozen=True, eq=False)
class LinkedRows:
    """What matching found."""

    linked: Shards  # LINKED, in order, beside the left rows
    rivals: Shards  # SCORED: every pair that competed; one row stands for its copies
    how: str
    stacking: Stacking
    whole: Matches | None = None  # where the lists were matched in one piece


def link_rows(left: Listing, right: Listing, settings: Settings, marks: Marks | None) -> LinkedRows:
    """Pair the rows of two listings."""
    if (grid := left.rows.grid).size == 1:
        texts = [side.layout.text(side.rows.collect()) for side in (left, right)]
        found = find_links(texts[0], texts[1], settings, marks)
        pairs = pl.DataFrame(dict(zip(LINKED, [*found.linked.T, found.confidence], strict=True)), LINKED)
        linked, rivals = grid.scatter(pairs, "left_row", left.home), scattered_pairs(left, found.pairs)
        return LinkedRows(linked, rivals, found.how, found.stacking, found)
    with progress.task("Cleaning"):
        stacking = link_schema(
            left.sample(draw_sample), right.sample(draw_sample), (left.size, right.size), settings
        )
        if not (left.size and right.size and stacking.schema.fields):
            linked, rivals = (left.rows.map(partial(_nothing, columns)) for columns in (LINKED, SCORED))
            return LinkedRows(linked, rivals, settings.how or ONE_TO_ONE, stacking)
        stacked = partial(_compared, stacking, settings, (left.layout, right.layout), left.size)
        shifted = marks and Marks(marks.left, marks.right + left.size, marks.same)
        listed = count_words(catalogue(stacking.schema, left.rows.map(stacked, right.rows), shifted))
    with progress.task("Finding candidates"):
        candidates = find_candidates(listed, with_copies=False)
        fit = partial(fit_linker, stacking.schema, how=settings.how)
        matcher, how = fit_on_sample(listed, candidates, fit, linking=True)
    with progress.task("Comparing"):
        settled = _compete(listed, _score(listed, matcher, candidates), matcher, how)
        threshold, start = settings.threshold, left.size
        won = settled.map(lambda own: own.filter(is_link(own["probability"].to_numpy(), threshold)))
        linked = _row_pairs(listed, won.filter(pl.col("foremost") & pl.col("odds").is_finite()), start)
        if marks:
            linked = _obey(linked, marks, left)
        linked = linked.map(lambda pairs: pairs.sort("left_row", "right_row")).keep()
    rivals = settled.select("left_row", pl.col("right_row") - start, "probability")
    return LinkedRows(linked, rivals, how, stacking)


def _nothing(columns: Mapping[str, type[pl.DataType]], _: Frame) -> Frame:
    return pl.DataFrame(schema=columns)


def _compared(
    stacking: Stacking, settings: Settings, layouts: tuple[Layout, Layout], start: int, *sides: Frame
) -> Frame:
    left, right = (layout.text(rows) for layout, rows in zip(layouts, sides, strict=True))
    rows = pl.concat([sides[0]["row"], sides[1]["row"] + start])
    rules = (stacking.rule_columns(left, right, names) for names in (settings.within, settings.distinct))
    codes = rule_codes(next(rules), next(rules), len(rows))
    return compared_rows(stacking.schema, stacking.stack(left, right), codes, rows, rows.to_numpy() >= start)


def _score(listed: Catalogue, matcher: Matcher, candidates: Shards) -> Shards:
    """Return the pairs that compete, with what is needed of the record in the left and in the right table."""
    reader, home = listed.reader, listed.home

    def scored(shard: int, pairs: Frame, records: Frame) -> Frame:
        batch, records = reader.batch(records), records.unique("record").sort("record")
        assert batch.sides is not None
        scores = link_scores(matcher, batch.records, unmarked(batch.places(pairs), batch.rules), batch.rules)
        ends = [
            records[places].select(pl.col("digest", "row", "copies").name.prefix(f"{side}_"))
            for side, places in zip(("left", "right"), oriented(scores.pairs, batch.sides), strict=True)
        ]
        edges = pl.concat([batch.edges(scores), *ends], how="horizontal")
        return edges.filter(home(edges["left"].to_numpy()) == shard)

    needed = candidates.select("left", "right").stack(listed.pairs(reader.together))
    return candidates.map_numbered(scored, listed.with_partners(needed)).keep()


def _compete(listed: Catalogue, scores: Shards, matcher: Matcher, how: str) -> Shards:
    """Add each pair's `probability`. One that a giant component's cut runs through must win on both sides."""

    def settled(pairs: Frame) -> Frame:
        pairs = pairs.unique(["left", "right"]).sort("left", "right")
        ends = pl.concat(
            [pairs.select(row=f"{side}_row", copies=f"{side}_copies") for side in ("left", "right")]
        )
        _, firsts, places = np.unique(ends["row"].to_numpy(), return_index=True, return_inverse=True)
        a, b = np.split(places, 2)
        found = Scores(pack(a, b), *(pairs[name].to_numpy() for name in Scores._fields[1:]))
        contest = Contest.among(a, b, ends["copies"].to_numpy()[firsts])
        probability = link_probabilities(matcher, contest, found, how)
        return pairs.with_columns(probability=probability, foremost=contest.foremost(probability, how))

    placed = translate(scores, pieces(scores, listed.home)[0], listed.home, piece="left", other="right")
    across = placed.filter(pl.col("piece") != pl.col("other")).with_columns(piece="other")
    judged = placed.stack(across).send("piece").map(settled).send("left_digest", listed.digest_home)
    return judged.map(
        lambda pairs: pairs.sort("foremost", "probability").unique(["left", "right"], keep="first")
    ).keep()


def _row_pairs(listed: Catalogue, won: Shards, start: int) -> Shards:
    """Return every pair of rows that the linked records stand for."""
    home = listed.digest_home
    rows = attach(
        listed.rows.filter(pl.col("row") < start),
        won.select("right_digest", digest="left_digest", confidence="probability"),
        "digest",
        home,
    )
    rows = rows.map(Frame.drop_nulls).select("confidence", left_row="row", digest="right_digest").keep()
    right = listed.rows.filter(pl.col("row") >= start)
    taken = won.select(digest="right_digest").send("digest", home).map(Frame.unique)
    right = right.map(
        lambda own, got: own.join(got, on="digest"), fetch(right, ["digest"], taken, "digest", home)
    )
    partners = right.select("digest", right_row=pl.col("row") - start).send("digest", home)
    return attach(rows, partners, "digest", home).select(*LINKED)


def _obey(linked: Shards, marks: Marks, left: Listing) -> Shards:
    answers = pl.DataFrame({"left_row": marks.left, "right_row": marks.right, "same": marks.same}).unique()

    def obeyed(pairs: Frame, own: Frame) -> Frame:
        sure = own.filter("same").select("left_row", "right_row", confidence=1.0)
        return pl.concat([pairs.join(own, on=["left_row", "right_row"], how="anti"), sure])

    return linked.map(obeyed, left.rows.grid.scatter(answers, "left_row", left.home))
