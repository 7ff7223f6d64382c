"""One column of texts, judged by the whole list."""

import numpy as np
import polars as pl
import pytest

import strclust
from benchmarks.labelled import PairCounts
from strclust.fields.kinds.text import field
from strclust.matching.dedupe import find_duplicates
from strclust.matching.link import find_links
from strclust.matching.scoring import by_similarity
from strclust.matching.settings import Marks, Settings

PLACES = [
    start + end
    for start in ("Alder", "Brook", "Crane", "Dun", "Elm", "Fox", "Gold", "Heron")
    for end in ("wick", "mouth", "chester", "dale", "borough")
]


def column(texts):
    return pl.DataFrame({"organisation": texts})


@pytest.fixture(scope="module")
def councils():
    """Each place in several styles, and a sibling of some that one word tells apart."""
    entities = [*PLACES, *(f"{side} {place}" for side in ("North", "East") for place in PLACES[::5])]
    styles = "{}", "{} Council", "{} District Council", "{} District"
    rows = [(style.format(name), number) for number, name in enumerate(entities) for style in styles]
    return column([text for text, _ in rows]), np.array([number for _, number in rows])


def test_words_that_the_list_often_drops_tell_nothing_and_others_do(councils):
    rows, entities = councils
    assert PairCounts.of(strclust.dedupe(rows).labels, entities).f1 > 0.95


def test_neither_row_order_nor_threads_change_a_confidence(councils):
    rows, _ = councils
    first, second = strclust.dedupe(rows, jobs=1), strclust.dedupe(rows.reverse(), jobs=2)
    assert PairCounts.of(first.labels, second.labels[::-1]).f1 == 1
    assert first.confidence.tolist() == second.confidence[::-1].tolist()


def test_an_explanation_ends_at_the_probability_that_was_used(councils):
    found = find_duplicates(councils[0], Settings())
    a, b, probability = (values[0] for values in found.pairs)
    explanation = found.explain(a, b)
    bits = explanation.prior + sum(evidence.weight for evidence in explanation.evidence)
    assert explanation.probability == pytest.approx(probability) == 1 / (1 + 2**-bits)


@pytest.mark.parametrize("size", [12, 40])
def test_swapping_two_columns_of_one_length_swaps_the_links(size):
    left = column([f"{place} Water Board" for place in PLACES[:size]])
    right = column([f"{place[:3] + place[4:]} Water" for place in PLACES[:size]])
    there, back = strclust.link(left, right), strclust.link(right, left)
    assert there.pairs.tolist() == back.pairs.tolist() == [[row, row] for row in range(size)]
    assert there.confidence == pytest.approx(back.confidence, abs=0.01)


def test_how_sets_a_limit_on_partners():
    payments = column(["Orchard Lane Stationers", "Orchard Lane Stationeers", "Tarn Valley Electric"])
    vendors = column(["Orchard Lane Stationers Ltd", "Tarn Valley Electric Co"])
    free, limited = (find_links(payments, vendors, Settings(how=how)) for how in (None, "one-to-one"))
    assert (free.how, free.linked.tolist()) == ("many-to-one", [[0, 0], [1, 0], [2, 1]])
    assert limited.linked.tolist() == [[0, 0], [2, 1]]


def test_answers_bind_and_teach_about_other_pairs():
    rows = column([f"{place} {trade}" for place in PLACES for trade in ("Harbour", "Harbour Pilots")])
    chances = []
    for same in (False, True):
        marks = Marks(np.arange(0, 60, 2), np.arange(1, 60, 2), np.full(30, same))
        found = find_duplicates(rows, Settings(), marks)
        assert ((found.labels[marks.left] == found.labels[marks.right]) == same).all()
        chances.append(found.explain(78, 79).probability)
    assert chances[0] < 0.5 < chances[1]


@pytest.mark.parametrize("screened", [False, True])
def test_a_long_list_is_judged_pair_by_pair(monkeypatch, screened):
    monkeypatch.setattr(field, "LONG_LIST", 0 if screened else field.LONG_LIST)
    monkeypatch.setattr(by_similarity, "WHOLE_LIST", 0)
    texts = [(f"{p} Plumbing", f"{p[:3] + p[4:]} Plumbing Ltd", f"{p} Bakery") for p in PLACES]
    entities = np.repeat(np.arange(2 * len(PLACES)), [2, 1] * len(PLACES))
    assert PairCounts.of(strclust.dedupe(column(np.ravel(texts))).labels, entities).f1 > 0.95
