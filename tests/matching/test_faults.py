"""Kinds of list that release 0.3.1 got wrong."""

import numpy as np
import polars as pl
import pytest

import strclust

PERSON = {"first_name": "Margaret", "last_name": "Okafor", "street": "18 Tanner Row", "city": "Dayton"}
CONTACTS = {"zip": "45402", "phone": "937-555-0142", "email": "m.okafor@mail.example"}


@pytest.mark.parametrize("header", ["customer_id", "ssn"])
def test_a_shared_id_does_not_outweigh_a_wholly_different_name(mailing, header):
    own = pl.DataFrame({"name": ["Robert Quillen", "Ione Farthing", "Bob Quillen"], header: "447190223"})
    ids = np.random.default_rng(0).integers(10**8, 10**9, mailing.entities.max() + 1)[mailing.entities]
    others = mailing.rows.select("name", pl.Series(header, ids).cast(pl.String))
    for table in (own, pl.concat([own, others])):
        assert strclust.dedupe(table).labels[:3].tolist() == [1, 2, 1]


STRAYS = pytest.mark.xfail(
    reason="Rows with slips in both street and town seem to live elsewhere.", strict=True
)


@pytest.mark.parametrize(
    ("person", "share"),
    [(PERSON | CONTACTS, 0.995), (PERSON, 0.98), pytest.param(PERSON, 0.995, marks=STRAYS)],
)
@pytest.mark.thorough
def test_one_person_in_many_mistyped_rows_is_one_cluster(person, share):
    random, rows = np.random.default_rng(0), 20_000

    def mistyped(text):
        places, letters = random.integers(len(text), size=rows), random.choice([*"aeiostn", ""], rows)
        slips = zip(places, letters, random.random(rows) < 0.5, strict=True)
        return [text[:at] + letter + text[at + 1 :] if slip else text for at, letter, slip in slips]

    result = strclust.dedupe(pl.DataFrame({name: mistyped(text) for name, text in person.items()}))
    assert result.sizes.max() >= share * rows


def test_siblings_in_a_list_of_names_stay_apart(people):
    given, family = (people.rows[name].unique().sort()[1:] for name in ("first_name", "last_name"))
    random = np.random.default_rng(0)
    surnames = np.repeat(random.integers(len(family), size=(2, 300)), 5, axis=1)
    roll = pl.DataFrame(
        {
            "first_name": given[random.integers(30, size=1500) * 7],
            "surname": family[surnames[0]],
            "second_surname": family[surnames[1]],
        }
    )
    truth = roll.hash_rows().rank("dense").to_numpy()  # Equal names cannot be told apart.
    assert strclust.evaluate(strclust.dedupe(roll).labels, truth).f1 > 0.85
