"""The learned similarity, its features and its metric."""

import random
import subprocess
import sys
from collections import Counter

import numpy as np
import polars as pl
import pytest
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix

import strclust
from strclust.fields.kinds.text.alignment import align
from strclust.fields.kinds.text.features import pair_features
from strclust.fields.kinds.text.field import Text
from strclust.fields.kinds.text.similarity import TREES_FILE, text_trees
from strclust.fields.kinds.text.slots import TRAILING
from strclust.fields.kinds.text.spelling import MOST_LETTERS, SKELETON, overlap

NAMES = [
    "Corvath International Manufacturing",
    "Corvath Intl Mfg (Eastmere)",
    "Tessaly Ventures Fund III",
    "Tessaly Ventures, Fund 2",
    "Ventures Tessaly Fund 2",
    "University of Calderon",
    "Calderon University",
    "Корват",
    "",
]


def weighed(texts):
    field = Text.naming(column := pl.Series("name", texts))
    encoded = field.encode(column.to_frame())
    field.weigh(encoded.vocabulary.words, *encoded.tally())
    return encoded


def features(encoded, left, right):
    return pair_features(align(encoded.slots[left], encoded.slots[right], encoded.vocabulary))


def test_letters_in_common_agree_with_naive_counts():
    rng = random.Random(0)
    texts = ["zz" + "".join(rng.choices("bkqz", k=rng.randint(0, MOST_LETTERS - 2))) for _ in range(60)]
    encoded = weighed(texts)
    ids = encoded.slots[:, :-TRAILING].T
    found = np.column_stack(overlap(ids[:, :30], ids[:, 30:], encoded.vocabulary))
    for a, b, counts in zip(texts[:30], texts[30:], found.tolist(), strict=True):
        ends = Prefix.similarity(a, b), Postfix.similarity(a, b)
        trigrams = sum(a[at : at + 3] in b for at in range(len(a) - 2))
        letters = (Counter(a) & Counter(b)).total()
        assert counts == [len(a), len(b), LCSseq.similarity(a, b), *ends, trigrams, letters]


def test_slips_are_exact_up_to_one():
    rng = random.Random(0)
    texts = ["zz" + "".join(rng.choices("bkq", k=rng.randint(2, 4))) for _ in range(600)]
    encoded = weighed(texts)
    ids = encoded.slots[:, :-TRAILING].T
    slips = overlap(ids[:, :300], ids[:, 300:], encoded.vocabulary).slips
    assert slips.clip(max=2).tolist() == [
        min(OSA.distance(*pair), 2) for pair in zip(texts[:300], texts[300:], strict=True)
    ]


def test_a_skeleton_survives_another_script():
    encoded = weighed(["Brindle Motors", "Бриндл Моторс"])
    ids = encoded.slots[:, :-TRAILING].T
    assert overlap(ids[:, :1], ids[:, 1:], encoded.vocabulary, SKELETON).ratio == 1


def test_punctuation_and_script_are_kept():
    found = features(weighed(NAMES), [0, 5, 0], [1, 6, 7])
    assert (found["light: bracketed"] + found["heavy: bracketed"]).tolist() == [1, 0, 0]
    assert (found["light: stop words"] + found["heavy: stop words"]).tolist() == [0, 1, 0]
    assert found["two scripts"].tolist() == [False, False, True]


def test_features_depend_on_neither_order_nor_batch():
    encoded, (left, right) = weighed(NAMES), np.triu_indices(len(NAMES) - 1, 1)
    together = features(encoded, left, right)
    for pair in range(len(left)):
        alone = features(encoded, right[[pair]], left[[pair]])
        assert {name: np.float32(values[0]) for name, values in alone.items()} == {
            name: np.float32(values[pair]) for name, values in together.items()
        }


def test_the_trees_are_small_and_need_no_learning_library():
    assert len(TREES_FILE.read_bytes()) < 2_000_000
    assert set(text_trees().pair.names) == set(features(weighed(NAMES), [0], [1]))
    code = "import strclust, sys; strclust.LearnedSimilarity().similarity('a b', 'b c'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "lightgbm"} & set(loaded.split())


def test_the_metric_is_bounded_and_symmetric():
    metric = strclust.LearnedSimilarity()
    texts = [*NAMES, "?!", "word " * 500]
    rows = np.arange(len(texts))
    distances = metric.scorer(texts).block(rows, rows)
    assert (distances == distances.T).all()
    assert not distances.diagonal().any()
    assert ((distances >= 0) & (distances <= 1)).all()
    assert (metric.similarity("", ""), metric.similarity("", "Corvath")) == (1, 0)


@pytest.mark.parametrize("method", ["average", "single"])
def test_the_toolkit_clusters_by_the_metric(method):
    texts = [
        "Wexford Marine Supply",
        "Wexford Marine Suply Inc",
        "Wexford Marine Supply 2",
        "Aldous Plumbing",
    ]
    tree = strclust.hierarchy(texts, method, metric=strclust.LearnedSimilarity())
    assert tree.cut(k=3).tolist() == [0, 0, 1, 2]
