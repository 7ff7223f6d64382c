"""Lopsided lists, made from a usual list of names."""

import random
from string import ascii_lowercase

CYRILLIC = str.maketrans(ascii_lowercase, "абцдефгхийклмнопярстувшжыз")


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
        "one very long cell": [" ".join(names[: len(names) // 3]), *names[len(names) // 3 :]],
    }
