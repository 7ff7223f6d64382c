"""Read the word lists in `data/`."""

from functools import cache
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"


@cache
def word_lists(name: str, folder: Path = DATA) -> dict[str, list[list[str]]]:
    """Map each section of a file to its entries: a word, then its other spellings.

    >>> ["mount", "mt"] in word_lists("address")["word"]
    True
    """
    sections: dict[str, list[list[str]]] = {}
    for line in (folder / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            entries = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            entries += [entry.split("=") for entry in line.split()]
    return sections


@cache
def words_of(name: str, *sections: str) -> frozenset[str]:
    """Return every spelling in these sections of a file."""
    return frozenset(word for section in sections for entry in word_lists(name)[section] for word in entry)
