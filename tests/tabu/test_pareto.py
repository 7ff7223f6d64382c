import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from strclust import StrclustError
from strclust.tabu import Front, convergence, dominates, hypervolume, nondominated, uniformity

tables = arrays(np.int64, st.tuples(st.integers(1, 12), st.integers(1, 4)), elements=st.integers(0, 5))
seeded = settings(derandomize=True, deadline=None, max_examples=100)


@seeded
@given(tables)
def test_nondominated_keeps_the_first_of_what_nothing_dominates(values):
    rows = values.tolist()
    expected = [
        not any(dominates(other, row) for other in rows) and row not in rows[:at]
        for at, row in enumerate(rows)
    ]
    assert nondominated(values).tolist() == expected


@seeded
@given(tables)
def test_hypervolume_counts_the_dominated_unit_cubes(values):
    corners = np.array(list(itertools.product(range(4), repeat=values.shape[1])))
    covered = (values[:, None] <= corners).all(axis=2).any(axis=0)
    assert hypervolume(values, [4] * values.shape[1]) == covered.sum()


def test_convergence_charges_only_for_being_worse():
    best = [[0, 4], [2, 0]]
    assert convergence(best, best) == convergence([[-1, -1]], best) == 0
    assert convergence([[1, 4]], best) == pytest.approx(0.5)


def test_uniformity_sees_a_hole_between_two_even_clumps():
    line = np.linspace(0, 1, 20)
    clumps = np.r_[line[:10] / 10, 1 - line[:10] / 10]
    assert uniformity(np.c_[line, -line]) == pytest.approx(1)
    assert uniformity(np.c_[clumps, -clumps]) < 0.2


@pytest.mark.parametrize(
    "call",
    [lambda: dominates([1], [1, 2]), lambda: hypervolume([[1, np.nan]], [2, 2]), lambda: uniformity("ab")],
)
def test_malformed_solutions_are_refused(call):
    with pytest.raises(StrclustError, match="objective"):
        call()


@pytest.fixture
def front():
    objectives = np.array([[1.0, 10], [2, 60], [4, 90], [10, 100]])
    return Front(np.eye(4, dtype=int), objectives, ("intra", "inter"), np.array([False, True]), default=1)


@pytest.mark.parametrize(
    ("reference", "row"),
    [
        (None, 1),
        ([4, 90], 2),
        ([1, 10], 0),
        ([1, 100], 2),
        ([5, 70], 2),
        ([3, None], 1),
        ({"inter": 95}, 3),
        ({"inter": 5}, 0),
        ({"intra": 0}, 0),
    ],
)
def test_a_reference_point_picks_the_solution_that_meets_it(front, reference, row):
    assert front.index(reference) == row
    assert front.choose(reference).argmax() == row


@pytest.mark.parametrize(
    ("reference", "words"), [([1], "each of intra, inter"), ({"inta": 1}, 'mean "intra"')]
)
def test_a_bad_reference_point_is_explained(front, reference, words):
    with pytest.raises(StrclustError, match=words):
        front.choose(reference)
