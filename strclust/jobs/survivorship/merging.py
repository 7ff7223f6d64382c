"""Choose the best cells of each cluster in a batch of whole clusters, and lose no value."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from strclust.arrays.hashing import intern, mix
from strclust.fields.inference.recognise import ROW_ID
from strclust.jobs.content import Hashes, Ints
from strclust.jobs.survivorship.combining import Combination, list_values
from strclust.jobs.survivorship.flags import Flag
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.rules import Survivorship
from strclust.jobs.survivorship.units import Part, Unit
from strclust.jobs.survivorship.voting import Mask, Votes, count_votes
from strclust.runtime.threads import each

type Picks = Mapping[
    tuple[int, str], str
]  # the value that a person chose, by a row of the batch and a column


@dataclass(frozen=True, eq=False)
class Best:
    """One column's outcome in the clusters of the members."""

    chosen: Ints  # the member that gives each cluster its cell
    made: pl.Series | None  # the text that stands in its place, such as a sum, or null
    lost: Ints  # a member for each value that lost
    conflicts: int
    overruled: int  # the clusters in which a flag beat another value

    def text(self, name: str, members: Members) -> pl.Series:
        cells = members.cells(name, self.chosen)
        return cells if self.made is None else self.made.fill_null(cells)


@dataclass(frozen=True, eq=False)
class Merged:
    columns: dict[str, Best]
    survivors: Ints  # the member into which each cluster's others are merged


def merge(members: Members, units: Sequence[Unit], rules: Survivorship, picks: Picks | None = None) -> Merged:
    """Choose each cluster's cells: by the `picks` and the `rules`, then by the support that they have."""
    ranks = [preference.ranks(members.text)[members.places] for preference in rules.preferences]
    picked = defaultdict[str, dict[int, str]](dict)
    for (row, name), value in (picks or {}).items():
        picked[name][members.group_of(row)] = value

    def merge_unit(unit: Unit) -> dict[str, Best]:
        votes = [count_votes(part, members) for part in unit.parts]
        chosen = _choose(votes, unit.is_address, members, ranks)
        return {
            part.name: _settle(
                part, column, places, members, ranks, rules.combinations.get(part.name), picked[part.name]
            )
            for part, column, places in zip(unit.parts, votes, chosen, strict=True)
        }

    merged = {name: best for unit in each(merge_unit, units, "Merging") for name, best in unit.items()}
    columns = {name: merged[name] for name in members.text.columns}
    keys = [part.name for unit in units for part in unit.parts if part.kind == ROW_ID]
    if key := rules.id or next(iter(keys), None):
        return Merged(columns, columns[key].chosen)
    losses = np.bincount(
        np.concatenate([[0], *(best.lost + 1 for best in columns.values())]), minlength=len(members.rows) + 1
    )[1:]
    filled = members.text.select(pl.sum_horizontal(0, pl.all() != "")).to_series().to_numpy()
    return Merged(
        columns, members.best(*ranks, np.broadcast_to(filled, losses.shape)[members.places] - losses)
    )


def _choose(votes: Sequence[Votes], is_address: bool, members: Members, ranks: list[Ints]) -> list[Ints]:
    """Return, for each column of a unit, the member that gives each cluster its cell."""
    filled = np.sum([column.real for column in votes], axis=0)
    seconded = np.sum([column.support for column in votes], axis=0) - filled
    copied = np.sum([column.copies for column in votes], axis=0)
    quality = np.sum([column.quality for column in votes], axis=0)
    usable = votes[0].real if is_address else filled > 0
    lead = members.best(usable, votes[0].forbids, *ranks, votes[0].raised, seconded, filled, copied, quality)
    chosen = [lead] * len(votes)
    for at, column in enumerate(votes if len(votes) > 1 else ()):
        donors = np.flatnonzero(column.real & ~column.real[lead][members.group])
        held = [places[members.group[donors]] for places in chosen]
        able = np.zeros(len(members.rows), bool)
        able[donors] = _same_home(votes, donors, held) if is_address else _is_new(column, votes, donors, held)
        donor = members.best(able, *ranks, column.support, column.copies, column.quality)
        chosen[at] = np.where(able[donor], donor, lead)
    return chosen


def _is_new(column: Votes, votes: Sequence[Votes], donors: Ints, held: Sequence[Ints]) -> Mask:
    """Say which donors offer more than what another column of the unit holds, as a swapped name would."""
    new: Mask = np.all(
        [column.spellings[donors] != v.spellings[h] for v, h in zip(votes, held, strict=True)], axis=0
    )
    return new


def _same_home(votes: Sequence[Votes], donors: Ints, held: Sequence[Ints]) -> Mask:
    """Say which donors have the street that is held, and contradict no other part of the address."""
    agree, shared = votes[0].real[donors] == votes[0].real[held[0]], np.zeros(len(donors), bool)
    for column, places in zip(votes, held, strict=True):
        filled = column.real[donors] & column.real[places]
        agree &= ~filled | (column.meanings[donors] == column.meanings[places])
        shared |= filled
    return np.asarray(agree & shared)


def _settle(
    part: Part,
    votes: Votes,
    chosen: Ints,
    members: Members,
    ranks: list[Ints],
    combination: Combination | None,
    picked: Mapping[int, str],
) -> Best:
    """Let the user's rule and picks overrule the vote, and list what lost."""
    group, made, rule = members.group, None, combination and combination.rule
    in_list = np.zeros(len(group), bool)
    if combination and rule == "sum":
        made = combination.total(members.cells(part.name), members)
    elif rule == "list" or (not rule and part.flag == Flag.STATUS and votes.forbids.any()):
        # One cell may have to say both "Do not call" and "Do not mail".
        in_list = _firsts(votes.meanings, votes.real if rule else votes.forbids, members, chosen)
        made = list_values(members.cells(part.name), in_list, members)
        in_list &= made.is_not_null().to_numpy()[group]
    elif combination:
        scores = combination.scores(members.cells(part.name))
        chosen = members.best(
            votes.real | (rule == "any") & scores.astype(bool),
            scores,
            votes.support,
            *ranks,
            votes.copies,
            votes.quality,
        )
    if picked:
        chosen, made = _obey(picked, part.name, chosen, made, members)
        in_list &= ~np.isin(group, list(picked))

    kept = chosen[group]
    remade = np.zeros(len(group), bool) if made is None else made.is_not_null().to_numpy()[group]
    losing = (votes.spellings != 0) & ((votes.spellings != votes.spellings[kept]) | remade)
    lost = np.flatnonzero(
        _firsts(votes.spellings, losing | in_list, members, np.flatnonzero(in_list)) & ~in_list
    )
    # Another spelling of the value that was kept is listed, but is no conflict.
    contested = np.zeros(len(chosen), bool)
    contested[group[votes.real & (votes.meanings != votes.meanings[kept])]] = not rule
    flagged, overruled = votes.forbids | votes.raised, np.zeros(len(chosen), bool)
    overruled[group[votes.real & ~flagged & flagged[kept] & ~remade]] = not rule
    return Best(chosen, made, lost, int(contested.sum()), int(overruled.sum()))


def _firsts(values: Hashes, among: Mask, members: Members, favoured: Ints) -> Mask:
    """Mark one member for each distinct value `among` a cluster's: a `favoured` one, if it can."""
    places = np.append(favoured[among[favoured]], np.flatnonzero(among))
    _, distinct = intern(mix(values[places], members.group[places].astype(np.uint64)))
    firsts = np.zeros(len(among), bool)
    firsts[places[distinct]] = True
    return firsts


def _obey(
    picked: Mapping[int, str], name: str, chosen: Ints, made: pl.Series | None, members: Members
) -> tuple[Ints, pl.Series]:
    """Take each picked value from a member that has it, which keeps its type, or else as it was typed."""
    chosen, ends = chosen.copy(), np.append(members.starts[1:], len(members.rows))
    made = pl.Series([None] * len(chosen), dtype=pl.String) if made is None else made.clone()
    for group, value in picked.items():
        own = np.arange(members.starts[group], ends[group])
        holders = own[(members.cells(name, own) == value).to_numpy()]
        chosen[group] = holders[0] if len(holders) else chosen[group]
        made.scatter(group, None if len(holders) else value)
    return chosen, made
