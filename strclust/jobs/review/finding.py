"""Fetch from the shards only the rows that a review file names or is to ask about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import polars as pl

from strclust.engine.exchange import translate
from strclust.engine.listing import Layout, Listing
from strclust.engine.shards import Frame, Shards
from strclust.jobs.choices import content_names
from strclust.jobs.content import row_hashes
from strclust.jobs.review.file import ReviewFile, parse_key
from strclust.jobs.review.marks import EVERY_COPY, OPEN_PAIRS, SIDES, Excerpt, Review, parse_columns
from strclust.jobs.review.questions import SHORTLIST, doubtful_duplicates, doubtful_links
from strclust.matching import Marks, ScoredPairs
from strclust.matching.dedupe import WORTH_KEEPING
from strclust.matching.sharded.dedupe import ClusteredRows
from strclust.matching.sharded.link import LinkedRows
from strclust.tables.atomic import AnyPath

Doubt = tuple[int, int, float]
SPARE = 10  # times as many doubts are fetched as could be asked, since some repeat others


def read_marks(path: AnyPath, *listings: Listing) -> Marks | None:
    """Return the file's answers as pairs of rows."""
    review, excerpts = _open(path, listings, [])
    marks = review.marks()
    return marks and Marks(excerpts[0].rows[marks.left], excerpts[-1].rows[marks.right], marks.same)


def ask(
    path: AnyPath, listings: Sequence[Listing], doubts: Iterable[Doubt], compared: Sequence[Sequence[str]]
) -> list[str]:
    """Top the file up with `doubts`, and return a summary."""
    lines = ReviewFile.open(path, listings[0].layout.empty.source).lines
    doubts = list(islice(doubts, len(lines) + SPARE * OPEN_PAIRS))
    review, excerpts = _open(path, listings, doubts)
    left, right = excerpts[0], excerpts[-1]
    return review.ask([(left.place(a), right.place(b), chance) for a, b, chance in doubts], compared)


def _open(
    path: AnyPath, listings: Sequence[Listing], doubts: Sequence[Doubt]
) -> tuple[Review, list[Excerpt]]:
    lines, tables, excerpts = ReviewFile.open(path, listings[0].layout.empty.source).lines, [], []
    for at, listing in enumerate(listings):
        numbers, hashes = list[int](), defaultdict[tuple[str, ...], list[int]](list)
        for side in (0, 1) if len(listings) == 1 else (at,):
            numbers += [(a, b)[side] for a, b, _ in doubts]
            for line in lines:
                if key := parse_key(line.get(f"{SIDES[side]}_key", "")):
                    hashes[tuple(parse_columns(line.get("key_columns", ""))[side])].append(key[0])
                    hashes[tuple(content_names(listing.layout.empty))].append(key[1])
                elif (number := line.get(f"{SIDES[side]}_row", "").strip()).isdecimal():
                    numbers.append(min(int(number), listing.size) - 1)
        rows = _mentioned(listing.rows, listing.layout, numbers, hashes)
        tables.append(listing.layout.table(rows))
        excerpts.append(Excerpt(rows["row"].to_numpy(), listing.size))
    return Review(path, *tables, excerpts=excerpts), excerpts


def _mentioned(
    rows: Shards, layout: Layout, numbers: list[int], hashes: dict[tuple[str, ...], list[int]]
) -> Frame:
    """Return the rows with these numbers or hashes; of very many copies, the first."""

    def chosen(frame: Frame) -> Frame:
        wanted, text = np.isin(frame["row"].to_numpy(), numbers), layout.text(frame)
        for names, keys in hashes.items():
            own, key = pl.DataFrame({"key": row_hashes(text, names)}), pl.col("key")
            listed = key.is_in(pl.Series(keys, dtype=pl.UInt64).implode())
            wanted |= own.select(listed & (key.cum_count().over(key) <= EVERY_COPY)).to_series().to_numpy()
        return frame.filter(wanted)

    return rows.reduce(chosen)


def _likeliest_wrong(pairs: Shards, joined: pl.Expr, count: int) -> Frame:
    wrong = pl.when(joined).then(1 - pl.col("probability")).otherwise("probability")
    return pairs.reduce(lambda frame: frame.top_k(count, by=[wrong, "left_row", "right_row"]))


def _scored(pairs: Frame) -> ScoredPairs:
    return ScoredPairs(*(pairs[name].to_numpy() for name in ("left_row", "right_row", "probability")))


def duplicate_doubts(found: ClusteredRows, listing: Listing) -> Iterable[Doubt]:
    """Yield the pairs to ask about, the most useful first."""
    pairs = found.pairs()
    ids = found.rows.select(record="row", label="cluster_id")
    pairs = translate(pairs, ids, listing.home, left="left_row", right="right_row")
    worst = _likeliest_wrong(pairs, pl.col("left") == pl.col("right"), 10 * SHORTLIST)
    left, right, probability = _scored(worst)
    numbers, firsts, places = np.unique(np.append(left, right), return_index=True, return_inverse=True)
    labels = np.append(worst["left"].to_numpy(), worst["right"].to_numpy())[firsts]
    doubts = doubtful_duplicates(ScoredPairs(places[: len(left)], places[len(left) :], probability), labels)
    return ((int(numbers[a]), int(numbers[b]), chance) for a, b, chance in doubts)


def link_doubts(found: LinkedRows, left: Listing) -> Iterable[Doubt]:
    """Yield the pairs to ask about, the most useful first."""
    rivals = found.rivals.filter(pl.col("probability") > WORTH_KEEPING).send("left_row", left.home)
    pairs = rivals.map(
        lambda own, linked: own.join(linked, on=["left_row", "right_row"], how="left"), found.linked
    )
    is_linked = pl.col("confidence").is_not_null()
    worst = _likeliest_wrong(pairs, is_linked, SHORTLIST)
    return doubtful_links(_scored(worst), worst.filter(is_linked)["left_row", "right_row"].to_numpy())
