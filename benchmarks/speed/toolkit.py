"""Every function and command of the toolkit: on ten times the input, on lopsided lists, by each interface.

Each is timed on one thread, and a row gives the worst of its kind. With `VERBOSE=1` in the environment,
every ratio goes to standard error.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, redirect_stdout
from functools import cache, partial
from io import StringIO
from timeit import timeit
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import polars as pl
from sklearn.datasets import make_blobs

from benchmarks.speed import Row, run_process, strclust_command
from benchmarks.speed.skewed_strings import skewed
from benchmarks.speed.strings import column
from strclust import (
    distance_matrix,
    evaluate,
    evaluation,
    fold,
    hierarchy,
    neighbours,
    partition,
    phonetic,
    relation,
)
from strclust.cli import cli
from strclust.clustering.methods import HIERARCHIES, PARTITIONS
from strclust.matrix import embed
from strclust.metrics import METRICS, as_metric
from strclust.runtime.threads import limited_to

WITHIN_CLUSTERS = "intra", "diameter", "radius"
STEADY = 0.05  # seconds; quicker work is timed again
# Nobody waits for less than so many seconds, so any quicker call or command counts as taking them.
INSTANT = {"interface": 0.01, "command": 0.2}
ROWS = {
    "growth": ("Ten times the input, scaled to the same work", "a tenth of it"),
    "skew": ("Lopsided input, scaled to the same bytes", "the usual input"),
    "long cells": ("Paragraphs in clusters of four, scaled to the same bytes", "the usual input"),
    "interface": ("Columns and other containers", "a list of strings or an array of points"),
    "command": ("Commands, once started", "the same call from Python"),
}


class Scale(NamedTuple):
    """The sizes of a kind of job, and the power of its bytes that it has to take."""

    large: int  # and a tenth of it
    usual: int
    power: int


class Job(NamedTuple):
    name: str
    work: Callable[[Any], object]
    scale: Scale
    command: str = ""  # that does the same
    points: bool = False


LINEAR, SAMPLED, EMBEDDED = Scale(200_000, 20_000, 1), Scale(30_000, 3000, 1), Scale(12_000, 1200, 1)
SQUARE, CHOSEN, DRAWN = Scale(4000, 1200, 2), Scale(1500, 400, 2), Scale(1500, 150, 2)


def jobs() -> Iterator[Job]:
    for code in phonetic.CODES:
        yield Job(code, partial(phonetic.signatures, code=code), LINEAR, f"phonetic --code {code}")
    yield Job("phonix_likeness", lambda s: list(map(phonetic.phonix_likeness, s, s, strict=False)), SAMPLED)
    yield Job("evaluate", lambda s: evaluate(s, s), LINEAR, "evaluate --truth name --labels name")
    for name in METRICS:
        yield Job(
            f"{name} matrix",
            partial(distance_matrix, metric=name),
            SQUARE,
            f"matrix --metric {name} --condensed -o m.npy",
        )
        yield Job(
            f"{name}, pair by pair",
            lambda s, m=name: list(map(as_metric(m).distance, s, ["ann smith"] * len(s), strict=False)),
            SAMPLED,
        )
    yield Job("square matrix", lambda s: distance_matrix(s, s), SQUARE, "matrix -o m.npy")
    for kind in ("csv", "parquet"):
        yield Job(
            f"matrix as {kind}",
            lambda s, to=kind: written(distance_matrix(s, s), to),
            Scale(2000, 1000, 2),
            f"matrix -o m.{kind}",
        )
    yield Job("k nearest neighbours", partial(neighbours, k=3), SQUARE)
    yield Job("embed and place", lambda s: embed(s).place(s), EMBEDDED)
    yield Job(
        "threshold with a radius",
        partial(partition, method="threshold", radius=0.2),
        SQUARE,
        "cluster --method threshold --radius 0.2",
    )
    for method in PARTITIONS:
        command = f"cluster --method {method}"
        for points in (False, True):
            yield Job(method, partial(partition, method=method), CHOSEN, command, points)
            if method in ("kmeans", "kmedoids", "mixture"):
                yield Job(
                    f"{method} with k, and assign",
                    lambda s, m=method: partition(s, m, 20).assign(s),
                    SQUARE if method == "kmedoids" else EMBEDDED,
                    f"{command} -k 20",
                    points,
                )
    for method in (*HIERARCHIES, (0.625, 0.625, -0.25, 0)):
        command = f"cluster --method {method} -k 20" if isinstance(method, str) else ""
        yield Job(f"{method} tree", lambda s, m=method: hierarchy(s, m).cut(20), SQUARE, command)
    yield Job("tree and its own cut", lambda s: hierarchy(s).cut(), SQUARE, "cluster")
    yield Job("tree and its own cut", lambda s: hierarchy(s).cut(), SQUARE, "cluster", True)
    yield Job(
        "tags",
        lambda s: [relation(tags, tags) for tags in hierarchy(s).tags],
        SQUARE,
        "cluster --height 0.2 --tags",
    )
    yield Job("tags_at", lambda s: hierarchy(s).tags_at([0.1, 0.3]), SQUARE)
    yield Job(
        "relation_matrix", lambda s: hierarchy(s).relation_matrix(), SQUARE, "cluster -k 20 --relation r.npy"
    )
    yield Job("cophenetic_correlation", lambda s: hierarchy(s).cophenetic_correlation, SQUARE)
    yield Job("text", lambda s: hierarchy(s).text(), SQUARE, "cluster -k 20 --dendrogram tree.txt")
    yield Job("plot", lambda s: hierarchy(s).plot("tree.svg"), DRAWN, "cluster -k 20 --dendrogram tree.svg")
    for points in (False, True):
        for name in (*WITHIN_CLUSTERS, "inter", "connectivity", "silhouette"):
            measure, scale = (
                getattr(evaluation, name),
                SAMPLED if name in WITHIN_CLUSTERS else SQUARE,
            )
            yield Job(name, lambda s, m=measure: m(s, np.arange(len(s)) // 4), scale, "", points)


def written(matrix: np.ndarray, kind: str) -> None:
    getattr(pl.DataFrame(matrix.round(6)), f"write_{kind}")(f"m.{kind}")


@cache
def names(seed: int) -> list[str]:
    return [fold(name) or "ann" for name in column("name", LINEAR.large, seed)]


def usual(job: Job, size: int, seed: int, width: int = 8) -> Any:
    return make_blobs(size, width, centers=20, random_state=seed)[0] if job.points else names(seed)[:size]


def lopsided(job: Job, seed: int) -> dict[str, Any]:
    data = usual(job, job.scale.usual, seed)
    if job.points:
        return {
            "one point on a third": np.where(np.arange(len(data))[:, None] % 3, data, data[0]),
            "near-copies of one point": data[0] + data * 1e-6,
            "200 columns": usual(job, len(data), seed, 200),
        }
    same = [name if row % 3 else "ann smith" for row, name in enumerate(data)]
    return {"one name on a third": same, **skewed(data, seed)}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < STEADY:
        with limited_to(1):
            times.append(timeit(partial(work, *arguments), timer=time.process_time, number=1))
    return min(times)


def size_of(data: Any) -> int:
    return data.nbytes if isinstance(data, np.ndarray) else len("".join(data).encode())


def command_for(job: Job, data: Any) -> list[str]:
    """Save the data, and return the arguments that run the job on it."""
    table = pl.DataFrame(data if job.points else {"name": data})
    table.write_csv("in.csv")
    name, *options = job.command.split()
    columns = [] if name == "evaluate" else [f"--column={name}" for name in table.columns]
    output = ["-o", "out.csv"] if name in ("cluster", "phonetic") else []
    return [name, "in.csv", *options, *columns, *output, "--quiet", "--jobs", "1"]


def run_command(arguments: list[str]) -> None:
    with redirect_stdout(StringIO()):
        cli(arguments, standalone_mode=False)


def costs(job: Job, seed: int) -> Iterator[tuple[str, str, float, float]]:
    """Yield the kind of a comparison, its case, and the seconds of the case and of what it is set against."""
    large, middle, power = job.scale
    small, data, long = (usual(job, size, seed) for size in (large // 10, middle, large))
    job.work(small[:100])
    quick, slow = seconds(job.work, small), seconds(job.work, long)
    plain = quick if middle == len(small) else seconds(job.work, data)
    yield "growth", "", slow / 10**power, quick
    for case, other in lopsided(job, seed).items():
        # More columns are more bytes to each pair, but no more pairs.
        share = (size_of(data) / size_of(other)) ** (1 if job.points else power)
        # With as many pairs to an item, cells that are n times as long hold n times the work in a byte.
        kind = "long cells" if case == "paragraphs" and job.name in WITHIN_CLUSTERS else "skew"
        yield kind, case, seconds(job.work, other) * share, plain
    strings = {"NumPy": np.array, "pandas": pd.Series, "polars": pl.Series}
    points = {"lists": np.ndarray.tolist, "pandas": pd.DataFrame, "polars": pl.DataFrame}
    for case, convert in (points if job.points else strings).items():
        yield "interface", case, seconds(job.work, convert(small)), quick
    if job.command:
        yield "command", "", seconds(run_command, command_for(job, long)), slow


def calls(seed: int) -> Iterator[Row]:
    found: dict[str, list[tuple[str, float, float]]] = {kind: [] for kind in ROWS}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for job in jobs():
            for kind, case, *times in costs(job, seed):
                name = ", ".join(filter(None, (job.name, "points" * job.points, case)))
                ours, theirs = (max(spent, INSTANT.get(kind, 0)) for spent in times)
                found[kind].append((name, ours, theirs))
                if os.environ.get("VERBOSE"):
                    print(f"{ours / theirs:5.2f} {ours:7.3f} s  {kind}: {name}", file=sys.stderr)
    for kind, (work, peer) in ROWS.items():
        name, ours, theirs = max(found[kind], key=lambda case: case[1] / case[2])
        yield Row(f"{work}, the worst of {len(found[kind])}", peer, ours, theirs, 3, at_most=True, note=name)


def near_copies(seed: int) -> Iterator[Row]:
    job = Job("", partial(partition, method="density", radius=0.2), Scale(0, 50_000, 1))
    data, copies = usual(job, 50_000, seed), lopsided(job, seed)["near-copies of one name"]
    job.work(data)
    ours = seconds(job.work, copies) * size_of(data) / size_of(copies)
    work = "`density` of 50,000 near-copies, radius=0.2, scaled to the same bytes"
    yield Row(work, "50,000 usual names", ours, seconds(job.work, data), 3, at_most=True)


def small_commands(seed: int) -> Iterator[Row]:
    """Whole processes, which show what is imported or compiled in vain."""
    chosen = "phonix", "evaluate", "matrix as csv", "tree and its own cut", "plot", *PARTITIONS
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        times = {"compare": run_process(strclust_command("compare", "ann lee", "anne lee"), 2).seconds}
        for job in (job for job in jobs() if job.name in chosen and not job.points):
            command = strclust_command(*command_for(job, usual(job, 100, seed)))
            times[job.command] = run_process(command, 2).seconds
    worst = max(times, key=times.__getitem__)
    theirs = run_process([sys.executable, "-c", "import numpy"], 3).seconds
    work = f"Commands on 100 rows, whole process, the worst of {len(times)}"
    yield Row(work, "`import numpy`", times[worst], theirs, 15, at_most=True, note=f"`{worst}`")


PARTS = {"calls": calls, "copies": near_copies, "small": small_commands}


def rows(seed: int) -> Iterator[Row]:
    for part in PARTS.values():
        yield from part(seed)
