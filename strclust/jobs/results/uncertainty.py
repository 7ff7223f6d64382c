"""Say when so much of a result is in doubt that a person should look it through."""

import polars as pl

from strclust.engine.shards import Shards
from strclust.tables.source import counted

# The expected errors from which to warn: in all, for each row or link joined, and for each row.
FEWEST_ERRORS, SHARE_OF_JOINED, SHARE_OF_ROWS = 10, 0.15, 0.01


def expected(table: Shards, chance: pl.Expr) -> float:
    """Return the sum of some chances, the same however the table is cut."""
    return table.total((1000 * chance).round())[0] / 1000


def describe_uncertainty(errors: float, joined: int, rows: int, noun: str) -> list[str]:
    """Return a warning if so many expected `errors` are many beside the rows or links that were `joined`.

    >>> describe_uncertainty(12.4, 900, 1000, "link")
    []
    """
    if errors < max(FEWEST_ERRORS, SHARE_OF_JOINED * joined, SHARE_OF_ROWS * rows):
        return []
    return [
        f"This list needs review: about {counted(round(errors), noun)} may be wrong or missed, "
        f"against {joined:,} matched. --review asks about them."
    ]
