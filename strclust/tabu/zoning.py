"""Cut a map into zones that are compact, and balanced in load or alike inside."""

from functools import partial
from typing import Any

import numpy as np

from strclust.errors import StrclustError, check_type
from strclust.evaluation.checks import check_count
from strclust.evaluation.items import Floats
from strclust.runtime.threads import limited_to
from strclust.tabu.front import Front, in_order
from strclust.tabu.maps import as_adjacency, as_columns, degree_columns, on_the_globe, refuse
from strclust.tabu.pareto import best_for
from strclust.tabu.search.budget import budget, check_limits
from strclust.tabu.search.driver import search
from strclust.tabu.search.problem import IMBALANCE, SCATTER, Objective, Problem, build

FAIR = 0.02  # the imbalance that the default choice accepts, for the sake of compact zones


def zone(
    points: Any,
    k: int,
    weights: Any = None,
    adjacency: Any = None,
    *,
    attributes: Any = None,
    geographic: bool | None = None,
    seed: int = 0,
    iterations: int | None = None,
    seconds: float | None = None,
    size: int | None = None,
    jobs: int | None = None,
) -> Front:
    """Return the ways to make `k` zones that best trade compactness against balance or likeness.

    Each column of `weights` is a load to share equally; with neither these nor `attributes`, every unit
    weighs 1. `attributes` should vary little within a zone. Both may be arrays, frames or dicts of
    columns. With a sparse `adjacency` matrix, every zone is connected. `geographic` points are
    (longitude, latitude) in degrees; columns named so need not say it. The other arguments are as in
    `cluster`. The default choice is the most compact that is within 2% of equal load.

    >>> front = zone([[0, 0], [1, 0], [2, 0], [9, 0]], k=2)
    >>> front.names, front.objectives.tolist()
    (('compactness', 'imbalance'), [[2.0, 0.5], [25.0, 0.0]])
    >>> front.choose().tolist()
    [0, 0, 1, 1]
    """
    positions = _positions(points, geographic)
    if check_count("k", k) > (units := len(positions)):
        raise StrclustError(f"There are more zones ({k:,}) than units ({units:,} rows). Ask for fewer zones.")
    columns = {"compactness": (SCATTER, positions - positions.mean(axis=0))}
    if weights is not None or attributes is None:
        columns |= _loads(np.ones(units) if weights is None else weights, units, k)
    if attributes is not None:
        columns["heterogeneity"] = SCATTER, _standardised(as_columns(attributes, "attributes", units)[0])
    kinds, blocks = zip(*columns.values(), strict=True)
    ends = np.cumsum([block.shape[1] for block in blocks])
    with limited_to(jobs):
        check_limits(units, int(ends[-1]), len(kinds), iterations, seconds, size)
    problem = build(
        int(k),
        [
            Objective(kind, end - block.shape[1], end)
            for kind, block, end in zip(kinds, blocks, ends, strict=True)
        ],
        np.hstack(blocks),
        positions.shape[1],
        links=None if adjacency is None else as_adjacency(adjacency, units, k),
        contiguous=adjacency is not None,
    )
    default = partial(_default_choice, problem)
    with limited_to(jobs):
        costs, labels = in_order(*search(problem, budget(problem, iterations, seconds, size), seed, default))
    return Front(labels, costs, tuple(columns), np.zeros(len(columns), bool), default(costs))


def _positions(points: Any, geographic: bool | None) -> Floats:
    check_type("geographic", geographic, int | np.bool_ | None, "True or False")
    table, names = as_columns(points, "coordinates")
    named = degree_columns(names)
    if geographic or (named and geographic is None):
        return on_the_globe(table[:, named] if named else table)
    return table


def _loads(weights: Any, units: int, k: int) -> dict[str, tuple[int, Floats]]:
    """Return each quantity under its objective's name, scaled so that a zone's fair share is 1."""
    table, names = as_columns(weights, "weights", units)
    loads = {}
    for place, (name, load) in enumerate(zip(names, table.T, strict=True)):
        which = f' in "{name}"' if name else ""
        refuse(load < 0, f"The weight{which} is negative at {{}}. A load must be 0 or more.")
        if not load.any():
            raise StrclustError(f"Every weight{which} is 0, so there is nothing to balance.")
        title = f"imbalance_{name or place}" if len(names) > 1 else "imbalance"
        loads[title] = IMBALANCE, load[:, None] * (k / load.sum())
    return loads


def _standardised(table: Floats) -> Floats:
    centred = np.where(np.ptp(table, axis=0) > 0, table - table.mean(axis=0), 0)
    deviations = np.sqrt(np.sum(centred**2, axis=0) / max(1, len(table) - 1))
    return np.asarray(centred / np.where(deviations > 0, deviations, 1))


def _default_choice(problem: Problem, costs: Floats) -> int:
    """Return, of the solutions that are fair or else nearly the fairest, the most compact or alike."""
    balanced = problem.objectives[:, 0] == IMBALANCE
    worst = costs[:, balanced].max(axis=1, initial=0)
    fair = np.flatnonzero(worst <= (FAIR if worst.min() < FAIR else worst.min() + FAIR / 2) - 1e-9)
    others = costs[fair][:, ~balanced]
    if problem.contiguous or others.shape[1] == 1:
        return int(fair[others[:, -1].argmin()])
    return int(fair[best_for(others, others.min(axis=0))])  # Likeness alone would scatter the zones.
