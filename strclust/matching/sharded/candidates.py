"""Find the very candidates that one machine would, by sending equal keys to one shard."""

from functools import partial

import numpy as np
import polars as pl

from strclust.arrays.hashing import Hashes
from strclust.arrays.pairs import NO_PAIRS, Pairs, distinct, unpack
from strclust.engine.exchange import fetch
from strclust.engine.shards import Frame, Shards, evenly
from strclust.matching.blocking import candidates
from strclust.matching.blocking.candidates import ALL_PAIRS, Plan
from strclust.matching.dedupe import NO_SIDES
from strclust.matching.records.rules import allowed
from strclust.matching.resolution.competition import oriented
from strclust.matching.sharded.records import CODES, Catalogue, Reader, places_among

PLANNED_ON = 1000  # the first records, from which the passes are chosen
# What a row of keys is: one that meets its equals; one of a large block that stays where it is; or a mark
# where the middle of such a block was left out.
SENT, STAYS, GAP = range(3)


def find_candidates(listed: Catalogue, with_copies: bool) -> Shards:
    """Return the pairs `left` and `right`, each with its left record.

    A `flipped` pair starts in the second table. `with_copies`, a record that has copies meets itself.
    """
    reader, size = listed.reader, listed.records.grid.size
    first = reader.batch(listed.records.filter(pl.col("record") < PLANNED_ON).collect())
    plan = candidates.plan(reader.schema.fields, first.records.fields, listed.size)
    if listed.size <= ALL_PAIRS:
        sides = NO_SIDES if first.sides is None else first.sides
        found = _edges(candidates.find_candidates(first.terms, plan, sides), first.numbers, sides)
        pairs = listed.records.grid.scatter(found, "left", listed.home)
    else:
        keys = listed.records.map_numbered(partial(_keys, reader, plan, size)).send("to", lambda to: to)
        pairs = keys.map(partial(_pair_up, plan)).send("left", listed.home)
    if with_copies:
        copied = listed.records.filter(pl.col("copies") > 1)
        pairs = pairs.stack(copied.select(left="record", right="record", flipped=False))
    pairs = pairs.map(lambda frame: frame.unique(["left", "right"]).sort("left", "right"))
    if len(first.rules.codes):
        pairs, codes = pairs.keep(), listed.records.select("record", CODES)
        pairs = pairs.map(
            partial(_allowed, reader), fetch(pairs, ["left", "right"], codes, "record", listed.home)
        )
    return pairs.keep()


def _keys(reader: Reader, plan: Plan, shards: int, shard: int, records: Frame) -> Frame:
    batch, shift, parts = reader.batch(records), plan.records.bit_length(), []
    start = np.uint64(batch.numbers[0] if len(records) else 0)
    for number, fields in enumerate(plan.passes):
        keys = candidates.pass_keys(batch.terms, plan, *fields, shift)
        for role, chosen in enumerate(thin_blocks(keys, shift, plan.largest_block + 1)):
            places = chosen & np.uint64((1 << shift) - 1)
            homes = np.full(len(chosen), shard) if role == STAYS else evenly(chosen - places, shards)
            columns = {"key": chosen + start, "to": homes.astype(np.int32)}
            part = pl.DataFrame(columns | ({} if batch.sides is None else {"side": batch.sides[places]}))
            parts.append(part.with_columns(step=pl.lit(number, pl.Int16), role=pl.lit(role, pl.Int8)))
    return pl.concat(parts)


def thin_blocks(keys: Hashes, shift: int, ends: int) -> tuple[Hashes, Hashes, Hashes]:
    """Split a shard's sorted keys into those that are SENT, those that STAY, and the GAPs.

    In a large block only neighbours meet, and a shard's records are neighbours. So a long run is paired
    where it is, and only its `ends` go to meet those of other shards: no task gets a common key whole.

    >>> [part.tolist() for part in thin_blocks(np.uint64([16, 17, 18, 19, 20, 33]), 4, ends=2)]
    [[16, 17, 19, 20, 33], [16, 17, 18, 19, 20], [19]]
    """
    starts = np.flatnonzero(_is_fresh(keys, shift))
    lengths = np.diff(starts, append=len(keys))
    before, length = np.arange(len(keys)) - np.repeat(starts, lengths), np.repeat(lengths, lengths)
    long = length > 2 * ends
    return (
        keys[(before < ends) | (before >= length - ends)],
        keys[long],
        keys[long & (before == length - ends)],
    )


def _is_fresh(keys: Hashes, shift: int) -> np.ndarray:
    fresh = np.ones(len(keys), np.bool_)
    fresh[1:] = (keys[1:] ^ keys[:-1]) >> np.uint64(shift) != 0
    return fresh


def _pair_up(plan: Plan, arrived: Frame) -> Frame:
    shift, found = plan.records.bit_length(), [NO_PAIRS]
    mask, numbers, sides = np.uint64((1 << shift) - 1), None, NO_SIDES
    if "side" in arrived:  # The matcher looks sides up by place, so the records that came are numbered anew.
        known = arrived.select(pl.col("key") & int(mask), "side").unique("key").sort("key")
        numbers, sides = known["key"].to_numpy(), known["side"].to_numpy(writable=True)
    parts = arrived.select("step", "role", "key").partition_by("step", "role", as_dict=True)
    for (step, role), part in parts.items():
        if role != GAP:
            keys = np.sort(part["key"].to_numpy())
            fresh = _is_fresh(keys, shift)
            if role == SENT and (step, GAP) in parts:
                fresh[np.searchsorted(keys, parts[step, GAP]["key"].to_numpy())] = True
            places = keys & mask if numbers is None else np.searchsorted(numbers, keys & mask).view(np.uint64)
            keys = np.cumsum(fresh, dtype=np.uint64) << np.uint64(shift) | places
            found.append(candidates.pairs_sharing(keys, shift, plan, sides))
    return _edges(distinct(np.concatenate(found)), numbers, sides)


def _edges(pairs: Pairs, numbers: np.ndarray | None, sides: np.ndarray) -> Frame:
    left, right = unpack(pairs)
    flipped = oriented(pairs, sides)[0] != left if len(sides) else np.zeros(len(pairs), np.bool_)
    if numbers is not None:
        left, right = numbers[left].astype(np.int64), numbers[right].astype(np.int64)
    return pl.DataFrame({"left": left, "right": right, "flipped": flipped})


def _allowed(reader: Reader, pairs: Frame, records: Frame) -> Frame:
    records = records.sort("record")
    return pairs.filter(
        allowed(reader.rules(records).codes, places_among(records["record"].to_numpy(), pairs))
    )
