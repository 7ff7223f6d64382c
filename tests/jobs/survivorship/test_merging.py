from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import strclust
from strclust.jobs.survivorship.listing import other_values
from strclust.jobs.survivorship.members import Members
from strclust.jobs.survivorship.merging import merge
from strclust.jobs.survivorship.preferring import Preference
from strclust.jobs.survivorship.rules import Survivorship
from strclust.jobs.survivorship.units import Part, Unit

ADDRESS = Unit((Part("street", "address"), Part("town", "place"), Part("zip", "postcode")), is_address=True)
NAME = Unit((Part("first", "given name"), Part("last", "family name")))


def merged(unit, rows, *preferences):
    """Return the best row of one cluster, its other values, and its conflicts."""
    text = pl.DataFrame(rows, schema=[part.name for part in unit.parts], orient="row")
    members = Members(np.zeros(len(rows), np.int64), text, text.columns, also=[0])
    columns = merge(members, [unit], Survivorship(preferences)).columns
    lost = other_values(members, {name: column.lost for name, column in columns.items()})[0]
    best = tuple(column.text(name, members)[0] for name, column in columns.items())
    return best, lost, sum(column.conflicts for column in columns.values())


@pytest.mark.parametrize(
    ("unit", "rows", "best"),
    [
        (NAME, [("Jon", "Lee"), ("John", "Lee"), ("Jon", "Lea")], ("Jon", "Lee")),
        (NAME, [("J", "LEE"), ("John", "Lee")], ("John", "Lee")),
        (NAME, [("Unknown", "Lee"), ("Unknown", "Lee"), ("John", "")], ("John", "Lee")),
        (
            ADDRESS,
            [("1 Elm St", "Salem", ""), ("1 Elm Street", "", "01970")],
            ("1 Elm Street", "Salem", "01970"),
        ),
        (
            ADDRESS,
            [("1 Elm St", "Salem", "")] * 2 + [("9 Oak Rd", "Salem", "01971")],
            ("1 Elm St", "Salem", ""),
        ),
        (
            ADDRESS,
            [("1 Elm St", "Salem", "")] * 2 + [("1 Elm St", "Keene", "03431")],
            ("1 Elm St", "Salem", ""),
        ),
        (ADDRESS, [("1 Elm St", "", ""), ("", "Keene", "03431")], ("1 Elm St", "", "")),
    ],
)
def test_the_best_supported_values_win_and_no_address_is_stitched(unit, rows, best):
    assert merged(unit, rows)[0] == merged(unit, rows[::-1])[0] == best


def test_the_lowest_row_id_is_kept():
    assert merged(Unit((Part("id", "row id"),)), [("12",), ("",), ("9",), ("100",)])[0] == ("9",)


def test_the_order_of_the_rows_decides_no_tie_in_a_column_that_is_not_compared():
    rows = [{"name": "Ione Farthing", "address": "9 Old Kiln Road, Keene", "note": note} for note in "xyz"]
    kept = {
        strclust.dedupe(list(order), ignore="note", merge=True).table[0]["note"]
        for order in permutations(rows)
    }
    assert len(kept) == 1


@pytest.mark.parametrize(
    ("kind", "a", "b", "same"),
    [
        ("address", "12 N. Main St, Apt 9B", "012 north main street apartment 9 b", True),
        ("address", "1 21 Main St", "12 1 Main St", False),
        ("place", "SanJuan", "SAN JUAN", True),
        ("phone", "+1 (662) 832-2650", "6628322650", True),
        ("phone", "ask Bo", "ask Jo", False),
        ("number", "1.5", "15", False),
    ],
)
def test_spellings_of_one_value_mean_the_same(kind, a, b, same):
    first, second = Part("cell", kind).meanings(pl.Series([a, b]))
    assert (first == second) == same


@pytest.mark.parametrize("header", ["*", "^id$"])
def test_a_header_is_never_a_pattern(customers, header):
    rows = [{header: str(1001 + at), **row} for at, row in enumerate(customers.to_dicts())]
    assert [row[header] for row in strclust.dedupe(rows, merge=True).table] == [
        "1001",
        "1002",
        "1004",
        "1006",
    ]


def test_a_swapped_name_fills_no_blank():
    assert merged(NAME, [("Lee", ""), ("Lee", ""), ("", "Lee")])[0] == ("Lee", "")


def test_spellings_of_one_phone_vote_together_and_are_no_conflict():
    unit, rows = Unit((Part("phone", "phone"),)), [("937-555-0111",), ("+1 (937) 555 0111",)]
    assert merged(unit, rows) == (("+1 (937) 555 0111",), "phone: 937-555-0111", 0)
    assert merged(unit, [*rows, ("+1 (603) 555 0199 ",)])[::2] == (("+1 (937) 555 0111",), 1)


def test_the_preferred_row_outranks_the_majority_but_its_blanks_are_filled():
    assert merged(NAME, [("Ann", "Lee"), ("Ann", "Lee"), ("", "Doe")], Preference("last", "doe"))[0] == (
        "Ann",
        "Doe",
    )


cell = st.sampled_from(["", "1 Elm St", "1 ELM ST", "9 Oak Rd", "N/A", "Пётр", "Иван"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(cell, cell, cell), min_size=1, max_size=5))
def test_no_value_vanishes(rows):
    best, others, _ = merged(ADDRESS, rows)
    kept = {f"{part.name}: {value}" for part, value in zip(ADDRESS.parts, best, strict=True) if value}
    given = {f"{part.name}: {v}" for row in rows for part, v in zip(ADDRESS.parts, row, strict=True) if v}
    assert sorted(filter(None, [*kept, *others.split(" | ")])) == sorted(given)


def test_the_merged_table_keeps_types_and_lists_its_sources(customers):
    frame = pd.DataFrame(customers.to_dict(as_series=False)).assign(
        stop=[False, False, True, False, False, False]
    )
    result = strclust.dedupe(frame, merge=True, ignore="stop", prefer="name=robert quillen")
    assert result.table["name"].tolist() == [
        "Robert Quillen",
        "Ione Farthing",
        "Tobias Wrenfield",
        "Paloma Everly",
    ]
    assert result.table["source_rows"].tolist() == ["0; 2", "1; 4", "3", "5"]
    assert result.table["other_values"][0] == "name: Bob Quillen | stop: false"
    assert result.table["stop"].dtype == bool


def test_an_address_is_whole_even_when_it_is_not_compared(customers):
    moved = customers[4].with_columns(address=pl.lit("3 Fig Orchard Lane"), city=pl.lit("Fresno"))
    rows = pl.concat([customers.head(4), moved, moved]).with_columns(
        state=pl.Series(["OH", "NH", "OH", "OK", "", ""])
    )
    rows = rows.with_columns(email=pl.col("email").replace("", "ione@post.example"))
    table = strclust.dedupe(rows, merge=True, columns="name,email", prefer="city=Fresno").table
    assert table["address", "city", "zip", "state"].row(1) == ("3 Fig Orchard Lane", "Fresno", "", "")


def test_newest_reads_any_date_and_its_time():
    seen = ["31/01/2024 9:00 PM", "01/02/2024", "31/01/2024 10:00", ""]
    assert Preference("seen").ranks(pl.DataFrame({"seen": seen})).tolist() == [2, 3, 1, 0]
    assert Preference("seen", oldest=True).ranks(pl.DataFrame({"seen": seen})).tolist() == [2, 1, 3, 0]


@pytest.mark.parametrize(
    ("prefer", "message"), [("shop", "holds no dates"), ("shop=wbe", 'Did you mean "web"')]
)
def test_a_preference_that_would_do_nothing_is_refused(prefer, message):
    with pytest.raises(strclust.StrclustError, match=message):
        strclust.dedupe({"shop": ["web", "till"]}, merge=True, prefer=prefer)
