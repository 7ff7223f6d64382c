"""Distance matrices on one core, in CPU time."""

import random
from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from benchmarks.speed import Row
from benchmarks.speed.strings import ask_peer, cpu_time, names_and_addresses
from strclust import distance_matrix
from strclust.metrics import Gotoh, MetricLike


def ours(strings: list[str], metric: MetricLike) -> float:
    return cpu_time(lambda: distance_matrix(strings, metric=metric, jobs=1))


def levenshtein(what: str, strings: list[str], target: float) -> Row:
    # Taking turns keeps a drifting machine from deciding so close a race.
    turns = [
        (
            ours(strings, "levenshtein"),
            cpu_time(lambda: cdist(strings, strings, scorer=Levenshtein.normalized_distance)),
        )
        for _ in range(3)
    ]
    return Row(
        f"Levenshtein matrix, {what}", "RapidFuzz `cdist`", *map(min, zip(*turns, strict=True)), target
    )


def rows(seed: int) -> Iterator[Row]:
    for kind, strings in names_and_addresses(seed).items():
        what, pairs = f"{len(strings):,} {kind}", len(strings) * (len(strings) - 1) // 2
        zilla = ask_peer("alignment.py", "matrix", strings=strings)
        for mode, theirs in zilla.items():
            seconds = ours(strings, Gotoh(local=mode == "local"))
            yield Row(f"Gotoh matrix, {mode}, {what}", "StringZilla", seconds, theirs, 2)
        work, seconds = f"Monge-Elkan matrix, {what}", ours(strings, "monge-elkan")
        yield Row(work, "StringZilla's plain Gotoh", seconds, zilla["global"], 2)
        theirs = ask_peer("token_metrics.py", strings=strings[:300])["monge-elkan"] * pairs
        yield Row(work, "py_stringmatching, scaled up from 299 pairs", seconds, theirs, 200)
        yield levenshtein(what, strings, 0.9)
        repeated = random.Random(seed).choices(strings[: len(strings) // 4], k=len(strings))
        yield levenshtein(f"{what}, four copies of each on average", repeated, 1)
