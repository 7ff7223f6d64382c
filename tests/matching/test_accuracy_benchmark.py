"""The accuracy benchmark counts right, and its guard can fail."""

import numpy as np
import polars as pl
import pytest

from benchmarks.accuracy import guard
from benchmarks.damage import partners_removed, subsampled
from benchmarks.labelled import LabelledSet, PairCounts, read_sets, rows_placed_right


def test_pairs_and_rows_are_scored():
    labels, entities = np.array([1, 1, 1, 2, 3, 4, 4]), np.array([1, 1, 2, 2, 3, 4, 5])
    assert PairCounts.of(labels, entities) == (1, 4, 2)
    assert rows_placed_right(labels, entities).tolist() == [True, True, False, False, True, False, False]


@pytest.mark.parametrize("damage", [subsampled, partners_removed])
def test_damage_keeps_the_truth_true(damage):
    rows = pl.DataFrame({"key": range(100)})
    truth = pl.DataFrame({"left_row": range(1, 101), "right_row": range(100, 0, -1)})
    damaged = damage(LabelledSet("keys", "other", (rows, rows.reverse()), truth))
    left, right = (table.with_row_index(offset=1) for table in damaged.tables)
    assert 10 < len(damaged.truth) < 70
    assert damaged.truth.rows() == sorted(left.join(right, "key").drop("key").rows())


def test_the_guard_fails_below_a_floor_or_without_the_set(table):
    rows = table("name|address", *["Ione Farthing|27 Tanner Row"] * 2, "Osric Pellow|14 Mill St")
    sets = [LabelledSet("tiny", "people", (rows,), pl.DataFrame({"entity": [1, 1, 1]}))]
    assert [guard(sets, floors) for floors in ({"tiny": 0.5}, {"tiny": 0.6}, {"absent": 0.1})] == [0, 1, 1]


def test_the_guard_counts_false_pairs_where_there_are_no_duplicates(table):
    rows = table("name|address", *["Ione Farthing|27 Tanner Row"] * 2, "Osric Pellow|14 Mill St")
    sets = [LabelledSet("clean", "people", (rows,), pl.DataFrame({"entity": [1, 2, 3]}))]
    assert [guard(sets, {"clean": most}) for most in (1, 0)] == [0, 1]


def test_sets_are_picked_by_name_family_or_collection(tmp_path):
    for collection, name, family in ("old", "a", "people"), ("old", "b", "other"), ("new", "c", "people"):
        (folder := tmp_path / collection / name).mkdir(parents=True)
        (folder / "about.json").write_text(f'{{"family": "{family}"}}')
        (folder / "records.csv").write_text("name\nAnn\n")
        (folder / "truth.csv").write_text("entity\n1\n")

    def names(*arguments):
        return {labelled.name for labelled in read_sets(*arguments)}

    assert names(tmp_path) == {"a", "b", "c"}
    assert names(tmp_path / "old") == names(tmp_path, ["old"]) == {"a", "b"}
    assert names(tmp_path, ["people"], ["a"]) == {"c"}
    with pytest.raises(SystemExit, match="peple"):
        names(tmp_path, ["peple"])
