"""The scores in gotoh.csv are Biopython's; parasail and StringZilla give the same."""

import csv
import math
import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust import StrclustError, distance_matrix
from strclust.metrics import SIMILAR_LETTERS, Gotoh

ANSWERS = list(csv.DictReader((Path(__file__).parent / "gotoh.csv").read_text("utf-8").splitlines()))
SCORES = {
    "a": {"match": 1, "mismatch": 0, "gap_open": 1, "gap_extend": 0.5},
    "b": {"match": 5, "mismatch": -3, "gap_open": 5, "gap_extend": 1, "near": 3, "classes": SIMILAR_LETTERS},
}
TEXTS = st.text("abcé😀\ud800", max_size=7)
METRICS = st.builds(
    Gotoh,
    match=st.sampled_from([1, 2, 2.5, math.pi, 9000]),
    mismatch=st.sampled_from([-5, -1, -0.3, 0, 0.5]),
    gap_open=st.sampled_from([0, 0.5, 2, 7]),
    gap_extend=st.sampled_from([0, 0.25, 1, 3]),
    local=st.booleans(),
    classes=st.sampled_from([(), ("ab",), ("aé😀", "bc")]),
)


def naive_score(metric, left, right):
    """Try every alignment, a whole gap at a time."""

    def gain(a, b):
        near = any(a in group and b in group for group in metric.classes)
        return metric.match if a == b else (metric.match + metric.mismatch) / 2 if near else metric.mismatch

    def cost(length):
        return metric.gap_open + (length - 1) * metric.gap_extend

    @cache
    def best(i, j, last):
        ways = [0] if metric.local or (i, j) == (len(left), len(right)) else [-math.inf]
        if i < len(left) and j < len(right):
            ways.append(gain(left[i], right[j]) + best(i + 1, j + 1, None))
        if last != "left":
            ways += [best(i + k, j, "left") - cost(k) for k in range(1, len(left) - i + 1)]
        if last != "right":
            ways += [best(i, j + k, "right") - cost(k) for k in range(1, len(right) - j + 1)]
        return max(ways)

    starts = [(i, j) for i in range(len(left)) for j in range(len(right))] if metric.local else []
    return max(best(i, j, None) for i, j in [(0, 0), *starts])


@pytest.mark.parametrize("column", ["a_global", "a_local", "b_global", "b_local"])
def test_known_answers(column):
    metric = Gotoh(**SCORES[column[0]], local=column.endswith("local"))
    assert [metric.score(row["s1"], row["s2"]) for row in ANSWERS] == [float(row[column]) for row in ANSWERS]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(METRICS, TEXTS, TEXTS)
def test_score_is_that_of_the_best_alignment(metric, left, right):
    assert metric.score(left, right) == pytest.approx(naive_score(metric, left, right))


@settings(derandomize=True, deadline=None)
@given(METRICS, st.integers(0, 1000))
def test_lanes_agree_with_single_pairs(metric, seed):
    rng = random.Random(seed)
    texts = ["".join(rng.choices("abcé😀\ud800", k=rng.randrange(9))) for _ in range(75)]
    expected = np.array([[metric.distance(a, b) for b in texts] for a in texts[:4]])
    scorer, everything = metric.scorer(texts), np.arange(75)
    assert scorer.block(np.arange(4), everything) == pytest.approx(expected)
    assert scorer.pairs(np.arange(4).repeat(75), np.tile(everything, 4)) == pytest.approx(expected.ravel())


@pytest.mark.parametrize("length", [800, 3000])
def test_long_texts_do_not_overflow_the_lanes(length):
    metric, texts = Gotoh(match=20, gap_open=20, gap_extend=20), ["a" * length, "a" * (length - 1) + "b", "c"]
    expected = [metric.distance(texts[i], texts[j]) for i, j in ((0, 1), (0, 2), (1, 2))]
    assert distance_matrix(texts, metric=metric) == pytest.approx(expected)
    assert 0 < expected[0] < 0.01


def test_an_alphabet_too_large_for_narrow_lanes_stays_apart():
    letters = [chr(0x10000 + number) for number in range(70_000)]
    assert np.flatnonzero(distance_matrix(letters[:1], letters, metric="gotoh") == 0).tolist() == [0]


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"match": 0}, "above 0"),
        ({"mismatch": 3}, "no less than"),
        ({"gap_open": -2}, "minus sign"),
        ({"gap_extend": math.nan}, "finite"),
        ({"classes": ["ab", "bc"]}, '"b" is in two'),
    ],
)
def test_refusals(wrong, cause):
    with pytest.raises(StrclustError, match=cause):
        Gotoh(**wrong)


def test_a_few_long_texts_among_short_ones():
    rng = random.Random(0)
    texts = ["".join(rng.choices("ab", k=400 if number % 30 == 7 else 5)) for number in range(90)]
    expected = [[Gotoh().distance(a, b) for b in texts] for a in texts]
    np.testing.assert_allclose(distance_matrix(texts, texts, metric="gotoh"), expected)


def test_a_second_process_compiles_nothing():
    program = (
        "import logging, strclust; logging.basicConfig(level='INFO');"
        "strclust.distance_matrix(['a b', 'c']); strclust.evaluation.diameter(['a b', 'c'], [0, 0])"
    )
    runs = [subprocess.run([sys.executable, "-c", program], capture_output=True, check=True) for _ in "12"]
    assert b"Compiling" not in runs[1].stderr
