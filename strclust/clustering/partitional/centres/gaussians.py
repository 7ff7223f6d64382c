"""Expectation-maximisation for a mixture of Gaussians.

It is ours because scikit-learn's takes no weights, runs on one thread, and holds five tables of items by
components where one will do.
"""

from typing import NamedTuple

import numpy as np

from strclust.clustering.partitional.centres.whitening import whitened_squares
from strclust.errors import StrclustError
from strclust.evaluation.items import Floats, Indices
from strclust.runtime.threads import each_span

BLOCK_CELLS, LEAST_BLOCK = 1 << 18, 128  # numbers and points at a time: the cache against the calls
NEGLIGIBLE = -40.0  # A membership this far below an item's best, in logarithms, is less than rounding: 0.
EMPTY = 1e-15  # the weight of a component that has no members


class MixtureSettings(NamedTuple):
    covariance: str
    floor: float  # added to every variance
    max_iterations: int
    tolerance: float


class Gaussians:
    """`spreads` has a matrix for each component (full) or for all (tied), or a row of variances for each."""

    def __init__(self, shares: Floats, means: Floats, spreads: Floats, covariance: str) -> None:
        self.means, self._covariance, self._origin = means, covariance, shares @ means
        (count, width), centres = means.shape, means - self._origin
        if spreads.ndim == 3:
            try:
                roots = np.linalg.cholesky(spreads)
            except np.linalg.LinAlgError:
                raise StrclustError(
                    'A component has no spread in some direction. Use a smaller k, or covariance="spherical".'
                ) from None
            self._whiteners, variances = np.linalg.inv(roots), roots.diagonal(0, 1, 2) ** 2
            centres = (self._whiteners @ centres[:, :, None])[:, :, 0]
            precisions = np.ones((count, 1))
        else:
            variances, precisions = spreads, 1 / spreads
        self._peaks = np.log(shares) - width * np.log(2 * np.pi * variances).mean(axis=1) / 2
        if covariance == "full":
            self._centres = centres
        else:  # One product with these slopes gives the logarithms.
            constants = self._peaks - np.sum(centres**2 * precisions, axis=1) / 2
            self._slopes = np.column_stack((centres * precisions, -precisions / 2, constants))
        self._step = max(LEAST_BLOCK, BLOCK_CELLS // max(count, 2 * width))

    @property
    def parameters(self) -> int:
        """How many numbers are free."""
        count, width = self.means.shape
        matrix = width * (width + 1) // 2
        spreads = {"full": count * matrix, "tied": matrix, "diag": count * width, "spherical": count}
        return int(spreads[self._covariance] + count * width + count - 1)

    def predict(self, points: Floats) -> Indices:
        """Return each point's likeliest component."""
        found = each_span(lambda *span: self._logs(points[slice(*span)]).argmax(0), len(points), self._step)
        return np.concatenate(found)

    def expect(self, points: Floats, memberships: Floats) -> Floats:
        """Fill a row of `memberships` for each component, and return each point's log-likelihood."""

        def fill(start: int, stop: int) -> Floats:
            logs = self._logs(points[start:stop])
            best = logs.max(axis=0)
            logs -= best
            odds = np.exp(logs, np.zeros_like(logs), where=logs > NEGLIGIBLE)
            total = odds.sum(axis=0)
            np.divide(odds, total, memberships[:, start:stop])
            return np.asarray(best + np.log(total))

        return np.concatenate(each_span(fill, len(points), self._step))

    def _logs(self, points: Floats) -> Floats:
        """Return, for each component, the logarithm of its part of the density at each point."""
        centred = points - self._origin
        if self._covariance == "full":
            squares = whitened_squares(centred, self._whiteners, self._centres)
            return np.asarray(self._peaks[:, None] - squares / 2)
        if self._covariance == "tied":
            centred = centred @ self._whiteners[0].T
        squares = centred**2 if self._covariance == "diag" else np.einsum("nd,nd->n", centred, centred)
        return np.asarray(self._slopes @ np.column_stack((centred, squares, np.ones(len(points)))).T)


class MixtureFit(NamedTuple):
    model: Gaussians
    log_likelihood: float
    iterations: int
    converged: bool


def fit(
    points: Floats, weights: Floats, labels: Indices, centres: Floats, settings: MixtureSettings
) -> MixtureFit:
    """Start from a partition, and stop when an item's log-likelihood gains less than the tolerance."""
    memberships = np.empty((len(centres), len(points)))
    each_span(
        lambda start, stop: np.equal(np.arange(start, stop)[:, None], labels, memberships[start:stop]),
        len(centres),
        1 + BLOCK_CELLS // len(points),
    )
    found, means, before = None, centres, -np.inf
    for iteration in range(1, settings.max_iterations + 1):
        model = _maximise(points, weights, memberships, means, settings)
        likelihood = float(weights @ model.expect(points, memberships))
        converged = bool(abs(likelihood - before) < settings.tolerance * weights.sum())
        found, means, before = MixtureFit(model, likelihood, iteration, converged), model.means, likelihood
        if converged:
            break
    assert found is not None
    return found


def _maximise(
    points: Floats, weights: Floats, memberships: Floats, old: Floats, settings: MixtureSettings
) -> Gaussians:
    """Return the likeliest components, each from its own members. One without any keeps its `old` mean."""
    (count, width), covariance = old.shape, settings.covariance
    totals, means = np.full(count, EMPTY), old.copy()

    def scatter(component: int) -> Floats:
        members = np.flatnonzero(memberships[component] > 0)
        masses, gaps = (
            memberships[component].take(members) * weights.take(members),
            points.take(members, axis=0),
        )
        totals[component] += masses.sum()
        gaps -= old[component]
        # Unlike `dot`, `@` keeps the GIL when its result is small.
        means[component] += (shift := masses.dot(gaps) / totals[component])
        gaps -= shift
        if covariance in ("full", "tied"):
            gaps *= np.sqrt(masses)[:, None]
            return np.asarray(gaps.T.dot(gaps))
        return np.asarray(masses.dot(np.square(gaps, gaps)))

    def some(start: int, stop: int) -> Floats:
        scatters = map(scatter, range(start, stop))
        return np.array([sum(scatters)] if covariance == "tied" else list(scatters))

    spreads = np.concatenate(each_span(some, count, max(1 + BLOCK_CELLS // points.size, count // 32)))
    if covariance == "tied":
        spreads = spreads.sum(axis=0, keepdims=True) / totals.sum()
    else:
        spreads = (spreads.T / totals).T
    if covariance == "spherical":
        spreads = spreads.mean(axis=1, keepdims=True)
    spreads += settings.floor * (np.eye(width) if spreads.ndim == 3 else 1)
    return Gaussians(totals / totals.sum(), means, spreads, covariance)
