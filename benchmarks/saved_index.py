"""The saved index on generated people: how well it matches, how fast, and how large its file is."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import strclust
from benchmarks.harness import (
    Row,
    best_time,
    main,
    people,
    run_in_turn,
    run_process,
    script,
    strclust_command,
)

MILLION, BATCH, SEARCHES = 1_000_000, 10_000, 200


def quality(seed: int) -> Iterator[Row]:
    """Hold 5% of 100,000 rows back. A match is right if its cluster holds a row of the same person."""
    folder, cut = people(100_000, seed), 95_000
    rows = pl.read_csv(folder / "records.csv", infer_schema=False)
    entities = pl.read_csv(folder / "truth.csv")["entity"].to_numpy()
    index = strclust.dedupe(rows[:cut]).index
    held = set(zip(index.table["cluster_id"], entities[:cut], strict=True))
    labels = index.match(rows[cut:]).labels
    right = sum(pair in held for pair in zip(labels, entities[cut:], strict=True))
    f1 = 2 * right / (np.count_nonzero(labels) + np.isin(entities[cut:], entities[:cut]).sum())
    yield Row("match: 1 - F1", "the target", 1 - f1, 0.015, 1, at_most=True, unit="")
    index.add(rows[cut:])
    added, full = (
        strclust.evaluate(ids, entities).f1
        for ids in (index.table["cluster_id"].to_numpy(), strclust.dedupe(rows).labels)
    )
    yield Row(
        "After add: 1 - F1",
        "a full run",
        1 - added,
        1 - full,
        at_most=True,
        unit="",
        holds=added >= full - 0.005,
    )


def speed(seed: int) -> Iterator[Row]:
    folder = people(MILLION, seed)
    rows = pl.read_csv(folder / "records.csv", infer_schema=False)
    with tempfile.TemporaryDirectory() as scratch:
        saved, new, file, out = (Path(scratch, name) for name in ("saved.csv", "new.csv", "index", "out.csv"))
        rows[:-BATCH].write_csv(saved)
        rows[-BATCH:].write_csv(new)
        run_process(strclust_command("dedupe", saved, "-o", out, "--save", file))
        full, batch = run_in_turn(
            [strclust_command("dedupe", saved, "-o", out), strclust_command("match", file, new, "-o", out)], 2
        )
        yield Row(
            "The file", "the CSV", file.stat().st_size, saved.stat().st_size, 2, at_most=True, unit="bytes"
        )
        yield Row(
            "Loading",
            "a full run",
            best_time(lambda: strclust.load(file), 2),
            full.seconds,
            0.25,
            at_most=True,
        )
        yield Row("10,000 rows, whole process", "a full run", batch.seconds, full.seconds, 0.5, at_most=True)

        index, times = strclust.load(file), []
        for record in rows[-SEARCHES:].to_dicts():
            start = time.perf_counter()
            index.match(record).labels.item()
            times.append(time.perf_counter() - start)
        theirs = run_process(script("run_peer.py", "splink", folder, out, "--searches", 7)).stdout
        yield Row("One record, median", "the target", statistics.median(times), 0.005, 1, at_most=True)
        yield Row(
            "One record, median", "Splink's predict_between", statistics.median(times), float(theirs), 10
        )


if __name__ == "__main__":
    sys.exit(main(__doc__, {"quality": quality, "speed": speed}))
