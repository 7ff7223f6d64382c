import random

import polars as pl
import pytest

from strclust import StrclustError
from strclust.engine.interface import Input
from strclust.engine.local import LocalEngine
from strclust.jobs.recognition.hints import Hints
from strclust.jobs.recognition.pairing import recognise
from strclust.jobs.recognition.sides import Side
from strclust.tables import Reading


def places(old, new, id=None, ignored=(), shards=1, few=False):
    """Return the old row that each new one is taken for, or None."""
    sides = map(Side.of, LocalEngine(shards).read(Input(old, Reading()), Input(new, Reading())))
    pairs = recognise(*sides, Hints(id, ignored), few=few).pairs.collect()
    found = dict(pairs["row", "place"].iter_rows())
    return [found.get(row) for row in range(len(new))]


def edit(rows, at, **cells):
    return pl.DataFrame([row | cells if place == at else row for place, row in enumerate(rows.to_dicts())])


@pytest.fixture
def catalogue():
    chance = random.Random(0)
    return pl.DataFrame(
        {"product": f"{maker} {food}", "grams": str(grams), "price": f"{chance.uniform(1, 90):.2f}"}
        for maker in ("Harbor", "Barley", "Juniper", "Kiln")
        for food in ("Tea", "Oats", "Figs", "Rice")
        for grams in (250, 500, 1000)
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["1961-03-04", "1961-04-03", "1961-12-30"], ["3/4/61", "4/3/61", "12/30/61"]),
        (["1961-03-04", "1961-04-03", "1961-12-30"], ["04.03.1961", "03.04.1961", "30.12.1961"]),
        (["1961-03-04", "1961-04-03", "1961-12-30"], ["22344", "22374", "22645"]),
        (["2024-01-01", "2024-02-01", "2024-03-01"], ["1/1/2024", "2/1/2024", "3/1/2024"]),
        (["2024-03-04 09:15:33", "2024-03-04 21:15:07"], ["4 Mar 2024 9:15 AM", "4 Mar 2024 9:15 PM"]),
        (["1.05", "1.50", "15", "1500"], ["1,05", "1,5", "15,00", "1.500,00"]),
        (["00754", "1234.5", "-3"], ["754", "$1,234.50", "-3.0"]),
        (["(937) 555-0111", "+44 20 7946 0958"], ["9375550111", "442079460958"]),
        (["Zoë  Lee", "Straße 1"], ["ZOE\u0308 LEE ", "straße\u00a01"]),
    ],
)
def test_a_respelt_cell_still_tells_rows_apart(before, after):
    old, new = (pl.DataFrame({"name": "Ann Lee", "cell": cells}) for cells in (before, after[::-1]))
    assert places(old, new) == list(range(len(before)))[::-1]


@pytest.mark.parametrize("few", [False, True])
def test_a_new_pack_size_is_not_the_one_that_left(catalogue, few):
    repriced = catalogue.with_columns(pl.col("price").reverse())
    old = catalogue.head(2) if few else catalogue
    for later in (catalogue, repriced):
        assert places(old, edit(later, 0, grams="200"), few=few)[:3] == [None, 1, None if few else 2]


def test_one_new_price_leaves_the_row_the_same(catalogue):
    assert places(catalogue, edit(catalogue, 4, price="99.99")) == list(range(len(catalogue)))


def test_rows_that_only_a_changed_column_told_apart_are_not_guessed(catalogue):
    old = catalogue.drop("grams")
    assert set(places(old, old.with_columns(pl.col("price") + "1"))) == {None}


def test_a_twin_or_a_son_is_not_the_one_who_left(people):
    rows = people(30, repeats=0).with_columns(born=pl.format("19{}-03-22", pl.int_range(pl.len()) + 40))
    family = rows["name"][0].split()[1]
    assert places(rows, edit(rows, 0, name=f"Wilma {family}"))[:2] == [None, 1]
    assert places(rows, edit(rows, 0, born="1972-08-01"))[:2] == [None, 1]


def test_a_namesake_elsewhere_is_not_the_one_who_left(people):
    rows = people(30, repeats=0)["name", "zip"]
    assert places(rows, edit(rows, 0, zip="90210"))[:2] == [None, 1]


def test_one_new_status_or_count_leaves_a_well_known_row_the_same(people):
    rows = people(30, repeats=0).with_columns(status=pl.lit("open"), visits=pl.int_range(pl.len()) % 20)
    assert places(rows, edit(edit(rows, 0, status="shut"), 1, visits=99)) == list(range(30))


def test_an_ignored_column_may_change(people):
    rows = people(10, repeats=0)
    assert places(rows, edit(rows, 0, email="new@mail.example"))[0] is None
    assert places(rows, edit(rows, 0, email="new@mail.example"), ignored=["email"])[0] == 0


def test_line_numbers_alone_name_nobody(people):
    old, new = (people(20, seed, repeats=0).with_row_index("line") for seed in (0, 1))
    assert set(places(old, new)) == {None}
    assert set(places(old, new.rename({"name": "a", "address": "b", "zip": "c", "email": "d"}))) == {None}


@pytest.mark.parametrize("shards", [1, 3])
def test_renamed_columns_and_new_line_numbers_and_codes(catalogue, shards):
    old = catalogue.with_row_index("line").with_columns(code=pl.format("a{}", "line"))
    new = catalogue.reverse().with_row_index("line").with_columns(code=pl.format("b{}", "line"))
    renamed = new.rename({"product": "Artikel", "grams": "Gewicht"})
    assert places(old, renamed, shards=shards) == list(range(len(old)))[::-1]


def test_ids_are_exact_and_a_blank_or_repeated_one_leaves_it_to_the_content(people):
    rows = people(6, repeats=0).with_columns(key=pl.Series(["a7", "A7", "", "?", "?", "007"]))
    later = edit(edit(rows, 1, name="Someone Else"), 5, key="7").with_columns(
        pl.col("address").str.to_uppercase()
    )
    assert places(rows, later.tail(5).reverse(), id="key") == [5, 4, 3, 2, 1]


def test_line_numbers_that_shifted_in_part_are_no_id(people):
    rows = people(40, repeats=0)
    later = pl.concat([rows.head(30), people(1, seed=1, repeats=0), rows.tail(10)])
    with pytest.raises(StrclustError, match="Leave out --id"):
        places(rows.with_row_index("line"), later.with_row_index("line"), id="line")
