"""The bounded sample of comparisons that a model is fitted on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import mix
from strclust.arrays.pairs import Pairs, distinct, unpack
from strclust.fields.field import Comparisons, Field
from strclust.matching.records.collapsing import Records
from strclust.matching.resolution.clusters import Rules
from strclust.matching.resolution.competition import Contest, oriented
from strclust.matching.resolution.linkage import Nodes
from strclust.matching.scoring.comparison import BATCH, compare_many
from strclust.matching.scoring.labels import Labels
from strclust.runtime.threads import each_span

TRAINING_PAIRS = 50_000  # more is steadier and slower
STRANGERS = 10_000  # random pairs that show how often values agree by chance
STRANGERS_EACH = 4  # and at most this many for each record, since a short list has no more to show
DRAWN_AT_ONCE = 1 << 17  # candidates, to a thread


@dataclass(frozen=True)
class Training:
    pairs: Pairs
    candidates: Comparisons  # of those pairs
    answers: NDArray[np.int8]  # 1 where a person marked the pair the same, -1 different, else 0
    labels: Labels  # by their true ids
    share: float  # of all candidates, that the sample holds
    strangers: Comparisons
    records: int
    sides: tuple[int, int] | None = None  # the records of each table, when linking
    contest: Contest | None = None

    def batches_of(self, candidates: Pairs) -> list[Comparisons]:
        """Return the comparisons in the batches that scoring takes, if the sample is all the candidates."""
        starts = range(0, len(candidates) if np.array_equal(self.pairs, candidates) else 0, BATCH)
        return [self.candidates.only(slice(at, at + BATCH)) for at in starts]

    @property
    def shorter(self) -> int:
        """The table whose records were drawn, each with all its candidates: 1 if it is the right."""
        assert self.sides
        return int(self.sides[1] < self.sides[0])

    @property
    def seen(self) -> NDArray[np.float64]:
        """The share of each table's records that the sample speaks for."""
        return np.where(np.arange(2) == self.shorter, self.share, 1.0)

    @property
    def rows(self) -> NDArray[np.float64]:
        """How many records of each table that is."""
        return np.asarray(np.maximum(self.seen * np.array(self.sides), 1))


def _strangers(size: int, sides: NDArray[np.uint8] | None) -> tuple[Nodes, Nodes]:
    # Records are in the order of their hashes, so those a fixed distance apart are a random pair.
    steps, left = np.divmod(
        np.arange(min(STRANGERS, STRANGERS_EACH * size, size * (size - 1) // 2)), max(size, 1)
    )
    right = (left + 1 + steps) % max(size, 1)
    return (
        (left, right)
        if sides is None
        else (left[sides[left] != sides[right]], right[sides[left] != sides[right]])
    )


def _drawn(candidates: Pairs, share: float, sides: NDArray[np.uint8] | None) -> Pairs:
    # When linking, the candidates of a record in the shorter table are drawn together, to compete.
    shorter = 0 if sides is None else int(2 * sides.sum() < len(sides))

    def draw(start: int, stop: int) -> Pairs:
        pairs = candidates[start:stop]
        return pairs[is_drawn(pairs if sides is None else oriented(pairs, sides)[shorter], share)]

    return np.concatenate(each_span(draw, len(candidates), DRAWN_AT_ONCE))


def draw_training(
    fields: Sequence[Field],
    records: Records,
    candidates: Pairs,
    rules: Rules,
    sides: NDArray[np.uint8] | None = None,
) -> Training:
    """Compare a sample of the candidates, every marked pair, and some random pairs."""
    share = training_share(len(candidates))
    if share < 1:
        candidates = _drawn(candidates, share, sides)
    return compare_sample(fields, records, candidates, share, rules, sides)


def training_share(candidates: int) -> float:
    """Return the share of so many candidates that the sample holds."""
    return min(1.0, TRAINING_PAIRS / max(candidates, 1))


def is_drawn(lots: NDArray[np.int64], share: float) -> NDArray[np.bool_]:
    """Say which lots fall in the sample."""
    return mix(lots.view(np.uint64), 1) <= np.uint64(min(int(share * 2.0**64), 2**64 - 1))


def compare_sample(
    fields: Sequence[Field],
    records: Records,
    candidates: Pairs,
    share: float,
    rules: Rules,
    sides: NDArray[np.uint8] | None,
) -> Training:
    """Compare the drawn candidates and the marked pairs. Strangers come from the first `STRANGERS + 1`."""
    size = len(records)
    pairs = distinct(np.concatenate([candidates, rules.together, rules.apart]))
    return Training(
        pairs,
        compare_many(fields, records.fields, *unpack(pairs)),
        np.isin(pairs, rules.together).astype(np.int8) - np.isin(pairs, rules.apart),
        Labels.of(rules.true_ids, pairs),
        share,
        compare_many(fields, records.fields, *_strangers(size, sides)),
        size,
        None if sides is None else (size - int(sides.sum()), int(sides.sum())),
        None if sides is None else Contest.among(*oriented(pairs, sides), records.copies),
    )
