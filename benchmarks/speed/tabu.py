"""The tabu search against its time limits, and against itself as the input grows or skews."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from benchmarks.make_maps import addresses, touching
from benchmarks.speed import Row, best_time, people, run_process, strclust_command
from benchmarks.tabu_common import classic, imbalance
from strclust import tabu

IRIS_BEST = {3: 78.8514, 7: 34.2982, 10: 25.8341}


def rows(seed: int) -> Iterator[Row]:
    yield from _iris(seed)
    yield from _big_map(seed)
    yield from _growth(seed)


def _timed(search, *arguments, **options):
    found = []
    seconds = best_time(lambda: found.append(search(*arguments, **options)), repeats=1, warm=False)
    return seconds, found[0]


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

    points, parcels = points[:10_000], parcels[:10_000]
    zone = partial(_timed, tabu.zone, k=20, weights=parcels, geographic=True, seed=seed)
    usual, work = zone(points)[0], "`tabu.zone`, 10,000 addresses, 20 zones"
    yield Row(f"{work}, two cores", "one core", usual, zone(points, jobs=1)[0], 1.6)
    yield Row(
        f"{work}, connected",
        "no adjacency",
        zone(points, adjacency=touching(points))[0],
        usual,
        3,
        at_most=True,
    )
    points[: len(points) // 3] = points[0]
    yield Row(f"{work}, a third at one place", "the usual map", zone(points)[0], usual, 3, at_most=True)


def _growth(seed):
    records = pl.read_csv(people(2_000, seed, "mailing") / "records.csv", infer_schema=False)
    names = records["name"].fill_null("").to_list()
    cluster = partial(_timed, tabu.cluster, k=20, seed=seed)
    cluster(names[:50], iterations=1)
    usual, work = cluster(names)[0], "`tabu.cluster`, 2,000 names"
    yield Row(work, "200 names", usual, cluster(names[:200])[0], 10, at_most=True)
    skewed = [names[0] if at % 3 == 0 else name for at, name in enumerate(names)]
    yield Row(f"{work}, a third the same", "the usual list", cluster(skewed)[0], usual, 3, at_most=True)
