import json

import polars as pl
import pytest

import strclust
from strclust.engine.local import LocalEngine

QUILLEN, FARTHING = ("Robert Quillen", "27 Tanner Row, Dayton"), ("Ione Farthing", "9 Old Kiln Road, Keene")
WRENN, VARLEY = ("Tobias Wrenn", "310 Alder Court, Provo"), ("Ned Varley", "2 Mint Street, Boise")
LEFT = pl.DataFrame([WRENN, QUILLEN, FARTHING], ["name", "address"], orient="row")
RIGHT = pl.DataFrame([FARTHING, VARLEY, QUILLEN, QUILLEN], ["name", "address"], orient="row")


@pytest.fixture(params=[1, 3])
def link(request):
    where = LocalEngine(request.param)
    return lambda **options: strclust.link(LEFT, RIGHT, how="one-to-one", spark=where, **options)


def test_unmatched_rows_get_a_line_that_tells_rivals_from_none(link):
    lines = link(keep_unmatched="both").table
    assert lines["left_row", "right_row", "rivals"].rows() == [
        *[(0, None, 0), (1, None, 2), (2, 0, None)],
        *[(None, 1, 0), (None, 2, 0), (None, 3, 0)],
    ]
    assert lines["right_name"].to_list() == [None, None, *RIGHT["name"]]
    assert link(keep_unmatched="left").table["left_name"].equals(LEFT["name"], check_names=False)
    assert link(keep_unmatched="right").table["right_row"].to_list() == [0, 1, 2, 3]


def test_top_lists_candidates_whatever_the_threshold(link):
    lines = link(top=2).table
    assert lines["left_row", "rank"].rows() == [(row, rank) for row in range(3) for rank in (1, 2)]
    assert lines.filter(left_row=1)["right_row"].to_list() == [2, 3]
    assert lines.filter("linked")["left_row", "right_row"].rows() == [(2, 0)]
    assert link(top=2).pairs.tolist() == link().pairs.tolist() == [[2, 0]]


def test_the_summary_counts_rows_with_rivals(link, tmp_path):
    assert "rival candidates: 1 left row." in link(summary=tmp_path / "facts.json").summary
    facts = json.loads((tmp_path / "facts.json").read_text())
    assert (facts["rows"], facts["links"], len(facts["warnings"])) == (7, 1, 1)
    assert [column["side"] for column in facts["columns"]] == ["left", "left", "right", "right"]


def test_blank_sides_are_written_blank(link, tmp_path):
    link(keep_unmatched="left").write(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[
        1
    ] == '1,,,0,Tobias Wrenn,"310 Alder Court, Provo",,'


def test_a_wrong_side_is_refused(link):
    with pytest.raises(strclust.StrclustError, match="--keep-unmatched takes"):
        link(keep_unmatched=True)
