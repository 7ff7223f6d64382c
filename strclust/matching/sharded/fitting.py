"""Fit the matcher in one task, on the bounded sample that one machine would draw."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from strclust.arrays.pairs import pack
from strclust.engine.shards import Frame, Shards
from strclust.matching.scoring.training import STRANGERS, Training, compare_sample, is_drawn, training_share
from strclust.matching.sharded.records import Catalogue


def fit_on_sample[Fitted](
    listed: Catalogue, candidates: Shards, fit: Callable[[Training], Fitted], linking: bool = False
) -> Fitted:
    """Return `fit` of the training sample."""
    reader, size, share, sides = listed.reader, listed.size, training_share(candidates.count()), None
    if linking:
        right = sum(listed.records.gather(lambda frame: int((frame["side"] == 1).sum())))
        sides = size - right, right

    def drawn(pairs: Frame) -> Frame:
        left, right = pairs["left"].to_numpy(), pairs["right"].to_numpy()
        if sides is None:
            return pairs.filter(is_drawn(pack(left, right), share))
        shorter = np.where(pairs["flipped"].to_numpy() == (sides[1] < sides[0]), left, right)
        return pairs.filter(is_drawn(shorter, share))

    def fitted(pairs: Frame, records: Frame) -> Fitted:
        batch = reader.batch(records)
        fields, places = reader.schema.fields, batch.places(pairs)
        training = compare_sample(fields, batch.records, places, share, batch.rules, batch.sides)
        return fit(replace(training, records=size, sides=sides))

    sample = candidates.map(drawn).select("left", "right").together()
    strangers = listed.records.filter(pl.col("record") <= STRANGERS).select(left="record", right="record")
    records = listed.beside(
        sample.stack(strangers.stack(listed.pairs(reader.together, reader.apart)).together())
    )
    return sample.first_shard(fitted, records)
