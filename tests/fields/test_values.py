"""Dates, numbers and other scripts are read as a person would read them."""

import datetime
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust.fields.kinds.dates import parse_dates
from strclust.fields.tokens.transliteration import to_ascii
from strclust.tables.numbers import read_numbers

seeded = settings(derandomize=True, deadline=None, database=None)
DAYS = [
    datetime.date(1935, 1, 1) + datetime.timedelta(n) for n in random.Random(0).sample(range(33_000), 300)
]
MONTHS = {
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
}


def read_dates(cells):
    return parse_dates(pl.Series(cells, dtype=pl.String)).to_list()


@pytest.mark.parametrize(
    "spelling",
    [
        *["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y%m%d.0", "%Y-%m-%dT08:30:00Z", "%Y年%m月%d日", "%Y-%b-%d"],
        *["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y", "%d%m%Y", "%m%d%Y", "%m/%d/%Y 3:05 PM"],
        *["%d %B %Y", "%B %d, %Y", "%d-%b-%y", "%d%b%Y", "%A, %d %B %Y", "%a %b %d %Y"],
    ],
)
def test_dates_in_any_spelling(spelling):
    assert read_dates([day.strftime(spelling) for day in DAYS]) == [f"{day:%Y%m%d}" for day in DAYS]


@pytest.mark.parametrize("language", MONTHS)
def test_months_by_name(language):
    cells = [f"7{' de' * (language in ('es', 'pt'))} {month} 1984" for month in MONTHS[language].split()]
    assert read_dates(cells) == [f"1984{month:02}07" for month in range(1, 13)]


def test_other_dates_settle_the_order_of_day_and_month():
    assert read_dates(["03/04/1990", "25/12/1990"])[0] == "19900403"
    assert read_dates(["03/04/1990", "12/25/1990"])[0] == "19900304"


def test_what_is_no_date_is_null():
    assert read_dates([None, "", "soon", "N/A", "9" * 30]) == [None] * 5


@seeded
@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]))
def test_amounts_in_any_locale(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert read_numbers(pl.Series([text, f"{text} €", f"USD {text}"])).tolist() == [cents / 100] * 3


@pytest.mark.parametrize(
    ("cell", "number"),
    [("1,250", 1250), ("1.250.000", 1_250_000), (".5", 0.5), ("-$5", -5), ("12 kg", 12), ("n/a", np.nan)],
)
def test_numbers(cell, number):
    assert read_numbers(pl.Series([cell]))[0] == pytest.approx(number, nan_ok=True)


@seeded
@given(st.lists(st.none() | st.text(), min_size=1, max_size=5))
def test_a_cell_is_spelt_in_ascii_whatever_its_neighbours(cells):
    column = pl.Series(cells, dtype=pl.String)
    spelt = to_ascii(column).to_list()
    assert spelt == [to_ascii(column[index : index + 1]).item() for index in range(len(cells))]
    for cell, spelling in zip(cells, spelt, strict=True):
        assert spelling == cell if cell is None or cell.isascii() else spelling.isascii()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Łódź", "lodz"),
        ("ΟΔΟΣ", "οδός"),
        ("Ｋｅｎ１", "ken1"),
        ("٤٢", "42"),
        ("ﾀｶﾊｼ", "タカハシ"),
        ("e\u0301", "é"),
    ],
)
def test_equal_texts_are_spelt_alike(one, other):
    assert to_ascii(pl.Series([one, other])).str.to_lowercase().n_unique() == 1


@pytest.mark.parametrize(("one", "other"), [("张", "章"), ("李", "黎"), ("मीना", "मोनू"), ("준", "서")])
def test_different_names_stay_different(one, other):
    assert to_ascii(pl.Series([one, other])).n_unique() == 2
