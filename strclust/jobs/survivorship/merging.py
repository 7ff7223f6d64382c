"""Make one best row of each cluster, and lose no value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import intern, mix
from strclust.fields.inference.recognise import BOOKKEEPING, ROW_ID, TIMESTAMP
from strclust.fields.inference.schema import Column
from strclust.jobs.choices import is_ours
from strclust.jobs.content import Hashes, Ints
from strclust.jobs.results.listing import other_values, source_keys
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.units import Part, Unit
from strclust.runtime import memory
from strclust.runtime.threads import both, each
from strclust.tables.table import Rows

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Merged:
    """For each cluster, by label: its first row, the row that gives each column, and what else to write."""

    firsts: Ints
    rows: dict[str, Rows]
    other_values: pl.Series
    source_keys: pl.Series
    conflicts: dict[str, int]


@dataclass(frozen=True, eq=False)
class _Votes:
    """One column's cells among the members, and what speaks for each."""

    spellings: Hashes  # 0 for a blank
    meanings: Hashes
    real: Flags  # neither blank nor a placeholder
    support: NDArray[np.int32]
    quality: NDArray[np.int32]


class _Choice(NamedTuple):
    """One column's outcome: each cluster's row, and a member for each value that `lost`."""

    rows: Rows
    lost: Ints
    conflicts: int


def merge(members: Members, units: Sequence[Unit], rank: Ints | None = None) -> Merged:
    """Choose each cluster's cells: from the rows of highest `rank`, then by the support that they have."""
    text, ranks = members.text, [] if rank is None else [rank[members.rows]]

    def merge_unit(unit: Unit) -> dict[str, _Choice]:
        votes = [_count_votes(part, text[part.name], members) for part in unit.parts]
        chosen = _choose(votes, unit.is_address, members, ranks)
        return {
            part.name: _settle(column, places, members)
            for part, column, places in zip(unit.parts, votes, chosen, strict=True)
        }

    choices = {name: choice for unit in each(merge_unit, units, "Merging") for name, choice in unit.items()}
    memory.release()  # The counting is over, and the lists take their memory from elsewhere.
    rows = {name: choices[name].rows for name in text.columns}
    conflicts = {name: choices[name].conflicts for name in text.columns}
    lost = {name: choices[name].lost for name in text.columns}
    return Merged(
        members.firsts,
        rows,
        *both(lambda: other_values(members, lost), lambda: source_keys(members)),
        conflicts,
    )


def count_conflicts(merged: Merged, columns: Sequence[Column]) -> int:
    """Count the conflicts, but not in a row's own number or time of export, which differ as a rule."""
    routine = {c.name for c in columns if c.kind in (ROW_ID, TIMESTAMP, BOOKKEEPING) or is_ours(c.name)}
    return sum(count for name, count in merged.conflicts.items() if name not in routine)


def _count_votes(part: Part, text: pl.Series, members: Members) -> _Votes:
    length = np.minimum(text.str.len_bytes().to_numpy(), 255).astype(np.int32)
    hashes = text.hash().to_numpy() * (length > 0)
    length, spellings = length[members.places], hashes[members.places]
    real, meanings = length > 0, spellings.copy()
    support = np.add.reduceat(real, members.starts, dtype=np.int32)[members.group] * real
    quality = length.copy()

    if part.kind == ROW_ID:  # The lowest is the oldest record's, which other systems will know.
        order = (
            pl.DataFrame({"length": text.str.len_bytes(), "text": text})
            .select(pl.arg_sort_by("length", "text"))
            .to_series()
        )
        quality[order.to_numpy()] = np.arange(len(text), 0, -1)
        return _Votes(spellings, meanings, real, support, quality[members.places] * real)

    # Only the clusters that hold two spellings need a closer look, and each spelling needs it once.
    highest = np.maximum.reduceat(spellings, members.starts)[members.group]
    divided = np.zeros(len(members.starts), bool)
    divided[members.group[real & (spellings != highest)]] = True
    rivals = np.flatnonzero(real & divided[members.group])
    numbers, firsts = intern(hashes)
    values, contested = numbers[members.places[rivals]], np.zeros(len(firsts), bool)
    contested[values] = True
    spelled, which = text.gather(firsts[contested]), (np.cumsum(contested) - 1)[values]

    real[rivals], meanings[rivals] = ~part.is_placeholder(spelled)[which], part.meanings(spelled)[which]
    ballots, _ = intern(mix(meanings[rivals], members.group[rivals].astype(np.uint64)))
    support[rivals] = np.bincount(ballots)[ballots] * real[rivals]
    # Between equals: no initial, a value that other clusters have too (so no typo), mixed case, length.
    known = np.bincount(numbers)[values] > support[rivals]
    mixed_case = spelled.str.contains(r"\p{Lu}\p{Ll}").to_numpy()[which]
    quality[rivals] += ((length[rivals] > 2) * 4 + known * 2 + mixed_case) << 12
    return _Votes(spellings, meanings, real, support, quality * real + (length > 0))


def _choose(votes: Sequence[_Votes], is_address: bool, members: Members, ranks: list[Ints]) -> list[Ints]:
    """Return, for each column of a unit, the member that gives each cluster its cell."""
    filled = np.sum([column.real for column in votes], axis=0)
    seconded = np.sum([column.support for column in votes], axis=0) - filled
    quality = np.sum([column.quality for column in votes], axis=0)
    lead = members.best(votes[0].real if is_address else filled > 0, *ranks, seconded, filled, quality)
    chosen = [lead] * len(votes)
    for at, column in enumerate(votes if len(votes) > 1 else ()):
        donors = np.flatnonzero(column.real & ~column.real[lead][members.group])
        held = [places[members.group[donors]] for places in chosen]
        able = np.zeros(len(members.rows), bool)
        able[donors] = _same_home(votes, donors, held) if is_address else _is_new(column, votes, donors, held)
        donor = members.best(able, *ranks, column.support, column.quality)
        chosen[at] = np.where(able[donor], donor, lead)
    return chosen


def _is_new(column: _Votes, votes: Sequence[_Votes], donors: Ints, held: Sequence[Ints]) -> Flags:
    """Say which donors offer more than what another column of the unit holds, as a swapped name would."""
    new: Flags = np.all(
        [column.spellings[donors] != v.spellings[h] for v, h in zip(votes, held, strict=True)], axis=0
    )
    return new


def _same_home(votes: Sequence[_Votes], donors: Ints, held: Sequence[Ints]) -> Flags:
    """Say which donors have the street that is held, and contradict no other part of the address."""
    agree, shared = votes[0].real[donors] == votes[0].real[held[0]], np.zeros(len(donors), bool)
    for column, places in zip(votes, held, strict=True):
        filled = column.real[donors] & column.real[places]
        agree &= ~filled | (column.meanings[donors] == column.meanings[places])
        shared |= filled
    return np.asarray(agree & shared)


def _settle(column: _Votes, chosen: Ints, members: Members) -> _Choice:
    rows, kept = members.firsts.astype(np.uint32), chosen[members.group]
    rows[members.labels] = members.rows[chosen]
    places = np.flatnonzero((column.spellings != column.spellings[kept]) & (column.spellings != 0))
    _, distinct = intern(mix(column.spellings[places], members.group[places].astype(np.uint64)))
    # Another spelling of the value that was kept is listed, but is no conflict.
    contested = members.group[column.real & (column.meanings != column.meanings[kept])]
    return _Choice(rows, places[distinct], int(np.count_nonzero(np.bincount(contested))))
