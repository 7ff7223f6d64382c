"""A mixture of Gaussians, fitted by scikit-learn's EM."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from strclust.clustering import kmeans
from strclust.clustering.choice import affordable_starts, best_k, sample_rows
from strclust.clustering.copies import Copies
from strclust.clustering.groups import Partition
from strclust.clustering.space import Space
from strclust.clustering.voronoi import ByCoordinates, by_first_appearance
from strclust.errors import StrclustError, suggest
from strclust.evaluation.checks import check_amount, check_count
from strclust.evaluation.items import Floats
from strclust.runtime import memory, progress

COVARIANCES = ("full", "tied", "diag", "spherical")
FULL_DIMENSIONS = 20  # Up to here a component has its own shape; beyond, there is too much to estimate.
# Added to every variance, as a share of the data's. Embedded strings lie in clusters of two or three,
# which with no real floor would shrink to spikes and leave one broad component all the rest.
FLOOR, EMBEDDED_FLOOR = 1e-6, 0.1
STEPS_A_START = 300  # about what one start costs, in passes over the points
PATIENCE = 5  # values of k tried past the best BIC
ITEMS_A_DIMENSION = 8  # An embedding with fewer is of scattered strings, not of a cloud.
TABLES_HELD = 5  # of items x components, during a step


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
    if covariance is not None and covariance not in COVARIANCES:
        raise StrclustError(f'There is no covariance "{covariance}". {suggest(str(covariance), COVARIANCES)}')
    given = {
        "max_iter": check_count("max_iterations", max_iterations),
        "tol": check_amount("tolerance", tolerance),
        "random_state": seed,
    } | ({"covariance_type": covariance} if covariance else {})
    space = Space.of(copies.items, dimensions, seed, k)
    if k is None and _is_cloud(space):
        k = _k_by_bic(space.points[sample_rows(len(space.points), seed)], _shape(space) | given)
    elif k is None:
        k = kmeans.choose_k(space, copies, seed)
        space = space.widened(dimensions, seed, k)

    k, size = min(k, len(space.points)), len(copies.ids)
    what = f"A mixture of {k:,} components for {size:,} items"
    memory.require(8 * TABLES_HELD * k * size, what, "Give a smaller k, or use kmeans.")
    points, settings = space.points[copies.ids], _shape(space) | given  # scikit-learn's EM takes no weights.
    seeds = np.random.default_rng(seed).integers(
        2**32, size=affordable_starts(starts, STEPS_A_START * size * k)
    )
    with progress.task("Fitting the mixture"):
        models = (_fitted(points, k, settings | {"random_state": start}) for start in seeds.tolist())
        model = max(models, key=lambda model: model.lower_bound_)

    memberships = model.predict_proba(space.points)
    labels = memberships.argmax(axis=1)
    order, ranks = by_first_appearance(labels, k)
    return Partition(
        ranks[labels],
        ByCoordinates(space.place, model.predict, ranks),
        centres=model.means_[order],
        iterations=int(model.n_iter_),
        stopped_by="tolerance" if model.converged_ else "max_iterations",
        memberships=memberships[:, order],
        log_likelihood=float(copies.weights @ model.score_samples(space.points)),
    )


def _is_cloud(space: Space) -> bool:
    """Say whether these are points, or distances that a few dimensions hold as they would points."""
    size, width = space.points.shape
    return space.embedding is None or width <= min(FULL_DIMENSIONS, size // ITEMS_A_DIMENSION)


def _shape(space: Space) -> dict[str, Any]:
    """Return the kind of covariance that suits the space, and its floor."""
    spreads = space.points.var(axis=0)
    if not _is_cloud(space):
        return {"covariance_type": "spherical", "reg_covar": EMBEDDED_FLOOR * spreads.mean() or FLOOR}
    return {
        "covariance_type": "full" if len(spreads) <= FULL_DIMENSIONS else "diag",
        "reg_covar": FLOOR * spreads[spreads > 0].min(initial=spreads.max()) or FLOOR,
    }


def _k_by_bic(points: Floats, settings: dict[str, Any]) -> int:
    # Where the clouds are round, the BIC of shaped components asks for too few.
    shapes = settings, settings | {"covariance_type": "spherical"}

    def score(k: int) -> float:
        return -min(float(_fitted(points, k, shape).bic(points)) for shape in shapes)

    return best_k(score, 1, int(len(points) ** 0.5), PATIENCE) if len(points) > 1 else 1


def _fitted(points: Floats, k: int, settings: dict[str, Any]) -> Any:
    """Start at the centres of k-means. scikit-learn's own start is much slower for thousands of clusters."""
    rules = kmeans.Rules(kmeans.ROUGH_ITERATIONS)
    centres = kmeans.best_run(points, np.ones(len(points)), k, settings["random_state"], 1, rules).centres
    model = GaussianMixture(k, init_params="random_from_data", means_init=centres, **settings)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # `stopped_by` tells.
        try:
            return model.fit(points if len(points) > 1 else points.repeat(2, axis=0))
        except ValueError:
            raise StrclustError(
                'A component has no spread in some direction. Use a smaller k, or covariance="spherical".'
            ) from None
