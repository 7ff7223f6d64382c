"""Short lists of one column, in which slips stand beside different things that look alike."""

import tomllib
from pathlib import Path

import numpy as np
import polars as pl

import strclust
from benchmarks.labelled import PairCounts

LISTS = tomllib.loads(Path(__file__).with_name("everyday_lists.toml").read_text(encoding="utf-8"))


def test_slips_are_joined_and_look_alikes_are_not():
    counts = []
    for entities in LISTS.values():
        texts, truth = zip(
            *((text, n) for n, own in enumerate(entities) for text in own.split("; ")), strict=True
        )
        counts.append(PairCounts.of(strclust.dedupe(pl.DataFrame({"item": texts})).labels, np.array(truth)))
    total = PairCounts(*np.sum(counts, axis=0))
    assert min(total.precision, total.recall) > 0.92


def test_a_saved_column_knows_variants_from_siblings():
    firms = ["Alderwick Plumbing", "Corvath International Manufacturing", "Tessaly Fund II", "Harwick Dental"]
    index = strclust.dedupe(pl.DataFrame({"company": firms})).index
    variants = ["Aldrwick Plumbing Ltd", "Corvath Intl Mfg", "Tessaly Fund 2"]
    siblings = ["Alderwick Bakery", "Tessaly Fund III", "Harwick Motors"]
    assert index.match(pl.DataFrame({"company": variants + siblings})).labels.tolist() == [1, 2, 3, 0, 0, 0]
