"""Count what speaks for each cell of a column, among the rows of its cluster."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import intern, mix
from strclust.fields.inference.recognise import ROW_ID
from strclust.jobs.content import Hashes, Ints
from strclust.jobs.survivorship.flags import Flag, forbidding, says
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.units import Part

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Votes:
    """One column's cells among the members, and what speaks for each."""

    spellings: Hashes  # 0 for a blank
    meanings: Hashes
    real: Mask  # neither blank nor a placeholder
    forbids: Mask
    raised: Mask  # a flag that is set, which most rows lack
    support: NDArray[np.int32]  # the members that mean the same
    copies: NDArray[np.int32]  # those that spell it the same
    quality: NDArray[np.int32]


def count_votes(part: Part, members: Members) -> Votes:
    text = members.text[part.name]
    length = np.minimum(text.str.len_bytes().to_numpy(), 255).astype(np.int32)
    hashes = text.hash().to_numpy() * (length > 0)
    length, spellings = length[members.places], hashes[members.places]
    real, meanings, (forbids, raised) = length > 0, spellings.copy(), np.zeros((2, len(length)), bool)
    support = np.add.reduceat(real, members.starts, dtype=np.int32)[members.group] * real
    copies, quality = support.copy(), length.copy()

    if part.kind == ROW_ID:  # The lowest is the oldest record's, which other systems will know.
        ids = pl.DataFrame({"length": text.str.len_bytes(), "text": text})
        order = ids.select(pl.arg_sort_by("length", "text")).to_series()
        quality[order.to_numpy()] = np.arange(len(text), 0, -1)
        return Votes(
            spellings, meanings, real, forbids, raised, support, copies, quality[members.places] * real
        )

    # Only the clusters that hold two spellings need a closer look, and each spelling needs it once.
    highest = np.maximum.reduceat(spellings, members.starts)[members.group]
    divided = np.zeros(len(members.starts), bool)
    divided[members.group[real & (spellings != highest)]] = True
    rivals = np.flatnonzero(real & divided[members.group])
    numbers, firsts = intern(hashes)
    values, contested = numbers[members.places[rivals]], np.zeros(len(firsts), bool)
    contested[values] = True
    spelled, which = text.gather(firsts[contested]), (np.cumsum(contested) - 1)[values]

    filled = ~part.is_placeholder(spelled)
    if part.flag:
        yes = says(spelled, "yes").to_numpy()
        if part.flag != Flag.STATUS:  # In a flag, "x" and "0" are answers.
            filled |= yes | says(spelled, "no").to_numpy()
        forbids[rivals] = (forbidding(part.flag, spelled).to_numpy() & filled)[which]
        raised[rivals] = yes[which] & (part.flag == Flag.RARE)
    real[rivals], meanings[rivals] = filled[which], part.meanings(spelled)[which]
    support[rivals], copies[rivals] = (
        _tally(cells, rivals, members) * real[rivals] for cells in (meanings, spellings)
    )
    # Between equals: no initial, a value that other clusters have too (so no typo), mixed case, length.
    known = np.bincount(numbers)[values] > support[rivals]
    mixed_case = spelled.str.contains(r"\p{Lu}\p{Ll}").to_numpy()[which]
    quality[rivals] += ((length[rivals] > 2) * 4 + known * 2 + mixed_case) << 12
    return Votes(spellings, meanings, real, forbids, raised, support, copies, quality * real + (length > 0))


def _tally(cells: Hashes, rivals: Ints, members: Members) -> Ints:
    ballots, _ = intern(mix(cells[rivals], members.group[rivals].astype(np.uint64)))
    return np.bincount(ballots)[ballots]
