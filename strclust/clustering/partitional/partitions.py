"""Make a partition by any method."""

from collections.abc import Callable
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from strclust.clustering.copies import Copies
from strclust.clustering.methods import PARTITIONS, check_method
from strclust.clustering.partitional.result import Partition
from strclust.errors import StrclustError, suggest
from strclust.evaluation.checks import as_items, check_count, check_k
from strclust.runtime.threads import limited_to, one_blas_thread
lazy from strclust.clustering.partitional.centres.kmeans import kmeans
lazy from strclust.clustering.partitional.centres.kmedoids import kmedoids
lazy from strclust.clustering.partitional.centres.mixture import mixture
lazy from strclust.clustering.partitional.regions.density import density
lazy from strclust.clustering.partitional.regions.grid import grid
lazy from strclust.clustering.partitional.regions.threshold import threshold

# Each is loaded on use, since some bring heavy libraries.
_METHODS: dict[str, Callable[[], Callable[..., Partition]]] = {
    "kmeans": lambda: kmeans,
    "kmedoids": lambda: kmedoids,
    "mixture": lambda: mixture,
    "density": lambda: density,
    "grid": lambda: grid,
    "threshold": lambda: threshold,
}


def partition(
    data: Any,
    method: str = "kmedoids",
    k: int | None = None,
    *,
    metric: Any = None,
    seed: int | None = 0,
    jobs: int | None = None,
    **options: Any,
) -> Partition:
    """Divide strings (under `metric`), points or condensed distances into clusters.

    | method    | options                                                            |
    |-----------|--------------------------------------------------------------------|
    | kmeans    | k, starts, max_iterations, tolerance, intra_bound, dimensions      |
    | kmedoids  | k, starts, sample                                                  |
    | mixture   | k, starts, max_iterations, tolerance, covariance, dimensions       |
    | density   | radius, min_size                                                   |
    | grid      | cell_size, min_size, dimensions                                    |
    | threshold | radius, or threshold (a similarity), or a comparator as the metric |

    A `k`, `radius` or `cell_size` that is left out is chosen from the data, and the result has it.
    Equal items stay together, so there are fewer than `k` clusters if fewer items differ.

    >>> groups = partition(["smith", "jones", "smyth", "janes"], k=2, metric="levenshtein")
    >>> groups.labels.tolist(), groups.assign(["james"]).tolist()
    ([0, 1, 0, 1], [1])
    >>> partition(["Knight", "Day", "Nite"], "threshold", metric="phonix").labels.tolist()
    [0, 1, 0]
    """
    check_method(method, PARTITIONS)
    fit = _METHODS[method]()
    given = {name: value for name, value in {"k": k, **options}.items() if value is not None}
    _check_options(method, fit, given)
    items = as_items(data, metric)
    if not len(items):
        return Partition(np.empty(0, np.intp))
    if k is not None:
        check_k(k, len(items))
    seed = (
        int(np.random.SeedSequence().generate_state(1)[0]) if seed is None else check_count("seed", seed, 0)
    )

    with limited_to(jobs), one_blas_thread():
        copies = Copies.of(items)
        found: Partition = fit(copies, seed % 2**32, **given)
    by_item = {
        name: values[copies.ids]
        for name in ("labels", "memberships", "noise")
        if (values := getattr(found, name)) is not None and len(copies.items) < len(items)
    }
    return replace(found, medoids=None if found.medoids is None else copies.firsts[found.medoids], **by_item)


def _check_options(method: str, fit: Callable[..., Partition], given: dict[str, Any]) -> None:
    known = [name for name, option in signature(fit).parameters.items() if option.kind == option.KEYWORD_ONLY]
    for name in given:
        if name not in known:
            raise StrclustError(f"The method {method} takes no {name}. {suggest(name, known)}")
