"""A run's clusters, to be searched, sorted and shown with the decisions that the run does not know yet."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from strclust.jobs.content import Ints
from strclust.tables import Table
from strclust.web.decided import Decided
from strclust.web.library import DOUBTFUL, Snapshot

ORDERS = {"doubt": "Most doubtful first", "size": "Largest first", "row": "In the file's order"}


class RowSearch:
    """Finds the rows that hold some words, whatever their case and accents."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables

    @cached_property
    def _text(self) -> pl.Series:
        line = _plain(pl.concat_str(pl.all(), separator="\n"))
        return pl.concat([table.text.lazy().select(line).collect().to_series() for table in self._tables])

    def find(self, query: str) -> Ints:
        rows = pl.DataFrame({"text": self._text}).with_row_index()
        for word in pl.select(_plain(pl.lit(query))).item().split():
            rows = rows.filter(pl.col("text").str.contains(word, literal=True))
        return rows["index"].to_numpy().astype(np.int64)


def _plain(text: pl.Expr) -> pl.Expr:
    return text.str.normalize("NFKD").str.replace_all(r"\p{Mn}", "").str.to_lowercase()


class Grouping:
    """The clusters of a `run`. A cluster is addressed by one of its rows, which outlasts any numbering."""

    def __init__(self, run: Snapshot, earlier: Grouping | None = None) -> None:
        self.run = run
        self._search: RowSearch = earlier._search if earlier else RowSearch(run.job.tables)
        # With one column compared, a cluster is a group of spellings.
        self.spelled = run.compared[0] if len(run.compared) == 1 and not run.job.is_link else None

    @cached_property
    def _clusters(self) -> pl.DataFrame:
        run = self.run
        rows = pl.DataFrame({"label": run.labels, "doubt": run.confidence}).with_row_index("row")
        variety = pl.len()
        if self.spelled:
            rows, variety = rows.with_columns(text=run.job.tables[0].text[self.spelled]), pl.n_unique("text")
        return rows.group_by("label").agg(pl.min("row", "doubt"), size=pl.len(), variety=variety)

    def listing(self, query: str, order: str) -> Ints:
        """Return a row of each cluster that `query` finds or, without one, of each that is worth a look."""
        if query:
            numbered = self._numbered(query)
            found = pl.Series(self.run.labels[numbered if numbered.size else self._search.find(query)])
            wanted = pl.col("label").is_in(found.implode())
        else:  # A right row that was nearly linked is shown with its left one.
            near_miss = (pl.col("doubt") < DOUBTFUL) & (pl.col("row") < self.run.left_rows)
            wanted = (pl.col("variety") > 1) | near_miss
        keys = {"doubt": pl.col("doubt"), "size": -pl.col("size").cast(pl.Int64), "row": pl.col("row")}
        return self._clusters.filter(wanted).sort(keys[order], "row")["row"].to_numpy().astype(np.int64)

    def _numbered(self, query: str) -> Ints:
        """Return the rows that "row 17" means."""
        word, _, number = query.casefold().partition(" ")
        position = int(number) - 1 if word == "row" and number.isdecimal() and len(number) < 12 else -1
        tables = enumerate(self.run.job.tables)
        rows = [side * self.run.left_rows + position for side, table in tables if 0 <= position < len(table)]
        return np.array(rows, np.int64)

    def members(self, row: int, decided: Decided) -> Ints:
        """Return the rows of a cluster, as the marks leave it: with those joined, without those taken out."""
        labels = self.run.labels
        rows = np.flatnonzero(labels == labels[row])
        others = decided.with_rows(rows) - {*rows.tolist()}
        if others:
            rows = np.flatnonzero(np.isin(labels, labels[[row, *others]]))
        parted = decided.parted_from(row)
        if parted:
            rows = rows[~np.isin(decided.representatives(rows), [*parted]) | (rows == row)]
        return rows

    def variants(self, members: Ints) -> dict[int, int]:
        """Return the rows to show of a cluster, with how many each stands for: of a spelling, its first."""
        if not self.spelled:
            return dict.fromkeys(members.tolist(), 1)
        rows = self._spellings(members).group_by("text").agg(pl.min("row"), count=pl.len().cast(pl.Int64))
        return dict(rows.sort(-pl.col("count"), "row").select("row", "count").iter_rows())

    def equals(self, row: int, members: Ints) -> list[int]:
        """Return the members that one of the `variants` stands for."""
        if not self.spelled:
            return [row]
        rows = self._spellings(np.append(row, members))
        return rows.filter(pl.col("text") == pl.first("text"))["row"].to_list()

    def _spellings(self, rows: Ints) -> pl.DataFrame:
        return pl.DataFrame({"row": rows, "text": self.run.job.tables[0].text[self.spelled or ""][rows]})

    def candidates(self, rows: Sequence[int] | Ints) -> dict[int, float]:
        """Return the other rows that these were scored against, with the probability, the likeliest first."""
        pairs, inside = self.run.pairs, np.zeros(len(self.run.labels), bool)
        inside[rows] = True
        across = np.flatnonzero(inside[pairs.left] != inside[pairs.right])
        across = across[np.argsort(-pairs.probability[across], kind="stable")]
        others = np.where(inside[pairs.left[across]], pairs.right[across], pairs.left[across])
        found: dict[int, float] = {}
        for other, probability in zip(others.tolist(), pairs.probability[across].tolist(), strict=True):
            found.setdefault(other, probability)
        return found
