"""Rivals for one partner, against the sum over all allowed matchings."""

from itertools import product

import numpy as np
import pytest

import strclust
from strclust.matching import HOWS
from strclust.matching.resolution.competition import Contest


def obeys(left, right, how):
    return not (how.endswith("one") and len(set(left)) < len(left)) and not (
        how.startswith("one") and len(set(right)) < len(right)
    )


def enumerated(left, right, odds, how):
    choices = np.array(list(product([False, True], repeat=len(odds))))
    weights = np.array([odds[chosen].prod() * obeys(left[chosen], right[chosen], how) for chosen in choices])
    return weights @ choices / weights.sum()


@pytest.mark.parametrize("how", HOWS)
@pytest.mark.parametrize("seed", range(8))
def test_competition_is_exact_without_cycles(seed, how):
    rng, edges = np.random.default_rng(seed), [(0, 10)]
    for new in range(1, 7):
        a, b = edges[rng.integers(len(edges))]
        edges.append((new, b) if rng.random() < 0.5 else (a, 10 + new))
    (left, right), odds = np.array(edges).T, np.exp(rng.normal(1, 2, len(edges)))
    settled = Contest.among(left, right, np.ones(20, np.int64)).settle(odds, how)
    assert settled == pytest.approx(enumerated(left, right, odds, how), abs=1e-6)


@pytest.mark.parametrize("threshold", [0.5, 0.2])
@pytest.mark.parametrize("how", HOWS)
@pytest.mark.thorough
def test_links_have_the_shape_that_was_asked_for(people, how, threshold):
    pairs = strclust.link(people.rows[:1000], people.rows[1000:], how=how, threshold=threshold).pairs
    assert [
        shape for shape in HOWS if obeys(*pairs.T, shape) and shape.count("many") <= how.count("many")
    ] == [how]


def test_the_shape_is_inferred(people):
    master = np.unique(people.entities, return_index=True)[1]
    rest = np.setdiff1d(np.arange(len(people.rows)), master)
    seconds = rest[np.unique(people.entities[rest], return_index=True)[1]]
    for left, right, how in [
        (master, seconds, "one-to-one"),
        (master, rest, "one-to-many"),
        (rest, master, "many-to-one"),
        (np.arange(1000), np.arange(1000, 2000), "many-to-many"),
    ]:
        links = strclust.link(people.rows[left], people.rows[right])
        true = people.entities[left, None] == people.entities[right]
        assert links.how == how
        assert 2 * true[tuple(links.pairs.T)].sum() / (true.sum() + len(links.pairs)) > 0.95


def test_housemates_are_not_taken_for_absent_partners(people):
    distinct = people.rows[np.unique(people.entities, return_index=True)[1]]
    assert len(strclust.link(distinct[::2], distinct[1::2]).pairs) <= 3
