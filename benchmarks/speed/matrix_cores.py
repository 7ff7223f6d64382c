"""What a second core gives the toolkit's big jobs, in wall time."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from sklearn.datasets import make_blobs

from benchmarks.speed import Row, best_time
from benchmarks.speed.strings import column
from strclust import distance_matrix, hierarchy, neighbours, partition
from strclust.evaluation import silhouette
from strclust.matrix import embed
from strclust.runtime.threads import limited_to


def distances(seed: int) -> Iterator[Row]:
    names = column("name", 100_000, seed)
    some = names[:10_000]
    yield cores("Monge-Elkan matrix, 10,000 names", partial(distance_matrix, some))
    yield cores("Gotoh matrix, 10,000 names", partial(distance_matrix, some, metric="gotoh"))
    yield cores("Levenshtein matrix, 10,000 names", partial(distance_matrix, some, metric="levenshtein"))
    yield cores(
        "`neighbours` of 100,000 names, max_distance=0.2", partial(neighbours, names, max_distance=0.2)
    )
    yield cores("`neighbours` of 100,000 names, k=5", partial(neighbours, names, k=5), 2)
    yield cores("`embed`, 100,000 names", partial(embed, names))


def clusters(seed: int) -> Iterator[Row]:
    names = column("name", 300_000, seed)
    points = make_blobs(300_000, 16, centers=50, cluster_std=3, random_state=seed)[0]
    yield cores("k-means, 300,000 points, k = 200", partial(partition, points, "kmeans", 200), 2)
    yield cores("Mixture, 300,000 points, k = 50", partial(partition, points, "mixture", 50))
    yield cores("k-medoids, 300,000 names, k = 200", partial(partition, names, "kmedoids", 200))
    yield cores("`threshold`, 300,000 names", partial(partition, names, "threshold", radius=0.2))
    yield cores("`density`, 300,000 points", partial(partition, points[:, :4], "density", radius=1.5))
    for method in ("average", "ward", "single", "centroid"):
        yield cores(f"{method.capitalize()} link, 10,000 names", partial(hierarchy, names[:10_000], method))
    yield cores("Silhouette, 10,000 names", partial(silhouette, names[:10_000], np.arange(10_000) % 50))


def cores(work: str, job: Callable[[], object], repeats: int = 5) -> Row:
    def seconds(count: int) -> float:
        with limited_to(count):
            return best_time(job, 1, warm=False)

    job()
    two, one = np.min([(seconds(2), seconds(1)) for _ in range(repeats)], axis=0)
    return Row(f"{work}, two cores", "one core", two, one, 1.6)


PARTS = {"distances": distances, "clusters": clusters}


def rows(seed: int) -> Iterator[Row]:
    for part in PARTS.values():
        yield from part(seed)
