"""However a date, a phone or a mailbox is written, it holds one person together and namesakes apart."""

import datetime
import random
from decimal import Decimal
from itertools import product

import polars as pl
import pytest

import strclust
from strclust.fields.field import SourceColumn
from strclust.fields.kinds.address.field import Address
from strclust.fields.kinds.identifiers import Identifier
from strclust.fields.kinds.mail import Mail
from strclust.fields.kinds.phones import Phone

PEOPLE = 100
_random = random.Random(0)
_GIVEN = ["John", "Julia", "Omar", "Grace", "Peter", "Helen", "Victor", "Nina"]
_FAMILY = ["Lopez", "Whitaker", "Nakamura", "Bright", "Kessler", "Okafor", "Dunmore", "Fairley"]
NAMES = _random.choices([" ".join(name) for name in product(_GIVEN, _FAMILY)], k=PEOPLE)  # with namesakes
DAYS = [datetime.date(1935, 1, 1) + datetime.timedelta(n) for n in _random.sample(range(23_000), PEOPLE)]
NUMBERS = _random.sample(range(2_000_000, 9_000_000), PEOPLE)


def spelt(spelling):
    return [day.strftime(spelling) for day in DAYS]


def numbered(pattern):
    return [pattern.format(number, name=name) for number, name in zip(NUMBERS, NAMES, strict=True)]


SERIALS = [str((day - datetime.date(1899, 12, 30)).days) for day in DAYS]
DECIMALS = [Decimal(f"818{number}.00") for number in NUMBERS]
TWICE = {
    "day first, unspaced": ("birth date", spelt("%d%m%y"), spelt("%d%m%y")),
    "short year first": ("born", spelt("%Y-%m-%d"), spelt("%y-%m-%d")),
    "a spreadsheet's count of days": ("born", spelt("%Y-%m-%d"), SERIALS),
    "midnight in UTC": ("birth date", *[spelt("%Y-%m-%dT05:00:00Z")] * 2),
    "display names": ("email", *[numbered("{name} <j{}@post.example>")] * 2),
    "some display names": ("email", numbered("j{}@post.example"), numbered("{name} <j{}@post.example>")),
    "an extension": ("phone", numbered("818{}"), numbered("818{} ramal 12")),
    "a decimal type": ("phone", DECIMALS, DECIMALS),
    "a town whose code is toll-free elsewhere": ("phone", *[numbered("844{}")] * 2),
}


@pytest.mark.parametrize(("header", "one", "other"), TWICE.values(), ids=TWICE)
def test_each_person_is_found_twice(header, one, other):
    labels = list(strclust.dedupe(pl.DataFrame({"name": NAMES * 2, header: one + other})).labels)
    assert labels[:PEOPLE] == labels[PEOPLE:]
    assert len(set(labels)) == PEOPLE


def contents(kind, source, cells):
    """Return a number for each cell, which is equal for those that are cleaned alike, and 0 for a blank."""
    column = pl.Series("cell", cells)
    slots = (
        kind.fitted("field", (SourceColumn("cell", source),), True, [column]).encode(column.to_frame()).slots
    )
    seen = {frozenset({0}): 0}
    return [seen.setdefault(frozenset({0, *row}), len(seen)) for row in slots.tolist()]


@pytest.mark.parametrize(
    ("kind", "source", "cells", "expected"),
    [
        (Address, "postcode", ["01310-100", "01310100", "1310100", "01310-200"], [1, 1, 1, 2]),
        (Address, "postcode", ["02134-1001", "2134", "MA 02134", "2134.0", "00000"], [1, 1, 1, 1, 0]),
        (
            Address,
            "address",
            ["1200 NW Bay Rd, Miami", "1200 N.W. Bay Road, Miami", "1200 SW Bay Rd"],
            [1, 1, 2],
        ),
        (Identifier, "identifier", ["4.1E+15", "XXX-XX-4417", "004417"], [0, 0, 1]),
        (Identifier, "identifier", ["0-555-04321-5", "978-0-555-04321-9", "9780555088111"], [1, 1, 2]),
        (Identifier, "identifier", ["DE136695976", "136 695 976", "DE 811128135"], [1, 1, 2]),
        (Mail, "mail", ["a.lee@x.example", "Ann (alee@x.example)", "alee [at] x [dot] example"], [1, 1, 1]),
        (
            Phone,
            "phone",
            ["207-555-0131 / 207-555-0188", "2075550188; 2075550131", "800-555-0100"],
            [1, 1, 0],
        ),
    ],
)
def test_cells_are_cleaned_alike(kind, source, cells, expected):
    assert contents(kind, source, cells) == expected


def test_florida_is_no_floor():
    cells = pl.Series("cell", ["9 Bay Rd, Miami, FL 33136", "9 Bay Rd, Fl 3, Miami, FL 33136"])
    field = Address.fitted("address", (SourceColumn("cell", "address"),), True, [cells])
    assert field.has_flat(field.encode(cells.to_frame())).tolist() == [False, True]
