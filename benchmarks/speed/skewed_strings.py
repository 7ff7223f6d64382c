"""Signatures, matrices and neighbours on skewed and on longer lists, beside the usual list, in CPU time."""

import random
from collections.abc import Callable, Iterator
from string import ascii_lowercase

from benchmarks.speed import Row
from benchmarks.speed.strings import column, cpu_time
from strclust import distance_matrix, neighbours
from strclust.matrix import embed
from strclust.phonetic import signatures

CYRILLIC = str.maketrans(ascii_lowercase, "абцдефгхийклмнопярстувшжыз")
SHORT, LONG = 2000, 40_000
# Each piece of work, its usual count of strings, and the power of their bytes that it has to take.
WORK: dict[str, tuple[Callable[[list[str]], object], int, int]] = {
    "Phonix": (signatures, LONG, 1),
    "Soundex": (lambda strings: signatures(strings, "soundex"), LONG, 1),
    "Monge-Elkan matrix": (lambda strings: distance_matrix(strings, jobs=1), SHORT, 2),
    "Gotoh matrix": (lambda strings: distance_matrix(strings, metric="gotoh", jobs=1), SHORT, 2),
    "Levenshtein matrix": (lambda strings: distance_matrix(strings, metric="levenshtein", jobs=1), SHORT, 2),
    "`neighbours`, k=3": (lambda strings: neighbours(strings, k=3, jobs=1), SHORT, 2),
    "`embed`": (embed, SHORT, 1),
}


def skewed(names: list[str], seed: int) -> dict[str, list[str]]:
    rng = random.Random(seed)

    def slip(text: str) -> str:
        at = rng.randrange(len(text))
        return text[:at] + rng.choice(ascii_lowercase) + text[at + 1 :]

    def chinese(name: str) -> str:
        return "".join(chr(0x4E00 + rng.randrange(3000)) for _ in range(len(name) // 4))

    return {
        "one surname on a third": [
            name if row % 3 else f"{name.split()[0]} smith" for row, name in enumerate(names)
        ],
        "near-copies of one name": [slip(slip("margaret thompson")) for _ in names],
        "Cyrillic": [name.translate(CYRILLIC) for name in names],
        "Chinese": list(map(chinese, names)),
        "paragraphs": [" ".join(names[start : start + 40]) for start in range(0, len(names), 40)],
        "one very long cell": [" ".join(names[:700]), *names[700:]],
    }


def cost(name: str, strings: list[str], repeats: int = 2) -> float:
    """Return the seconds for a byte, or for a pair of bytes where every pair is scored."""
    work, _, power = WORK[name]
    return cpu_time(lambda: work(strings), repeats) / len("".join(strings).encode()) ** power


def rows(seed: int) -> Iterator[Row]:
    names = [name for name in column("name", LONG, seed) if name.strip()]
    for name, (_, count, _) in WORK.items():
        usual, size = cost(name, names[:count]), len("".join(names[:count])) ** WORK[name][2]
        costs = {kind: cost(name, strings) for kind, strings in skewed(names[:count], seed).items()}
        costs["ten times the work"] = cost(name, (names * 10)[: round(count * 10 ** (1 / WORK[name][2]))], 1)
        worst = max(costs, key=costs.__getitem__)
        work = f"{name}, the worst of {len(costs)} other lists, scaled to the same bytes"
        yield Row(
            work, f"{count:,} usual names", costs[worst] * size, usual * size, 3, at_most=True, note=worst
        )
