"""Make one best row of each cluster, and lose no value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.fields.interning import intern, mix
from strclust.fields.wordlists import word_lists, words_of
from strclust.folding import fold
from strclust.jobs.content import Content, Hashes, Ints, spell
from strclust.runtime.threads import each

MOST_KEYS = 500  # of one cluster's rows, kept for --previous; more would overflow a spreadsheet's cell

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Unit:
    """Columns that describe one thing, and so come from one row. An address has its street first."""

    names: tuple[str, ...]
    is_address: bool = False


@dataclass(frozen=True, eq=False)
class Merged:
    """For each cluster, in order of label: the row that gives each column, and what else to write."""

    rows: dict[str, Ints]
    other_values: pl.Series
    conflicts: dict[str, int]


class Members:
    """The rows of the clusters that have several, cluster by cluster, in an order fixed by their content."""

    def __init__(self, labels: Ints, order: Hashes) -> None:
        sizes = np.bincount(labels)
        self.firsts = np.empty(len(sizes), np.int64)  # of every cluster
        self.firsts[labels[::-1]] = np.arange(len(labels))[::-1]
        rows = np.flatnonzero(sizes[labels] > 1)
        places = labels[rows].astype(np.uint64) << np.uint64(32) | order[rows] >> np.uint64(32)
        self.rows = rows[np.argsort(places, kind="stable")]
        self.labels = np.flatnonzero(sizes > 1)
        self.starts = np.cumsum(sizes[self.labels]) - sizes[self.labels]
        self.group = np.repeat(np.arange(len(self.labels)), sizes[self.labels])

    def best(self, *scores: NDArray[np.generic]) -> Ints:
        """Return each cluster's member that is highest in the first score, then in the second, and so on."""
        running = np.ones(len(self.rows), bool)
        for score in scores:
            score = (score + np.int64(1)) * running
            running &= score == np.maximum.reduceat(score, self.starts)[self.group]
        places = np.flatnonzero(running)
        return places[np.searchsorted(places, self.starts)]

    def listed(self, group: Ints, text: pl.Series, separator: str) -> pl.Series:
        """Return, for every cluster, its `text` joined. `group` says whose each one is, in rising order."""
        starts = np.flatnonzero(np.diff(group, prepend=-1))
        joined = pl.DataFrame({"group": pl.Series(group).set_sorted(), "text": text})
        joined = joined.group_by("group", maintain_order=True).agg(pl.col("text").str.join(separator))
        places = np.zeros(len(self.firsts), np.int64)
        places[self.labels[group[starts]]] = np.arange(1, len(starts) + 1)
        return pl.concat([pl.Series("text", [""]), joined["text"]]).gather(places)


@dataclass(frozen=True, eq=False)
class _Votes:
    """One column's cells among the members, and what speaks for each."""

    text: pl.Series
    hashes: Hashes
    real: Flags  # neither blank nor a placeholder
    support: Ints
    quality: Ints


def merge(
    text: pl.DataFrame, content: Content, members: Members, units: Sequence[Unit], rank: Ints | None = None
) -> Merged:
    """Choose each cluster's cells: from the rows of highest `rank`, then by the support that they have."""
    ranks = [] if rank is None else [rank[members.rows]]
    content.cells(text.columns)

    def merge_unit(unit: Unit) -> list[tuple[str, Ints, Ints, pl.Series]]:
        votes = [_count_votes(text[name], content.column(name), members) for name in unit.names]
        chosen = _choose(votes, unit.is_address, members, ranks)
        return [
            (name, places, *_losers(column, places, members))
            for name, column, places in zip(unit.names, votes, chosen, strict=True)
        ]

    results = {name: rest for unit in each(merge_unit, units, "Merging") for name, *rest in unit}
    rows, conflicts, groups, others = {}, {}, [np.empty(0, np.int64)], [pl.Series(dtype=pl.String)]
    for name in text.columns:
        places, group, lost = results[name]
        rows[name] = members.firsts.copy()
        rows[name][members.labels] = members.rows[places]
        conflicts[name] = int(np.count_nonzero(np.diff(group, prepend=-1)))
        groups.append(group)
        others.append(f"{name}: " + lost)
    order = np.argsort(group := np.concatenate(groups), kind="stable")
    return Merged(rows, members.listed(group[order], pl.concat(others).gather(order), " | "), conflicts)


def source_rows(members: Members, first_row: int) -> pl.Series:
    """List each cluster's rows, counting from `first_row`."""
    rows = np.sort(members.group << 32 | members.rows) & 0xFFFFFFFF
    several = members.listed(members.group, pl.Series(rows + first_row).cast(pl.String), "; ")
    return several.zip_with(several != "", pl.Series(members.firsts + first_row).cast(pl.String))


def source_keys(members: Members, hashes: Hashes) -> pl.Series:
    """List the hashes of each cluster's rows, by which `--previous` will know them. A lone row needs none."""
    _, distinct = intern(mix(hashes[members.rows], members.group.astype(np.uint64)))
    group = members.group[distinct]
    kept = distinct[np.arange(len(group)) - np.searchsorted(group, group) < MOST_KEYS]
    return members.listed(members.group[kept], spell(hashes[members.rows[kept]]), " ")


def _count_votes(cells: pl.Series, hashes: Hashes, members: Members) -> _Votes:
    text, hashes = cells.gather(members.rows), hashes[members.rows]
    values, firsts = intern(hashes)
    ballots, _ = intern(mix(hashes, members.group.astype(np.uint64)))
    real = (hashes != 0) & ~_is_placeholder(text.gather(firsts))[values]
    support = np.bincount(ballots)[ballots] * real
    # Between equals: no initial, a value that other clusters have too (so no typo), mixed case, length.
    length = text.str.len_bytes().to_numpy().astype(np.int64)
    known = np.bincount(values)[values] > support
    mixed_case = text.str.contains(r"[A-Z][a-z]").to_numpy()
    quality = ((length > 2) * 4 + known * 2 + mixed_case << 12) + np.minimum(length, 255)
    return _Votes(text, hashes, real, support, quality * real + (hashes != 0))


def _is_placeholder(cells: pl.Series) -> Flags:
    words = "|".join([*words_of("placeholders", "always"), "null", "none", "nan"])
    spaced = re.sub(r"(?<=\w)(?=\w)", " ?", words)
    return cells.str.contains(rf"^[ ?.#*(<\[-]*(?:(?i-u:{spaced})|0[0 ()./-]{{4,}})?[ ?.*)>\]-]*$").to_numpy()


def _choose(votes: Sequence[_Votes], is_address: bool, members: Members, ranks: list[Ints]) -> list[Ints]:
    """Return, for each column of a unit, the member that gives each cluster its cell."""
    support = np.sum([column.support for column in votes], axis=0)
    quality = np.sum([column.quality for column in votes], axis=0)
    lead = members.best(votes[0].real if is_address else support > 0, *ranks, support, quality)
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
        [column.hashes[donors] != v.hashes[h] for v, h in zip(votes, held, strict=True)], axis=0
    )
    return new


def _same_home(votes: Sequence[_Votes], donors: Ints, held: Sequence[Ints]) -> Flags:
    """Say which donors have the street that is held, and contradict no other part of the address."""
    agree, same_street = np.ones(len(donors), bool), votes[0].real[donors] == votes[0].real[held[0]]
    shared = np.zeros(len(donors), bool)
    for column, places in reversed(list(zip(votes, held, strict=True))):
        both = column.real[donors] & column.real[places]
        differ = np.flatnonzero(both & agree & same_street & (column.hashes[donors] != column.hashes[places]))
        spellings = zip(column.text.gather(donors[differ]), column.text.gather(places[differ]), strict=True)
        agree[differ] = [_spelled_out(a) == _spelled_out(b) for a, b in spellings]
        shared |= both
    return agree & same_street & shared


def _spelled_out(address: str) -> list[str]:
    words = _address_words()
    return [words.get(word, word) for word in fold(address).split()]


@cache
def _address_words() -> dict[str, str]:
    return {
        word: entry[0] for section in word_lists("address").values() for entry in section for word in entry
    }


def _losers(column: _Votes, chosen: Ints, members: Members) -> tuple[Ints, pl.Series]:
    """Return each value that a cluster did not keep, once, and its cluster."""
    differs = (column.text != column.text.gather(chosen[members.group])).to_numpy()
    places = np.flatnonzero(differs & (column.hashes != 0))
    lost = column.text.gather(places)
    _, distinct = intern(mix(lost.hash().to_numpy(), members.group[places].astype(np.uint64)))
    return members.group[places[distinct]], lost.gather(distinct)
