"""How `dedupe` grows from one million people to ten. Generating the list takes several minutes."""

from collections.abc import Iterator

from benchmarks.speed.dedupe import MILLION, ours
from benchmarks.speed.harness import Row, people


def rows(seed: int) -> Iterator[Row]:
    small, _ = ours(people(MILLION, seed))
    large, f1 = ours(people(10 * MILLION, seed))
    work, peer = "`dedupe`, 10M people", "our own 1M"
    yield Row(work, peer, large.seconds, small.seconds, 12, at_most=True, note=f"F1 {f1:.3f}")
    yield Row(f"{work}, memory", peer, large.peak_bytes, small.peak_bytes, 10, at_most=True, unit="bytes")
