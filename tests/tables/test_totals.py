import random
from pathlib import Path

import pytest

from strclust.tables import load, write

RECORDS = "name;town;paid;items\nAnn;Ely;1.200,50;3\nBo;Ely;30;1\nCy;Selma;4,25;7\nDi;Selma;10;2\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "list.csv").write_text(text, encoding="utf-8")
        return load(tmp_path / "list.csv")

    return read


def test_a_totals_row_is_left_out_and_counted(tmp_path):
    table = load(Path(__file__).with_name("files") / "totals_row.csv")
    assert (len(table), table.column("district")[-1]) == (30, "D030")
    assert 'Left out 1 totals row: "Total, -634.92830' in table.describe()


@pytest.mark.parametrize(
    "last",
    [
        "Total;;1.244,75;13",
        "Grand Total;all;1244,75 €;",
        ";Итого:;1 244,75;",
        "合計;;;13",
        ";;1244,75;",
        "Cyfanswm;;1244,75;13",
        "TOTAL;;;",
        "Total: 4 rows;;;",
        "Total;;311,19;=SUM(D2:D5)",
    ],
)
def test_totals_in_many_spellings(read, last):
    assert read(f"{RECORDS}{last}\n\n").column("name").to_list() == ["Ann", "Bo", "Cy", "Di"]


def test_subtotals_and_a_total_on_top(read):
    lines = RECORDS.splitlines()
    nested = [
        *lines[:3],
        "Ely Total;;1230,50;4",
        *lines[3:],
        "Selma Total;;14,25;9",
        "Grand Total;;1244,75;13",
    ]
    assert "3 totals rows" in read("\n".join(nested)).describe()
    assert len(read("\n".join([lines[0], "Total;;1244,75;13", *lines[1:]]))) == 4


@pytest.mark.parametrize(
    "text",
    [
        RECORDS + "Total;Paris;99;1\n",
        RECORDS + "Total Wine;;99;1\n",
        RECORDS + "Ed;Ely;1244,75;1\n",
        RECORDS + "Ed;;5;13\n",
        RECORDS.replace("Cy;Selma", "Total;"),
        "id,name\n1,Esso\n2,Aral\n3,Total\n",
        "name\nEsso\nAral\nTotal\n",
        "x,y\n0,0\n1,0\n0,1\n1,1\n",
    ],
)
def test_a_record_is_never_taken_for_a_total(read, text):
    assert len(read(text)) == text.count("\n") - 1


def test_a_firm_called_total_keeps_its_many_small_orders(read):
    rng = random.Random(0)
    orders = [f"{rng.choice(['Total', 'Esso', 'Aral'])},{rng.randint(1, 3)}\n" for _ in range(300)]
    assert len(read("supplier,items\n" + "".join(orders))) == 300


def test_a_workbooks_totals_are_left_out_too(tmp_path):
    write(load({"name": ["Ann", "Bo", "Total"], "paid": ["5", "7", "12"]}), tmp_path / "list.xlsx")
    assert load(tmp_path / "list.xlsx").column("name").to_list() == ["Ann", "Bo"]
