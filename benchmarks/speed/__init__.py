"""Speed beside the fastest peers: `python -m benchmarks.speed [TOPIC[:PART,PART]...] [--seed N]`.

A topic is a module of this package with `rows(seed) -> Iterator[Row]`. A long one also has
`PARTS`, a dictionary of such functions, which can be run alone.
"""

from benchmarks.speed.harness import Row, Run, best_time, people, run_process, script, strclust_command

__all__ = ["Row", "Run", "best_time", "people", "run_process", "script", "strclust_command"]
