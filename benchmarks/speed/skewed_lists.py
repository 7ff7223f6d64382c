"""`dedupe` on the lopsided lists that real users have, beside the usual list, in time a byte.

Every list is cut to about the usual one's bytes, so that starting up weighs the same in each.
"""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase

import polars as pl

from benchmarks.speed.dedupe import ours
from benchmarks.speed.harness import Row, kept, people
from benchmarks.speed.skewed_strings import CYRILLIC

ROWS = 200_000
NEAR_COPIES = 50_000
COLUMNS = 200
PARAGRAPH_WORDS = 100
WORDED = ["first_name", "last_name", "street_address", "city"]

# Takes the usual list, with each row's true `entity` in a last column, and returns the like.
Skew = Callable[[pl.DataFrame, random.Random], pl.DataFrame]


def _on_a_third(table: pl.DataFrame, _: random.Random, **cells: str) -> pl.DataFrame:
    chosen = pl.when(pl.col("entity") % 3 == 0)
    return table.with_columns(
        chosen.then(pl.lit(cell)).otherwise(name).alias(name) for name, cell in cells.items()
    )


def _near_copies(table: pl.DataFrame, rng: random.Random) -> pl.DataFrame:
    original = table.drop_nulls().row(0, named=True)

    def copy() -> dict[str, object]:
        row = dict(original)
        for name in rng.sample([*WORDED, "email"], 2):
            at = rng.randrange(len(row[name]))
            row[name] = row[name][:at] + rng.choice(ascii_lowercase) + row[name][at + 1 :]
        return row

    copies = pl.DataFrame([copy() for _ in range(NEAR_COPIES)], schema=table.schema)
    return pl.concat([table[NEAR_COPIES:], copies])


def _many_columns(table: pl.DataFrame, rng: random.Random) -> pl.DataFrame:
    """Add flags, amounts, dates and words that say nothing of who a row is."""
    table, towns = table.sort("entity")[: len(table) // 12], table["city"].unique().sort().to_list()
    makers = (
        lambda: rng.choice(["yes", "no", ""]),
        lambda: f"{rng.lognormvariate(4, 1):.2f}",
        lambda: f"{rng.randint(2015, 2025)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
        lambda: rng.choice(towns),
    )
    extra = range(table.width, COLUMNS + 1)
    return table.with_columns(
        pl.Series(f"field_{n}", [makers[n % len(makers)]() for _ in range(len(table))]) for n in extra
    )


def _paragraphs(table: pl.DataFrame, rng: random.Random) -> pl.DataFrame:
    """Add notes whose words follow Zipf's law, as those of prose do."""
    words = table["last_name"].str.to_lowercase().unique(maintain_order=True).to_list()
    totals = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    table = table.sort("entity")[: len(table) // 8]
    notes = [" ".join(rng.choices(words, cum_weights=totals, k=PARAGRAPH_WORDS)) for _ in range(len(table))]
    return table.with_columns(notes=pl.Series(notes))


def _prose(table: pl.DataFrame, rng: random.Random) -> pl.DataFrame:
    """Keep only notes. Those of one entity are the same, but for a letter."""
    table = _paragraphs(table, rng).select(pl.col("notes").first().over("entity"), "entity")
    places = [rng.randrange(200) for _ in range(len(table))]
    return table.with_columns(
        notes=pl.Series([note[:at] + note[at + 1 :] for note, at in zip(table["notes"], places, strict=True)])
    )


def _respelt(table: pl.DataFrame, spell: Callable[[str], str]) -> pl.DataFrame:
    return table.with_columns(
        pl.Series(name, [cell and spell(cell.lower()) for cell in table[name]]) for name in WORDED
    )


def _cyrillic(table: pl.DataFrame, _: random.Random) -> pl.DataFrame:
    shorter = table.sort("entity")[: len(table) * 3 // 4]
    return _respelt(shorter, lambda cell: cell.translate(CYRILLIC).title())


def _chinese(table: pl.DataFrame, rng: random.Random) -> pl.DataFrame:
    """Write one of 3,000 characters for every three letters, and no spaces."""
    characters: dict[str, str] = {}

    def spell(word: str) -> str:
        if not word.isalpha():
            return word
        syllables = (word[at : at + 3] for at in range(0, len(word), 3))
        return "".join(characters.setdefault(each, chr(0x4E00 + rng.randrange(3000))) for each in syllables)

    return _respelt(table, lambda cell: "".join(map(spell, cell.split())))


SKEWS: dict[str, tuple[str, Skew]] = {
    "surname": ("one surname on a third of the rows", partial(_on_a_third, last_name="Nguyen")),
    "office": (
        "one office on a third of the rows",
        partial(
            _on_a_third, street_address="1 Market Plaza", city="Albany", postcode="12207", phone="5185550134"
        ),
    ),
    "copies": (f"one person in {NEAR_COPIES:,} near-copies", _near_copies),
    "columns": (f"{COLUMNS} columns", _many_columns),
    "paragraphs": (f"cells of {PARAGRAPH_WORDS} words", _paragraphs),
    "prose": (f"one column, of {PARAGRAPH_WORDS} words a cell", _prose),
    "cyrillic": ("Cyrillic", _cyrillic),
    "chinese": ("Chinese", _chinese),
}


def skewed(name: str, seed: int) -> Path:
    """Return a folder with records.csv and truth.csv of the usual list, skewed in this way."""

    def make(folder: Path) -> None:
        usual = people(ROWS, seed)
        table = pl.read_csv(usual / "records.csv", infer_schema=False)
        table = table.with_columns(pl.read_csv(usual / "truth.csv")["entity"])
        table = SKEWS[name][1](table, random.Random(seed)).sample(fraction=1, shuffle=True, seed=seed)
        table.drop("entity").write_csv(folder / "records.csv")
        table.select("entity").write_csv(folder / "truth.csv")

    return kept(f"{name}_{ROWS}", seed, make)


def _row(name: str, seed: int) -> Iterator[Row]:
    folders = skewed(name, seed), people(ROWS, seed)
    (run, f1), (usual, _) = map(ours, folders)
    size, usual_size = ((folder / "records.csv").stat().st_size for folder in folders)
    work, peer = f"`dedupe`, {SKEWS[name][0]}, scaled to the same bytes", f"{ROWS:,} usual people"
    yield Row(work, peer, run.seconds * usual_size / size, usual.seconds, 3, True, note=f"F1 {f1:.3f}")


PARTS = {name: partial(_row, name) for name in SKEWS}


def rows(seed: int) -> Iterator[Row]:
    for part in PARTS.values():
        yield from part(seed)
