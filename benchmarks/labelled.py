"""Labelled sets, and how a run on one is scored.

A set is a folder with about.json, which names its `family`, and either records.csv with truth.csv (each row's
`entity`, and perhaps its `household`), or left.csv and right.csv with truth.csv (`left_row`, `right_row`,
counted from 1). A collection is a folder of sets.
"""

import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import strclust

SURE = 0.95


class PairCounts(NamedTuple):
    right: int
    found: int
    true: int

    @staticmethod
    def of(labels: np.ndarray, truth: np.ndarray) -> PairCounts:
        """Count the pairs of rows that share a label, an entity, or both."""
        groupings = zip(labels.tolist(), truth.tolist(), strict=True), labels.tolist(), truth.tolist()
        return PairCounts(*(sum(n * (n - 1) // 2 for n in Counter(keys).values()) for keys in groupings))

    @property
    def precision(self) -> float:
        return self.right / self.found if self.found else 1.0

    @property
    def recall(self) -> float:
        return self.right / self.true if self.true else 1.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.found + self.true) if self.found + self.true else 1.0


class Outcome(NamedTuple):
    pairs: PairCounts
    confidence: np.ndarray  # of each row, or of each link
    right: np.ndarray  # whether each is right
    joined: np.ndarray  # whether each is a link, or a row with others in its cluster
    households: PairCounts | None = None

    @property
    def sure_and_right(self) -> float | None:
        """The share of the joins at a confidence of `SURE` or more that are right."""
        sure = self.right[self.joined & (self.confidence >= SURE)]
        return float(sure.mean()) if len(sure) else None


def rows_placed_right(labels: np.ndarray, entities: np.ndarray) -> np.ndarray:
    """Say of each row whether it is rightly alone, or with a duplicate in a cluster that its entity leads."""
    own = pl.len().over("label", "entity")
    rows = pl.DataFrame({"label": labels, "entity": entities}).with_columns(own=own)
    rightly_alone = (pl.len().over("label") == 1) & (pl.len().over("entity") == 1)
    rightly_joined = (pl.col("own") > 1) & (pl.col("own") == pl.max("own").over("label"))
    return rows.select(rightly_alone | rightly_joined).to_series().to_numpy()


@dataclass(frozen=True, eq=False)
class LabelledSet:
    name: str
    family: str
    tables: tuple[pl.DataFrame, ...]  # one to deduplicate, or two to link
    truth: pl.DataFrame
    collection: str = ""  # the folder that holds it

    @property
    def linking(self) -> bool:
        return len(self.tables) == 2

    def run(self) -> Outcome:
        if self.linking:
            links = strclust.link(*self.tables)
            true = set(self.truth["left_row", "right_row"].rows())
            right = np.array([(a + 1, b + 1) in true for a, b in links.pairs.tolist()], bool)
            counts = PairCounts(int(right.sum()), len(right), len(true))
            return Outcome(counts, links.confidence, right, np.ones_like(right))
        housed, entities = "household" in self.truth.columns, self.truth["entity"].to_numpy()
        result = strclust.dedupe(self.tables[0], households=housed)
        return Outcome(
            PairCounts.of(result.labels, entities),
            result.confidence,
            rows_placed_right(result.labels, entities),
            np.bincount(result.labels)[result.labels] > 1,
            PairCounts.of(result.households, self.truth["household"].to_numpy()) if housed else None,
        )


def read_sets(
    parent: Path, wanted: Collection[str] = (), unwanted: Collection[str] = ()
) -> list[LabelledSet]:
    """Read the sets in a collection, or in a folder of collections.

    A set answers to its own name, its family's and its collection's. If none is `wanted`, all are.
    """
    sets, known = [], set()
    for about in [*parent.glob("*/about.json"), *parent.glob("*/*/about.json")]:
        folder, family = about.parent, json.loads(about.read_text(encoding="utf-8"))["family"]
        known |= (called := {folder.name, family, folder.parent.name})
        if called.isdisjoint(unwanted) and not (wanted and called.isdisjoint(wanted)):
            names = ("left.csv", "right.csv") if (folder / "left.csv").exists() else ("records.csv",)
            tables = tuple(pl.read_csv(folder / name, infer_schema=False) for name in names)
            truth = pl.read_csv(folder / "truth.csv")
            sets.append(LabelledSet(folder.name, family, tables, truth, folder.parent.name))
    if unknown := {*wanted, *unwanted} - known:
        raise SystemExit(f"{parent} has no set, family or collection called {', '.join(sorted(unknown))}.")
    if not sets:
        raise SystemExit(f"{parent} holds no such labelled set.")
    return sorted(sets, key=lambda labelled: (labelled.collection, labelled.family, labelled.name))
