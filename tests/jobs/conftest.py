import random

import polars as pl
import pytest

GIVEN = "Ann,Robert,Marta,Desmond,Ione,Tobias,Paloma,Glenn,Odette,Hugo,Irene,Karl,Lucia,Nigel,Petra,Simon"


def _word(chance):
    return "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(4)).title()


def _people(count, seed=0, repeats=0.3):
    chance, rows = random.Random(seed), []
    for person in range(count):
        row = {
            "name": f"{chance.choice(GIVEN.split(','))} {_word(chance)}",
            "address": f"{chance.randint(1, 999)} {_word(chance)} Street",
            "zip": f"{chance.randint(500, 9999):05}",
            "email": f"{_word(chance).lower()}{person}@mail.example",
        }
        rows.append(row)
        if chance.random() < repeats:
            rows.append(row | {"address": row["address"].replace("Street", "St"), "email": ""})
    return pl.DataFrame(rows)


@pytest.fixture
def people():
    """Makes a frame of so many people, some of them twice."""
    return _people


@pytest.fixture
def customers():
    """Rows 0 and 2 are one person, as are 1 and 4."""
    return pl.DataFrame(
        [
            ("Robert Quillen", "27 Tanner Row", "Dayton", "04540", "rquillen@mail.example"),
            ("Ione Farthing", "9 Old Kiln Road", "Keene", "03431", "ione@post.example"),
            ("Bob Quillen", "27 Tanner Row", "Dayton", "04540", "rquillen@mail.example"),
            ("Tobias Wrenfield", "742 Sorrel Avenue", "Tulsa", "74104", "tw@web.example"),
            ("Ione Farthing", "9 Old Kiln Rd", "Keene", "", ""),
            ("Paloma Everly", "58 Cannery Street", "Astoria", "97103", "paloma@web.example"),
        ],
        schema=["name", "address", "city", "zip", "email"],
        orient="row",
    )
