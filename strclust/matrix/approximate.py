"""Neighbours in a list too long to score whole.

Each pass sorts the texts by a new MinHash key. Texts that land close together, and whose sketches agree,
are scored with the real metric. A sample of rows is searched exactly: it shows how well the sketches of
true neighbours agree, and when the passes have found enough.
"""

import warnings
from collections.abc import Sequence

import numpy as np

from strclust.matrix.close_pairs import Pairs, Search, require_pairs
from strclust.matrix.gathering import AllWithin, Nearest
from strclust.matrix.sketches import WORDS, fill_keys, fill_sketches, list_candidates
from strclust.metrics.base import Floats, Indices
from strclust.metrics.tokens import code_points
from strclust.runtime import progress
from strclust.runtime.threads import each_span

# Rows are searched exactly in lots, until they have enough pairs. More judge the recall better, and
# each costs a distance to every text.
SAMPLE_LOT, MOST_LOTS, ENOUGH_PAIRS = 256, 3, 200
WINDOW = 128  # texts that each is tried against in a pass: more find more, at a falling rate
PASSES_TO_DOUBLE = 16  # a search that drags on has large groups of neighbours, and needs a wider window
MOST_PASSES = 80
LAST_GAIN = 0.1  # of the share that may be missed; a pass that adds more suggests that too much is left
PAIRS_AT_ONCE = 1 << 20


def approximately(search: Search, texts: Sequence[str], recall: float, seed: int | None) -> Pairs:
    """Return about `recall` of the answer to a search, whose rows are the first of `texts`."""
    rng = np.random.default_rng(seed)
    truth = _search_sample(search, rng)
    passes = _Passes(search, texts, truth, lost=(1 - recall) / 4)
    gathered = Nearest(search, search.k) if search.k else AllWithin(search, len(texts))
    if search.within:
        gathered.add(passes.scored(search.rows, search.rows, gathered.reach()))
    with progress.task("Finding neighbours", recall) as advance:
        reached = 0.0
        for done in range(MOST_PASSES):
            # The first passes are narrow: until the lists of the nearest fill, no pair can be ruled out.
            window = min(4 << done, WINDOW) << done // PASSES_TO_DOUBLE
            salt = np.uint64(rng.integers(1 << 63))
            gain = gathered.add(passes.run(salt, window, gathered.reach())) / max(len(gathered), 1)
            before, reached = reached, gathered.hits(truth) / len(truth.rows) if len(truth.rows) else 1.0
            advance(reached - before)
            if window >= WINDOW and reached >= recall and gain <= LAST_GAIN * (1 - recall):
                break
    report = f"The search for neighbours found {reached:.1%} of a sample of {len(truth.rows):,} true pairs."
    if reached < recall:
        warnings.warn(f"{report} Pass recall=1 to score every pair.", stacklevel=3)
    elif len(truth.rows):
        progress.note(report)
    return gathered.pairs()


def _search_sample(search: Search, rng: np.random.Generator) -> Pairs:
    """Return the true neighbours of some rows, themselves left out."""
    truth, lots = Pairs.joined([]), rng.choice(search.rows, (MOST_LOTS, SAMPLE_LOT), replace=False)
    for done, lot in enumerate(np.sort(lots), start=1):
        found = each_span(
            lambda start, stop, lot=lot: search.scan(lot[start:stop], search.columns),  # type: ignore[misc]
            SAMPLE_LOT,
            SAMPLE_LOT // 2,
            "Sampling neighbours",
        )
        truth = Pairs.joined([truth, *(part.where(part.rows != part.columns) for part in found)])
        require_pairs(len(truth.rows) / (done * SAMPLE_LOT) * len(search.rows))
        if len(truth.rows) >= ENOUGH_PAIRS:
            break
    return truth


class _Passes:
    def __init__(self, search: Search, texts: Sequence[str], truth: Pairs, lost: float) -> None:
        self._search = search
        self._letters, self._offsets = code_points(texts)
        self._sketches, self._sizes = np.zeros((len(texts), WORDS), np.uint64), np.zeros(len(texts))
        fill_sketches(self._letters, self._offsets, self._sketches, self._sizes)
        self._slope, self._intercept = self._calibrate(truth, lost)

    def _calibrate(self, truth: Pairs, lost: float) -> tuple[float, float]:
        """Return the line, from a row's reach to its allowance, that keeps all but `lost` of the truth."""
        if len(truth.rows) < ENOUGH_PAIRS // 10:
            return 2.0, 0.2  # An edit spoils two letter pairs; the rest is a wide margin.
        differing = np.bitwise_count(self._sketches[truth.rows] ^ self._sketches[truth.columns]).sum(axis=1)
        shares = differing / (self._sizes[truth.rows] + self._sizes[truth.columns])
        reach = np.zeros(len(self._sizes))
        np.maximum.at(reach, truth.rows, truth.distances if self._search.k else 0.0)
        reach = reach[truth.rows]
        slope = max(np.cov(reach, shares)[0, 1] / reach.var(ddof=1), 0) if np.ptp(reach) > 1e-9 else 0.0
        margin = 0.2 / np.sqrt(len(shares))  # for what a small sample leaves unseen
        return float(slope), float(np.quantile(shares - slope * reach, 1 - lost) + margin)

    def run(self, salt: np.uint64, window: int, reach: Floats) -> Pairs:
        """Return the pairs within `reach` among those that one key brings together."""
        count = len(self._sizes)
        keys, allowances = np.empty(count, np.uint64), np.zeros(count)
        each_span(lambda a, b: fill_keys(self._letters, self._offsets[a:], salt, keys[a:b]), count, 1 << 16)
        bits = np.uint64(count.bit_length())  # Sorting keys that carry their index beats argsort.
        order = (np.sort(keys >> bits << bits | np.arange(count, dtype=np.uint64)) % (1 << int(bits))).view(
            np.int64
        )
        allowances[: len(reach)] = self._slope * np.minimum(reach, 1e9) + self._intercept

        def scan(start: int, stop: int) -> Pairs:
            texts = order[start : stop + window]
            sides = texts if self._search.within else (texts < len(reach)).astype(np.int64)
            found = np.empty((2, (stop - start) * window), np.int64)
            known = self._sketches.take(texts, axis=0), allowances[texts], self._sizes[texts], sides
            one, other = texts[found[:, : list_candidates(*known, stop - start, window, found)]]
            STATS[0] += len(one)
            return self.scored(np.minimum(one, other), np.maximum(one, other), reach)

        return Pairs.joined(each_span(scan, count, PAIRS_AT_ONCE // window))

    def scored(self, rows: Indices, columns: Indices, reach: Floats) -> Pairs:
        """Return those of these pairs that either end still wants."""
        pairs = Pairs(rows, columns, self._search.scorer.pairs(rows, columns))
        wanted = np.maximum(reach[rows], reach[columns]) if self._search.within else reach[rows]
        return pairs.where(pairs.distances <= wanted)


STATS = [0]
