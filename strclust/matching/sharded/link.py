"""Pair two listings' rows: whole if each is one shard, and otherwise stage by stage over their shards."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from strclust.arrays.pairs import pack
from strclust.engine.components import pieces
from strclust.engine.exchange import attach, translate
from strclust.engine.listing import Layout, Listing
from strclust.engine.shards import Frame, Shards
from strclust.fields.inference.schema import draw_sample
from strclust.matching.layout import Stacking, link_schema
from strclust.matching.link import (
    Matches,
    compete,
    find_links,
    link_records,
    link_scores,
    unmarked,
)
from strclust.matching.records.rules import rule_codes
from strclust.matching.resolution.competition import ONE_TO_ONE, oriented
from strclust.matching.scoring.linking import fit_linker
from strclust.matching.scoring.matcher import Matcher
from strclust.matching.scoring.scores import Scores
from strclust.matching.settings import WHOLE_LIST, Marks, Settings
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
    rivals: Shards  # SCORED: the pairs that competed; one row stands for its copies
    stand_ins: Callable[[], list[Shards]]  # beside each side's rows: the `row`, and the `stand_in` for it
    how: str
    stacking: Stacking
    whole: Matches | None = None  # where the lists were matched in one piece


def link_rows(left: Listing, right: Listing, settings: Settings, marks: Marks | None) -> LinkedRows:
    """Pair the rows of two listings."""
    if left.rows.grid.size == 1:
        texts = [side.layout.text(side.rows.collect()) for side in (left, right)]
        return _as_rows(left, right, find_links(texts[0], texts[1], settings, marks))
    with progress.task("Cleaning"):
        samples = left.sample(draw_sample), right.sample(draw_sample)
        stacking = link_schema(*samples, (left.size, right.size), settings)
        if not (left.size and right.size and stacking.schema.fields):
            linked, rivals = (left.rows.map(partial(_nothing, columns)) for columns in (LINKED, SCORED))
            alone = [side.rows.select("row", stand_in="row") for side in (left, right)]
            return LinkedRows(linked, rivals, lambda: alone, settings.how or ONE_TO_ONE, stacking)
        stacked = partial(_compared, stacking, settings, (left.layout, right.layout), left.size)
        shifted = marks and Marks(marks.left, marks.right + left.size, marks.same)
        listed = catalogue(stacking.schema, left.rows.map(stacked, right.rows), shifted)
    how, settled = (_link_short if listed.size <= WHOLE_LIST else _link_long)(listed, settings)
    settled = settled.with_columns(right_row=pl.col("right_row") - left.size)
    stand_ins = _stand_ins(listed, left.size)
    linked = with_copies(settled.filter(pl.col("won")), stand_ins).select(
        *list(LINKED)[:2], confidence="probability"
    )
    if marks:
        linked = _obey(linked, marks, left)
    linked = linked.map(lambda pairs: pairs.sort("left_row", "right_row")).keep()
    return LinkedRows(linked, settled.select(*SCORED), lambda: stand_ins, how, stacking)


def with_copies(pairs: Shards, stand_ins: list[Shards]) -> Shards:
    """Return, beside their left rows, all the pairs of rows that SCORED pairs stand for."""
    home = pairs.grid.by_hash
    pairs = pairs.select("probability", stand_in="left_row", other="right_row").send("stand_in")
    pairs = attach(stand_ins[0], pairs, "stand_in", home).filter(pl.col("other").is_not_null())
    pairs = pairs.select("probability", left_row="row", stand_in="other").keep()
    partners = stand_ins[1].select("stand_in", right_row="row").send("stand_in")
    return attach(pairs, partners, "stand_in", home).select(*SCORED)


def _as_rows(left: Listing, right: Listing, found: Matches) -> LinkedRows:
    grid, records = left.rows.grid, found.records

    def stand_ins() -> list[Shards]:
        own = np.split(records.rows[records.of_row], [left.size])
        frames = (
            pl.DataFrame({"row": np.arange(len(rows)), "stand_in": rows})
            for rows in (own[0], own[1] - left.size)
        )
        return [
            grid.scatter(frame, "row", side.home) for frame, side in zip(frames, (left, right), strict=True)
        ]

    pairs = pl.DataFrame(dict(zip(LINKED, [*found.linked.T, found.confidence], strict=True)), LINKED)
    linked, rivals = grid.scatter(pairs, "left_row", left.home), scattered_pairs(left, found.pairs)
    return LinkedRows(linked, rivals, stand_ins, found.how, found.stacking, found)


def _stand_ins(listed: Catalogue, start: int) -> list[Shards]:
    rows = attach(listed.rows, listed.records.select("digest", stand_in="row"), "digest", listed.digest_home)
    rows, is_left = rows.select("row", "stand_in").keep(), pl.col("row") < start
    return [rows.filter(is_left), rows.filter(~is_left).select(pl.all() - start)]


def _link_short(listed: Catalogue, settings: Settings) -> tuple[str, Shards]:
    """Lists of few distinct rows are no larger than a training sample, so one task links them whole."""
    reader = listed.reader

    def linked(records: Frame) -> tuple[str, Frame]:
        batch, rows = reader.batch(records), records.sort("record")["row"].to_numpy()
        assert batch.sides is not None
        _, how, found = link_records(reader.schema, batch.records, batch.rules, batch.sides, settings)
        ends = {"left_row": rows[found.left], "right_row": rows[found.right]}
        return how, pl.DataFrame(ends | {"probability": found.probability, "won": found.won})

    how, settled = listed.records.together().first_shard(linked)
    return how, listed.records.grid.scatter(settled, "left_row", listed.records.grid.by_hash)


def _link_long(listed: Catalogue, settings: Settings) -> tuple[str, Shards]:
    with progress.task("Finding candidates"):
        listed = count_words(listed)
        candidates = find_candidates(listed, with_copies=False)
        fit = partial(fit_linker, listed.reader.schema, how=settings.how)
        matcher, how = fit_on_sample(listed, candidates, fit, linking=True)
    with progress.task("Comparing"):
        scores = _score(listed, matcher, candidates, settings)
        return how, _compete(listed, scores, matcher, how, settings.threshold)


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


def _score(listed: Catalogue, matcher: Matcher, candidates: Shards, settings: Settings) -> Shards:
    """Return the pairs that compete, with what is needed of the record in the left and in the right table."""
    reader, home = listed.reader, listed.home

    def scored(shard: int, pairs: Frame, records: Frame) -> Frame:
        batch, records = reader.batch(records), records.unique("record").sort("record")
        assert batch.sides is not None
        scores = link_scores(
            matcher, batch.records, unmarked(batch.places(pairs), batch.rules), batch.rules, settings
        )
        ends = [
            records[places].select(pl.col("row", "copies").name.prefix(f"{side}_"))
            for side, places in zip(("left", "right"), oriented(scores.pairs, batch.sides), strict=True)
        ]
        edges = pl.concat([batch.edges(scores), *ends], how="horizontal")
        return edges.filter(home(edges["left"].to_numpy()) == shard)

    needed = candidates.select("left", "right").stack(listed.pairs(reader.together))
    return candidates.map_numbered(scored, listed.with_partners(needed)).keep()


def _compete(listed: Catalogue, scores: Shards, matcher: Matcher, how: str, threshold: float) -> Shards:
    """Add each pair's `probability`. One that a giant component's cut runs through must win on both sides."""

    def settled(pairs: Frame) -> Frame:
        pairs = pairs.unique(["left", "right"]).sort("left", "right")
        ends = pl.concat(
            [pairs.select(row=f"{side}_row", copies=f"{side}_copies") for side in ("left", "right")]
        )
        _, firsts, places = np.unique(ends["row"].to_numpy(), return_index=True, return_inverse=True)
        a, b = np.split(places, 2)
        found = Scores(pack(a, b), *(pairs[name].to_numpy() for name in Scores._fields[1:]))
        *_, probability, won = compete(
            matcher, found, a, b, ends["copies"].to_numpy()[firsts], how, threshold
        )
        return pairs.with_columns(probability=probability, won=won)

    placed = translate(scores, pieces(scores, listed.home)[0], listed.home, piece="left", other="right")
    across = placed.filter(pl.col("piece") != pl.col("other")).with_columns(piece="other")
    judged = placed.stack(across).send("piece").map(settled).send("left")
    return judged.map(
        lambda pairs: pairs.sort("won", "probability").unique(["left", "right"], keep="first")
    ).keep()


def _obey(linked: Shards, marks: Marks, left: Listing) -> Shards:
    answers = pl.DataFrame({"left_row": marks.left, "right_row": marks.right, "same": marks.same}).unique()

    def obeyed(pairs: Frame, own: Frame) -> Frame:
        sure = own.filter("same").select("left_row", "right_row", confidence=1.0)
        return pl.concat([pairs.join(own, on=["left_row", "right_row"], how="anti"), sure])

    return linked.map(obeyed, left.rows.grid.scatter(answers, "left_row", left.home))
