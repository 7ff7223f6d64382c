"""`neighbours` on a long list, with its recall on rows that the search did not sample for itself.

For other sizes: `python -m benchmarks.speed.neighbours ROWS [SEED]`.
"""

import random
import sys
import time
from collections.abc import Iterator

from benchmarks.speed import Row
from benchmarks.speed.strings import column
from strclust import neighbours
from strclust.metrics.base import ROUNDING

CHECKED_ROWS = 1000
CASES = [
    ("name", "levenshtein", {"max_distance": 0.2}),
    ("name", "monge-elkan", {"max_distance": 0.2}),
    ("name", "monge-elkan", {"k": 5}),
    ("address", "levenshtein", {"max_distance": 0.1}),
]


def measure(strings: list[str], field: str, metric: str, wanted: dict[str, float], seed: int) -> Row:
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


def rows(seed: int, count: int = 100_000) -> Iterator[Row]:
    for field, metric, wanted in CASES:
        yield measure(column(field, count, seed), field, metric, wanted, seed)


if __name__ == "__main__":
    from benchmarks.speed.__main__ import HEADER, line

    print(HEADER)
    for row in rows(int(sys.argv[2]) if len(sys.argv) > 2 else random.randrange(10**6), int(sys.argv[1])):
        print(line(row), flush=True)
