"""The scores in monge_elkan.csv are py_stringmatching's, over normalised Levenshtein."""

import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust import StrclustError, distance_matrix
from strclust.metrics import Gotoh, Levenshtein, MongeElkan
from strclust.metrics.monge_elkan import batch as monge_elkan_batch

FILE = Path(__file__).parent / "monge_elkan.csv"
ANSWERS = list(csv.DictReader(FILE.read_text("utf-8").splitlines()))
METRICS = st.builds(
    MongeElkan,
    base=st.sampled_from([Gotoh(), Levenshtein(processor=str.lower), lambda a, b: float(a[0] == b[0])]),
    symmetric=st.booleans(),
    power=st.sampled_from([1, 2, 0.5]),
    weights=st.sampled_from([None, len, {"a": 0.1, "ab": 7}]),
)


def naive(metric, left, right):
    def one_way(these, those):
        best = [max(metric.base.similarity(a, b) for b in those) ** metric.power for a in these]
        return np.average(best, weights=[metric.weight(a) for a in these]) ** (1 / metric.power)

    left, right = left.split(), right.split()
    if not left or not right:
        return float(left == right)
    return (one_way(left, right) + one_way(right, left)) / 2 if metric.symmetric else one_way(left, right)


@pytest.mark.parametrize(("power", "suffix"), [(1, ""), (2, "_power2")])
def test_known_answers(power, suffix):
    one_way, both = (MongeElkan(Levenshtein(), symmetric, power) for symmetric in (False, True))
    for row in ANSWERS:
        forward, backward = float(row["forward" + suffix]), float(row["backward" + suffix])
        assert one_way.similarity(row["s1"], row["s2"]) == pytest.approx(forward)
        assert one_way.similarity(row["s2"], row["s1"]) == pytest.approx(backward)
        assert both.similarity(row["s1"], row["s2"]) == pytest.approx((forward + backward) / 2)


@settings(derandomize=True, deadline=None)
@given(METRICS, st.lists(st.text("abA ", max_size=10), min_size=1, max_size=6))
def test_every_route_agrees_with_the_definition(metric, texts):
    expected = pytest.approx([1 - naive(metric, a, b) for a in texts for b in texts], abs=1e-7)
    scorer, each = metric.scorer(texts), np.arange(len(texts))
    assert [metric.distance(a, b) for a in texts for b in texts] == expected
    assert scorer.block(each, each).ravel() == expected
    assert scorer.pairs(each.repeat(len(each)), np.tile(each, len(each))) == expected


def test_work_too_large_for_memory_is_split(monkeypatch):
    texts = [f"w{number} x{number % 7} yz" for number in range(40)]
    whole = distance_matrix(texts, texts)
    monkeypatch.setattr(monge_elkan_batch, "TOKEN_PAIRS", 160)
    assert distance_matrix(texts, texts) == pytest.approx(whole)
    assert MongeElkan().scorer(texts).pairs(np.zeros(40, np.int64), np.arange(40)) == pytest.approx(whole[0])


def test_long_texts():
    left, right = (" ".join(f"w{number}" for number in range(start, start + 60)) for start in (0, 30))
    assert MongeElkan().similarity(left, right) == pytest.approx(naive(MongeElkan(), left, right))


def test_own_tokenizer():
    metric = MongeElkan(tokenizer=lambda text: text.split(";"))
    assert (
        metric.similarity("ann lee;bob", "bob;ann lee") == 1 > metric.similarity("ann lee;bob", "ann;lee bob")
    )


def test_a_text_of_weightless_tokens_is_like_itself():
    metric = MongeElkan(weights={"ltd": 0})
    assert metric.similarity("ltd", "ltd") == 1
    assert distance_matrix(["ltd", "ltd", "acme"], metric=metric).tolist() == [0, 1, 1]


def test_a_slow_base_scores_each_pair_of_tokens_once():
    calls = []
    metric = MongeElkan(lambda a, b: calls.append((a, b)) or float(a != b))
    distance_matrix([f"a{i} b{j}" for i in range(30) for j in range(30)], metric=metric)
    assert len(calls) <= len(set(calls)) + 1  # and once to learn that it is a distance


def test_refusals():
    with pytest.raises(StrclustError, match="power"):
        MongeElkan(power=0)
    with pytest.raises(StrclustError, match="weight of 'a'"):
        MongeElkan(weights={"a": -1}).similarity("a", "b")
    with pytest.raises(StrclustError, match="distance of 3"):
        distance_matrix(["a", "b"], metric=MongeElkan(lambda a, b: 3 * (a != b)))
