"""The search from end to end: outline, walk, refine, and settle each solution of the front."""

from collections.abc import Sequence

import numpy as np

from strclust.evaluation.checks import check_count
from strclust.evaluation.items import Floats
from strclust.runtime.threads import each
from strclust.tabu.pareto import ranges
from strclust.tabu.search.aims import Favourite
from strclust.tabu.search.archive import Archive, contents, new_archive, offer_all
from strclust.tabu.search.budget import Budget
from strclust.tabu.search.descent import load, settle
from strclust.tabu.search.levels import coarsen
from strclust.tabu.search.objectives import Aim
from strclust.tabu.search.problem import Problem, floors
from strclust.tabu.search.starts import Starts
from strclust.tabu.search.state import Labels, new_state
from strclust.tabu.search.team import Team


def search(
    problem: Problem, limits: Budget, seed: int, favourite: Favourite, starts: Sequence[Labels] = ()
) -> tuple[Floats, Labels]:
    """Return the values and the labels of a front on which each solution is a local Pareto optimum."""
    random = np.random.default_rng(check_count("seed", seed, 0))
    values, labels = contents(_explore(problem, limits, favourite, starts, random))
    downhill = Aim(1 / ranges(values), np.full(values.shape[1], np.inf))
    values, labels = contents(_archived(problem, limits.size, list(labels), downhill))
    return np.where(np.abs(values) < problem.noise, 0.0, values), labels


def _explore(
    problem: Problem,
    limits: Budget,
    favourite: Favourite,
    starts: Sequence[Labels],
    random: np.random.Generator,
) -> Archive:
    """Search the problem, or search its outline and refine what that finds."""
    maker, size = Starts(problem), len(problem.mass)
    if outline := coarsen(problem, random):
        coarser, cells = outline
        found = _explore(coarser, limits.for_outline(size / len(coarser.mass)), favourite, (), random)
        starts = [*starts, *(labels[cells] for labels in contents(found)[1])]
    starts = [*starts, *maker.boxes(random)]  # However the search goes, one solution is fair.
    archive = _archived(problem, limits.size, starts or [maker.fresh(random)])
    if 1 < problem.k < size:
        team = Team(problem, archive, None if outline else maker, favourite, limits.deadline)
        team.run(limits.walks(problem, refining=bool(outline)), random)
    return archive


def _archived(
    problem: Problem, size: int, solutions: Sequence[Labels], downhill: Aim | None = None
) -> Archive:
    """Return an archive of these solutions, each first settled if there is a way `downhill`."""

    def measured(labels: Labels) -> tuple[Floats, Labels]:
        state = new_state(problem)
        load(problem, state, labels)
        if downhill:
            settle(problem, state, downhill)
            load(problem, state, state.labels.copy())  # New totals carry no rounding from the moves.
        return state.values[None], state.labels[None]

    archive = new_archive(size, len(problem.mass), problem.noise, floors(problem))
    for solution in each(measured, solutions, "Settling the front" if downhill else None):
        offer_all(archive, *solution)
    return archive
