"""What a second core gives the big matrix jobs, in wall time."""

from collections.abc import Iterator
from functools import partial

from benchmarks.speed import Row, best_time
from benchmarks.speed.strings import column
from strclust import distance_matrix, neighbours


def rows(seed: int) -> Iterator[Row]:
    names = column("name", 100_000, seed)
    jobs = {
        "Monge-Elkan matrix, 10,000 names": partial(distance_matrix, names[:10_000]),
        "Levenshtein matrix, 10,000 names": partial(distance_matrix, names[:10_000], metric="levenshtein"),
        "`neighbours` of 100,000 names, max_distance=0.2": partial(neighbours, names, max_distance=0.2),
    }
    for work, job in jobs.items():
        two, one = (best_time(partial(job, jobs=count), 2, warm=False) for count in (2, 1))
        yield Row(f"{work}, two cores", "one core", two, one, 1.6)
