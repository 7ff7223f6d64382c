"""Rewrite the few cells of a column that need it, at little cost to the many that do not."""

from collections.abc import Callable, Iterable
from functools import cache, partial, reduce

import polars as pl

type Rewrite = Callable[[pl.Series], pl.Series]
type Rules = Iterable[tuple[str, str]]  # patterns, each with what replaces it


def on_distinct(cells: pl.Series, rewrite: Rewrite) -> pl.Series:
    """Return `rewrite(cells)`, having given it each value once."""
    distinct = cells.unique()
    results = rewrite(distinct)
    return cells.replace_strict(distinct, results, return_dtype=results.dtype) if len(cells) else results


def rewritten(cells: pl.Series, chosen: pl.Series | str, rewrite: Rewrite) -> pl.Series:
    """Rewrite the cells that are `chosen`, or in which that pattern occurs.

    >>> rewritten(pl.Series(["a1", "b", None]), "[0-9]", lambda some: some.str.to_uppercase()).to_list()
    ['A1', 'b', None]
    """
    found = cells.str.contains(chosen) if isinstance(chosen, str) else chosen
    if not found.any():
        return cells
    rows = found.arg_true()
    return cells.clone().scatter(rows, rewrite(cells.gather(rows)))


def in_steps(cells: pl.Series, *steps: tuple[str, Rewrite]) -> pl.Series:
    """Apply each rewrite in turn where its pattern occurs. Cells that need none are searched only once."""

    def apply(some: pl.Series) -> pl.Series:
        return reduce(lambda done, step: rewritten(done, *step), steps, some)

    return rewritten(cells, "|".join(f"(?:{pattern})" for pattern, _ in steps), apply)


def by_rules(rules: Rules) -> Rewrite:
    return partial(replaced, rules=rules)


def blank(cells: pl.Series) -> pl.Series:
    return cells.clear(len(cells))


def replaced(cells: pl.Series, rules: Rules) -> pl.Series:
    """Apply the rules in turn, each wherever it matches."""
    return cells.to_frame("cell").select_seq(_replacing(tuple(rules))).to_series().alias(cells.name)


@cache
def _replacing(rules: tuple[tuple[str, str], ...]) -> pl.Expr:
    """Return the rules as one expression, since each call on polars costs more than a few cells do."""
    return reduce(lambda done, rule: done.str.replace_all(*rule), rules, pl.col("cell"))


def blanked(cells: pl.Series, pattern: str) -> pl.Series:
    """Empty the cells in which a pattern occurs."""
    return rewritten(cells, pattern, blank)


def any_of(words: Iterable[str]) -> str:
    """Return a pattern that matches the longest it can of these words, or patterns."""
    return f"(?:{'|'.join(sorted(set(words), key=lambda word: (-len(word), word)))})"
