"""Choose each cluster's best values, for `--merge`, `--canonical` and `--plan`.

Each shard gets a run of whole clusters.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from strclust.engine.exchange import attach
from strclust.engine.listing import Layout, Listing
from strclust.engine.shards import Frame, Home, Shards, by_share
from strclust.fields.inference.recognise import BOOKKEEPING, ROW_ID, TIMESTAMP
from strclust.fields.inference.schema import Schema, draw_sample
from strclust.jobs.choices import content_names, is_ours
from strclust.jobs.content import Ints, compared_names
from strclust.jobs.survivorship.cells import best_cells
from strclust.jobs.survivorship.listing import (
    CELL_LENGTH,
    MOST_COLUMNS,
    cell_sized,
    other_values,
    run_on,
    source_keys,
    source_rows,
)
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.merging import Merged, Picks, merge
from strclust.jobs.survivorship.rules import Survivorship
from strclust.jobs.survivorship.units import Unit, find_units
from strclust.matching import Settings
from strclust.runtime import memory
from strclust.runtime.threads import both
from strclust.tables.source import counted, excerpt

# `source_rows` counts from 1 in a file, and from 0 in a frame.
SOURCE_ROWS = ("source_rows from 0", "source_rows from 1")


@dataclass(frozen=True, eq=False)
class Merger:
    """All that is needed to merge any batch of whole clusters of one list. `picks` go by row number."""

    layout: Layout
    units: Sequence[Unit]
    compared: Sequence[str]
    rules: Survivorship
    picks: Picks

    @classmethod
    def prepare(
        cls, listing: Listing, schema: Schema, settings: Settings, rules: Survivorship, picks: Picks
    ) -> Merger:
        units = find_units(
            listing.sample(draw_sample), schema, settings, listing.size, rules.combinations, rules.id
        )
        return cls(listing.layout, units, compared_names(schema.columns), rules, picks)

    def choose(self, rows: Frame) -> tuple[Ints, Members, Merged]:
        """Return the batch's clusters, numbered from 0 in the order of `label`, and their best cells."""
        labels = rows["label"].rank("dense").to_numpy().astype(np.int64) - 1
        here = rows["row"].is_in([row for row, _ in self.picks]).arg_true()
        places = dict(zip(rows["row"].gather(here), here, strict=True))
        picks = {(places[row], name): value for (row, name), value in self.picks.items() if row in places}
        members = Members(labels, self.layout.text(rows), self.compared, [place for place, _ in picks])
        return labels, members, merge(members, self.units, self.rules, picks)

    def best_rows(self, rows: Frame, with_lists: bool = False) -> Frame:
        """Return one row for each cluster: its best cells, our columns, and which row is its survivor."""
        labels, members, merged = self.choose(rows)
        memory.release()  # The counting is over, and the lists take their memory from elsewhere.
        best = rows.with_columns(pl.col("confidence").min().over("label"))[members.firsts]
        best = best.with_columns(best_cells(self.layout, rows, members, merged, self.rules))
        survivors = members.rows_of(merged.survivors)
        best = best.with_columns(survivor_row=rows["row"].gather(survivors))
        if self.rules.id:
            best = best.with_columns(survivor_id=rows[self._place(self.rules.id)].gather(survivors))
        if not with_lists:
            return best
        texts = {name: merged.columns[name].text(name, members) for name in content_names(self.layout.empty)}
        lost = {name: column.lost for name, column in merged.columns.items()}
        losers, keys = both(lambda: other_values(members, lost), lambda: source_keys(members, texts))
        numbers = rows["row"].to_numpy()
        return best.with_columns(
            *(source_rows(labels, numbers + first).alias(name) for first, name in enumerate(SOURCE_ROWS)),
            other_values=losers,
            source_keys=keys,
            **{tally: _on_first(len(best), merged, tally) for tally in ("conflicts", "overruled")},
        )

    def preview(self, listing: Listing, rows: Sequence[int], labels: Sequence[int]) -> Frame:
        """Return the text of the best rows of a few clusters, in the order of their labels."""
        clusters = pl.DataFrame({"row": rows, "label": labels}, dict.fromkeys(("row", "label"), pl.Int64))
        batch = (
            listing.rows.filter(pl.col("row").is_in(clusters["row"].implode()))
            .collect()
            .join(clusters, on="row")
        )
        _, members, merged = replace(self, picks={}).choose(batch)
        text = self.layout.text(batch)[members.firsts]
        return text.with_columns(
            text[name].scatter(members.labels, best.text(name, members))
            for name, best in merged.columns.items()
        )

    @property
    def spark_types(self) -> tuple[Any, ...]:
        """The types of the merged columns, where they are those that came in."""
        remade = [name for name, how in self.rules.combinations.items() if how.rule in ("sum", "list")]
        types = zip(self.layout.empty.names, self.layout.spark_types, strict=False)
        return tuple(None if name in remade else kind for name, kind in types)

    def _place(self, name: str) -> str:
        return str(self.layout.empty.names.index(name))


@dataclass(frozen=True, eq=False)
class Survivors:
    """One row a cluster, from `Merger.best_rows`, at the `home` of its label."""

    merger: Merger
    best: Shards
    home: Home

    @classmethod
    def choose(cls, merger: Merger, rows: Shards, clusters: int, with_lists: bool) -> Survivors:
        """`rows` holds the list's cells and our columns. Only a merged table needs the lists."""
        share = by_share(clusters, rows.grid.size)

        def home(labels: Ints) -> Ints:
            return share(labels - 1)

        return cls(
            merger,
            rows.send("label", home).map(partial(merger.best_rows, with_lists=with_lists)).keep(),
            home,
        )

    def with_canonical(self, rows: Shards) -> Shards:
        """Give each row its cluster's best value in each compared or combined column."""
        names = self.merger.layout.empty.names
        wanted = [
            name for name in names if name in self.merger.compared or name in self.merger.rules.combinations
        ]
        columns = {f"canonical_{name}": pl.col(str(names.index(name))) for name in wanted}
        return attach(rows, self.best.select("label", **columns), "label", self.home).keep()

    def merged(self) -> tuple[Shards, list[str]]:
        """Return the merged table, in which no cell of ours outgrows a workbook's, and its summary."""
        needed = max(self.best.gather(_columns_needed))
        columns = min(needed, MOST_COLUMNS)
        rows = (
            self.best.map(lambda own: own.with_columns(run_on(own["other_values"], columns)))
            if needed > 1
            else self.best
        )
        conflicts, overruled = (self._tally(name) for name in ("conflicts", "overruled"))
        routine = (ROW_ID, TIMESTAMP, BOOKKEEPING)  # These differ as a rule.
        parts = (part for unit in self.merger.units for part in unit.parts)
        count = sum(
            conflicts[part.name] for part in parts if part.kind not in routine and not is_ours(part.name)
        )
        more = f', which runs on to "other_values_{columns}"' if columns > 1 else ""
        notes = [
            f"Merged into {counted(self.best.count(), 'row')}, with {counted(count, 'conflict')}. "
            f'The values that lost are in column "other_values"{more}.'
        ]
        if needed > columns:
            notes.append(
                '  Where even that ends in "...", the rest are in the rows that "source_rows" names.'
            )
        if flags := [
            f'"{excerpt(name, 30)}" in {counted(times, "cluster")}' for name, times in (+overruled).items()
        ]:
            notes.append(f"  Kept a flag that only some of the rows had: {', '.join(flags)}.")
        return rows, notes

    def _tally(self, name: str) -> Counter[str]:
        totals = Counter[str]()
        for counts in self.best.select(pl.col(name).head(1)).collect()[name]:
            totals.update(dict(zip(self.merger.layout.empty.names, counts, strict=True)))
        return totals


def _columns_needed(best: Frame) -> int:
    long = best["other_values"].filter(best["other_values"].str.len_bytes() > CELL_LENGTH)
    return max((len(list(islice(cell_sized(text), MOST_COLUMNS + 1))) for text in long), default=1)


def _on_first(rows: int, merged: Merged, tally: str) -> pl.Series:
    """Return a column whose first cell lists a batch's count for each of the user's columns."""
    counts = pl.Series(
        [[getattr(column, tally) for column in merged.columns.values()]], dtype=pl.List(pl.Int64)
    )
    return counts.extend_constant(None, rows).head(rows)
