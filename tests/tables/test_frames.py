import copy
import datetime

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from strclust import StrclustError
from strclust.tables import Reading, Table, load, numbers, restore
from strclust.tables.numbers import read_numbers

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
        (None, "type NoneType"),
        (b"list.csv", "type bytes"),
        (np.array(7), "type ndarray"),
        ({"name": "Ann"}, "not a list"),
        ({"name": 7}, "not a list"),
        ([pl.DataFrame({"a": [1]}), 7], "mixes tables"),
        (["absent.csv", "gone.csv"], "no file absent.csv"),
        (pl.LazyFrame({"a": [1]}).select("b"), "query of the table failed"),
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


def test_each_cell_gives_its_number_alone():
    known = {
        "1,23,456": 123456,
        "12-": -12,
        "-$5": -5,
        "1 234,50 €": 1234.5,
        "١٢٫٥": 12.5,
        "１２": 12,
        "1'000": 1000,
    }
    known |= {
        "1.234.567": 1234567,
        "1.234": 1.234,
        "about 2,5 kg": 2.5,
        "1.5e-07": 1.5e-7,
        "7.": 7,
        ".5": 0.5,
    }
    assert read_numbers(pl.Series(list(known))).tolist() == list(known.values())


@pytest.mark.parametrize(
    "option", [{"encoding": 8}, {"delimiter": [","]}, {"header_line": "2"}, {"sheet": 1.5}]
)
def test_an_option_of_the_wrong_type_is_refused(option):
    with pytest.raises(StrclustError, match=f"{next(iter(option))} takes"):
        Reading(**option)


def test_a_pandas_column_may_hold_any_objects():
    objects = [
        {"a": 1, (1, 2): {"b"}},
        [1, "x"],
        {"b", "a"},
        np.array([1, 2]),
        2**70,
        1j,
        None,
        pd.NA,
        b"\xff",
    ]
    frame = pd.DataFrame({"any": pd.Series(objects, dtype=object), "dicts": [{"a": 1}] * 8 + [{"b": 2}]})
    frame = frame.assign(
        span=pd.interval_range(0, 9), month=pd.period_range("2020-01", periods=9, freq="M"), z=1j
    )
    table = load(frame)
    spelt = ['{"a": 1, "(1, 2)": "b"}', "1, x", "a, b", "1, 2", str(2**70), "1j", "", "", "ff"]
    assert table.column("any").to_list() == spelt
    assert table.text.row(0)[1:] == ('{"a": 1}', "(0, 1]", "2020-01", "1j")
    pd.testing.assert_frame_equal(restore(table), frame)


def test_a_time_zone_may_be_an_offset():
    frame = pd.DataFrame({"seen": pd.to_datetime(["2020-01-01T05:30+05:30"])})
    for data in (frame, pa.table(frame), pa.table(frame).to_reader()):
        assert load(data).column("seen").to_list() == ["2020-01-01"]
    pd.testing.assert_frame_equal(restore(load(frame)), frame)


@pytest.mark.parametrize("make", [pl.DataFrame, pd.DataFrame, pa.table])
def test_several_frames_are_stacked_and_come_back_in_their_type(make):
    day = datetime.date(1985, 7, 2)
    frames = [make({"name": ["Ann"], "age": [3]}), make({"Name": ["Bo", "Cy"], "born": [day, day]})]
    result = restore(load(frames))
    assert type(result) is type(frames[0])
    assert load(result).text.rows() == [
        ("Ann", "3", "", "table 1"),
        ("Bo", "", "1985-07-02", "table 2"),
        ("Cy", "", "1985-07-02", "table 2"),
    ]


def test_strings_that_end_like_files_are_files(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"name\n{name}\n")
    assert load([str(tmp_path / "a.csv"), str(tmp_path / "b.csv")]).column("name").to_list() == ["a", "b"]
    assert load([str(tmp_path / "a.csv"), pl.DataFrame({"name": ["c"]})]).column("name").to_list() == [
        "a",
        "c",
    ]
    assert load(["a.csv", "Ann"]).column("value").to_list() == ["a.csv", "Ann"]


def test_a_duckdb_relation_comes_back_on_its_own_connection():
    connection = duckdb.connect()
    relation = connection.sql(
        "from (values ('Ann', date '1985-07-02', 1.50), ('Bo', null, 2)) t(name, born, paid)"
    )
    result, later = (restore(load(relation).with_columns({"cluster_id": ids})) for ids in ([1, 2], [3, 4]))
    assert result.types[:3] == relation.types
    joined = result.join(connection.sql("select 2 as cluster_id"), "cluster_id")
    assert (joined.select("name").fetchall(), later.select("cluster_id").fetchall()) == (
        [("Bo",)],
        [(3,), (4,)],
    )


def test_anything_with_an_arrow_stream_is_a_table():
    arrow = pa.table({"name": ["Ann", "Bo"]})

    class Stream:
        def __arrow_c_stream__(self, requested_schema=None):
            return arrow.__arrow_c_stream__(requested_schema)

    assert restore(load(Stream())).equals(pl.DataFrame(arrow))
    for data in (arrow.to_reader(), arrow.to_batches()[0]):
        assert restore(load(data).with_columns(OURS)).to_pydict() == {
            "name": ["Ann", "Bo"],
            "cluster_id": [1, 2],
        }


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x;y\n32.574;1,5\n", 32574),
        ("x;y\n32.574;1.5\n", 32.574),
        ("x;y\n32,574;1\n", 32.574),
        ('x,y\n"32,574",1.5\n', 32574),
        ("x,y\n32.574,1\n", 32.574),
        ("x;y\n32.574;1\n", None),
    ],
)
def test_the_other_columns_show_what_a_mark_before_three_digits_is(tmp_path, text, value):
    (path := tmp_path / "list.csv").write_text(text)
    if value is None:
        with pytest.raises(StrclustError, match="thousands or decimals"):
            numbers(load(path), "x")
    else:
        assert numbers(load(path), "x").tolist() == [value]


def test_our_whole_numbers_with_gaps_do_not_become_floats_in_pandas():
    table = load(pd.DataFrame({"name": ["Ann", "Bo"]})).with_columns({"match_row": [7, None]})
    assert restore(table)["match_row"].equals(pd.Series([7, None], dtype="Int64"))
