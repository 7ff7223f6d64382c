import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz import fuzz

from strclust import StrclustError, fold
from strclust.metrics import (
    METRICS,
    Comparator,
    Dice,
    Function,
    Gotoh,
    Jaccard,
    JaroWinkler,
    Levenshtein,
    MongeElkan,
    SameSignature,
    as_metric,
    dice,
    jaccard,
)

EVERY = [*map(as_metric, METRICS), Gotoh(local=True), Dice(str.split), Comparator(Levenshtein(), 0.7)]
every_metric = pytest.mark.parametrize("metric", EVERY, ids=lambda metric: type(metric).__name__)
TEXTS = st.text(max_size=12) | st.text("ab ", max_size=8)


@every_metric
@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_single_and_bulk_distances_are_equal_bounded_and_symmetric(metric, texts):
    single = np.array([[metric.distance(a, b) for b in texts] for a in texts])
    assert single.min() >= 0
    assert single.max() <= 1
    assert single == pytest.approx(single.T)
    assert isinstance(metric, SameSignature) or not single.diagonal().any()
    scorer, each = metric.scorer(texts), np.arange(len(texts))
    assert scorer.block(each, each) == pytest.approx(single)
    assert scorer.pairs(each, each[::-1].copy()) == pytest.approx(single[each, each[::-1]])
    assert scorer.block(each, each[:0]).shape == scorer.block(each[:0], each).shape[::-1] == (len(texts), 0)
    assert not len(scorer.pairs(each[:0], each[:0]))


@every_metric
def test_text_is_processed_only_on_request(metric):
    assert as_metric(metric, fold).similarity("Müller-Öz", "muller oz") == 1
    assert isinstance(metric, SameSignature) or metric.similarity("Müller-Öz", "muller oz") < 1


@every_metric
def test_a_used_metric_survives_pickling(metric):
    similarity = metric.similarity("jon smith", "john smyth")
    copy = pickle.loads(pickle.dumps(metric))
    assert (copy, copy.similarity("jon smith", "john smyth")) == (metric, similarity)


@every_metric
@pytest.mark.parametrize("wrong", [None, math.nan, 3, b"a"])
def test_only_strings_are_compared(metric, wrong):
    with pytest.raises(StrclustError, match="compares strings"):
        metric.similarity("a", wrong)


def test_known_values():
    assert Levenshtein().similarity("kitten", "sitting") == pytest.approx(4 / 7)
    assert JaroWinkler().similarity("dwayne", "duane") == pytest.approx(0.84)
    assert JaroWinkler(prefix_weight=0).similarity("martha", "marhta") == pytest.approx(17 / 18)
    assert Jaccard().similarity("night", "nacht") == pytest.approx(1 / 7)
    assert (dice(set(), set()), jaccard(set(), set()), dice({1}, set())) == (1, 1, 0)


def test_a_similarity_on_the_threshold_matches():
    assert Levenshtein().matches("abcdefghij", "aXXXXXXXXX", threshold=0.1)
    assert not Levenshtein().matches("abcdefghij", "aXXXXXXXXX", threshold=0.11)
    with pytest.raises(StrclustError, match="from 0 to 1"):
        Levenshtein().matches("a", "b", threshold=80)


def test_a_comparator_keeps_its_metrics_processor():
    assert Comparator(Levenshtein(processor=fold), 1).matches("É", "e")


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: Levenshtein().similarity(a, b),
        lambda a, b: Levenshtein().distance(a, b),
        fuzz.ratio,
        Levenshtein().similarity,
    ],
)
def test_a_function_may_give_a_distance_or_a_similarity(function):
    assert as_metric(function).distance("anna", "anne") == pytest.approx(0.25)


def test_a_function_can_say_what_it_returns():
    assert Function(lambda a, b: 0.9, returns="similarity").distance("a", "b") == pytest.approx(0.1)


@pytest.mark.parametrize(("answer", "cause"), [(math.nan, "NaN"), (-1, "negative"), (None, "None")])
def test_a_functions_bad_answer_is_named(answer, cause):
    with pytest.raises(StrclustError, match=cause):
        as_metric(lambda a, b: answer).distance("a", "b")


def test_lookup():
    assert as_metric() == as_metric("Monge_Elkan") == MongeElkan(Gotoh(), symmetric=True)
    for wrong, cause in (("levenstein", '"levenshtein"'), (Gotoh, r"Gotoh\(\)"), (3, "not 3")):
        with pytest.raises(StrclustError, match=cause):
            as_metric(wrong)


def test_importing_loads_no_heavy_library():
    code = "import sys, strclust.matrix; print({'numba', 'scipy', 'rapidfuzz', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
