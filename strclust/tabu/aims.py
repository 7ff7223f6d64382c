"""Choose where on the front the next walk starts, and which way it pushes."""

from collections.abc import Callable

import numpy as np

from strclust.evaluation.items import Floats
from strclust.tabu.objectives import Aim
from strclust.tabu.problem import IMBALANCE, Problem, floors

Favourite = Callable[[Floats], int]  # Picks, from a front's values, the solution that matters most.

FAVOURITE_SHARE = 0.3  # of walks, which start from that solution: its quality against the rest's
END_SHARE = 0.15  # of walks, which push one objective alone from its best solution
SCATTER_OF_WEIGHTS = 1.0  # in natural logarithms; more explores, less improves in place
END_SHARPNESS = 0.02  # At its best, an objective weighs as if it had this share of its range to gain.
TIE_BREAK = 1e-6  # what is left of the other weights when one objective is pushed alone
STIFFNESS = 3.0  # of the penalty on imbalance above its level: precision against ease of moving


def next_aim(
    problem: Problem, values: Floats, favourite: Favourite, random: np.random.Generator
) -> tuple[int, Aim]:
    """Return a solution of the front, and a direction from it."""
    draw, ends = random.random(), values.argmin(axis=0)
    if draw < END_SHARE:
        row = int(random.choice(ends))
    else:
        row = favourite(values) if draw < END_SHARE + FAVOURITE_SHARE else int(random.integers(len(values)))
    aim = aim_from(problem, values, row, random)
    if draw < END_SHARE + FAVOURITE_SHARE and row in ends:
        alone = random.choice(np.flatnonzero(ends == row))
        if problem.objectives[alone, 0] != IMBALANCE:  # Balance alone would tear the zones to shreds.
            aim.weights[np.arange(len(ends)) != alone] *= TIE_BREAK
    return row, aim


def aim_from(problem: Problem, values: Floats, row: int, random: np.random.Generator) -> Aim:
    """Return a direction about square to the front at this solution.

    The nearer it is to the best in an objective, the more that objective weighs.
    """
    here, ideal, kinds, floor = values[row], values.min(axis=0), problem.objectives[:, 0], floors(problem)
    spans = values.max(axis=0) - ideal
    spans = np.where(spans > problem.noise, spans, np.abs(here) + 1e6 * problem.noise)
    to_gain = np.where(floor > 0, here + floor, here - ideal + END_SHARPNESS * spans)
    weights = random.lognormal(0, SCATTER_OF_WEIGHTS, len(here)) / to_gain
    weights[kinds == IMBALANCE] *= STIFFNESS / problem.k
    weights[kinds > IMBALANCE] /= spans[kinds > IMBALANCE]
    return Aim(weights, here * random.uniform(np.where(kinds == IMBALANCE, 0.2, 0.7), 1.0))
