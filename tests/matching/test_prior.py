"""The prior, the answers' shift and the cut, on pairs drawn from a known model."""

import numpy as np
import pytest

from strclust.matching.scoring.prior import answers_shift, best_cut, centred, prior_shift, probability_of


def drawn(prior, size=40_000):
    """Return pairs' log odds by a model that was trained at even odds, and their truth."""
    rng = np.random.default_rng(0)
    truth = rng.random(size) < prior
    return rng.normal(np.where(truth, 1, -1), 2**0.5), truth


@pytest.mark.parametrize("prior", [0.1, 0.5, 0.8])
def test_em_finds_the_prior(prior):
    assert prior_shift(drawn(prior)[0], 0.5) == pytest.approx(np.log(prior / (1 - prior)), abs=0.15)


def test_answers_move_the_odds_their_way_and_few_move_them_little():
    few, many = (answers_shift(np.zeros(count), np.ones(count, bool)) for count in (2, 60))
    assert 0 == answers_shift(np.zeros(0), np.zeros(0, bool)) < few < 0.3 < 1 < many
    assert answers_shift(np.zeros(60), np.zeros(60, bool)) == -many


def test_no_other_cut_gives_a_better_f1():
    log_odds, truth = drawn(0.5)
    probability = probability_of(log_odds)

    def f1(cut):
        return 2 * truth[probability >= cut].sum() / (truth.sum() + (probability >= cut).sum())

    assert f1(best_cut(probability)) > max(map(f1, np.linspace(0.05, 0.95, 19))) - 0.002 > f1(0.5)


def test_centring_moves_the_cut_and_not_the_sure_pairs():
    assert centred(np.array([0.05, 0.4, 0.95]), 0.4).tolist() == pytest.approx([0.05, 0.5, 0.95])
