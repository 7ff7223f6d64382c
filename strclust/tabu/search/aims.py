"""Choose where on the front the next walk starts, and which way it pushes."""

from collections.abc import Callable

import numpy as np

from strclust.evaluation.items import Floats
from strclust.tabu.search.objectives import Aim
from strclust.tabu.search.problem import EVEN_ENOUGH, IMBALANCE, Problem

type Favourite = Callable[[Floats], int]  # Picks, from a front's values, the solution that matters most.

FAVOURITE_SHARE = 0.3  # of walks, which start from that solution: its quality against the rest's
END_SHARE = 0.2  # of walks, which push one objective alone from its best solution
VARIETY = 1.0  # the spread of the weights' logarithms; more explores, less improves in place
END_SHARPNESS = 0.02  # At its best, an objective weighs as if it had this share of its range to gain.
TIE_BREAK = 1e-6  # what is left of the other weights when one objective is pushed alone
LEAP_SHARE = 0.25  # of walks, which ask for much better balance than they start with
STIFFNESS = 5.0  # of the penalty on imbalance above its level: precision against ease of moving


def next_aim(
    problem: Problem, values: Floats, favourite: Favourite, random: np.random.Generator
) -> tuple[int, Aim]:
    """Return a solution of the front, and a direction from it."""
    draw, ends, alone = random.random(), values.argmin(axis=0).tolist(), None
    if draw < END_SHARE:
        alone = int(random.integers(len(ends)))
        row = ends[alone]
    elif draw < END_SHARE + FAVOURITE_SHARE:
        row = favourite(values)
        alone = (
            ends.index(row)
            if row in ends and problem.objectives[:, 0].tolist().count(IMBALANCE) == 0
            else None
        )
    else:
        row = int(random.integers(len(values)))
    return row, aim_from(problem, values, row, random, alone, leap=random.random() < LEAP_SHARE)


def aim_from(
    problem: Problem,
    values: Floats,
    row: int,
    random: np.random.Generator,
    alone: int | None = None,
    leap: bool = False,
) -> Aim:
    """Return a direction about square to the front at this solution, or along one objective `alone`.

    The nearer the solution is to the best in an objective, the more that objective weighs. Balance is
    a soft constraint instead: a level to reach, with a penalty stiff enough to hold it.
    """
    here, ideal, kinds = values[row], values.min(axis=0), problem.objectives[:, 0]
    spans = values.max(axis=0) - ideal
    spans = np.where(spans > problem.noise, spans, np.abs(here) + 1e6 * problem.noise)
    luck = random.lognormal(0, VARIETY, len(here))
    weights, levels = luck / (here - ideal + END_SHARPNESS * spans), here * random.uniform(0.7, 1, len(here))
    weights /= np.where(kinds > IMBALANCE, spans, 1)  # Their excess is squared.
    balanced = kinds == IMBALANCE
    if balanced.any():
        pushed = alone is not None and balanced[alone]
        if leap or pushed:
            levels *= np.where(balanced, np.minimum(1, EVEN_ENOUGH / (levels + 1e-9)) ** random.random(), 1)
        if pushed:
            levels[alone] *= random.random() ** 4
        a_zone = weights[~balanced] @ (here + problem.noise)[~balanced] / problem.k
        weights[balanced] = (luck * STIFFNESS * a_zone / (levels + EVEN_ENOUGH))[balanced]
    if alone is not None and not balanced[alone]:  # Balance alone would tear the zones to shreds.
        weights[np.arange(len(here)) != alone] *= TIE_BREAK
    return Aim(weights, levels)
