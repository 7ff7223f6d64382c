"""Turn a user's hard rules and marks into rules on records."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from strclust.arrays.hashing import Hashes, intern, mix
from strclust.arrays.pairs import Pairs, distinct, pack, unpack
from strclust.fields.tokens.splitting import gists
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.wordlists import words_of
from strclust.matching.records.collapsing import Records, Rows
from strclust.matching.records.true_ids import check_rules
from strclust.matching.resolution.clusters import Rules
from strclust.matching.settings import Marks, Settings


def _codes(column: pl.Series, *, exact: bool = False, blanks_are_free: bool = True) -> NDArray[np.int64]:
    numbers, firsts = intern(column.hash().to_numpy().copy())
    spellings = column.rechunk().gather(firsts).fill_null("")
    values = spellings if exact else spellings.str.to_lowercase().str.replace_all(r"\s+", " ")
    codes = (values.str.strip_chars().hash().to_numpy() >> np.uint64(2)).view(np.int64) + 1
    if blanks_are_free:
        blanks = gists(pl.Series(["", "null", *words_of("placeholders", "always")]))
        codes[np.isin(gists(to_ascii(spellings)), blanks)] = 0
    return np.asarray(codes[numbers])


def rule_codes(within: Sequence[pl.Series], distinct: Sequence[pl.Series], rows: int) -> NDArray[np.int64]:
    """Return a stable code for each row's value in each rule's column: 0 where it may be anything.

    Letter case and spacing do not count.
    """
    codes = [*(_codes(column, blanks_are_free=False) for column in within), *map(_codes, distinct)]
    return np.array(codes, np.int64).reshape(len(codes), rows)


def id_codes(column: pl.Series) -> NDArray[np.int64]:
    """Return a code for each true id, or 0 for none. Letter case counts, as it does in many systems' keys."""
    return _codes(column, exact=True)


def table_codes(cells: pl.DataFrame, settings: Settings) -> NDArray[np.int64]:
    """Return the `rule_codes` of one table, and below them those of its true ids, if it has such a column."""
    within, apart = ([cells[name] for name in names] for names in (settings.within, settings.distinct))
    codes = rule_codes(within, apart, len(cells))
    return codes if settings.known is None else np.vstack([codes, id_codes(cells[settings.known])])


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


def rules_of(
    together: Pairs, apart: Pairs, codes: NDArray[np.int64], known: bool, numbers: Rows | None = None
) -> Rules:
    """Return the rules. If ids are `known`, the last row of `codes` holds them."""
    return Rules(together, apart, codes[: len(codes) - known], numbers, codes[-1] if known else None)


def record_rules(records: Records, codes: NDArray[np.int64], marks: Marks, known: bool) -> Rules:
    """Return the rules, after checking that they can all be obeyed."""
    pairs = pack(records.of_row[marks.left], records.of_row[marks.right])
    rules = rules_of(distinct(pairs[marks.same]), distinct(pairs[~marks.same]), codes[:, records.rows], known)
    check_rules(rules, records.rows)
    return rules
