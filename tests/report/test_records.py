import re

import pytest

from strclust.report.records import CELL_CHARACTERS, Group, Heading, Row


def marked(headings, *rows):
    group = Group("", "", [Heading(*h) for h in headings], [Row(0, "", "", cells) for cells in rows])
    return [re.findall("<mark>(.*?)</mark>", "".join(cells)) for cells in group.marked()]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("ZOË Lee", "Lee, Zoe", [[], []]),
        ("Ann Lee", "", [[], []]),
        ("山田太郎", "山田次郎", [["太"], ["次"]]),
        ("राहुल शर्मा", "रोहित शर्मा", [["राहुल"], ["रोहित"]]),
        ("مُحَمَّد علي", "محمد عمر", [["علي"], ["عمر"]]),
    ],
)
def test_only_words_that_differ_are_marked(left, right, expected):
    assert marked([("name", "name")], [left], [right]) == expected


def test_a_word_may_be_in_any_column_of_its_field_and_uncompared_columns_are_not_marked():
    headings = [("given", "name"), ("family", "name"), ("id", None)]
    assert marked(headings, ["Ann", "Lee", "1"], ["Lee", "Ann", "2"]) == [[], []]


def test_text_past_the_limit_is_counted():
    group = Group("", "", [Heading("notes", None)], [Row(0, "", "", ["x" * (CELL_CHARACTERS + 1234)])])
    assert "and 1,234 more characters" in group.marked()[0][0]
