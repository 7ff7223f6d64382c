import pandas as pd
import polars as pl
import pytest

import strclust
from strclust import StrclustError


def test_the_result_has_the_type_that_came_in(customers):
    frame = pd.DataFrame(customers.to_dict(as_series=False), index=list("abcdef"))
    result = strclust.dedupe(frame)
    assert result.labels.tolist() == [1, 2, 1, 3, 2, 4]
    pd.testing.assert_frame_equal(result.table.iloc[:, :-3], frame)
    assert list(result.table.columns[-3:]) == ["cluster_id", "cluster_size", "confidence"]
    assert result.table["cluster_size"].tolist() == [2, 2, 2, 1, 2, 1]
    assert strclust.dedupe(customers.to_dicts()).table == result.table.to_dict("records")


@pytest.mark.parametrize("options", [{}, {"merge": True, "households": True}])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_tiny_tables_work_with_every_option(customers, tmp_path, count, options):
    rows = customers.head(count)
    files = {"review": tmp_path / "r.xlsx", "report": tmp_path / "r.html", "changes": tmp_path / "c.csv"}
    for _ in range(2):
        result = strclust.dedupe(rows, previous=strclust.dedupe(rows, **options), **files, **options)
        assert result.table["cluster_id"].to_list() == [1, 2][:count]
    assert f"{count} row" in result._repr_html_()


def test_an_empty_list_has_no_clusters():
    assert strclust.dedupe([]).table == []


def test_our_own_columns_are_kept_but_are_no_evidence(customers):
    first = strclust.dedupe(customers)
    second = strclust.dedupe(first.table.with_columns(cluster_id=pl.Series([7, 7, 8, 7, 9, 7])))
    assert second.table["old_cluster_id"].to_list() == [7, 7, 8, 7, 9, 7]
    assert second.table.select(first.table.columns).equals(first.table)


def test_column_names_are_forgiving_and_lists_may_be_one_string(customers):
    result = strclust.dedupe(customers, ignore="EMAIL, zip", kind={"City": "place"})
    assert [column.name for column in result.columns if column.field] == ["name", "address", "city"]


def test_tags_relate_a_person_a_housemate_and_a_stranger(customers):
    spouse = customers[0].with_columns(name=pl.lit("Marta Quillen"), email=pl.lit("marta@post.example"))
    tags = strclust.dedupe(pl.concat([customers, spouse]), households=True).tags
    assert [strclust.relation(tags[0], tags[row]) for row in (2, 6, 1)] == [1, 0.5, 0]


def test_a_notebook_shows_text_as_text(customers):
    result = strclust.dedupe(customers.with_columns(note=pl.lit("<script>")), ignore="note")
    assert "&lt;script&gt;" in result._repr_html_()
    assert "<script>" not in result._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["nmae"]}, 'Did you mean "name"'),
        ({"kind": "zip"}, "--kind takes"),
        ({"prefer": "zip"}, "Add --merge"),
        ({"id": "zip"}, "--previous"),
        ({"treshold": 0.9}, 'no option "treshold"'),
        ({"threshold": 7}, "probability"),
    ],
)
def test_bad_options_name_their_fix(customers, options, message):
    with pytest.raises(StrclustError, match=message):
        strclust.dedupe(customers, **options)


def test_no_output_replaces_the_input(customers, tmp_path):
    customers.write_csv(path := tmp_path / "list.csv")
    with pytest.raises(StrclustError, match="also an input"):
        strclust.dedupe(path, review=path)
    with pytest.raises(StrclustError, match="also an input"):
        strclust.dedupe(path).write(path)
