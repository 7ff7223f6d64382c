"""A million people on Spark, beside Splink's Spark back end. It takes several minutes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import strclust
from benchmarks.speed.harness import Row, people, run_process, script, strclust_command

ROWS = 1_000_000
PATIENCE = 3  # the peer is stopped after this many times our time


def rows(seed: int) -> Iterator[Row]:
    yield beside_splink(people(ROWS, seed))


def beside_splink(folder: Path) -> Row:
    records, truth = folder / "records.csv", pl.read_csv(folder / "truth.csv")["entity"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        ours, theirs = Path(scratch, "ours.csv"), Path(scratch, "theirs")
        run_process(strclust_command("dedupe", records, "-o", ours))  # compiles
        own = run_process(strclust_command("dedupe", records, "-o", ours, "--spark", "local[2]"))
        peer = run_process(script("peers/splink_on_spark.py", records, theirs), limit=PATIENCE * own.seconds)
        note = (
            f"F1 {strclust.evaluate(pl.read_csv(ours, columns=['cluster_id'])['cluster_id'], truth).f1:.3f}"
        )
        if peer.finished:
            parts = pl.read_csv(theirs / "*.csv", columns=["unique_id", "cluster_id"]).sort("unique_id")
            note += f" against {strclust.evaluate(parts['cluster_id'], truth).f1:.3f}"
    work = "`dedupe --spark local[2]`, 1M people"
    return Row(work, "Splink on Spark", own.seconds, peer.seconds, 2, note=note, stopped=not peer.finished)
