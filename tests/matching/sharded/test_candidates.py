import numpy as np
import polars as pl

from strclust.matching.blocking.candidates import Plan, pairs_sharing
from strclust.matching.dedupe import NO_SIDES
from strclust.matching.sharded import candidates


def test_a_common_key_stays_spread_and_gives_the_same_pairs():
    plan, records = Plan((), 4, 4000, ()), np.arange(4000, dtype=np.uint64)
    shift, random = plan.records.bit_length(), np.random.default_rng(1)
    values = np.where(random.random(4000) < 0.6, 1, random.zipf(1.3, 4000) % 500).astype(np.uint64)
    keys, parts = values << np.uint64(shift) | records, []
    for own in np.split(keys, [1000, 1010, 2500]):
        for role, chosen in enumerate(candidates.thin_blocks(np.sort(own), shift, plan.largest_block + 1)):
            parts.append(pl.DataFrame({"key": chosen}).with_columns(step=0, role=role))
    stays = pl.col("role") == candidates.STAYS
    sent = pl.concat(parts).filter(~stays)
    found = pl.concat([candidates._pair_up(plan, part) for part in [sent, *parts[candidates.STAYS :: 3]]])
    assert np.count_nonzero(sent["key"].to_numpy() >> np.uint64(shift) == 1) < 100
    expected = pairs_sharing(np.sort(keys), shift, plan, NO_SIDES)
    assert np.unique(found["left"].to_numpy() << 32 | found["right"].to_numpy()).tolist() == expected.tolist()
