"""The list that the README's first command runs on."""

from pathlib import Path

import strclust

CUSTOMERS = Path(__file__).parents[2] / "data" / "customers.csv"
# By row, counted from 1. Every other row is alone.
PEOPLE = [
    [1, 4, 46], [3, 40], [6, 21], [7, 25], [8, 31], [11, 23], [12, 33], [13, 58], [14, 44], [15, 37],
    [16, 28], [17, 35], [18, 42], [20, 39], [22, 54], [26, 51], [34, 48], [52, 56],
]  # fmt: skip
HOMES_OF_TWO = [[2, 3, 40], [5, 6, 21], [8, 9, 31], [17, 35, 36]]


def groups(labels):
    rows = {}
    for row, label in enumerate(labels, 1):
        rows.setdefault(label, []).append(row)
    return [group for group in rows.values() if len(group) > 1]


def test_people_and_households():
    result = strclust.dedupe(CUSTOMERS, households=True)
    assert groups(result.labels) == PEOPLE
    assert [home for home in groups(result.households) if home not in PEOPLE] == HOMES_OF_TWO
