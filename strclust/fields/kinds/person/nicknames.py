"""Which given names stand for which."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl

from strclust.arrays.hashing import Ids
from strclust.fields.tokens.wordlists import word_lists, words_of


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


def other_forms(spellings: pl.Series) -> Ids:
    """Return, for each word, its nicknames and (negated) the names that it is short for, padded with 0.

    Words are numbered from 1, in the order of `spellings`.
    """
    names, shorts = (column.cast(pl.Enum(spellings)).to_physical().to_numpy() + 1 for column in _nicknames())
    owners, forms = np.concatenate([names, shorts]), np.concatenate([shorts, -names.astype(np.int32)])
    order = np.argsort(owners, kind="stable")
    places = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
    table = np.zeros((len(spellings) + 1, places.max() + 2), np.int32)
    table[owners[order], places] = forms[order]
    return table
