"""Speed beside the fastest peers: `python -m benchmarks.speed [TOPIC...] [--seed N]`.

A topic is a module of this package with `rows(seed) -> Iterator[Row]`.
"""

from benchmarks.speed.harness import Row, Run, best_time, people, run_process, script, strclust_command

__all__ = ["Row", "Run", "best_time", "people", "run_process", "script", "strclust_command"]
