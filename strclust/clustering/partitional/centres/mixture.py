"""A mixture of Gaussians, fitted by EM."""

from math import log

import numpy as np

from strclust.clustering.choice import affordable_starts, best_k, sample_rows
from strclust.clustering.copies import Copies
from strclust.clustering.partitional.centres import kmeans
from strclust.clustering.partitional.centres.gaussians import BLOCK_CELLS, MixtureFit, MixtureSettings, fit
from strclust.clustering.partitional.centres.lloyd import StoppingRules
from strclust.clustering.partitional.result import Partition
from strclust.clustering.partitional.space import Space
from strclust.clustering.partitional.voronoi import ByCoordinates, by_first_appearance
from strclust.errors import StrclustError, suggest
from strclust.evaluation.checks import check_amount, check_count
from strclust.evaluation.items import Floats
from strclust.runtime import memory, progress
from strclust.runtime.threads import each_span

COVARIANCES = ("full", "tied", "diag", "spherical")
FULL_DIMENSIONS = 20  # Up to here a component has its own shape; beyond, there is too much to estimate.
# Added to every variance, as a share of the data's. Embedded strings lie in clusters of two or three,
# which with no real floor would shrink to spikes and leave one broad component all the rest.
FLOOR, EMBEDDED_FLOOR = 1e-6, 0.1
STEPS_A_START = 300  # about what one start costs, in passes over the points
PATIENCE = 5  # values of k tried past the best BIC
ITEMS_A_DIMENSION = 8  # An embedding with fewer is of scattered strings, not of a cloud.
MATRICES_HELD = 6  # for each component with a covariance of its own, during a step


def mixture(
    copies: Copies,
    seed: int,
    *,
    k: int | None = None,
    starts: int | None = None,
    max_iterations: int = 200,
    tolerance: float = 1e-3,
    covariance: str | None = None,
    dimensions: int | None = None,
) -> Partition:
    """Stop when the log-likelihood of an item gains less than `tolerance`, or after `max_iterations`."""
    if covariance is not None and str(covariance) not in COVARIANCES:
        raise StrclustError(f'There is no covariance "{covariance}". {suggest(str(covariance), COVARIANCES)}')
    limits = check_count("max_iterations", max_iterations), check_amount("tolerance", tolerance)
    _require(copies, k or 1)
    space = Space.of(copies.items, dimensions, seed, k)
    if k is None and _is_cloud(space):
        settings = MixtureSettings(*_shape(space, covariance), *limits)
        k = _k_by_bic(space.points[sample_rows(len(space.points), seed)], seed, settings)
    elif k is None:
        k = kmeans.choose_k(space, copies, seed)
        space = space.widened(dimensions, seed, k)

    points, settings = space.points, MixtureSettings(*_shape(space, covariance), *limits)
    k, size = min(k, len(points)), len(copies.ids)
    _require(copies, k, MATRICES_HELD * points.shape[1] ** (2 if settings.covariance == "full" else 1))
    seeds = np.random.default_rng(seed).integers(
        2**32, size=affordable_starts(starts, STEPS_A_START * size * k)
    )
    with progress.task("Fitting the mixture"):
        fits = (_fitted(points, copies.weights, k, start, settings) for start in seeds.tolist())
        best = max(fits, key=lambda found: found.log_likelihood)

    memberships = np.empty((len(points), k))
    best.model.expect(points, memberships.T)
    labels = memberships.argmax(axis=1)
    order, ranks = by_first_appearance(labels, k)

    def reorder(start: int, stop: int) -> None:
        memberships[start:stop] = memberships[start:stop].take(order, axis=1)

    each_span(reorder, len(points), 1 + BLOCK_CELLS // k)
    return Partition(
        ranks[labels],
        ByCoordinates(space.place, best.model.predict, ranks),
        centres=best.model.means[order],
        iterations=best.iterations,
        stopped_by="tolerance" if best.converged else "max_iterations",
        memberships=memberships,
        log_likelihood=best.log_likelihood,
    )


def _require(copies: Copies, k: int, numbers_each: int = 0) -> None:
    """Raise unless two tables of memberships fit, and so many more numbers for each component."""
    k, size = min(k, len(copies.items)), len(copies.ids)
    what = f"A mixture of {k:,} components for {size:,} items"
    memory.require(
        8 * k * (len(copies.items) + size + numbers_each), what, "Give a smaller k, or use kmeans."
    )


def _is_cloud(space: Space) -> bool:
    """Say whether these are points, or distances that a few dimensions hold as they would points."""
    size, width = space.points.shape
    return space.embedding is None or width <= min(FULL_DIMENSIONS, size // ITEMS_A_DIMENSION)


def _shape(space: Space, covariance: str | None) -> tuple[str, float]:
    """Return the kind of covariance, by default the one that suits the space, and its floor."""
    spreads = space.points.var(axis=0)
    if not _is_cloud(space):
        return covariance or "spherical", EMBEDDED_FLOOR * spreads.mean() or FLOOR
    usual = "full" if len(spreads) <= FULL_DIMENSIONS else "diag"
    return covariance or usual, FLOOR * spreads[spreads > 0].min(initial=spreads.max()) or FLOOR


def _k_by_bic(points: Floats, seed: int, settings: MixtureSettings) -> int:
    # Where the clouds are round, the BIC of shaped components asks for too few.
    shapes = settings, settings._replace(covariance="spherical")

    def score(k: int) -> float:
        fits = (_fitted(points, np.ones(len(points)), k, seed, shape) for shape in shapes)
        return max(2 * found.log_likelihood - found.model.parameters * log(len(points)) for found in fits)

    return best_k(score, 1, int(len(points) ** 0.5), PATIENCE) if len(points) > 1 else 1


def _fitted(points: Floats, weights: Floats, k: int, seed: int, settings: MixtureSettings) -> MixtureFit:
    start = kmeans.best_run(points, weights, k, seed, 1, StoppingRules(kmeans.ROUGH_ITERATIONS))
    return fit(points, weights, start.labels, start.centres, settings)
