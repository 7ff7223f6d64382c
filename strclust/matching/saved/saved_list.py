"""A list that has been matched, with all that is needed to match further rows against it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.pairs import pack, unpack
from strclust.fields.field import Encoded
from strclust.fields.inference.schema import Schema
from strclust.matching.dedupe import find_duplicates
from strclust.matching.records.collapsing import Records, Rows
from strclust.matching.records.preparation import prepare
from strclust.matching.records.rules import allowed, id_codes, table_codes
from strclust.matching.saved.known_clusters import KnownClusters
from strclust.matching.saved.postings import Postings
from strclust.matching.scoring.comparison import compare
from strclust.matching.scoring.explanation import Explanation, explain
from strclust.matching.scoring.matcher import Matcher
from strclust.matching.settings import NO_MARKS, Marks, Settings

ROWS_AT_ONCE = 20_000  # new rows whose candidates are held together


class Hits(NamedTuple):
    """Pairs of a new `row` and a `saved` one."""

    row: Rows
    saved: Rows
    odds: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Learned:
    """What was learned from the rows. It can be learned again, as it is when the matcher has changed."""

    matcher: Matcher
    postings: Postings
    rows: int  # at the time


@dataclass(frozen=True, eq=False)
class SavedList:
    cells: pl.DataFrame
    ids: NDArray[np.int64]  # each row's cluster
    last_id: int  # the highest that was ever given
    settings: Settings
    marks: Marks
    fit: Learned

    @property
    def schema(self) -> Schema:
        return self.fit.matcher.schema

    @property
    def compared(self) -> dict[str, str]:
        """The kind of each column that is compared."""
        return {column.name: column.kind for column in self.schema.columns if column.field}

    def read_as(self, schema: Schema) -> SavedList:
        """Return the list with fields that also draw on further columns."""
        if schema is self.schema:
            return self
        return replace(self, fit=replace(self.fit, matcher=replace(self.fit.matcher, schema=schema)))

    def codes(self, cells: pl.DataFrame) -> NDArray[np.int64]:
        return table_codes(cells, self.settings)

    def records(self, cells: pl.DataFrame) -> Records:
        """Return the distinct records among some rows."""
        cells = self.completed(cells)
        return prepare(
            self.schema, cells, self.codes(cells), NO_MARKS, known=self.settings.known is not None
        )[0]

    def completed(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Return just the columns that matching reads, blank where they are missing."""
        blank = pl.repeat("", len(cells), eager=True)
        own = cells.to_dict()
        return pl.DataFrame({name: own.get(name, blank) for name in self._read_columns})

    @cached_property
    def _read_columns(self) -> list[str]:
        sources = (source.column for field in self.schema.fields for source in field.sources)
        return list(dict.fromkeys([*sources, *self.settings.ruled]))

    def saved_rows(self, rows: Rows) -> pl.DataFrame:
        return self.completed(self.cells[[name for name in self._read_columns if name in self.cells]][rows])

    def encode(self, cells: pl.DataFrame) -> list[Encoded]:
        """Clean `completed` rows, and weigh their words by the saved list."""
        encoded = [field.encode(cells) for field in self.schema.fields]
        self.fit.postings.weigh(self.schema.fields, encoded)
        return encoded

    def hits(self, cells: pl.DataFrame) -> Hits:
        """Score each new row against its candidates. No row has any bearing on another."""
        found = [Hits(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
        cells = self.completed(cells)
        if self.schema.fields and len(self.ids):
            for start in range(0, len(cells), ROWS_AT_ONCE):
                own = self._hits(cells[start : start + ROWS_AT_ONCE])
                found.append(own._replace(row=own.row + start))
        hits = Hits._make(map(np.concatenate, zip(*found, strict=True)))
        return hits if self.settings.known is None else self._under_ids(hits, cells[self.settings.known])

    @cached_property
    def _known_clusters(self) -> KnownClusters:
        return KnownClusters.of(self.cells[str(self.settings.known)], self.ids)

    def _under_ids(self, hits: Hits, true_ids: pl.Series) -> Hits:
        """Give a row the cluster that has its true id, and none that has another."""
        codes, known = id_codes(true_ids), self._known_clusters
        own, theirs = codes[hits.row], known.codes[hits.saved]
        row, saved = known.holders(codes)
        open_ = (own == 0) | (theirs == 0)
        sure = Hits(row, saved, np.full(len(row), np.inf))
        return Hits._make(np.append(found[open_], more) for found, more in zip(hits, sure, strict=True))

    def _hits(self, cells: pl.DataFrame) -> Hits:
        fields, postings = self.schema.fields, self.fit.postings
        terms = postings.weigh(fields, [field.encode(cells) for field in fields])
        rows, saved = unpack(postings.candidates(terms, len(self.ids)))
        needed, places = np.unique(saved, return_inverse=True)
        batch = pl.concat([self.saved_rows(needed), cells])
        pairs = pack(places, rows + len(needed))
        scores = self.fit.matcher.score(self.encode(batch), pairs[allowed(self.codes(batch), pairs)])
        places, rows = unpack(scores.pairs)
        return Hits(rows.astype(np.int64) - len(needed), needed[places].astype(np.int64), scores.odds)

    def explain(self, cells: pl.DataFrame, saved: int) -> Explanation:
        """Return the evidence on one new row and a saved one."""
        encoded = self.encode(pl.concat([self.saved_rows(np.array([saved])), self.completed(cells)]))
        compared = compare(self.schema.fields, encoded, np.array([0]), np.array([1]))
        return explain(self.schema, self.fit.matcher.model, compared)


def fit_of(matcher: Matcher, records: Records, rows: int) -> Learned:
    return Learned(matcher, Postings.of(matcher.schema.fields, records), rows)


def fit_anew(cells: pl.DataFrame, settings: Settings, marks: Marks, compared: Mapping[str, str]) -> Learned:
    """Learn from all the rows again, with the `compared` columns taken for the same kinds as before."""
    columns = settings.columns and (*settings.columns, *compared)
    found = find_duplicates(
        cells, replace(settings, columns=columns, kinds={**compared, **settings.kinds}), marks
    )
    return fit_of(found.matcher, found.records, len(cells))
