import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import strclust
from strclust.jobs.stable_ids.previous import count_overlaps, hand_on, list_changes


def ids_by_row(result, rows):
    return dict(zip(rows["name", "address"].rows(), result.labels.tolist(), strict=True))


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_ids_outlast_a_new_order_new_rows_and_new_line_numbers(people, tmp_path, suffix, merge):
    old = people(200)
    new = pl.concat([people(10, seed=1), old]).sample(fraction=1, shuffle=True, seed=0)
    first = strclust.dedupe(old.with_row_index("id", 1), merge=merge)
    first.write(path := tmp_path / f"last{suffix}")
    second = strclust.dedupe(new.with_row_index("id", 1), previous=path)
    before, after = ids_by_row(first, old), ids_by_row(second, new)
    assert before.items() <= after.items()
    assert sorted({after[row] for row in after.keys() - before.keys()}) == list(range(201, 211))


@pytest.mark.parametrize("merge", [False, True])
def test_ids_outlast_amounts_that_change_by_the_month(people, merge):
    rows = people(50)
    march, april = (rows.with_columns(balance=pl.format("{}.50", pl.int_range(pl.len()) * n)) for n in (7, 9))
    first = strclust.dedupe(march, merge=merge)
    assert "number" in [column.kind for column in first.columns]
    second = strclust.dedupe(april.reverse(), previous=first.table)
    assert second.labels[::-1].tolist() == first.labels.tolist()


def test_a_retired_id_is_never_given_again(people):
    rows = people(12, repeats=0)
    first = strclust.dedupe(rows.head(10))
    second = strclust.dedupe(rows.head(8), previous=first.table)
    third = strclust.dedupe(rows.head(8), previous=second.table)
    fourth = strclust.dedupe(pl.concat([rows.tail(2), rows.head(8)]), previous=third.table)
    assert fourth.labels.tolist() == [11, 12, *range(1, 9)]


def test_an_id_column_follows_a_row_that_was_edited(people):
    rows = people(10, repeats=0).with_row_index("key", 1)
    edited = rows.with_columns(pl.col("address") + " North").reverse()
    assert strclust.dedupe(edited, previous=strclust.dedupe(rows), id="key").labels.tolist() == [
        *range(10, 0, -1)
    ]


def test_an_id_column_that_was_renumbered_is_refused(people):
    rows = people(10)
    with pytest.raises(strclust.StrclustError, match="Leave out --id"):
        strclust.dedupe(
            rows.reverse().with_row_index("id"), previous=strclust.dedupe(rows.with_row_index("id")), id="id"
        )


def test_merges_and_splits_are_listed(customers, tmp_path):
    earlier = customers.with_columns(cluster_id=pl.Series([5, 2, 7, 3, 2, 3]))
    result = strclust.dedupe(customers, previous=earlier, changes=tmp_path / "changes.csv")
    assert sorted(result.labels.tolist()) == [2, 2, 3, 5, 5, 8]
    assert (tmp_path / "changes.csv").read_text().splitlines() == [
        "change,old_cluster_id,cluster_id,rows",
        "merge,5,5,1",
        "merge,7,5,1",
        "split,3,3,1",
        "split,3,8,1",
    ]


@pytest.mark.parametrize(
    ("earlier", "message"),
    [
        ({"name": ["Ann"]}, 'no column "cluster_id"'),
        ({"name": ["Ann"], "cluster_id": ["x7"]}, 'Row 1 .* "x7"'),
        ({"part": ["bolt"], "cluster_id": [1]}, "share no column"),
    ],
)
def test_what_is_no_earlier_result_is_refused(customers, earlier, message):
    with pytest.raises(strclust.StrclustError, match=message):
        strclust.dedupe(customers, previous=earlier)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 6)), min_size=1, max_size=30))
def test_ids_go_to_the_greatest_overlap_as_in_a_plain_loop(rows):
    labels, old = map(np.array, zip(*rows, strict=True))
    overlaps = count_overlaps(labels, old, labels.astype(np.uint64))
    expected = {}
    for label, old_id in sorted(set(rows), key=lambda row: (-rows.count(row), row[1], row[0])):
        if old_id and label not in expected and old_id not in expected.values():
            expected[label] = old_id
    fresh = iter(range(10, 20))
    ids = hand_on(overlaps, 6, last_id=9)
    assert ids.tolist() == [expected.get(label) or next(fresh) for label in range(6)]
    split = {b for a, b in rows if b and any(d == b and c != a for c, d in rows)}
    assert set(list_changes(overlaps, ids).filter(change="split")["old_cluster_id"]) == split


def test_a_run_that_recognises_few_rows_says_so(people):
    result = strclust.dedupe(people(20, seed=1), previous=strclust.dedupe(people(20)))
    assert min(result.labels) == 21
    assert result.facts["warnings"][-1].startswith("Few of the")


def test_rows_that_cannot_be_told_apart_get_no_guessed_id():
    old = {"product": ["Tea", "Tea", "Oats"], "price": ["1.00", "4.00", "2.00"], "cluster_id": [1, 2, 3]}
    new = {"product": ["Tea", "Tea", "Oats"], "price": ["1.10", "4.40", "2.20"]}
    result = strclust.dedupe(new, previous=old, ignore="price")
    assert min(result.labels[:2]) > result.labels[2] == 3
    assert "2 rows could not be told from others" in result.summary


def test_a_row_that_was_merged_away_is_known_on_its_own(customers):
    merged = strclust.dedupe(customers, merge=True).table.drop("other_values")
    assert [strclust.dedupe(customers[row], previous=merged).labels[0] for row in (0, 2, 4)] == [1, 1, 2]


@pytest.mark.parametrize(("keys", "message"), [("v3 []", "format 3"), ('v2 [{"na', "was edited")])
def test_source_keys_that_cannot_be_read_are_refused(customers, keys, message):
    with pytest.raises(strclust.StrclustError, match=message):
        strclust.dedupe(customers, previous=customers.with_columns(cluster_id=1, source_keys=pl.lit(keys)))


def test_numbers_that_a_merge_gave_to_other_rows_cells_are_still_lasting(people):
    rows = people(30, repeats=1).reverse().with_row_index("no", 1)  # The fuller row has the higher number.
    merged = strclust.dedupe(rows, merge=True, id="no")
    later = rows.with_columns(
        pl.when(pl.col("no") == 1).then(pl.lit("Ann Other")).otherwise("name").alias("name")
    )
    assert "recognised 60 rows" in strclust.dedupe(later, previous=merged, id="no").summary


def test_an_empty_month_cannot_restart_the_ids(tmp_path):
    rows = pl.DataFrame({"name": ["Ione Farthing", "Tobias Wrenn"], "town": ["Keene", "Provo"]})
    strclust.dedupe(rows[:0], previous=strclust.dedupe(rows)).write(tmp_path / "empty.csv")
    with pytest.raises(strclust.StrclustError, match="last result that had some"):
        strclust.dedupe(rows, previous=tmp_path / "empty.csv")


def test_a_word_for_nothing_may_turn_blank():
    rows = pl.DataFrame({"name": ["Ione Farthing", "Tobias Wrenn"], "street": ["N/A", "310 Alder Court"]})
    blanked = rows.with_columns(pl.col("street").replace("N/A", None)).reverse()
    assert strclust.dedupe(blanked, previous=strclust.dedupe(rows)).labels.tolist() == [2, 1]
