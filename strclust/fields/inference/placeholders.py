"""Find the values that stand for "no value" in a column."""

import polars as pl

from strclust.fields.inference.profile import Profile
from strclust.fields.kinds.address.postcodes import DUMMY_POSTCODE
from strclust.fields.kinds.identifiers import DUMMY_IDENTIFIER
from strclust.fields.kinds.mail import DUMMY_MAIL
from strclust.fields.kinds.phones import DUMMY_PHONE
from strclust.fields.tokens.wordlists import words_of

# A value that should be nearly unique is a placeholder once this many records, and this share of all,
# hold it under different names. Lower would discard the switchboards of real firms sooner.
FEWEST_HOLDERS, LEAST_SHARE = 12, 0.005
BUILDING = 8  # times as many may share a street address before it says nothing, as on a campus
_NEARLY_UNIQUE = ("phone", "mail", "identifier", "birth date", "web address")
# Each field blanks these itself, in every row. They are listed too so that a merged row does not keep one.
_PATTERNS = {
    "phone": DUMMY_PHONE,
    "identifier": DUMMY_IDENTIFIER,
    "postcode": DUMMY_POSTCODE,
    "mail": DUMMY_MAIL,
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
