import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.sparse import eye_array
from scipy.spatial.distance import pdist, squareform

from strclust import StrclustError
from strclust.evaluation.checks import as_items

NAMES = ["ann", "anne", "otto", "ann"]
POINTS = np.random.default_rng(0).random((70, 2))


@pytest.mark.parametrize(
    "holder",
    [
        tuple,
        iter,
        np.array,
        pd.Series,
        pl.Series,
        pa.array,
        pd.DataFrame,
        lambda names: pl.DataFrame({"a": names}),
    ],
)
def test_strings_in_any_holder(holder):
    assert as_items(holder(NAMES)).strings == NAMES


@pytest.mark.parametrize(
    ("data", "metric"),
    [
        (POINTS.tolist(), None),
        (pd.DataFrame(POINTS), None),
        (pl.DataFrame(POINTS), "euclidean"),
        (pdist(POINTS), None),
        (squareform(pdist(POINTS)), "precomputed"),
    ],
)
def test_every_form_gives_the_same_distances(data, metric):
    items, rows = as_items(data, metric), np.array([69, 3, 40, 3])
    assert items.condensed() == pytest.approx(pdist(POINTS))
    assert items.between(rows, np.arange(70)) == pytest.approx(squareform(pdist(POINTS))[rows])
    assert items.take(rows).condensed() == pytest.approx(pdist(POINTS[rows]))


@pytest.mark.parametrize("metric", ["levenshtein", "soundex", None])
def test_blocks_of_strings_agree_with_their_matrix(metric):
    items, everyone = as_items([*NAMES, "42", "42"], metric), np.arange(6)
    assert items.between(everyone, everyone) == pytest.approx(squareform(items.condensed()))


@pytest.mark.parametrize(
    ("data", "metric", "message"),
    [
        ([1, np.nan, 2], None, "NaN"),
        ([1, -1, 2], None, "negative"),
        ([1, 2], None, "length 2"),
        (squareform(pdist(POINTS)), None, "square distance matrix"),
        (POINTS, "precomputed", "square and symmetric"),
        ([[0, -1], [-1, 0]], "precomputed", "negative"),
        ([[0, 1], [2, np.inf]], None, "index 1"),
        ([[0, 1], [2]], None, "rows of one length"),
        (np.zeros((2, 2, 2)), None, "3 dimensions"),
        (["ann", None], None, "None, not a string"),
        ("ann", None, "single str"),
        (eye_array(3), None, "sparse"),
        (POINTS, "levenshtein", "data are numbers"),
    ],
)
def test_bad_data_is_named(data, metric, message):
    with pytest.raises(StrclustError, match=message):
        as_items(data, metric)
