import pandas as pd
import polars as pl
import pytest

import strclust


@pytest.fixture
def sides(customers):
    return customers[[0, 1, 3]], customers[[5, 4, 2]].rename({"name": "row"})


def test_pairs_carry_both_rows_cells(sides):
    left, right = sides
    links = strclust.link(pd.DataFrame(left.to_dict(as_series=False), index=[9, 8, 7]), right.to_dicts())
    assert links.pairs.tolist() == [[0, 2], [1, 1]]
    assert (links.unmatched_left.tolist(), links.unmatched_right.tolist()) == ([2], [0])
    assert list(links.table.columns[:4]) == ["left_row", "right_row", "confidence", "left_name"]
    assert links.table[["left_row", "old_right_row"]].values.tolist() == [
        [0, "Bob Quillen"],
        [1, "Ione Farthing"],
    ]


def test_files_count_rows_from_one(sides, tmp_path):
    strclust.link(*sides).write(tmp_path / "pairs.csv", unmatched_right=tmp_path / "new.csv")
    assert pl.read_csv(tmp_path / "pairs.csv")["left_row", "right_row"].rows() == [(1, 3), (2, 2)]
    assert pl.read_csv(tmp_path / "new.csv")["row"].to_list() == ["Paloma Everly"]


def test_marks_bind_links(sides, tmp_path):
    (path := tmp_path / "review.csv").write_text("left_row,right_row,same\n1,3,no\n3,1,yes\n")
    assert strclust.link(*sides, review=path).pairs.tolist() == [[1, 1], [2, 0]]
    again = strclust.link(sides[0].reverse(), sides[1], review=path, report=tmp_path / "links.html")
    assert again.pairs.tolist() == [[0, 0], [1, 1]]
    assert "marked no" in str(again.explain(2, 2))
    assert "Left row 2, right row 2" in (tmp_path / "links.html").read_text(encoding="utf-8")


def test_an_empty_side_links_nothing(sides, tmp_path):
    links = strclust.link(sides[0], sides[1].clear(), review=tmp_path / "r.csv", report=tmp_path / "r.html")
    assert (len(links.table), links.unmatched_left.tolist()) == (0, [0, 1, 2])


def test_more_links_than_memory_holds_are_refused_with_an_estimate(sides, monkeypatch):
    monkeypatch.setattr("strclust.runtime.memory.available", lambda: 10**9)
    copies = pl.concat([sides[0].head(1)] * 5_000)
    with pytest.raises(strclust.StrclustError, match=r"25,000,000 links needs about 2\.5 GB"):
        strclust.link(copies, copies, how="many-to-many")
