import copy
import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from strclust import StrclustError
from strclust.tables import Table, load, numbers, restore

OURS = {"cluster_id": np.array([1, 2])}


def test_pandas_keeps_its_index_and_types_and_is_not_changed():
    frame = pd.DataFrame(
        {
            "name": pd.array(["Ann", None], dtype="string"),
            "zip": [2134.0, np.nan],
            "born": pd.to_datetime(["1985-07-02", None]),
            "kind": pd.Categorical(["a", "b"]),
            7: [1, "mixed"],
            "count": pd.array([None, 3], dtype="Int64"),
        },
        index=pd.MultiIndex.from_tuples([("x", 1), ("x", 1)], names=["a", "b"]),
    )
    before = frame.copy()
    table = load(frame)
    assert table.text.rows() == [("Ann", "2134", "1985-07-02", "a", "1", ""), ("", "", "", "b", "mixed", "3")]
    pd.testing.assert_frame_equal(restore(table.with_columns(OURS)), before.assign(cluster_id=[1, 2]))
    pd.testing.assert_frame_equal(frame, before)
    picked = restore(table.take(np.array([1, 1])), same_rows=False)
    pd.testing.assert_frame_equal(picked, before.iloc[[1, 1]].reset_index(drop=True))


def test_pandas_headers_may_repeat():
    result = restore(load(pd.DataFrame([["a", "b"]] * 2, columns=["x", "x"])).with_columns(OURS))
    assert list(result.columns) == ["x", "x", "cluster_id"]


@pytest.mark.parametrize("make", [pl.DataFrame, pl.LazyFrame, pa.table, dict])
def test_frames_come_back_in_their_type(make):
    columns = {"name": ["Ann", None], "born": [datetime.date(1985, 7, 2), None], "tags": [["a", "b"], []]}
    table = load(make(columns))
    assert table.text.rows() == [("Ann", "1985-07-02", "a, b"), ("", "", "")]
    result = restore(table.with_columns(OURS))
    assert type(result) is type(make(columns))
    assert pl.DataFrame(result.collect() if make is pl.LazyFrame else result).equals(
        pl.DataFrame(columns | OURS)
    )


def test_a_list_of_dicts_keeps_its_values_and_its_gaps():
    rows = [{"name": "Ann", "age": 3, "cluster_id": "x"}, {"name": None}]
    before = copy.deepcopy(rows)
    assert restore(load(rows).with_columns(OURS)) == [
        {"name": "Ann", "age": 3, "old_cluster_id": "x", "cluster_id": 1},
        {"name": None, "cluster_id": 2},
    ]
    assert rows == before


@pytest.mark.parametrize(
    "make", [list, tuple, np.array, pd.Series, pl.Series, lambda x: pa.chunked_array([x])]
)
def test_strings_are_one_column_in_which_every_row_keeps_its_place(make):
    assert load(make(["Ann", "", "Bo"])).text.to_dict(as_series=False) == {"value": ["Ann", "", "Bo"]}


def test_old_names_never_collide():
    table = Table.of({"cluster_id": [5, 5], "old_cluster_id": [6, 6]}).with_columns(OURS)
    assert table.text.row(0, named=True) == {
        "old_old_cluster_id": "5",
        "old_cluster_id": "6",
        "cluster_id": "1",
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (7, "type int"),
        (["a", {"b": 1}], "mixes"),
        ({"a": [1], "b": []}, "length"),
        (["x" * 1_000_001], "1 MB"),
    ],
)
def test_what_is_no_table_is_refused(data, message):
    with pytest.raises(StrclustError, match=message):
        load(data)


def test_an_unknown_column_suggests_the_nearest():
    with pytest.raises(StrclustError, match='Did you mean "Address"'):
        Table.of({"Address": ["x"]}).column("Adress")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.5", "-2e3", " 7 "], [1.5, -2000, 7]),
        (["1,5", "1.234"], [1.5, 1234]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1\xa0234,5", "−0,125"], [1234.5, -0.125]),
        (["40.416", "3.703"], [40.416, 3.703]),
    ],
)
def test_numbers_in_any_spelling(cells, values):
    assert numbers(Table.of({"x": cells}), "x").tolist() == values


@pytest.mark.parametrize(
    ("cells", "message"), [(["1", "two"], "Row 2"), (["1,234"], "thousands or decimals")]
)
def test_numbers_are_not_guessed(cells, message):
    with pytest.raises(StrclustError, match=message):
        numbers(Table.of({"x": cells}), "x")
