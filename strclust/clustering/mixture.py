"""A mixture of Gaussians, fitted by scikit-learn's EM."""

import warnings
from typing import Any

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
TABLES_HELD = 5  # of items x components, during a step


def mixture(
    copies: Copies,
    seed: int,
    *,
    k: int | None = None,
    starts: int | None = None,
    max_iterations: int = 200,
    tolerance: float = 1e-4,
    covariance: str | None = None,
    dimensions: int | None = None,
) -> Partition:
    """Stop when the log-likelihood of an item gains less than `tolerance`, or after `max_iterations`."""
    if covariance is not None and covariance not in COVARIANCES:
        raise StrclustError(f'There is no covariance "{covariance}". {suggest(str(covariance), COVARIANCES)}')
    limits = {
        "max_iter": check_count("max_iterations", max_iterations),
        "tol": check_amount("tolerance", tolerance),
    }
    space = Space.of(copies.items, dimensions, seed, k)
    points = space.points[copies.ids]  # scikit-learn's EM takes no weights.
    shaped = points.shape[1] <= min(FULL_DIMENSIONS, len(space.points) // 8) or space.embedding is None
    spreads = points.var(axis=0)
    floor = (
        FLOOR * spreads[spreads > 0].min(initial=spreads.max()) if shaped else EMBEDDED_FLOOR * spreads.mean()
    )
    covariance = covariance or (
        ("full" if points.shape[1] <= FULL_DIMENSIONS else "diag") if shaped else "spherical"
    )

    def fitted(some: Floats, components: int, shape: str, tries: int = 1) -> Any:
        model = GaussianMixture(
            components,
            covariance_type=shape,
            reg_covar=floor or FLOOR,
            n_init=tries,
            random_state=seed,
            **limits,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # `stopped_by` tells.
            try:
                return model.fit(some if len(some) > 1 else some.repeat(2, axis=0))
            except ValueError:
                raise StrclustError(
                    'A component has no spread in some direction. Use a smaller k, or covariance="spherical".'
                ) from None

    if k is None and shaped:
        sample = space.points[sample_rows(len(space.points), seed)]
        shapes = {covariance, "spherical"}  # Where clouds are round, the BIC of shaped ones asks for too few.
        k = best_k(
            lambda k: -min(fitted(sample, k, shape).bic(sample) for shape in shapes),
            1,
            int(len(sample) ** 0.5),
            PATIENCE,
        )
    k = min(k or kmeans.choose_k(space, copies, seed), len(space.points))
    what = f"A mixture of {k:,} components for {len(points):,} items"
    memory.require(8 * TABLES_HELD * k * len(points), what, "Give a smaller k, or use kmeans.")
    with progress.task("Fitting the mixture"):
        model = fitted(points, k, covariance, affordable_starts(starts, STEPS_A_START * len(points) * k))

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
