"""The tabu search against its time limits, and against itself as the input grows or skews."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from scipy.spatial.distance import pdist
from sklearn.datasets import make_blobs

from benchmarks.make_maps import addresses, touching
from benchmarks.speed import Row, best_time, run_process, strclust_command
from benchmarks.speed.skewed_strings import skewed
from benchmarks.speed.strings import column
from benchmarks.tabu_common import classic, imbalance
from strclust import tabu

IRIS_BEST = {3: 78.8514, 7: 34.2982, 10: 25.8341}


def _within(work, peer, ours, theirs, times):
    return Row(work, peer, ours, theirs, times, at_most=True)


def _timed(search, *arguments, **options):
    found = []
    seconds = best_time(lambda: found.append(search(*arguments, **options)), repeats=1, warm=False)
    return seconds, found[0]


def _seconds(search, *arguments, **options):
    return _timed(search, *arguments, **options)[0]


def _names(count, seed):
    names = [name for name in column("name", 20_000, seed) if name.strip()][:count]
    tabu.cluster(names[:50], 3, iterations=1)
    return names


def _blobs(count, columns, seed):
    points = make_blobs(count, columns, centers=30, cluster_std=2, random_state=seed)[0]
    tabu.cluster(points[:50], 3, iterations=1)
    return points


def _iris(seed):
    points = classic("iris")[0]
    tabu.cluster(points, 3, iterations=20)
    for k, best in IRIS_BEST.items():
        seconds, front = _timed(tabu.cluster, points, k, ("intra", "inter"), seed=seed)
        note, reached = f"intra {front.ideal[0]:.4f}", front.ideal[0] < best + 1e-4
        yield Row(
            f"`tabu.cluster`, Iris, k = {k}", "2 s", seconds, 2, 1, at_most=True, note=note, holds=reached
        )


def _big_map(seed):
    points, parcels = addresses(100_000, seed)
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder) / "addresses.csv", Path(folder) / "zones.csv"
        pl.DataFrame({"lon": points[:, 0], "lat": points[:, 1], "parcels": parcels}).write_csv(source)
        options = "-k", 50, "--x", "lon", "--y", "lat", "--balance", "parcels", "--seed", seed
        run = run_process(strclust_command("zone", source, *options, "-o", result))
        gap = imbalance(pl.read_csv(result)["zone"].to_numpy() - 1, parcels)
    work = "`zone`, 100,000 addresses, 50 zones, whole process"
    yield Row(
        work, "1 minute", run.seconds, 60, 1, at_most=True, note=f"imbalance {gap:.2%}", holds=gap <= 0.02
    )
    yield Row(work, "1 GB", run.peak_bytes, 1e9, 1, at_most=True, unit="bytes")


def _maps(seed):
    points, parcels = addresses(10_000, seed)
    zone = partial(_seconds, tabu.zone, k=20, weights=parcels, geographic=True, seed=seed)
    zone(points, iterations=1, size=2)
    usual, work = zone(points), "`tabu.zone`, 10,000 addresses, 20 zones"
    yield Row(f"{work}, two cores", "one core", usual, zone(points, jobs=1), 1.6)
    yield _within(f"{work}, connected", "no adjacency", zone(points, adjacency=touching(points)), usual, 3)
    yield _within("`tabu.zone`, 10,000 addresses, 300 zones", "20 zones", zone(points, k=300), usual, 3)
    attributes = np.random.default_rng(seed).normal(size=(len(points), 200))
    yield _within(f"{work}, 200 attributes", "none", zone(points, attributes=attributes), usual, 3)
    points[: len(points) // 3] = points[0]
    yield _within(f"{work}, a third at one place", "the usual map", zone(points), usual, 3)


def _interfaces(seed):
    points, parcels = addresses(10_000, seed)
    names, pairs = _names(2_000, seed), touching(points)
    frame = pd.DataFrame({"lon": points[:, 0], "lat": points[:, 1], "parcels": parcels})
    zone = partial(_seconds, tabu.zone, k=20, geographic=True, adjacency=pairs, seed=seed)
    zone(points, iterations=1, size=2)
    arrays, work = zone(points, weights=parcels), "10,000 addresses, 20 connected zones"
    others = (
        zone(points.tolist(), weights=parcels.tolist()),
        zone(frame[["lon", "lat"]], weights=frame.parcels),
    )
    yield _within(f"`tabu.zone`, {work}, the slower of lists and pandas", "NumPy", max(others), arrays, 1.3)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def command(name, table, *options):
            table.to_csv(folder / "in.csv", index=False)
            shared = "-k", 20, "--seed", seed, "--front", folder / "front.csv", "-o", folder / "out.csv"
            return run_process(strclust_command(name, folder / "in.csv", *shared, *options)).seconds

        pd.DataFrame({"row": pairs.row + 1, "neighbour": pairs.col + 1}).to_csv(folder / "a.csv", index=False)
        options = "--x", "lon", "--y", "lat", "--balance", "parcels", "--adjacency", folder / "a.csv"
        seconds = command("zone", frame, *options, "--plot", folder / "map.png")
        yield _within(f"`zone --front --plot`, {work}, whole process", "`tabu.zone`", seconds, arrays, 3)
        seconds = command("cluster", pd.DataFrame({"name": names}), "--column", "name", "--method", "tabu")
    python = _seconds(tabu.cluster, names, 20, seed=seed)
    yield _within("`cluster --method tabu`, 2,000 names, whole process", "`tabu.cluster`", seconds, python, 3)


def _strings(seed):
    names, cluster = _names(2_000, seed), partial(_seconds, tabu.cluster, k=20, seed=seed)
    usual, work = cluster(names), "`tabu.cluster`, 2,000 names"
    yield _within(work, "200 names", usual, cluster(names[:200]), 10)
    yield _within(f"{work}, 300 clusters", "20 clusters", cluster(names, k=300), usual, 3)
    lists = skewed(names, seed) | {"a third the same": [*names[:1] * 667, *names[667:]]}
    scale = len("".join(names).encode())
    costs = {kind: cluster(texts) * scale / len("".join(texts).encode()) for kind, texts in lists.items()}
    worst = max(costs, key=costs.__getitem__)
    work = f"`tabu.cluster`, the worst of {len(costs)} other lists, scaled to the same bytes ({worst})"
    yield _within(work, "2,000 usual names", costs[worst], usual, 3)


def _objectives(seed):
    points, cluster = _blobs(10_000, 4, seed), partial(_seconds, tabu.cluster, k=10, seed=seed)
    for second in ("connectivity", "inter", "diameter", "radius"):
        large, small = (cluster(points[:count], objectives=("intra", second)) for count in (10_000, 1_000))
        yield _within(f"`tabu.cluster`, 10,000 points, intra and {second}", "1,000 points", large, small, 12)


def _shapes(seed):
    points, cluster = _blobs(5_000, 4, seed), partial(_seconds, tabu.cluster, k=10, seed=seed)
    usual, work = cluster(points), "`tabu.cluster`, 5,000 points"
    yield _within(f"{work}, 300 clusters", "10 clusters", cluster(points, k=300), usual, 3)
    yield _within(f"{work}, 200 columns", "4 columns", cluster(_blobs(5_000, 200, seed)), usual, 3)
    yield _within(f"{work}, as condensed distances", "as coordinates", cluster(pdist(points)), usual, 3)


def _cores(seed):
    for work, data in (("20,000 points", _blobs(20_000, 4, seed)), ("5,000 names", _names(5_000, seed))):
        two, one = (_seconds(tabu.cluster, data, 20, seed=seed, jobs=jobs) for jobs in (2, 1))
        yield Row(f"`tabu.cluster`, {work}, two cores", "one core", two, one, 1.6)


PARTS = {
    part.__name__[1:]: part
    for part in (_iris, _big_map, _maps, _interfaces, _strings, _objectives, _shapes, _cores)
}


def rows(seed: int) -> Iterator[Row]:
    for part in PARTS.values():
        yield from part(seed)
