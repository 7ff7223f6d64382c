import pytest

import strclust
from strclust.engine.local import LocalEngine

PEOPLE = [
    {"name": "Robert Quillen", "address": "27 Tanner Row, Dayton", "gift": 5},
    {"name": "QUILLEN, Robert", "address": "27 Tanner Row, Dayton", "gift": 7},
    {"name": "Ione Farthing", "address": "9 Old Kiln Road, Keene", "gift": 1},
    {"name": "Tobias Wrenn", "address": "310 Alder Court, Provo", "gift": 2},
]


def planned(ids, path, shards):
    rows = [row | {"key": key} for row, key in zip(PEOPLE, ids, strict=True)]
    strclust.dedupe(rows, id="key", ignore=["key", "gift"], plan=path, spark=LocalEngine(shards))
    return path.read_text().splitlines()[1:]


@pytest.mark.parametrize("shards", [1, 3])
def test_a_plan_names_no_row_by_an_unclear_id(tmp_path, shards):
    for ids, fault in (("abbc", 'row 2 shares "b"'), (["a", "", "b", "c"], "row 2 is blank")):
        with pytest.raises(strclust.StrclustError, match=fault):
            planned(ids, tmp_path / "plan.csv", shards)
    assert not list(tmp_path.iterdir())
    assert planned("abcc", tmp_path / "plan.csv", shards)[0].endswith(",b,a")


def test_a_combined_column_has_a_canonical_value():
    rows = strclust.dedupe(PEOPLE, ignore="gift", canonical=True, combine={"gift": "sum"}).table
    assert [int(row["canonical_gift"]) for row in rows] == [12, 12, 1, 2]
