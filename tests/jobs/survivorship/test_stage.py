import datetime
from decimal import Decimal

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from python_calamine import load_workbook

import strclust
from strclust import StrclustError
from strclust.engine.local import LocalEngine

WHO = "name,address"


def three_rows(**columns):
    """One person on three rows, and another on the last."""
    names = ["Robert Quillen"] * 3 + ["Ione Farthing"]
    return pl.DataFrame({"name": names, "address": ["27 Tanner Row"] * 3 + ["9 Old Kiln Road"], **columns})


@pytest.mark.parametrize(
    ("rule", "cells", "best"),
    [
        ("commonest", ["no mail", "ok", "ok"], "ok"),
        ("longest", ["ab", "abc", "ab"], "abc"),
        ("min", ["10", "9", "N/A"], "9"),
        ("max", ["$9.50", "$1,000.00", ""], "$1,000.00"),
        ("min", ["12/30/2019", "1/5/2020", ""], "12/30/2019"),
        ("max", ["pear", "Quince", "apple"], "Quince"),
        ("sum", ["0.1", "0.2", "N/A"], "0.3"),
        ("sum", ["$1,000.50", "($0.50)", "$2"], "$1002.00"),
        ("sum", ["1.000,5 €", "2,25 €", ""], "1002,75 €"),
        ("sum", ["9007199254740993", "1", "1"], "9007199254740995"),
        ("sum", ["1e3", "0.30000000000000004", "+2"], "1002.300000000000"),
        ("sum", ["", "", ""], ""),
        ("any", ["nein", "ja", "nein"], "ja"),
        ("list", ["b", "a", "b"], "a; b"),
    ],
)
def test_a_rule_merges_its_column(rule, cells, best):
    rows = three_rows(cell=[*cells, cells[0]])
    table = strclust.dedupe(rows, columns=WHO, merge=True, combine=f"cell={rule}").table
    assert table["cell"].to_list() == [best, cells[0]]


def test_sums_and_picks_keep_their_types():
    days = [datetime.date(2020, 1, day) for day in (3, 1, 2, 9)]
    small, exact = pl.Series([100, 100, None, 7], dtype=pl.Int8), [Decimal("1.10")] * 4
    rows = three_rows(small=small, exact=exact, since=days, codes=[2, 1, 2, 5])
    rules = {"small": "sum", "exact": "sum", "since": "min", "codes": "list"}
    table = strclust.dedupe(rows, columns=WHO, merge=True, combine=rules).table
    assert table[list(rules)].rows() == [(200, Decimal("3.30"), days[1], "1; 2"), (7, exact[0], days[3], "5")]
    frame = pd.DataFrame(three_rows(gift=[1.5, 2.0, None, 4.0]).to_dict(as_series=False))
    assert strclust.dedupe(frame, columns=WHO, merge=True, combine="gift=sum").table["gift"].tolist() == [
        3.5,
        4,
    ]


def test_a_sum_in_a_workbook_is_a_number_and_counts_hidden_decimals(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "gifts.xlsx") as book:
        sheet, rows = book.add_worksheet(), three_rows(gift=[1.4, 1.4, 1.4, 9.0])
        for at, row in enumerate([rows.columns, *rows.rows()]):
            sheet.write_row(at, 0, row, book.add_format({"num_format": "0"}))
    strclust.dedupe(path, columns=WHO, merge=True, combine="gift=sum").write(out := tmp_path / "out.xlsx")
    cells = load_workbook(out).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[2] for row in cells[1:]] == [pytest.approx(4.2), 9]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"combine": "gift=add up"}, 'no rule "add up"'),
        ({"combine": "gift"}, "a column and its rule"),
        ({"combine": "gift=sum"}, 'Row 3 has "a cake"'),
        ({"combine": ["gift=list", "gift=any"]}, "two rules"),
        ({"prefer": "oldest:gift"}, "no row is the oldest"),
        ({"combine": "gift=any", "merge": False}, "Add --merge"),
    ],
)
def test_a_rule_that_cannot_be_followed_is_refused(options, message):
    with pytest.raises(StrclustError, match=message):
        strclust.dedupe(
            three_rows(gift=["x1", "x2", "a cake", "x4"]).with_columns(pl.col("gift").str.strip_prefix("x")),
            **{"merge": True} | options,
        )


def test_each_preference_settles_the_ties_of_the_one_before():
    seen = ["2019-01-01", "2021-01-01", "2020-01-01", ""]
    rows = three_rows(source=["web", "crm", "crm", "web"], seen=seen, tag=list("abcd"))

    def tag(*prefer):
        return strclust.dedupe(rows, columns=WHO, merge=True, prefer=prefer).table["tag"][0]

    assert [tag("source=crm", "oldest:seen"), tag("oldest:seen", "source=crm"), tag("seen")] == [
        "c",
        "a",
        "b",
    ]


@pytest.mark.parametrize("shards", [1, 3])
def test_the_plan_the_canonical_values_and_the_merged_rows_agree(people, tmp_path, shards):
    rows = people(40).sample(fraction=1, shuffle=True, seed=0)
    rows = rows.with_columns(key=pl.format("K{}", 900 - pl.int_range(pl.len())))
    options = {"id": "key", "spark": LocalEngine(shards)}
    tidied = strclust.dedupe(rows, canonical=True, plan=tmp_path / "plan.csv", **options).table
    merged, plan = strclust.dedupe(rows, merge=True, **options).table, pl.read_csv(tmp_path / "plan.csv")

    assert tidied[rows.columns].equals(rows)
    best = merged.select("cluster_id", canonical_name="name", canonical_address="address")
    assert tidied[best.columns].unique(maintain_order=True).equals(best)
    assert plan.columns == ["cluster_id", "row", "survivor_row", "confidence", "id", "survivor_id"]
    assert sorted([*plan["id"], *merged["key"]]) == sorted(rows["key"])
    for line in plan.to_dicts():
        gone, kept = (tidied.row(line[name] - 1, named=True) for name in ("row", "survivor_row"))
        assert (gone["key"], kept["key"]) == (line["id"], line["survivor_id"])
        assert gone["cluster_id"] == kept["cluster_id"] == line["cluster_id"]
        assert kept["key"] < gone["key"]


def test_without_ids_the_fullest_row_survives(customers, tmp_path):
    strclust.dedupe(customers.reverse(), plan=tmp_path / "plan.csv")
    assert pl.read_csv(tmp_path / "plan.csv")["row", "survivor_row"].row(0) == (2, 5)


def test_canonical_columns_are_ours_only_in_a_result(customers):
    again = strclust.dedupe(strclust.dedupe(customers, canonical=True).table)
    assert not any(column.field for column in again.columns if column.name.startswith("canonical_"))
    own = strclust.dedupe(customers.rename({"email": "canonical_email"}))
    assert own.columns[-1].field


def test_a_preview_merges_any_grouping(customers):
    preview = strclust.dedupe(customers).surviving_values([4, 1, 5], [7, 7, 2])
    assert preview["name", "zip"].rows() == [("Paloma Everly", "97103"), ("Ione Farthing", "03431")]


@pytest.mark.parametrize("rows", [0, 1])
def test_next_to_nothing_can_be_merged(customers, tmp_path, rows):
    options = {"canonical": True, "plan": tmp_path / "plan.csv", "combine": ["zip=sum", "email=list"]}
    result = strclust.dedupe(customers.head(rows), merge=True, **options)
    assert len(result.table) == len(strclust.dedupe(customers.head(rows), previous=result).table) == rows
