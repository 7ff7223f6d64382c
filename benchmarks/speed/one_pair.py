"""One call from Python, in CPU time."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import jellyfish
from rapidfuzz.distance import JaroWinkler, Levenshtein

from benchmarks.speed import Row
from benchmarks.speed.strings import ask_peer, cpu_time, names_and_addresses
from strclust.metrics import Gotoh, as_metric

WRAPPED = {
    "levenshtein": ("RapidFuzz", Levenshtein.normalized_similarity),
    "jaro-winkler": ("RapidFuzz", JaroWinkler.similarity),
    "soundex": ("jellyfish", lambda left, right: jellyfish.soundex(left) == jellyfish.soundex(right)),
}


def one_call(function: Callable[[str, str], object], strings: list[str]) -> float:
    pairs = list(pairwise(strings))
    return cpu_time(lambda: [function(left, right) for left, right in pairs], 20) / len(pairs)


def rows(seed: int) -> Iterator[Row]:
    lists = names_and_addresses(seed)
    names = lists["names"]
    for metric, (peer, theirs) in WRAPPED.items():
        times = one_call(as_metric(metric).similarity, names), one_call(theirs, names)
        yield Row(f"One pair of names, {metric}", peer, *times, 3, at_most=True)
    for kind, strings in lists.items():
        peer, seconds = min(
            ask_peer("alignment.py", "pair", strings=strings).items(), key=lambda item: item[1]
        )
        yield Row(f"One pair of {kind}, gotoh", peer, one_call(Gotoh().score, strings), seconds, 1)
    for metric, seconds in ask_peer("token_metrics.py", strings=names).items():
        peer = "py_stringmatching" + " over RapidFuzz" * metric.endswith("levenshtein")
        yield Row(
            f"One pair of names, {metric}", peer, one_call(as_metric(metric).similarity, names), seconds, 1
        )
    seconds = 2 * ask_peer("alignment.py", "phonix", strings=names)
    yield Row(
        "One pair of names, phonix", "abydos", one_call(as_metric("phonix").similarity, names), seconds, 1
    )
