from pathlib import Path

import polars as pl
import pytest

import strclust

BACKGROUNDS = Path(__file__).parents[2] / "matching" / "backgrounds"


@pytest.fixture(scope="session")
def everyone():
    """2,000 generated people, with their true `entity`."""
    return pl.read_csv(BACKGROUNDS / "full.csv.gz", infer_schema=False).fill_null("").drop("household")


@pytest.fixture(scope="session")
def saved_file(everyone, tmp_path_factory):
    """An index of the first 1,700."""
    path = tmp_path_factory.mktemp("index") / "people.strclust"
    strclust.dedupe(everyone[:1700].drop("entity"), save=path)
    return path


@pytest.fixture
def index(saved_file):
    return strclust.load(saved_file)


@pytest.fixture(scope="session")
def new(everyone):
    return everyone[1700:].drop("entity")


@pytest.fixture
def small():
    return [
        {
            "name": "Robert Quillen",
            "address": "27 Tanner Row, Dayton",
            "phone": "",
            "mail": "rq@inbox.example",
        },
        {"name": "Ione Farthing", "address": "9 Old Kiln Road, Keene", "phone": "603 555 0188", "mail": ""},
        {"name": "Robert Quillen", "address": "4 Sailmaker Quay, Salem", "phone": "978 555 0142", "mail": ""},
        {
            "name": "Tobias Wrenn",
            "address": "310 Alder Court, Provo",
            "phone": "",
            "mail": "tw@inbox.example",
        },
    ]
