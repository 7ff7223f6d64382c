from pathlib import Path

import polars as pl
import pytest

import strclust
from strclust.engine.local import LocalEngine

FILES = [Path(__file__).parents[1] / "tables" / "files" / f"stacked_{name}.csv" for name in "ab"]
CUSTOMERS = pl.read_csv(Path(__file__).parents[2] / "data" / "customers.csv", infer_schema=False).drop("id")


@pytest.mark.parametrize("shards", [1, 3])
def test_files_that_name_and_split_their_columns_differently(shards):
    result = strclust.dedupe(FILES, spark=LocalEngine(shards))
    assert result.labels.tolist() == [1, 2, 3, 1, 4, 5]
    assert result.table["Tel"][3] == result.table["phone"][3] == "937-555-0112"


def test_a_list_cut_into_renamed_parts_clusters_as_it_does_whole():
    parts = [CUSTOMERS[start : start + 20] for start in (0, 20, 40)]
    parts[1] = parts[1].rename({"name": "Kunde", "phone": "Telefon", "email": "Mail", "city": "Ort"})
    parts[2] = parts[2].rename({"phone": "Telefon", "email": "correo", "born": "dob"})
    assert strclust.dedupe(parts).labels.tolist() == strclust.dedupe(CUSTOMERS).labels.tolist()


def test_an_ignored_column_continues_none():
    assert strclust.dedupe(FILES, ignore="Tel").table["phone"][3] is None
