"""A run that this process holds whole, and so can account for: why two rows were or were not joined."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from strclust.errors import StrclustError
from strclust.jobs.content import Ints, compared_names, exact_hashes
from strclust.jobs.results.explaining import Account, check_row, findings, likeliest_chain, overruling
from strclust.matching import Clusters, Marks, Matches, ScoredPairs, Settings
from strclust.tables import Table

NOT_ON_SPARK = "explain and the report do not run on Spark. Run a part of the list on one machine."


@dataclass(frozen=True, eq=False)
class DedupeRun:
    table: Table
    settings: Settings
    marks: Marks | None
    found: Clusters
    labels: Ints  # each row's `cluster_id`

    def explain(self, a: int, b: int, *, first_row: int = 0) -> Account:
        """Say why rows `a` and `b` were or were not joined, field by field."""
        a, b = (check_row(self.table, row, first_row) for row in (a, b))
        if a == b:
            raise StrclustError(f"Row {a + first_row} is given twice. Name two different rows.")
        return self._account(a, b, first_row, follow=True)

    def _account(self, a: int, b: int, first_row: int, follow: bool) -> Account:
        explanation, tables = self.found.explain(a, b), [self.table] * 2
        chance, threshold = float(explanation.probability), self.settings.threshold
        joined, chain = bool(self.labels[a] == self.labels[b]), []
        alone = f"by themselves they are the same with probability {chance:.3f}"
        if why := overruling(tables, (a, b), self.settings, self.marks, joined):
            why = f"{why}; {alone}"
        elif joined == (chance >= threshold) or not follow:
            why = f"they are the same with probability {chance:.3f}"
            why += (
                "" if joined else f", under the threshold of {threshold:g}; more likely {explanation.rival}"
            )
        elif joined:
            chain = self._chain(a, b)
            between = ", ".join(str(row + first_row) for row in chain[1:-1])
            through = f"row{'s' * (len(chain) > 3)} {between}" if chain else "the other rows of the cluster"
            why = f"{alone}, but they are joined through {through}"
        else:
            why = f"{alone}, but {self._obstacle(a, b)}"
        verdict = f"are joined, in cluster {self.labels[a]}" if joined else "are not joined"
        return Account(
            (a + first_row, b + first_row),
            joined,
            chance,
            float(explanation.prior),
            findings(explanation, tables, (a, b)),
            f"Rows {a + first_row} and {b + first_row} {verdict}: {why}.",
            (f"row {a + first_row}", f"row {b + first_row}"),
            tuple(self._account(*step, first_row, follow=False) for step in pairwise(chain)),
        )

    def _chain(self, a: int, b: int) -> list[int]:
        pairs, marks = self.found.pairs, self.marks
        if marks is not None:
            pairs = ScoredPairs(
                np.append(pairs.left, marks.left[marks.same]),
                np.append(pairs.right, marks.right[marks.same]),
                np.append(pairs.probability, np.ones(marks.same.sum())),
            )
        members = np.flatnonzero(self.labels == self.labels[a])
        return likeliest_chain(
            pairs, members, exact_hashes(self.table.text, compared_names(self.found.matcher.columns)), (a, b)
        )

    def _obstacle(self, a: int, b: int) -> str:
        clusters, marks = {self.labels[a], self.labels[b]}, self.marks
        if marks and any(
            {self.labels[x], self.labels[y]} == clusters for x, y in zip(marks.left, marks.right, strict=True)
        ):
            return "a mark in the review file keeps their clusters apart"
        if np.isin(self.labels, list(clusters)).sum() == 2:
            return "the search for likely pairs did not bring them together"
        ruled = ", or --distinct keeps them apart" if self.settings.distinct else ""
        ruled += ", or have different true ids" if self.settings.known else ""
        return f"the other rows of clusters {self.labels[a]} and {self.labels[b]} do not fit together{ruled}"


@dataclass(frozen=True, eq=False)
class LinkRun:
    tables: tuple[Table, Table]
    settings: Settings
    marks: Marks | None
    found: Matches

    def explain(self, left: int, right: int, *, first_row: int = 0) -> Account:
        """Say why a left and a right row were or were not linked, field by field."""
        rows = check_row(self.tables[0], left, first_row), check_row(self.tables[1], right, first_row)
        explanation, mine = self.found.explain(*rows), self.found.linked == rows
        chance, linked = float(explanation.probability), mine.all(axis=1)
        alone = f"by themselves they are the same with probability {chance:.3f}"
        if why := overruling(self.tables, rows, self.settings, self.marks, linked.any()):
            why = f"{why}; {alone}"
        elif linked.any():
            why = f"{alone}; given their other candidates, {self.found.confidence[linked][0]:.3f}"
        elif chance < self.settings.threshold:
            why = f"{alone}, under the threshold of {self.settings.threshold:g}"
        elif mine.any():
            a, b = self.found.linked[mine.any(axis=1)][0] + first_row
            why = f"{alone}, but left row {a} and right row {b} fit better, and the link is {self.found.how}"
        else:
            why = f"{alone}, but other rows fit as well, and the link is {self.found.how}"
        return Account(
            (left, right),
            bool(linked.any()),
            chance,
            float(explanation.prior),
            findings(explanation, self.tables, rows, self.found.stacking.right_names),
            f"Left row {left} and right row {right} are {'' if linked.any() else 'not '}linked: {why}.",
            (f"left row {left}", f"right row {right}"),
        )
