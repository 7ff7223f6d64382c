"""A million phonetic codes on one core, in CPU time."""

from collections.abc import Iterator

import jellyfish

from benchmarks.speed import Row
from benchmarks.speed.strings import ask_peer, column, cpu_time
from strclust.phonetic import phonix, signatures, soundex

ABYDOS_NAMES = 5000


def rows(seed: int) -> Iterator[Row]:
    names = column("last_name", 50_000, seed, "full") * 20  # Nothing here gains from repeats.
    theirs = ask_peer("alignment.py", "phonix", strings=names[:ABYDOS_NAMES]) * len(names)
    peer = f"abydos, scaled up from {ABYDOS_NAMES:,} names"
    yield Row("Phonix, a million names in one call", peer, cpu_time(lambda: signatures(names), 2), theirs, 50)
    seconds = cpu_time(lambda: list(map(phonix, names)), 2)
    yield Row("Phonix, a million names one by one", peer, seconds, theirs, 50)
    times = (cpu_time(lambda code=code: list(map(code, names)), 2) for code in (soundex, jellyfish.soundex))
    yield Row("Soundex, a million names one by one", "jellyfish", *times, 3, at_most=True)
