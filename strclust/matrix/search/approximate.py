"""Neighbours in a list too long to score whole.

A sample of rows is searched exactly. Then passes over the whole list, each in a new order, gather close
pairs until they hold enough of the sample's.
"""

import warnings
from collections.abc import Sequence
from functools import partial
from math import log1p

import numpy as np

from strclust.matrix.search.close_pairs import ClosePairs, Search, require_pairs
from strclust.matrix.search.gathering import ROWS_AT_ONCE, AllWithin, NearestSoFar
from strclust.matrix.search.passes import Passes
from strclust.runtime import progress
from strclust.runtime.threads import each

# Rows are searched exactly in lots, until they have enough pairs. More judge the recall better, and
# each costs a distance to every text.
SAMPLE_LOT, MOST_LOTS, ENOUGH_PAIRS = 256, 3, 200
WINDOW = 96  # texts that each is tried against in a pass: more find more, at a falling rate
PASSES_TO_DOUBLE = 20  # a search that drags on has large groups of neighbours, and needs a wider window
MOST_PASSES = 80
ONWARD_FROM = 3  # passes, after which the nearest are near enough that their own nearest are worth a try
# A sample of fewer pairs than this is not trusted alone. The last pass must also have added less than
# this part of the share that may be missed.
TRUSTED_PAIRS, LAST_GAIN = 1000, 0.15


def approximately(search: Search, texts: Sequence[str], recall: float, seed: int | None) -> ClosePairs:
    """Return about `recall` of the answer to a search, whose rows are the first of `texts`."""
    rng = np.random.default_rng(seed)
    truth = _search_sample(search, rng)
    passes = Passes(search, texts, truth, lost=(1 - recall) / 4)
    gathered = NearestSoFar(search, search.k) if search.k else AllWithin(search, len(texts))
    if search.within:
        reach, parts = gathered.reach(), np.array_split(search.rows, 1 + len(search.rows) // ROWS_AT_ONCE)
        gathered.add(ClosePairs.joined(each(lambda rows: passes.scored(rows, rows, reach), parts)))
    # A short list is spread thin among a long one, and needs a wider window.
    stretch = (
        1 if search.within else round((len(texts) / min(len(search.rows), len(search.columns)) / 2) ** 0.5)
    )
    with progress.task("Finding neighbours", recall) as advance:
        reached = 0.0
        for done in range(MOST_PASSES):
            # The first passes are narrow: until the lists of the nearest fill, no pair can be ruled out.
            window = min(4 << done, WINDOW) << done // PASSES_TO_DOUBLE
            salt = np.uint64(rng.integers(1 << 63))
            gain = gathered.add(passes.run(salt, window * stretch, gathered.reach())) / max(len(gathered), 1)
            if isinstance(gathered, NearestSoFar) and search.within and done >= ONWARD_FROM:
                gathered.add(gathered.onward(passes.scored))
            before, reached = reached, gathered.hits(truth) / len(truth.rows) if len(truth.rows) else 1.0
            advance(reached - before)
            spent = window >= WINDOW and gain <= LAST_GAIN * (1 - recall)
            if reached >= recall and (spent or len(truth.rows) >= TRUSTED_PAIRS):
                break
            settled = window >= WINDOW and len(truth.rows) >= ENOUGH_PAIRS  # Narrow passes show no rate.
            if settled and _to_come(passes.work, reached, recall) > search.work:
                return search.exactly()
    if search.k and search.limit == np.inf:  # Every row is owed its k, even one that is like no other.
        short = np.flatnonzero(gathered.reach() == np.inf)
        gathered.add(Search(search.scorer, short, search.columns, search.limit, search.k).exactly())
    report = f"The search for neighbours found {reached:.1%} of a sample of {len(truth.rows):,} true pairs."
    if reached < recall:
        warnings.warn(f"{report} Pass recall=1 to score every pair.", stacklevel=4)
    elif len(truth.rows):
        progress.note(report)
    return gathered.pairs()


def _to_come(work: float, reached: float, recall: float) -> float:
    """Return the work that is left, if the passes go on finding the same share of what is missing."""
    return work * (log1p(-recall) / log1p(-reached) - 1) if 0 < reached < recall else 0.0


def _search_sample(search: Search, rng: np.random.Generator) -> ClosePairs:
    """Return the true neighbours of some rows, themselves left out."""
    truth, lots = ClosePairs.joined([]), rng.choice(search.rows, (MOST_LOTS, SAMPLE_LOT), replace=False)
    for done, lot in enumerate(np.sort(lots), start=1):
        scan = partial(search.scan, columns=search.columns)
        found = each(scan, np.split(lot, SAMPLE_LOT // 64), "Sampling neighbours")
        truth = ClosePairs.joined([truth, *(part.where(part.rows != part.columns) for part in found)])
        require_pairs(len(truth.rows) / (done * SAMPLE_LOT) * len(search.rows))
        if len(truth.rows) >= ENOUGH_PAIRS:
            break
    return truth
