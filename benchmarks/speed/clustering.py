"""Linkages, k-medoids, k-means and DIANA beside their fastest peers, and a long hierarchy's memory."""

import csv
import json
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from benchmarks.speed import Row, best_time, people, run_process, script, strclust_command
from strclust import distance_matrix, hierarchy, partition

R_DIANA = """
d <- structure(readBin("{path}", "double", {pairs}), Size = {size}L, class = "dist")
seconds <- system.time(tree <- cluster::diana(d, keep.diss = FALSE))[["elapsed"]]
cat(format(c(seconds, sort(tree$height)), digits = 15))
"""


def rows(seed: int) -> Iterator[Row]:
    yield kmeans(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from linkages(seed, folder)
        yield kmedoids(seed, folder)
        if shutil.which("Rscript"):
            yield diana(seed, folder)
        else:
            print("Install R and its cluster package to time DIANA beside it.", file=sys.stderr)
        yield from diana_growth(seed)
        yield long_hierarchy(seed, folder)


def blobs(size: int, seed: int) -> np.ndarray:
    return make_blobs(size, 16, centers=50, cluster_std=3, random_state=seed)[0]


def names(size: int, seed: int) -> list[str]:
    with (people(20_000, seed, "mailing") / "records.csv").open(newline="", encoding="utf-8") as file:
        return [row[0] for row in islice(csv.reader(file), 1, size + 1)]


def linkages(seed: int, folder: Path) -> Iterator[Row]:
    distances = pdist(blobs(10_000, seed))
    np.save(folder / "condensed.npy", distances)
    for method in ("average", "complete", "ward", "single", "centroid"):
        theirs, total = json.loads(
            run_process(script("peers/linkage.py", folder / "condensed.npy", method)).stdout
        )
        same = np.isclose(hierarchy(distances, method).linkage[:, 2].sum(), total)
        ours = best_time(partial(hierarchy, distances, method), 2, warm=False)
        work, target = f"{method.capitalize()} link, 10,000 items", 0.9 if method == "average" else None
        yield Row(work, "fastcluster", ours, theirs, target, holds=same)


def kmeans(seed: int) -> Row:
    points = blobs(100_000, seed)
    found, model = (
        partition(points, "kmeans", 50, seed=seed),
        KMeans(50, tol=0, random_state=seed).fit(points),
    )
    ours = best_time(lambda: partition(points, "kmeans", 50, seed=seed), 2, warm=False) / found.iterations
    theirs = best_time(lambda: model.fit(points), 2, warm=False) / model.n_iter_
    note = f"cost {found.cost / model.inertia_:.3f} of theirs"
    return Row("k-means, 100,000 points, k = 50, an iteration", "scikit-learn", ours, theirs, 1, note=note)


def kmedoids(seed: int, folder: Path) -> Row:
    distances = pdist(blobs(5_000, seed))
    np.save(folder / "square.npy", squareform(distances))
    theirs, their_cost = json.loads(
        run_process(script("peers/faster_pam.py", folder / "square.npy", 50, seed)).stdout
    )
    ours = best_time(lambda: partition(distances, "kmedoids", 50, seed=seed), 4)
    share = partition(distances, "kmedoids", 50, seed=seed).cost / their_cost
    note = f"cost {share:.3f} of theirs"
    return Row("k-medoids, 5,000 items, k = 50", "kmedoids", ours, theirs, 1, note=note, holds=share < 1.01)


def diana(seed: int, folder: Path) -> Row:
    distances = pdist(blobs(2_000, seed))
    distances.tofile(folder / "distances")
    program = R_DIANA.format(path=(folder / "distances").as_posix(), pairs=len(distances), size=2_000)
    theirs, *heights = map(float, run_process(["Rscript", "-e", program]).stdout.split())
    ours = best_time(lambda: hierarchy(distances, "diana"))
    same = np.allclose(hierarchy(distances, "diana").linkage[:, 2], heights)
    note = "same heights" if same else "other heights"
    return Row("DIANA, 2,000 items", "R's diana", ours, theirs, 50, note=note, holds=same)


def diana_growth(seed: int) -> Iterator[Row]:
    """Four times the items take 16 times as long if the growth is quadratic, and 64 if it is cubic."""

    def seconds(distances: np.ndarray) -> float:
        return best_time(lambda: hierarchy(distances, "diana"), warm=False, clock=time.process_time)

    for kind, make in (
        ("points", lambda size: pdist(blobs(size, seed))),
        ("names", lambda size: distance_matrix(names(size, seed))),
    ):
        large, small = seconds(make(8_000)), seconds(make(2_000))
        note = f"grows as n^{np.log(large / small) / np.log(4):.2f}"
        yield Row(f"DIANA, 8,000 {kind}", "our own 2,000", large, small, 4**2.3, at_most=True, note=note)


def long_hierarchy(seed: int, folder: Path) -> Row:
    with (folder / "names.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["row", "name"], *enumerate(names(20_000, seed))])
    options = "--column", "name", "--method", "average", "--height", 0.2, "-o", folder / "clusters.csv"
    run = run_process(strclust_command("cluster", folder / "names.csv", *options))
    work, note = "Hierarchy of 20,000 names, whole process", f"in {run.seconds:.1f} s"
    return Row(work, "a limit of 4 GB", run.peak_bytes, 4e9, 1, at_most=True, unit="bytes", note=note)
