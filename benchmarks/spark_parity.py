"""Spark beside one machine: `python -m benchmarks.spark_parity FOLDER... [--shards N]`.

A folder holds records.csv, or left.csv and right.csv. `--largest-piece` forces components to be cut.
"""

import argparse
from pathlib import Path

import strclust
from strclust.spark import components, shards
from strclust.spark.session import own_session


def agreement(folder: Path, session: object, count: int) -> str:
    if (records := folder / "records.csv").exists():
        alone = strclust.dedupe(records)
        shards.SHARD_ROWS = -(-len(alone.labels) // count)
        f1 = strclust.evaluate(strclust.dedupe(records, spark=session).labels, alone.labels).f1
        return f"{f1:.5f} (largest cluster {alone.sizes.max():,})"
    files = folder / "left.csv", folder / "right.csv"
    links = strclust.link(*files)
    rows = 2 * len(links.pairs) + len(links.unmatched_left) + len(links.unmatched_right)
    shards.SHARD_ROWS = -(-rows // count)
    a, b = (set(map(tuple, found.pairs.tolist())) for found in (links, strclust.link(*files, spark=session)))
    return f"{2 * len(a & b) / (len(a) + len(b)):.5f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--shards", type=int, default=3)
    parser.add_argument("--largest-piece", type=int, default=components.LARGEST_PIECE)
    arguments = parser.parse_args()
    components.LARGEST_PIECE = arguments.largest_piece
    with own_session("local[2]") as session:
        for folder in arguments.folders:
            print(f"{folder.name}: F1 {agreement(folder, session, arguments.shards)}", flush=True)


if __name__ == "__main__":
    main()
