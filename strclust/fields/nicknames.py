"""Which given names stand for which."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl

from strclust.fields.splitting import Bytes
from strclust.fields.wordlists import word_lists, words_of

UNRELATED, KINDRED, NICKNAME = range(3)  # Bill and Will are kindred: both are nicknames of William


@cache
def _nicknames() -> pl.DataFrame:
    # The package's own reader takes longer than a small job.
    package = find_spec("nicknames")
    assert package
    assert package.origin
    english = pl.read_csv(Path(package.origin).with_name("names.csv"))
    others = [(name, short) for name, *shorts in word_lists("nicknames")["nickname"] for short in shorts]
    return pl.concat(
        [english.select(name="name1", short="name2"), pl.DataFrame(others, ["name", "short"], orient="row")]
    ).filter(pl.all_horizontal(pl.all().str.contains("^[a-z]{2,}$")))


@cache
def given_names() -> tuple[str, ...]:
    """Return the given names that are known, familiar forms included."""
    return tuple(sorted({*_nicknames()["name"], *_nicknames()["short"], *words_of("known", "given")}))


@cache
def kinship(spellings: tuple[str, ...]) -> Bytes:
    """Return how each two of these words are related; the first word has the index 1."""
    ids = _nicknames().select(pl.all().cast(pl.Enum(spellings)).to_physical().cast(pl.Int64) + 1)
    kindred = ids.join(ids, on="name")
    table = np.zeros((len(spellings) + 1,) * 2, np.uint8)
    table[kindred["short"].to_numpy(), kindred["short_right"].to_numpy()] = KINDRED
    names, shorts = ids["name"].to_numpy(), ids["short"].to_numpy()
    table[names, shorts] = table[shorts, names] = NICKNAME
    return table
