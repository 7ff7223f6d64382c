"""How `dedupe --spark` grows: `python -m benchmarks.spark [LIST...] [--master M]`.

A list is a number of people to generate, or a folder with records.csv. The figures come from Spark's event
log, and the driver may receive no more than 32 MB from any job.
"""

import argparse
import json
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import polars as pl
import psutil

import strclust
from benchmarks.harness import people, strclust_command

HEADER = (
    "| Rows | Time | CPU | Shuffled | Largest task: input | time | Python memory | Largest result "
    "| F1 against one machine |\n|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
)


def run_watched(command: list[object], log: Path) -> tuple[float, float, int]:
    """Return a command's seconds, those that its processes computed, and a Python worker's most memory."""
    options = {
        "eventLog.enabled": "true",
        "eventLog.dir": log,
        "eventLog.compress": "false",
        "eventLog.rolling.enabled": "false",
        "driver.maxResultSize": "32m",
    }
    arguments = " ".join(f"--conf spark.{name}={value}" for name, value in options.items())
    environment = os.environ | {"PYSPARK_SUBMIT_ARGS": f"{arguments} pyspark-shell"}
    start, peak, computed = time.perf_counter(), 0, {}
    process = psutil.Popen(list(map(str, command)), env=environment)
    while process.poll() is None:
        with suppress(psutil.Error):
            for child in [process, *process.children(recursive=True)]:
                computed[child.pid] = sum(child.cpu_times()[:2])
                peak = max(peak, child.memory_info().rss * ("python" in child.name()))
        time.sleep(0.5)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return time.perf_counter() - start, sum(computed.values()), peak


def tasks_in(log: Path) -> pl.DataFrame:
    lines = (line for file in log.glob("[!.]*") for line in file.read_text("utf-8").splitlines())
    metrics = [json.loads(line)["Task Metrics"] for line in lines if '"SparkListenerTaskEnd"' in line]
    return pl.DataFrame(
        {
            "seconds": task["Executor Run Time"] / 1000,
            "written": task["Shuffle Write Metrics"]["Shuffle Bytes Written"],
            "read": task["Input Metrics"]["Bytes Read"]
            + sum(task["Shuffle Read Metrics"][f"{place} Bytes Read"] for place in ("Local", "Remote")),
            "result": task["Result Size"],
        }
        for task in metrics
    )


def measure(records: Path, master: str) -> str:
    alone = strclust.dedupe(records).labels
    with tempfile.TemporaryDirectory() as scratch:
        (log := Path(scratch, "log")).mkdir()
        out = Path(scratch, "out.csv")
        seconds, cpu, memory = run_watched(
            strclust_command("dedupe", records, "-o", out, "-q", "--spark", master), log
        )
        tasks, labels = tasks_in(log), pl.read_csv(out, columns=["cluster_id"])["cluster_id"]
    total, most = tasks.sum().row(0, named=True), tasks.max().row(0, named=True)
    return (
        f"| {len(labels):,} | {seconds:.0f} s | {cpu:.0f} s | {total['written'] / 1e6:,.0f} MB "
        f"| {most['read'] / 1e6:.0f} MB | {most['seconds']:.1f} s | {memory / 1e6:,.0f} MB "
        f"| {most['result'] / 1e6:.1f} MB | {strclust.evaluate(labels, alone).f1:.5f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="*", default=["500000", "1000000", "5000000"])
    parser.add_argument("--master", default="local[2]")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(HEADER)
    for name in arguments.lists:
        folder = people(int(name), arguments.seed) if name.isdecimal() else Path(name)
        print(measure(folder / "records.csv", arguments.master), flush=True)


if __name__ == "__main__":
    main()
