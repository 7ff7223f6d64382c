from itertools import chain

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust.jobs.survivorship.listing import CELL_LENGTH, MOST_LISTED, joined, run_on, source_rows


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.text(max_size=20), max_size=3), max_size=6), st.sampled_from(["", "; "]))
def test_runs_are_joined_as_python_joins_them(runs, separator):
    text, sizes = pl.Series(list(chain(*runs)), dtype=pl.String), np.array(list(map(len, runs)), np.int64)
    assert joined(text, sizes, separator).to_list() == [separator.join(run) for run in runs]


def test_a_long_list_is_joined_across_its_batches():
    sizes = np.arange(150_000) % 3
    numbers = iter(range(sizes.sum()))
    text = joined(pl.Series(np.arange(sizes.sum())).cast(pl.String), sizes, " ")
    assert text.to_list() == [" ".join(str(next(numbers)) for _ in range(size)) for size in sizes]


def test_the_rows_of_a_huge_cluster_are_listed_as_runs():
    labels = np.array([0, *[1] * (MOST_LISTED + 5), 0, 2])
    pair, huge, lone = source_rows(labels, np.arange(len(labels)) + 1)
    assert (pair, lone) == (f"1; {len(labels) - 1}", str(len(labels)))
    assert huge == f"2 to {MOST_LISTED + 6}"
    scattered = source_rows(np.arange(40_000) % 2, np.arange(40_000))[0]
    assert scattered.startswith("0; 2; ")
    assert scattered.endswith("; ...")
    assert len(scattered) <= CELL_LENGTH + len(" ...")


@pytest.mark.parametrize("value", ["note: é", "😀" * 9_000])
def test_a_long_list_runs_on_without_losing_a_letter(value):
    text = " | ".join([value] * (70_000 // len(value.encode()) + 1))
    columns = run_on(pl.Series("lost", ["short", text]), 6)
    assert [column.name for column in columns[:2]] == ["lost", "lost_2"]
    assert [column[0] for column in columns] == ["short", *[""] * 5]
    assert max(len(column[1].encode("utf-16-le")) for column in columns) <= 2 * CELL_LENGTH
    assert "".join(column[1] for column in columns).replace(" | ", "") == text.replace(" | ", "")
