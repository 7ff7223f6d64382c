from itertools import chain

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust.jobs.results.listing import MOST_LISTED, listed, source_rows


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.text(max_size=20), max_size=3), max_size=6), st.sampled_from(["", "; "]))
def test_runs_are_joined_as_python_joins_them(runs, separator):
    text, sizes = pl.Series(list(chain(*runs)), dtype=pl.String), np.array(list(map(len, runs)), np.int64)
    assert listed(text, sizes, separator).to_list() == [separator.join(run) for run in runs]


def test_a_long_list_is_joined_across_its_batches():
    sizes = np.arange(150_000) % 3
    numbers = iter(range(sizes.sum()))
    joined = listed(pl.Series(np.arange(sizes.sum())).cast(pl.String), sizes, " ")
    assert joined.to_list() == [" ".join(str(next(numbers)) for _ in range(size)) for size in sizes]


def test_the_rows_of_a_huge_cluster_are_cut_short():
    labels = np.array([0, *[1] * (MOST_LISTED + 5), 0, 2])
    pair, huge, lone = source_rows(labels, np.arange(len(labels)) + 1)
    assert (pair, lone) == (f"1; {len(labels) - 1}", str(len(labels)))
    assert huge.split("; ") == [*map(str, range(2, MOST_LISTED + 2)), "..."]
