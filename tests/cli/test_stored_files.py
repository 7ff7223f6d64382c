"""The files in stored/0.3.1 were written by that release. Users keep such files: never regenerate them."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import strclust
from strclust.tables import load


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "stored" / "0.3.1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def march():
    return load("march.csv").text


def april():
    """The same rows, in reverse, after a spreadsheet and a month of payments."""
    born = pl.col("born").str.to_date().dt.to_string("%-m/%-d/%Y")
    return (
        march()
        .with_columns(born, pl.col("zip").str.strip_chars_start("0"), balance="1" + pl.col("balance"))
        .reverse()
    )


@pytest.mark.parametrize("name", ["plain.csv", "merged.csv", "merged.xlsx"])
def test_a_result_gives_every_row_its_id(name):
    assert "recognised 8 rows" in strclust.dedupe(march(), previous=name).summary
    assert strclust.dedupe(april(), previous=name).labels[::-1].tolist() == [1, 2, 1, 3, 2, 4, 5, 5]


def test_a_merged_result_needs_only_its_hashes():
    hashes_only = load("merged.csv").text.drop("other_values")
    rows = march()[[2, 4, 7]]
    assert strclust.dedupe(rows, previous=hashes_only).labels.tolist() == [1, 2, 5]


def test_ids_that_lost_a_merge_outlast_any_edit():
    rows = april().filter(pl.col("no").is_in(["C-03", "C-05", "C-08"])).with_columns(pl.col("name") + "son")
    assert strclust.dedupe(rows, previous="merged_by_id.csv", id="no").labels.tolist() == [15, 12, 11]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("months", [(march, april), (april, march)])
def test_a_review_file_binds_and_is_migrated_whole(suffix, months):
    before = load(path := f"dedupe{suffix}").text.select(pl.exclude("^(left|right)_(row|key)$"))
    for month in months:
        ids = dict(strclust.dedupe(month(), review=path).table["no", "cluster_id"].iter_rows())
        assert ids["C-01"] != ids["C-03"]
        assert ids["C-04"] == ids["C-06"]
    after = load(path).text
    assert after[before.columns].head(len(before)).equals(before)
    assert after["left_key"].str.starts_with("v2 ").all()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_review_file_of_a_link_binds(suffix):
    for month in (april, march):
        links = strclust.link(month(), "donors.csv", review=f"link{suffix}").table
        donors = dict(links["left_no", "right_donor"].iter_rows())
        assert donors["C-07"] == "Glenn Harbeck"
        assert "C-06" not in donors
