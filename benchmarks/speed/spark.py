"""A million people on Spark, beside Splink's Spark back end. It takes several minutes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import strclust
from benchmarks.speed.harness import Row, people, run_process, script, strclust_command

ROWS = 1_000_000


def rows(seed: int) -> Iterator[Row]:
    yield beside_splink(people(ROWS, seed))


def beside_splink(folder: Path) -> Row:
    records, truth = folder / "records.csv", pl.read_csv(folder / "truth.csv")["entity"]
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours.csv"), Path(scratch, "theirs")
        run_process(strclust_command("dedupe", records, "-o", ours))  # compiles
        own = run_process(strclust_command("dedupe", records, "-o", ours, "--spark", "local[2]"))
        peer = run_process(script("peers/splink_on_spark.py", records, theirs))
        parts = pl.read_csv(theirs / "*.csv", infer_schema=False).sort(pl.col("unique_id").cast(pl.Int64))
        found = pl.read_csv(ours, infer_schema=False), parts
    f1, peer_f1 = (strclust.evaluate(table["cluster_id"], truth).f1 for table in found)
    work, note = "`dedupe --spark local[2]`, 1M people", f"F1 {f1:.3f} against {peer_f1:.3f}"
    return Row(work, "Splink on Spark", own.seconds, peer.seconds, 2, note=note, holds=f1 >= peer_f1)
