"""Turn a user's hard rules and marks into rules on records."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.components import components
from strclust.arrays.hashing import Hashes, intern, mix
from strclust.arrays.pairs import Pairs, distinct, pack, unpack
from strclust.errors import StrclustError
from strclust.fields.tokens.splitting import gists
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.wordlists import words_of
from strclust.matching.records.collapsing import Records
from strclust.matching.resolution.clusters import Rules
from strclust.matching.settings import Marks


def rule_codes(within: Sequence[pl.Series], distinct: Sequence[pl.Series], rows: int) -> NDArray[np.int64]:
    """Return a stable code for each row's value in each rule's column: 0 where it may be anything.

    Letter case and spacing do not count.
    """
    codes = np.zeros((len(within) + len(distinct), rows), np.int64)
    for index, column in enumerate([*within, *distinct]):
        numbers, firsts = intern(column.hash().to_numpy().copy())
        spellings = column.rechunk().gather(firsts).fill_null("")
        values = spellings.str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
        own = (values.hash().to_numpy() >> np.uint64(2)) + np.uint64(1)
        if index >= len(within):
            blanks = gists(pl.Series(["", "null", *words_of("placeholders", "always")]))
            own[np.isin(gists(to_ascii(spellings)), blanks)] = 0
        codes[index] = own[numbers]
    return codes


def distinguished(digests: Hashes, codes: NDArray[np.int64], marks: Marks) -> Hashes:
    """Return digests that also differ between equal rows that a rule or a mark may treat differently."""
    for row in codes:
        digests = mix(digests, row.view(np.uint64))
    if len(marked := np.union1d(marks.left, marks.right)):
        marked = marked[np.argsort(digests[marked], kind="stable")]
        repeats = np.arange(len(marked)) - np.searchsorted(digests[marked], digests[marked])
        digests = digests.copy()
        digests[marked] = mix(digests[marked], (repeats + 1).astype(np.uint64))
    return digests


def allowed(codes: NDArray[np.int64], pairs: Pairs) -> NDArray[np.bool_]:
    """Say of each pair whether the rules let it match."""
    free = np.ones(len(pairs), np.bool_)
    for row in codes:
        left, right = (row.take(side) for side in unpack(pairs))
        free &= (left == right) | (left == 0) | (right == 0)
    return free


def permitted(rules: Rules, pairs: Pairs) -> Pairs:
    """Return the pairs that the rules let match."""
    return pairs[allowed(rules.codes, pairs)] if len(rules.codes) else pairs


def record_rules(records: Records, codes: NDArray[np.int64], marks: Marks) -> Rules:
    """Return the rules, after checking that the marks can be obeyed under them."""
    pairs = pack(records.of_row[marks.left], records.of_row[marks.right])
    rules = Rules(distinct(pairs[marks.same]), distinct(pairs[~marks.same]), codes[:, records.rows])
    check_marks(rules, records.rows)
    return rules


def check_marks(rules: Rules, rows: NDArray[np.int64]) -> None:
    """Refuse marks that join what a rule keeps apart. `rows` holds a row of each record."""
    if len(rules.together):
        groups = components(len(rows), *unpack(rules.together))
        for row in rules.codes:
            highest = np.zeros_like(row)
            np.maximum.at(highest, groups, row)
            if len(broken := np.flatnonzero((row != 0) & (row != highest[groups]))):
                raise StrclustError(
                    f"The review marks join row {rows[broken[0]] + 1} to one that --within or "
                    "--distinct keeps it from. Change the mark, or drop the rule."
                )
