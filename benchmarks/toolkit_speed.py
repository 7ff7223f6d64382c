"""Time the toolkit's compiled code beside the fastest peer of each method."""

import json
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from benchmarks.harness import Row, best_time, main, people, run_process, script, strclust_command
from benchmarks.make_maps import addresses
from strclust import distance_matrix, hierarchy, neighbours, partition
from strclust.metrics import Gotoh
from strclust.metrics.base import ROUNDING
from strclust.phonetic import signatures
from strclust.runtime.kernels.tiers import Process

CHECKED_ROWS = 1000  # whose neighbours are also searched exactly
R_DIANA = """
d <- structure(readBin("{path}", "double", {pairs}), Size = {size}L, class = "dist")
seconds <- system.time(tree <- cluster::diana(d, keep.diss = FALSE))[["elapsed"]]
cat(format(c(seconds, sort(tree$height)), digits = 15))
"""


def column(name: str, count: int, seed: int) -> list[str]:
    """Return a column of generated people in lower case, without the blanks, which some peers refuse."""
    table = pl.read_csv(people(count, seed, "mailing") / "records.csv", infer_schema=False)
    return table[name].drop_nulls().str.to_lowercase().to_list()


def blobs(size: int, seed: int) -> np.ndarray:
    return make_blobs(size, 16, centers=50, cluster_std=3, random_state=seed)[0]


def ask_peer(work: str, data: Any, *arguments: object) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "data.npy"), data)
        return json.loads(run_process(script("toolkit_peers.py", work, path, *arguments)).stdout)


def cpu_time(work: Callable[[], object]) -> float:
    return best_time(work, 5, clock=time.process_time)


def strings(seed: int) -> Iterator[Row]:
    """All on one core."""
    names = column("name", 2_500, seed)[:2_000]

    def ours(metric: str) -> float:
        return cpu_time(lambda: distance_matrix(names, metric=metric, jobs=1))

    theirs = ask_peer("matrix", names)
    yield Row("Gotoh matrix, 2,000 names", "StringZilla", ours("gotoh"), theirs, 2)
    yield Row("Monge-Elkan matrix, 2,000 names", "StringZilla's plain Gotoh", ours("monge-elkan"), theirs, 2)
    theirs = cpu_time(lambda: cdist(names, names, scorer=Levenshtein.normalized_distance))
    yield Row("Levenshtein matrix, 2,000 names", "RapidFuzz", ours("levenshtein"), theirs, 0.9)
    score, pairs = Gotoh().score, list(pairwise(names))
    seconds = cpu_time(lambda: [score(left, right) for left, right in pairs]) / len(pairs)
    yield Row("Gotoh, one pair of names", "parasail", seconds, ask_peer("pair", names), 1)
    many = names * 500  # Nothing here gains from repeats.
    seconds, theirs = cpu_time(lambda: signatures(many)), ask_peer("phonix", names) * len(many)
    yield Row("Phonix, a million names", "abydos, scaled up from 2,000", seconds, theirs, 50)


def nearest(count: int, seed: int) -> Iterator[Row]:
    for field, metric, wanted in (
        ("name", "monge-elkan", {"max_distance": 0.2}),
        ("name", "levenshtein", {"max_distance": 0.2}),
        ("address", "levenshtein", {"max_distance": 0.1}),
        ("name", "monge-elkan", {"k": 5}),
    ):
        yield _neighbours(column(field, count, seed), field, metric, wanted, seed)


def _neighbours(strings: list[str], field: str, metric: str, wanted: dict[str, float], seed: int) -> Row:
    neighbours(strings[:40_000], metric=metric, recall=0.01, **wanted)  # compiles
    start = time.perf_counter()
    found = neighbours(strings, metric=metric, **wanted)
    seconds = time.perf_counter() - start
    checked = random.Random(seed).sample(range(len(strings)), CHECKED_ROWS)
    with_self = {name: value + (name == "k") for name, value in wanted.items()}
    start = time.perf_counter()
    truth = neighbours([strings[row] for row in checked], strings, metric=metric, recall=1, **with_self)
    exact = (time.perf_counter() - start) * len(strings) / CHECKED_ROWS / (1 if "k" in wanted else 2)
    hits = total = 0
    for place, row in enumerate(checked):
        true, got = truth[[place]].data, found[[row]].data
        # Equal strings are always found, and would flatter the figure.
        hits += ((got > 0) & (got <= true.max() + ROUNDING)).sum()
        total += (true > 0).sum()
    setting = ", ".join(f"{name}={value}" for name, value in wanted.items())
    return Row(
        f"`neighbours` of {len(strings):,} by {field}, {metric}, {setting}",
        f"our exact search, scaled up from {CHECKED_ROWS:,} rows",
        seconds,
        exact * len(set(strings)) / len(strings),
        note=f"recall {hits / total:.3f} of {total:,} pairs",
        holds=bool(hits >= 0.9 * total),
    )


def linkages(seed: int) -> Iterator[Row]:
    distances = pdist(blobs(10_000, seed))
    for method in ("average", "single", "centroid"):
        theirs, total = ask_peer("linkage", distances, method)
        same = np.isclose(hierarchy(distances, method).linkage[:, 2].sum(), total)
        ours = best_time(partial(hierarchy, distances, method), 2, warm=False)
        yield Row(f"{method.capitalize()} link, 10,000 items", "fastcluster", ours, theirs, 0.9, holds=same)


def kmeans(seed: int) -> Iterator[Row]:
    points = blobs(100_000, seed)
    found, model = (
        partition(points, "kmeans", 50, seed=seed),
        KMeans(50, tol=0, random_state=seed).fit(points),
    )
    ours = best_time(lambda: partition(points, "kmeans", 50, seed=seed), 2, warm=False) / found.iterations
    theirs = best_time(lambda: model.fit(points), 2, warm=False) / model.n_iter_
    note = f"cost {found.cost / model.inertia_:.3f} of theirs"
    yield Row("k-means, 100,000 points, k = 50, an iteration", "scikit-learn", ours, theirs, 1, note=note)


def kmedoids(seed: int) -> Iterator[Row]:
    distances = pdist(blobs(5_000, seed))
    theirs, their_cost = ask_peer("medoids", squareform(distances), 50, seed)
    ours = best_time(lambda: partition(distances, "kmedoids", 50, seed=seed), 4)
    share = partition(distances, "kmedoids", 50, seed=seed).cost / their_cost
    note = f"cost {share:.3f} of theirs"
    yield Row("k-medoids, 5,000 items, k = 50", "kmedoids", ours, theirs, 1, note=note, holds=share < 1.01)


def diana(seed: int) -> Iterator[Row]:
    if not shutil.which("Rscript"):
        print("Install R and its cluster package to time DIANA beside it.", file=sys.stderr)
        return
    distances = pdist(blobs(2_000, seed))
    with tempfile.TemporaryDirectory() as folder:
        distances.tofile(path := Path(folder, "distances"))
        program = R_DIANA.format(path=path.as_posix(), pairs=len(distances), size=2_000)
        theirs, *heights = map(float, run_process(["Rscript", "-e", program]).stdout.split())
    ours = best_time(lambda: hierarchy(distances, "diana"))
    same = np.allclose(hierarchy(distances, "diana").linkage[:, 2], heights)
    note = "same heights" if same else "other heights"
    yield Row("DIANA, 2,000 items", "R's diana", ours, theirs, 50, note=note, holds=same)


def zones(seed: int) -> Iterator[Row]:
    points, parcels = addresses(100_000, seed)
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "addresses.csv"), Path(folder, "zones.csv")
        pl.DataFrame({"lon": points[:, 0], "lat": points[:, 1], "parcels": parcels}).write_csv(source)
        options = "-k", 50, "--x", "lon", "--y", "lat", "--balance", "parcels", "--seed", seed, "-o", result
        run_process(strclust_command("zone", source, *options, "--iterations", 1))  # compiles
        run = run_process(strclust_command("zone", source, *options))
        loads = np.bincount(pl.read_csv(result)["zone"].to_numpy() - 1, parcels)
    gap = np.abs(loads / loads.mean() - 1).max()
    work, note = "`zone`, 100,000 addresses, 50 zones", f"imbalance {gap:.2%}, {run.peak_bytes / 1e6:.0f} MB"
    yield Row(work, "a limit", run.seconds, 60, 1, at_most=True, note=note, holds=gap <= 0.02)


MEASURES = {measure.__name__: measure for measure in (strings, linkages, kmeans, kmedoids, diana, zones)}
MEASURES |= {"neighbours": partial(nearest, 100_000), "neighbours_1m": partial(nearest, 1_000_000)}

if __name__ == "__main__":
    Process.compiles_all = True
    sys.exit(main(__doc__, MEASURES))
