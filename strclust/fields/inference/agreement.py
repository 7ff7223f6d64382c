"""Pairs of sampled rows, and how far a column agrees on them."""

from collections.abc import Sequence
from math import sqrt
from string import punctuation
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
lazy from rapidfuzz import fuzz, process, utils

from strclust.fields.tokens.transliteration import to_ascii
from strclust.tables.numbers import read_numbers

MOST_PAIRS = 400  # that a column is judged on. More is surer and slower.
PAIRS_A_VALUE = 2  # so that one large chain or one busy supplier does not speak for the list
ALIKE = 88  # the similarity, out of 100, from which two names or streets are taken for one
SOMEWHAT_ALIKE = 70
LONGEST = 80  # characters of a cell that are compared
NEAR = {"number": 0.1}  # the relative difference within which two values agree
NEAR_DEGREES = 0.005
_PUNCTUATION = list(punctuation + " ")
GRADED = ("text", "organisation", "name")

type Rows = NDArray[np.int64]
type Floats = NDArray[np.float64]


class RowPairs(NamedTuple):
    left: Rows
    right: Rows

    def only(self, kept: NDArray[np.bool_] | Rows | slice) -> RowPairs:
        return RowPairs(self.left[kept], self.right[kept])


def plain(cells: pl.Series) -> pl.Series:
    """Return cells in lower case, without spaces or punctuation; null where nothing is left."""
    bare = cells.str.head(LONGEST).str.to_lowercase().str.replace_many(_PUNCTUATION, [""])
    return bare.replace("", None)


def name_keys(sample: pl.DataFrame, columns: Sequence[str], unordered: bool) -> pl.Series:
    """Return what these columns call each row. A person's words are `unordered`."""
    names = pl.concat_str(
        [sample[name].str.head(LONGEST) for name in columns], separator=" ", ignore_nulls=True
    )
    spelt = to_ascii(pl.select(names).to_series()).str.to_lowercase().str.replace_many(_PUNCTUATION, [" "])
    if not unordered:
        return spelt.str.replace_all(r"\s\s+", " ").str.strip_chars().replace("", None)
    words = map(str.split, spelt.to_list())
    return pl.Series([" ".join(sorted({*own})) or None for own in words], dtype=pl.String)


def _similarity(left: pl.Series, right: pl.Series, whole: bool = False) -> Floats:
    """Return how alike each two texts are, from 0 to 100; NaN where either is blank."""
    filled = (left.fill_null("").ne("") & right.fill_null("").ne("")).to_numpy()
    texts = (side.filter(filled).str.head(LONGEST).to_list() for side in (left, right))
    scorer, found = fuzz.ratio if whole else fuzz.token_set_ratio, np.full(len(filled), np.nan)
    found[filled] = process.cpdist(*texts, scorer=scorer, processor=utils.default_process)
    return found


def neighbours(keys: pl.Series, sides: NDArray[np.bool_] | None, most: int) -> RowPairs:
    """Return the rows that stand together when sorted by `keys`, in random order and at `most` so many a key.

    Given the `sides` of two tables, a pair has a row of each.
    """
    rows = pl.DataFrame({"key": keys}).with_row_index().drop_nulls().sort("key", maintain_order=True)
    order, runs = rows["index"].to_numpy().astype(np.int64), rows["key"].rle_id().to_numpy()
    ranks = (np.arange(len(runs)) - np.searchsorted(runs, runs))[1:]
    pairs = RowPairs(order[:-1], order[1:])
    pairs = pairs.only(ranks <= most if sides is None else sides[pairs.left] != sides[pairs.right])
    return pairs.only(np.argsort(pairs.left * 2654435761 % (1 << 32), kind="stable"))


def equal_pairs(keys: pl.Series, most: int = PAIRS_A_VALUE) -> RowPairs:
    """Return some pairs of rows with equal keys."""
    pairs = neighbours(keys, None, most)
    return pairs.only((keys[pairs.left] == keys[pairs.right]).to_numpy()).only(slice(MOST_PAIRS))


def alike_pairs(keys: pl.Series, sides: NDArray[np.bool_] | None = None) -> RowPairs:
    """Return pairs of rows whose keys are equal or nearly so."""
    pairs = neighbours(keys, sides, PAIRS_A_VALUE)
    similarity = _similarity(keys[pairs.left], keys[pairs.right], whole=True)
    # Two tables may spell all their names differently, so the likest few will do.
    scarce = sides is not None and np.count_nonzero(similarity >= ALIKE) < MOST_PAIRS / 8
    return pairs.only(similarity >= (SOMEWHAT_ALIKE if scarce else ALIKE))


def strangers(rows: int, sides: NDArray[np.bool_] | None = None) -> RowPairs:
    """Return random pairs. The sample is in the order of its hashes, so any two of its rows are such."""
    if sides is None:
        left = np.arange(min(max(rows - 1, 0), MOST_PAIRS))
        return RowPairs(left, left + 1)
    left, right = np.flatnonzero(~sides), np.flatnonzero(sides)
    count = min(len(left), len(right), MOST_PAIRS)
    return RowPairs(left[:count], right[:count][::-1])


def agreement(cells: pl.Series, kind: str, pairs: RowPairs) -> Floats:
    """Return how far each pair agrees in a column of this kind, from 0 to 1; NaN where either is blank."""
    left, right = cells[pairs.left], cells[pairs.right]
    if kind in (*NEAR, "latitude", "longitude"):
        a, b = read_numbers(left), read_numbers(right)
        reach = NEAR[kind] * np.maximum(np.abs(a), np.abs(b)) if kind in NEAR else NEAR_DEGREES
        return np.where(np.isnan(a + b), np.nan, np.abs(a - b) <= reach)
    if kind in GRADED:
        return _similarity(left, right) / 100
    if kind in ("address", "place", "web address"):
        similarity = _similarity(left, right)
        return np.where(np.isnan(similarity), np.nan, similarity >= ALIKE)
    both = plain(pl.concat([left, right]).str.strip_suffix(".0")).str.tail(7 if kind == "phone" else LONGEST)
    return (both[: len(left)] == both[len(left) :]).cast(pl.Float64).to_numpy()


class Stability(NamedTuple):
    """How much more a column agrees on some pairs than on strangers."""

    kappa: float  # Cohen's: 1 if it always agrees, 0 if it agrees as strangers do
    pairs: int  # that are filled on both sides
    chance: float

    @property
    def noise(self) -> float:
        """The standard error of kappa, for a column that says nothing."""
        return sqrt(self.chance / (1 - self.chance) * (1 / max(self.pairs, 1) + 1 / MOST_PAIRS))

    def shrunk(self, prior: float, worth: float) -> float:
        """Return kappa, drawn towards a prior that is `worth` so many pairs."""
        return (self.kappa * self.pairs + prior * worth) / (self.pairs + worth)


def stability(agreed: Floats, by_chance: Floats) -> Stability:
    """Compare the agreement of some pairs with that of strangers.

    >>> stability(np.array([1.0, 1.0, 1.0, 0.0, np.nan]), np.array([1.0, 0.0, 1.0, 0.0, 0.0]))
    Stability(kappa=0.625, pairs=4, chance=0.3333333333333333)
    """
    agreed, by_chance = agreed[~np.isnan(agreed)], by_chance[~np.isnan(by_chance)]
    chance = float(by_chance.sum() / (len(by_chance) + 1))
    kappa = (float(agreed.mean()) - chance) / (1 - chance) if len(agreed) else 0.0
    return Stability(kappa, len(agreed), chance)
