"""New rows continue the saved columns, however theirs are named, split or missing."""

import polars as pl
import pytest

import strclust
from benchmarks.make_exports import Maker

ROBERT = {"First": "Robert", "Surname": "Quillen", "Street": "27 Tanner Row", "Town": "Dayton"}


def taken(found):
    return {column.name: column.field for column in found.columns}


@pytest.fixture(scope="module")
def firms():
    maker = Maker("en_US", 5)
    rows = pl.DataFrame([maker.firm() for _ in range(80)])
    return rows.select(supplier="firm", street="street", city="town", zip="postcode", phone="phone")


@pytest.fixture(scope="module")
def firm_index(firms):
    return strclust.dedupe(firms).index


@pytest.mark.parametrize(
    "record",
    [
        ROBERT,
        {"Nombre": "Robert", "Apellidos": "Quillen", "Dirección": "27 Tanner Row", "Ciudad": "Dayton"},
        {"Account owner": "Ione Farthing", "Job title": "Engineer", **ROBERT},
        {"Contact remarks": "Ione Farthing", "Patient": "Robert Quillen", "Home address": "27 Tanner Row"},
        {
            "Adresse": "rq@inbox.example",
            "E-mail": None,
            "Full name": "Quillen, Robert",
            "Rue": "27 Tanner Row",
        },
        {"x": "Robert Quillen", "y": "rq@inbox.example"},
        {"label": "Robert Quillen, 27 Tanner Row, Dayton", "z": ""},
    ],
    ids=["split", "translated", "other party", "vague header", "wrong header", "no headers", "one cell"],
)
def test_one_record(small, record):
    found = strclust.dedupe(small).index.match(record)
    assert found.labels.tolist() == [1]
    assert not any(taken(found).get(name) for name in ("Account owner", "Job title", "Contact remarks"))


def test_an_index_of_names_and_addresses_in_one_cell_takes_them_apart(small):
    index = strclust.dedupe([{"label": f"{row['name']}, {row['address']}"} for row in small]).index
    found = index.match(ROBERT)
    assert found.labels.tolist() == [1]
    assert taken(found) == {"First": "name", "Surname": "name", "Street": "address", "Town": "address"}


@pytest.mark.parametrize("rows", [1, 10, 60])
def test_a_firm_is_named_by_its_own_column_and_not_by_a_person_or_another_party(firms, firm_index, rows):
    new = firms[:rows].select(
        pl.lit("Dana Whitlock").alias("Name"),
        pl.lit("Dayton City Council").alias("Buyer"),
        pl.lit("937-555-0112").alias("Buyer phone"),
        pl.format("{}, {}", "street", "zip").alias("Anschrift"),
        Company="supplier",
        Telefon="phone",
    )
    found = firm_index.match(new)
    assert found.labels.tolist() == firm_index.table["cluster_id"][:rows].to_list()
    assert [name for name, field in taken(found).items() if field] == ["Anschrift", "Company", "Telefon"]
    assert found.facts["warnings"] == []


def test_a_file_without_headers_is_paired_by_its_words(firms, firm_index):
    new = firms.select(a="phone", b="city", c="supplier", d="street")
    found = firm_index.match(new)
    assert taken(found) == {"a": "phone", "b": "address", "c": "supplier", "d": "address"}
    assert found.labels.tolist() == firm_index.table["cluster_id"].to_list()


def test_a_town_continues_one_that_was_saved_as_an_area(firms):
    index = strclust.dedupe(firms["supplier", "city"]).index
    found = index.match({"Firma": firms["supplier"][3], "Ort": firms["city"][3]})
    assert taken(found) == {"Firma": "supplier", "Ort": "city"}
