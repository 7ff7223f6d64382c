import numpy as np
import polars as pl
import pytest

import strclust
from strclust.arrays.pairs import pack
from strclust.matching.scoring.labels import Labels

ENTITIES = np.arange(400) % 200


def reissues(recordings):
    """Each recording again, under another title that only its first word gives away."""
    rows = recordings.make(200)
    again = [row | {"title": f"{row['title'].split()[0]} {recordings.words(3)}"} for row in rows]
    return pl.DataFrame(rows + again)


def with_half_the_ids(table):
    return table.with_columns(id=pl.Series([str(entity) * (entity < 100) for entity in ENTITIES.tolist()]))


def f1_of_the_other_half(result):
    return strclust.evaluate(result.labels[ENTITIES >= 100], ENTITIES[ENTITIES >= 100]).f1


@pytest.mark.parametrize("one_column", [False, True])
def test_ids_teach_about_the_rows_that_have_none(recordings, one_column):
    table = reissues(recordings)
    if one_column:
        table = table.select(title=pl.col("title") + " " + pl.col("artist"))
    assert f1_of_the_other_half(strclust.dedupe(table, columns=table.columns)) < 0.5
    assert (
        f1_of_the_other_half(strclust.dedupe(with_half_the_ids(table), columns=table.columns, known="id"))
        > 0.9
    )


def test_marks_teach_about_the_other_pairs(recordings, tmp_path):
    marks = pl.DataFrame({"left_row": range(1, 31), "right_row": range(201, 231), "same": "yes"})
    marks.write_csv(tmp_path / "review.csv")
    table = reissues(recordings)
    assert (
        f1_of_the_other_half(strclust.dedupe(table, columns=table.columns, review=tmp_path / "review.csv"))
        > 0.9
    )


def test_ids_given_only_to_duplicates_raise_no_hopes_for_the_rest():
    ids = np.append(np.repeat(np.arange(1, 101), 2), np.zeros(2000, int))
    left = np.concatenate([np.arange(0, 200, 2), np.arange(1, 41, 2), np.arange(200, 2200, 2)])
    labels = Labels.of(ids, pack(left, left + 1))
    assert labels.shift(np.repeat([2.0, 0.0, 0.0], [100, 20, 1000])) < -1
