"""Inputs on which release 0.3.1 lost or confused ids, marks and flags."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import strclust
from strclust.tables import load


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "kept", tmp_path, dirs_exist_ok=True)
    shutil.copy(Path(__file__).parents[2] / "data" / "customers.csv", tmp_path)
    monkeypatch.chdir(tmp_path)


def test_a_yes_joins_no_other_pack_size():
    for _ in range(2):  # by the old keys, then by the new
        result = strclust.dedupe("catalogue.csv", review="catalogue_review.csv")
        assert np.flatnonzero(result.labels == result.labels[0]).tolist() == [0, 180]
    repriced = strclust.dedupe("catalogue_next.csv", review="catalogue_review.csv")
    assert np.flatnonzero(repriced.labels == repriced.labels[0]).tolist() == [0, 180]


def test_each_product_and_weight_keeps_its_id():
    result = strclust.dedupe("catalogue_next.csv", previous="catalogue_result.csv")
    before = load("catalogue_result.csv").text.join(result.table, on=["product", "weight_g"])
    moved = before.filter(pl.col("cluster_id").cast(int) != pl.col("cluster_id_right"), cluster_size_right=1)
    assert (len(before), len(moved)) == (181, 0)
    assert 'despite changes in "price"' in result.summary


def test_an_id_is_compared_exactly():
    result = strclust.dedupe("cased_ids_next.csv", previous="cased_ids_result.csv", id="contact_id")
    assert result.labels.tolist() == [2, 3]


def test_an_id_that_lost_a_merge_is_still_known():
    result = strclust.dedupe("edited_next.csv", previous="edited_merged_result.csv", id="customer_no")
    assert result.labels.tolist() == [2, 1, 3]


def test_respelt_dates_lose_no_row_and_no_mark():
    result = strclust.dedupe("us_dates.csv", previous="iso_dates_result.csv", review="iso_dates_review.csv")
    assert "recognised 60 rows" in result.summary
    assert "obeyed 2 marks" in result.summary
    assert result.labels[33] != result.labels[47]


def test_a_line_without_keys_is_found_by_its_cells():
    before = load("review_without_keys.csv").text.drop("left_row", "right_row")
    result = strclust.dedupe("april.csv", review="review_without_keys.csv")
    after = load("review_without_keys.csv").text
    assert after.select(before.columns).head(len(before)).equals(before)
    assert after["left_row", "right_row", "same"].row(2) == ("35", "49", "yes")
    assert result.labels[33] != result.labels[34] == result.labels[48]


def test_a_line_without_keys_whose_row_is_gone_stops_the_run():
    rows = load("april.csv").text.filter(pl.col("name") != "T. Wrenfield")
    with pytest.raises(strclust.StrclustError, match=r"Line 4 .* right_ cells fit no single row"):
        strclust.dedupe(rows, review="review_without_keys.csv")


def test_a_backup_sheet_hides_no_mark():
    assert "obeyed 2 marks" in strclust.dedupe("customers.csv", review="review_backup_sheet.xlsx").summary


def test_only_the_review_sheet_of_a_workbook_is_touched():
    def parts():
        with zipfile.ZipFile("review_text_box.xlsx") as book:
            return {name: book.read(name) for name in book.namelist()}

    before = parts()
    assert "obeyed 2 marks" in strclust.dedupe("customers.csv", review="review_text_box.xlsx").summary
    changed = {name for name, data in parts().items() if data != before.pop(name)}
    assert "xl/worksheets/sheet1.xml" in changed <= {"xl/worksheets/sheet1.xml", "xl/styles.xml"}
    assert not before


def test_flags_survive_even_a_preferred_row():
    best = strclust.dedupe("flags.csv", merge=True, prefer="Last Modified Date").table
    assert best["Deceased", "Do Not Contact"].rows() == [("1", "1"), ("0", "0")]


def test_the_commonest_spelling_wins():
    assert strclust.dedupe("spellings.csv", merge=True).table["employer"][0] == "Microsoft"


def test_what_lost_in_a_huge_cluster_fits_a_workbook():
    notes = [f"order {number} shipped to the side door on a weekday" for number in range(3000)]
    orders = pl.DataFrame({"name": "Margaret Okafor", "street": "18 Tanner Row", "note": notes})
    strclust.dedupe(orders, ignore="note", merge=True).write("out.xlsx")
    (best,) = load("out.xlsx").text.to_dicts()
    lost = " | ".join(cell for name, cell in best.items() if name.startswith("other_values"))
    assert sorted([best["note"], *lost.replace("note: ", "").split(" | ")]) == sorted(notes)
    assert best["source_rows"] == "1 to 3000"
    assert set(strclust.dedupe(orders, ignore="note", previous="out.xlsx").labels) == {1}
