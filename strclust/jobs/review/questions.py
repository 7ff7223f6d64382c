"""Choose the pairs whose answers would put the most right."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from strclust.engine.exchange import translate
from strclust.engine.listing import Listing
from strclust.engine.shards import Frame, Shards
from strclust.jobs.content import Ints
from strclust.matching import ScoredPairs
from strclust.matching.dedupe import WORTH_KEEPING
from strclust.matching.sharded.dedupe import ClusteredRows
from strclust.matching.sharded.link import LinkedRows

type Doubt = tuple[int, int, float]  # two rows, and the probability that they are the same

SHORTLIST = 20_000  # pairs that are looked at one by one; far more than a person will answer
WORTH_ASKING = 0.01  # chance of being wrong; less would waste the person's time
SPOT_CHECKS = 20  # the least sure pairs are listed even so
TURNS_A_CLUSTER = 2  # more would spend a batch on one tangle, which the first answers may undo
CENTRAL = 3  # how much central rows are preferred: a yes on a stray row would join two clusters wrongly


def _centrality(pairs: ScoredPairs, labels: Ints) -> np.ndarray:
    """Return how strongly each row is tied to its cluster, as a share of the most central row's ties."""
    ties = pairs.probability * (labels[pairs.left] == labels[pairs.right])
    held = 1 + np.bincount(np.append(pairs.left, pairs.right), np.tile(ties, 2), len(labels))
    rows = pl.DataFrame({"held": held, "label": labels})
    return rows.select(pl.col("held") / pl.max("held").over("label")).to_series().to_numpy()


def doubtful_duplicates(pairs: ScoredPairs, labels: Ints) -> Iterator[Doubt]:
    """Yield (row, row, probability), first those whose answer is expected to correct the most pairs.

    Two clusters are asked about once, by a likely pair of their central rows; a cluster, by the weakest
    pair of its least fitting row.
    """
    left, right = labels[pairs.left], labels[pairs.right]
    wrong = np.where(left == right, 1 - pairs.probability, pairs.probability)
    kept = _greatest(wrong, 10 * SHORTLIST)
    ends = _centrality(pairs, labels)[np.stack([pairs.left, pairs.right])]
    telling = wrong * np.where(left == right, 1, ends.prod(axis=0) ** CENTRAL)
    doubts = pl.DataFrame(
        {
            "left": pairs.left[kept],
            "right": pairs.right[kept],
            "probability": pairs.probability[kept],
            "wrong": wrong[kept],
            "telling": telling[kept].round(6),
            "low": np.minimum(left[kept], right[kept]),
            "high": np.maximum(left[kept], right[kept]),
        }
    )
    apart = doubts.filter(pl.col("low") != pl.col("high"))
    apart = apart.with_columns(gain=pl.col("wrong").sum().over("low", "high"))
    joined = doubts.filter(pl.col("low") == pl.col("high"))
    joined = pl.concat([joined.with_columns(row="left"), joined.with_columns(row="right")])
    joined = joined.with_columns(gain=pl.col("wrong").sum().over("row")).drop("row")
    ranked = pl.concat([apart, joined]).sort(-pl.col("gain").round(6), -pl.col("telling"), "left", "right")
    first = pl.struct("low", "high").is_first_distinct()
    turns, later = Counter[int](), []
    asked = ranked.filter(first).head(SHORTLIST)
    for a, b, probability, low, high in asked["left", "right", "probability", "low", "high"].iter_rows():
        if max(turns[low], turns[high]) < TURNS_A_CLUSTER:
            turns.update({low, high})
            yield a, b, probability
        else:
            later.append((a, b, probability))
    yield from later


def doubtful_links(pairs: ScoredPairs, linked: Ints) -> Iterator[Doubt]:
    """Yield (left row, right row, probability), the likeliest to be wrong first, and one for each row."""
    codes = pairs.left.astype(np.int64) << 32 | pairs.right
    is_linked = pl.Series(codes).is_in(pl.Series(linked[:, 0] << 32 | linked[:, 1]).implode()).to_numpy()
    wrong = np.where(is_linked, 1 - pairs.probability, pairs.probability)
    kept = _greatest(wrong, SHORTLIST)
    lefts, rights = set[int](), set[int]()
    for at in kept[np.lexsort((codes[kept], -wrong[kept]))]:
        left, right = int(pairs.left[at]), int(pairs.right[at])
        if left not in lefts and right not in rights:
            lefts.add(left)
            rights.add(right)
            yield left, right, float(pairs.probability[at])


def _greatest(values: np.ndarray, count: int) -> Ints:
    """Return the places of at most `count` doubts that are worth asking about."""
    count = min(count, max(int(np.count_nonzero(values >= WORTH_ASKING)), SPOT_CHECKS))
    return np.arange(len(values)) if len(values) <= count else np.argpartition(values, -count)[-count:]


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
