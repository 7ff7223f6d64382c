"""Find the values that stand for "no value" in a column."""

import polars as pl

from strclust.fields.inference.profile import Profile
from strclust.fields.tokens.wordlists import words_of

# A value that should be nearly unique is a placeholder once this many records, and this share of all,
# hold it under different names. Lower would discard the switchboards of real firms sooner.
FEWEST_HOLDERS, LEAST_SHARE = 12, 0.005
BUILDING = 8  # times as many may share a street address before it says nothing, as on a campus
_NEARLY_UNIQUE = ("phone", "mail", "identifier", "birth date", "web address")
_ONE_DIGIT = "|".join(rf"(?:{digit}\D*){{6,}}" for digit in range(10))
# A freephone number rings at no one place.
_FREE_TO_CALL = r"^\D*(?:(?:1\D*)?8(?:00|33|44|55|66|77|88)(?:\D*\d){7}|0800[\d ]+)\D*$"
_COUNTING = r"0?1\D?2\D?3\D*4\D?5\D?6\D*7[890\D]*"
_NO_MAILBOX = (
    "no|none|no[-_.]?(?:e?[-_.]?mail|reply)|na|null|unknown|test|dummy|x+|sincorreo|keine|aucun|sememail"
)
_PATTERNS = {
    "phone": rf"^\D*(?:\+?\d{{1,2}}\D+)?(?:{_ONE_DIGIT}|{_COUNTING})$|{_FREE_TO_CALL}",
    "identifier": rf"^\D*(?:{_ONE_DIGIT}|123\D?45\D?6789)$",
    "postcode": r"^(?:0+|9{4,}|[xX]+)(?:-0+)?$",
    "mail": rf"(?i)^(?:{_NO_MAILBOX}|naotem)@",
}


def placeholders(column: Profile, kind: str, sample: pl.DataFrame, head: str | None) -> tuple[str, ...]:
    """Return a column's placeholders. `head` is the column of the sample that best names each record."""
    found = set(words_of("placeholders", "always"))
    nulls = column.rows > 100 and sample[column.header].eq("NULL").mean() > 0.01  # type: ignore[operator]
    if kind not in ("family name", "category", "sex") or nulls:
        found |= words_of("placeholders", "unless a name") - (
            {"na", "nan", "nil"} if kind == "given name" else set()
        )
    if kind in _PATTERNS:
        found.update(column.cells.filter(column.cells.str.contains(_PATTERNS[kind])).unique())
    if kind in (*_NEARLY_UNIQUE, "address") and head and head != column.header:
        pairs = pl.DataFrame({"value": sample[column.header], "name": sample[head]})
        by_name = pairs.select(pl.all().str.to_lowercase()).group_by("value", "name").len()
        holders = by_name.group_by("value").agg(names=pl.len(), rows=pl.sum("len"), most=pl.max("len"))
        least = max(FEWEST_HOLDERS, LEAST_SHARE * len(sample)) * (BUILDING if kind == "address" else 1)
        many = pl.col("names") >= least
        # Among few distinct values, as in one school year's birthdays, being common is nothing odd.
        odd = pl.col("names") > pl.min_horizontal(8 * pl.col("names").median(), len(sample) / 10)
        varied = 4 * pl.col("most") < pl.col("rows")  # not one entity in many spellings
        found.update(holders.filter(many, odd, varied)["value"].drop_nulls())
    return tuple(sorted(found))
